story: A migration names a database that does not exist on the healthy server.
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
  job.yaml: |
    apiVersion: batch/v1
    kind: Job
    metadata: {name: orders-migrate}
    spec:
      backoffLimit: 3
      template:
        spec:
          terminationGracePeriodSeconds: 2
          restartPolicy: Never
          containers:
            - name: migrate
              image: "registry.lab/postgres:15"
              command: [/usr/lib/postgresql/15/bin/psql, -c, "select version()"]
              env:
                - {name: PGHOST, value: orders-db}
                - {name: PGUSER, value: app}
                - {name: PGPASSWORD, value: app-password-1}
                - {name: PGDATABASE, value: orders_prod}
setup: |
  kubectl rollout status statefulset/orders-db --timeout=5m
  sleep 10
fault: kubectl apply -f job.yaml
truth:
  - root: [Job/$NS/orders-migrate]
    class: [crashloop]
    cause: [bad_config, missing_reference]
    mentions: [orders_prod]
repair: |
  kubectl delete -f job.yaml
  sed 's/orders_prod/app/' job.yaml | kubectl apply -f -
