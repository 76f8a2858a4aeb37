story: The password is rotated in the Secret and never in the database. The client is refused after its restart; the database is well.
healthy: |
  apiVersion: v1
  kind: Secret
  metadata: {name: accounts-login}
  stringData: {password: app-password-1}
  ---
  apiVersion: apps/v1
  kind: StatefulSet
  metadata: {name: accounts-db}
  spec:
    serviceName: accounts-db
    selector: {matchLabels: {app: accounts-db}}
    template:
      metadata: {labels: {app: accounts-db}}
      spec:
        terminationGracePeriodSeconds: 2
        containers:
          - name: postgres
            image: "registry.lab/postgres:15"
            readinessProbe: {tcpSocket: {port: 5432}, periodSeconds: 10, timeoutSeconds: 5, initialDelaySeconds: 10}
  ---
  apiVersion: v1
  kind: Service
  metadata: {name: accounts-db}
  spec: {selector: {app: accounts-db}, ports: [{port: 5432}]}
files:
  clients.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: statements}
    spec:
      selector: {matchLabels: {app: statements}}
      template:
        metadata: {labels: {app: statements}}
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
              env:
                - {name: DB_HOST, value: accounts-db}
                - {name: DB_PASSWORD, valueFrom: {secretKeyRef: {name: accounts-login, key: password}}}
setup: |
  kubectl rollout status statefulset/accounts-db --timeout=5m
  sleep 10
  kubectl apply -f clients.yaml
fault: |
  sed 's/app-password-1/app-password-2/' healthy.yaml | kubectl apply -f -
  sleep 5
  kubectl delete pod -l app=statements --wait=false
truth:
  - root: [Deployment/$NS/statements, Secret/$NS/accounts-login]
    class: [crashloop]
    cause: [unauthorized]
    mentions: [password]
repair: |
  kubectl apply -f healthy.yaml
  sleep 5
  kubectl delete pod -l app=statements --wait=false
