story: The registry's name is misspelt in a StatefulSet, so it does not resolve.
healthy: |
  apiVersion: apps/v1
  kind: StatefulSet
  metadata: {name: rate-limits}
  spec:
    serviceName: rate-limits
    selector: {matchLabels: {app: rate-limits}}
    template:
      metadata: {labels: {app: rate-limits}}
      spec:
        terminationGracePeriodSeconds: 2
        containers:
          - name: redis
            image: "registry.lab/redis:7.0"
            readinessProbe: {tcpSocket: {port: 6379}, periodSeconds: 10, timeoutSeconds: 5}
fault: kubectl set image statefulset/rate-limits redis=regsitry-$NS.lab/redis:7.0
truth:
  - root: [StatefulSet/$NS/rate-limits]
    class: [stuck]
    cause: [dns_not_found]
    mentions: [regsitry-$NS.lab]
repair: |
  kubectl set image statefulset/rate-limits redis=registry.lab/redis:7.0
  sleep 5
  kubectl delete pod -l app=rate-limits --wait=false
within: 4m30s
