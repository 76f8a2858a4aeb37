story: Someone deletes a StatefulSet's only pod by force. Its replacement starts as usual.
healthy: |
  apiVersion: apps/v1
  kind: StatefulSet
  metadata: {name: counters}
  spec:
    serviceName: counters
    selector: {matchLabels: {app: counters}}
    template:
      metadata: {labels: {app: counters}}
      spec:
        terminationGracePeriodSeconds: 2
        containers:
          - name: redis
            image: "registry.lab/redis:7.0"
            readinessProbe: {tcpSocket: {port: 6379}, periodSeconds: 10, timeoutSeconds: 5}
  ---
  apiVersion: v1
  kind: Service
  metadata: {name: counters}
  spec: {selector: {app: counters}, ports: [{port: 6379}]}
fault: kubectl delete pod counters-0 --grace-period=0 --force
within: 3m
