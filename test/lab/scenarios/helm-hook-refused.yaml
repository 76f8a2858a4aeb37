story: >-
  The pre-upgrade migration cannot reach its outside database, which refuses connections, so the upgrade fails before it changes
  anything.
healthy: |
  apiVersion: v1
  kind: ConfigMap
  metadata: {name: team}
  data: {owner: commerce}
files:
  chart/Chart.yaml: |
    apiVersion: v2
    name: crm
    version: 1.0.0
  chart/values.yaml: |
    release: 1
    databaseHost: db-$NS.closed.lab
  chart/templates/deployment.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: crm}
    spec:
      selector: {matchLabels: {app: crm}}
      template:
        metadata: {labels: {app: crm}}
        spec:
          terminationGracePeriodSeconds: 2
          containers:
            - name: web
              image: "registry.lab/busybox:1.35"
              command: [sh, -c, "echo ok > /tmp/index.html; exec httpd -f -p 8080 -h /tmp"]
              env: [{name: RELEASE, value: "{{ .Values.release }}"}]
              readinessProbe: {tcpSocket: {port: 8080}, periodSeconds: 10, timeoutSeconds: 5}
  chart/templates/migrate.yaml: |
    apiVersion: batch/v1
    kind: Job
    metadata:
      name: crm-migrate
      annotations: {helm.sh/hook: pre-upgrade, helm.sh/hook-delete-policy: "before-hook-creation,hook-succeeded"}
    spec:
      backoffLimit: 3
      template:
        spec:
          terminationGracePeriodSeconds: 2
          restartPolicy: Never
          containers:
            - name: migrate
              image: "registry.lab/postgres:15"
              command: [/usr/lib/postgresql/15/bin/psql, -c, "select 1"]
              env:
                - {name: PGHOST, value: "{{ .Values.databaseHost }}"}
                - {name: PGUSER, value: app}
                - {name: PGCONNECT_TIMEOUT, value: "20"}
setup: helm install crm ./chart --wait --timeout 5m
fault: helm upgrade crm ./chart --set release=2 --wait --timeout 60s || true
truth:
  - root: [Job/$NS/crm-migrate]
    class: [stuck, crashloop, timeout]
    cause: [connection_refused]
    mentions: [db-$NS.closed.lab]
repair: |
  kubectl delete job crm-migrate
  helm upgrade crm ./chart --set release=2 --no-hooks --wait --timeout 3m
