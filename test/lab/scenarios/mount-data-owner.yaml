story: A policy change runs PostgreSQL as user 1001, while its data folder belongs to user 999.
healthy: |
  apiVersion: apps/v1
  kind: StatefulSet
  metadata: {name: billing-db}
  spec:
    serviceName: billing-db
    selector: {matchLabels: {app: billing-db}}
    template:
      metadata: {labels: {app: billing-db}}
      spec:
        terminationGracePeriodSeconds: 2
        containers:
          - name: postgres
            image: "registry.lab/postgres:15"
            readinessProbe: {tcpSocket: {port: 5432}, periodSeconds: 10, timeoutSeconds: 5, initialDelaySeconds: 10}
            securityContext: {runAsUser: 999}
fault: |
  sed 's/runAsUser: 999/runAsUser: 1001/' healthy.yaml | kubectl apply -f -
truth:
  - root: [StatefulSet/$NS/billing-db]
    class: [crashloop]
    cause: [permission_denied]
    mentions: ["/var/lib/postgresql|1001"]
repair: |
  kubectl apply -f healthy.yaml
  sleep 5
  kubectl delete pod -l app=billing-db --wait=false
