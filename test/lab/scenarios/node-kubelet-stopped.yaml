story: The kubelet is stopped. The node stops reporting, and its workloads lose their ready pods.
own_node: true
healthy: |
  apiVersion: apps/v1
  kind: Deployment
  metadata: {name: tracking}
  spec:
    selector: {matchLabels: {app: tracking}}
    template:
      metadata: {labels: {app: tracking}}
      spec:
        terminationGracePeriodSeconds: 2
        nodeSelector: {kubernetes.io/hostname: $NODE}
        tolerations: [{key: lab/own}]
        containers:
          - name: web
            image: "registry.lab/busybox:1.35"
            command: [sh, -c, "echo ok > /tmp/index.html; exec httpd -f -p 8080 -h /tmp"]
            readinessProbe: {tcpSocket: {port: 8080}, periodSeconds: 10, timeoutSeconds: 5}
  ---
  apiVersion: apps/v1
  kind: Deployment
  metadata: {name: labels}
  spec:
    selector: {matchLabels: {app: labels}}
    template:
      metadata: {labels: {app: labels}}
      spec:
        terminationGracePeriodSeconds: 2
        nodeSelector: {kubernetes.io/hostname: $NODE}
        tolerations: [{key: lab/own}]
        containers:
          - name: worker
            image: "registry.lab/busybox:1.35"
            command: [sh, -c, 'echo "waiting for work"; while true; do sleep 3600; done']
fault: on_node 'service stop kubelet'
truth:
  - root: [Node//$NODE]
    class: [stuck, timeout]
    cause: [node_not_ready]
    mentions: [$NODE]
    symptoms: [Deployment/$NS/tracking, Deployment/$NS/labels]
repair: on_node 'service start kubelet'
within: 6m
