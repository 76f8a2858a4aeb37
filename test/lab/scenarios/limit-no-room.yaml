story: A memory request is written as 64Gi where 64Mi was meant. No node is that large.
healthy: |
  apiVersion: apps/v1
  kind: Deployment
  metadata: {name: geocoder}
  spec:
    selector: {matchLabels: {app: geocoder}}
    template:
      metadata: {labels: {app: geocoder}}
      spec:
        terminationGracePeriodSeconds: 2
        containers:
          - name: web
            image: "registry.lab/busybox:1.35"
            command: [sh, -c, "echo ok > /tmp/index.html; exec httpd -f -p 8080 -h /tmp"]
            readinessProbe: {tcpSocket: {port: 8080}, periodSeconds: 10, timeoutSeconds: 5}
            resources: {requests: {memory: "16Mi"}}
fault: kubectl set resources deployment/geocoder --requests=memory=64Gi
truth:
  - root: [Deployment/$NS/geocoder]
    class: [stuck]
    cause: [insufficient_resources]
    mentions: [memory]
repair: kubectl rollout undo deployment/geocoder
within: 7m # a new node, such as another scenario's, makes rootspan wait 5 minutes for a larger one
