story: A tuning change gives shared_buffers a unit that PostgreSQL does not know.
healthy: |
  apiVersion: apps/v1
  kind: StatefulSet
  metadata: {name: ledger-db}
  spec:
    serviceName: ledger-db
    selector: {matchLabels: {app: ledger-db}}
    template:
      metadata: {labels: {app: ledger-db}}
      spec:
        terminationGracePeriodSeconds: 2
        containers:
          - name: postgres
            image: "registry.lab/postgres:15"
            command: [/usr/lib/postgresql/15/bin/postgres, -c, "shared_buffers=32MB"]
            readinessProbe: {tcpSocket: {port: 5432}, periodSeconds: 10, timeoutSeconds: 5, initialDelaySeconds: 10}
fault: sed 's/shared_buffers=32MB/shared_buffers=64Mi/' healthy.yaml | kubectl apply -f -
truth:
  - root: [StatefulSet/$NS/ledger-db]
    class: [crashloop]
    cause: [bad_config]
    mentions: [shared_buffers]
repair: |
  kubectl apply -f healthy.yaml
  sleep 5
  kubectl delete pod -l app=ledger-db --wait=false
