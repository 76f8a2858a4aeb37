story: >-
  An edit to pg_hba.conf misspells an authentication method, and PostgreSQL does not start again. The TCP proxy in front of it stays
  ready. Two clients, which know only the proxy, crash on closed connections.
healthy: |
  apiVersion: v1
  kind: Secret
  metadata: {name: db-login}
  stringData: {password: app-password-1}
  ---
  apiVersion: v1
  kind: ConfigMap
  metadata: {name: ledger-access}
  data:
    pg_hba.conf: |
      local all all trust
      host all all all scram-sha-256
  ---
  apiVersion: apps/v1
  kind: StatefulSet
  metadata: {name: ledger-pg}
  spec:
    serviceName: ledger-pg
    selector: {matchLabels: {app: ledger-pg}}
    template:
      metadata: {labels: {app: ledger-pg}}
      spec:
        terminationGracePeriodSeconds: 2
        volumes: [{name: config, configMap: {name: ledger-access}}]
        containers:
          - name: postgres
            image: "registry.lab/postgres:15"
            readinessProbe: {tcpSocket: {port: 5432}, periodSeconds: 10, timeoutSeconds: 5}
            command: [/usr/lib/postgresql/15/bin/postgres, -c, hba_file=/access/pg_hba.conf]
            volumeMounts: [{name: config, mountPath: /access}]
  ---
  apiVersion: v1
  kind: Service
  metadata: {name: ledger-pg}
  spec: {selector: {app: ledger-pg}, ports: [{port: 5432}]}
files:
  proxy.yaml: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: sql-gateway}
    data:
      haproxy.cfg: |
        global
          maxconn 100
          nbthread 1
        defaults
          mode tcp
          retries 0
          timeout connect 10s
          timeout client 5m
          timeout server 5m
        listen sql
          bind :6432
          server primary ledger-pg:5432
        frontend health
          mode http
          bind :8404
          monitor-uri /healthz
    ---
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: sql-gateway}
    spec:
      selector: {matchLabels: {app: sql-gateway}}
      template:
        metadata: {labels: {app: sql-gateway}}
        spec:
          terminationGracePeriodSeconds: 2
          volumes: [{name: config, configMap: {name: sql-gateway}}]
          containers:
            - name: haproxy
              image: "registry.lab/debian:12"
              command: [haproxy, -db, -f, /config/haproxy.cfg]
              volumeMounts: [{name: config, mountPath: /config}]
              readinessProbe: {httpGet: {path: /healthz, port: 8404}, periodSeconds: 10, timeoutSeconds: 8}
    ---
    apiVersion: v1
    kind: Service
    metadata: {name: sql-gateway}
    spec: {selector: {app: sql-gateway}, ports: [{port: 6432}]}
  clients.yaml: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: sql-client}
    data: {PGHOST: sql-gateway, PGPORT: "6432", PGUSER: app}
    ---
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: payouts}
    spec:
      selector: {matchLabels: {app: payouts}}
      template:
        metadata: {labels: {app: payouts}}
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
                  db = psycopg2.connect()
                  db.autocommit = True
                  print("INFO waiting for payouts")
                  while True:
                      db.cursor().execute("select 1")
                      time.sleep(15)
              envFrom: [{configMapRef: {name: sql-client}}]
              env: [{name: PGPASSWORD, valueFrom: {secretKeyRef: {name: db-login, key: password}}}]
    ---
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: dunning}
    spec:
      selector: {matchLabels: {app: dunning}}
      template:
        metadata: {labels: {app: dunning}}
        spec:
          terminationGracePeriodSeconds: 2
          containers:
            - name: worker
              image: "registry.lab/postgres:15"
              command:
                - sh
                - -c
                - |
                  echo '{"level":"info","msg":"started"}'
                  while /usr/lib/postgresql/15/bin/psql -c 'select 1' >/dev/null 2>&1; do sleep 30; done
                  echo '{"level":"fatal","msg":"batch aborted","code":"E4012"}'
                  exit 1
              envFrom: [{configMapRef: {name: sql-client}}]
              env: [{name: PGPASSWORD, valueFrom: {secretKeyRef: {name: db-login, key: password}}}]
setup: |
  kubectl rollout status statefulset/ledger-pg --timeout=5m
  sleep 10
  kubectl apply -f proxy.yaml
  kubectl rollout status deployment/sql-gateway --timeout=5m
  sleep 10
  kubectl apply -f clients.yaml
fault: |
  sed 's/scram-sha-256/scram-sha256/' healthy.yaml | kubectl apply -f -
  kubectl rollout restart statefulset/ledger-pg
  sleep 210 # lets every failure show before the answer is scored
truth:
  - root: [StatefulSet/$NS/ledger-pg, ConfigMap/$NS/ledger-access]
    class: [crashloop]
    cause: [bad_config]
    mentions: ["scram-sha256|pg_hba.conf"]
    symptoms: [Deployment/$NS/payouts, Deployment/$NS/dunning]
repair: |
  kubectl apply -f healthy.yaml
  sleep 5
  kubectl delete pod -l app=ledger-pg --wait=false
  sleep 10
  kubectl rollout status statefulset/ledger-pg --timeout=5m
  sleep 10
  kubectl delete pod -l app=payouts --wait=false
  kubectl delete pod -l app=dunning --wait=false
within: 180s
