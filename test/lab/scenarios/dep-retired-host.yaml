story: The Java service is pointed at an outside host whose name has been retired.
healthy: |
  apiVersion: apps/v1
  kind: Deployment
  metadata: {name: settlement}
  spec:
    selector: {matchLabels: {app: settlement}}
    template:
      metadata: {labels: {app: settlement}}
      spec:
        terminationGracePeriodSeconds: 2
        containers:
          - name: shop
            image: "registry.lab/java:17"
            readinessProbe: {tcpSocket: {port: 8080}, periodSeconds: 10, timeoutSeconds: 5}
fault: kubectl set env deployment/settlement UPSTREAM=gateway-$NS.partner.lab:443
truth:
  - root: [Deployment/$NS/settlement]
    class: [crashloop]
    cause: [dns_not_found]
    mentions: [gateway-$NS.partner.lab]
repair: kubectl rollout undo deployment/settlement
within: 5m
