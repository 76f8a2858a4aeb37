story: The cache is raised past the Java heap. The container has no memory limit; the JVM itself gives up.
healthy: |
  apiVersion: apps/v1
  kind: Deployment
  metadata: {name: pricing}
  spec:
    selector: {matchLabels: {app: pricing}}
    template:
      metadata: {labels: {app: pricing}}
      spec:
        terminationGracePeriodSeconds: 2
        containers:
          - name: shop
            image: "registry.lab/java:17"
            env: [{name: JDK_JAVA_OPTIONS, value: -Xmx64m}, {name: CACHE_MB, value: "4"}]
            readinessProbe: {tcpSocket: {port: 8080}, periodSeconds: 10, timeoutSeconds: 5}
fault: kubectl set env deployment/pricing CACHE_MB=200
truth:
  - root: [Deployment/$NS/pricing]
    class: [crashloop]
    cause: [out_of_memory]
    mentions: [heap]
repair: kubectl rollout undo deployment/pricing
within: 5m
