story: The image moves to a mirror whose certificate does not cover the mirror's name.
healthy: |
  apiVersion: apps/v1
  kind: Deployment
  metadata: {name: wishlist}
  spec:
    selector: {matchLabels: {app: wishlist}}
    template:
      metadata: {labels: {app: wishlist}}
      spec:
        terminationGracePeriodSeconds: 2
        containers:
          - name: web
            image: "registry.lab/busybox:1.35"
            command: [sh, -c, "echo ok > /tmp/index.html; exec httpd -f -p 8080 -h /tmp"]
            readinessProbe: {tcpSocket: {port: 8080}, periodSeconds: 10, timeoutSeconds: 5}
fault: kubectl set image deployment/wishlist web=mirror-$NS.untrusted.lab/busybox:1.35
truth:
  - root: [Deployment/$NS/wishlist]
    class: [stuck]
    cause: [tls_error]
    mentions: [mirror-$NS.untrusted.lab, "certificate|x509"]
repair: kubectl rollout undo deployment/wishlist
within: 4m30s
