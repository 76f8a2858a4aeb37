story: containerd is stopped. The kubelet goes on running and reports that its runtime is down.
own_node: true
healthy: |
  apiVersion: apps/v1
  kind: Deployment
  metadata: {name: dispatch}
  spec:
    selector: {matchLabels: {app: dispatch}}
    template:
      metadata: {labels: {app: dispatch}}
      spec:
        terminationGracePeriodSeconds: 2
        nodeSelector: {kubernetes.io/hostname: $NODE}
        tolerations: [{key: lab/own}]
        containers:
          - name: web
            image: "registry.lab/busybox:1.35"
            command: [sh, -c, "echo ok > /tmp/index.html; exec httpd -f -p 8080 -h /tmp"]
            readinessProbe: {tcpSocket: {port: 8080}, periodSeconds: 10, timeoutSeconds: 5}
fault: on_node 'service stop containerd'
truth:
  - root: [Node//$NODE]
    class: [stuck, timeout]
    cause: [node_not_ready]
    mentions: ["runtime|containerd"]
repair: on_node 'service start containerd'
within: 6m
