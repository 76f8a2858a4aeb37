story: A cost clean-up scales the database to zero. Both of its clients lose their connection and cannot start again.
healthy: |
  apiVersion: apps/v1
  kind: StatefulSet
  metadata: {name: orders-db}
  spec:
    serviceName: orders-db
    selector: {matchLabels: {app: orders-db}}
    template:
      metadata: {labels: {app: orders-db}}
      spec:
        terminationGracePeriodSeconds: 2
        containers:
          - name: postgres
            image: "registry.lab/postgres:15"
            readinessProbe: {tcpSocket: {port: 5432}, periodSeconds: 10, timeoutSeconds: 5, initialDelaySeconds: 10}
  ---
  apiVersion: v1
  kind: Service
  metadata: {name: orders-db}
  spec: {selector: {app: orders-db}, ports: [{port: 5432}]}
files:
  clients.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: fulfilment}
    spec:
      selector: {matchLabels: {app: fulfilment}}
      template:
        metadata: {labels: {app: fulfilment}}
        spec:
          terminationGracePeriodSeconds: 2
          containers:
            - name: worker
              image: "registry.lab/python:3.11"
              command:
                - python3
                - -c
                - |
                  import os, time, psycopg2
                  db = psycopg2.connect(host=os.environ["DB_HOST"], dbname="app", user="app", password=os.environ["DB_PASSWORD"], connect_timeout=60)
                  db.autocommit = True
                  print("INFO connected, polling for work")
                  while True:
                      db.cursor().execute("select now()")
                      time.sleep(10)
              env: [{name: DB_HOST, value: orders-db}, {name: DB_PASSWORD, value: app-password-1}]
    ---
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: refunds}
    spec:
      selector: {matchLabels: {app: refunds}}
      template:
        metadata: {labels: {app: refunds}}
        spec:
          terminationGracePeriodSeconds: 2
          containers:
            - name: worker
              image: "registry.lab/python:3.11"
              command:
                - python3
                - -c
                - |
                  import os, time, psycopg2
                  db = psycopg2.connect(host=os.environ["DB_HOST"], dbname="app", user="app", password=os.environ["DB_PASSWORD"], connect_timeout=60)
                  db.autocommit = True
                  print("INFO connected, polling for work")
                  while True:
                      db.cursor().execute("select now()")
                      time.sleep(10)
              env: [{name: DB_HOST, value: orders-db}, {name: DB_PASSWORD, value: app-password-1}]
setup: |
  kubectl rollout status statefulset/orders-db --timeout=5m
  sleep 10
  kubectl apply -f clients.yaml
fault: kubectl scale statefulset/orders-db --replicas=0
truth:
  - root: [StatefulSet/$NS/orders-db, Service/$NS/orders-db]
    class: [stuck, crashloop, timeout]
    cause: [no_endpoints, connection_refused]
    mentions: [orders-db]
    symptoms: [Deployment/$NS/fulfilment, Deployment/$NS/refunds]
repair: |
  kubectl scale statefulset/orders-db --replicas=1
  kubectl rollout status statefulset/orders-db --timeout=5m
  sleep 10
  kubectl delete pod -l app=fulfilment --wait=false
  kubectl delete pod -l app=refunds --wait=false
within: 5m
