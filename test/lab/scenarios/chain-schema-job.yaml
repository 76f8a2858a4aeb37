story: >-
  A release's schema Job reads a file that its ConfigMap does not have, so a table is never made. The worker of the same release crashes
  on the missing table. The database is well.
healthy: |
  apiVersion: v1
  kind: Secret
  metadata: {name: db-login}
  stringData: {password: app-password-1}
  ---
  apiVersion: apps/v1
  kind: StatefulSet
  metadata: {name: loyalty-db}
  spec:
    serviceName: loyalty-db
    selector: {matchLabels: {app: loyalty-db}}
    template:
      metadata: {labels: {app: loyalty-db}}
      spec:
        terminationGracePeriodSeconds: 2
        containers:
          - name: postgres
            image: "registry.lab/postgres:15"
            readinessProbe: {tcpSocket: {port: 5432}, periodSeconds: 10, timeoutSeconds: 5}
  ---
  apiVersion: v1
  kind: Service
  metadata: {name: loyalty-db}
  spec: {selector: {app: loyalty-db}, ports: [{port: 5432}]}
files:
  job.yaml: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: schema-files}
    data:
      012-vouchers.sql: |
        create table vouchers (code text primary key, points int not null);
    ---
    apiVersion: batch/v1
    kind: Job
    metadata: {name: schema-v12}
    spec:
      backoffLimit: 2
      template:
        spec:
          restartPolicy: Never
          terminationGracePeriodSeconds: 2
          volumes: [{name: config, configMap: {name: schema-files}}]
          containers:
            - name: psql
              image: "registry.lab/postgres:15"
              command: [/usr/lib/postgresql/15/bin/psql, -v, ON_ERROR_STOP=1, -f, /sql/012_vouchers.sql]
              env:
                - {name: PGHOST, value: loyalty-db}
                - {name: PGUSER, value: app}
                - {name: PGPASSWORD, valueFrom: {secretKeyRef: {name: db-login, key: password}}}
              volumeMounts: [{name: config, mountPath: /sql}]
  worker.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: rewards}
    spec:
      selector: {matchLabels: {app: rewards}}
      template:
        metadata: {labels: {app: rewards}}
        spec:
          terminationGracePeriodSeconds: 2
          containers:
            - name: worker
              image: "registry.lab/python:3.11"
              command:
                - python3
                - -c
                - |
                  import time, psycopg2
                  db = psycopg2.connect(connect_timeout=60)
                  db.autocommit = True
                  print("INFO connected")
                  while True:
                      db.cursor().execute("select count(*) from vouchers")
                      time.sleep(20)
              env:
                - {name: PGHOST, value: loyalty-db}
                - {name: PGUSER, value: app}
                - {name: PGPASSWORD, valueFrom: {secretKeyRef: {name: db-login, key: password}}}
setup: |
  kubectl rollout status statefulset/loyalty-db --timeout=5m
  sleep 10
fault: |
  kubectl apply -f job.yaml -f worker.yaml
  sleep 210 # lets every failure show before the answer is scored
truth:
  - root: [Job/$NS/schema-v12, ConfigMap/$NS/schema-files]
    class: [crashloop]
    cause: [bad_config, bad_command, missing_reference]
    mentions: ["012_vouchers.sql"]
    symptoms: [Deployment/$NS/rewards]
repair: |
  kubectl delete job schema-v12
  sed 's,/sql/012_vouchers,/sql/012-vouchers,' job.yaml | kubectl apply -f -
  kubectl wait --for=condition=Complete job/schema-v12 --timeout=5m
  kubectl delete pod -l app=rewards --wait=false
within: 45s
