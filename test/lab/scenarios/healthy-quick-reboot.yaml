story: The node loses power and boots again at once. Its workload comes back by itself.
own_node: true
healthy: |
  apiVersion: apps/v1
  kind: Deployment
  metadata: {name: kiosk}
  spec:
    selector: {matchLabels: {app: kiosk}}
    template:
      metadata: {labels: {app: kiosk}}
      spec:
        terminationGracePeriodSeconds: 2
        nodeSelector: {kubernetes.io/hostname: $NODE}
        tolerations: [{key: lab/own}]
        containers:
          - name: web
            image: "registry.lab/busybox:1.35"
            command: [sh, -c, "echo ok > /tmp/index.html; exec httpd -f -p 8080 -h /tmp"]
            readinessProbe: {tcpSocket: {port: 8080}, periodSeconds: 10, timeoutSeconds: 5}
fault: |
  on_node 'sync'
  sleep 5
  machine system_reset
within: 3m
