story: Two unrelated workloads move to a registry that refuses connections.
healthy: |
  apiVersion: apps/v1
  kind: Deployment
  metadata: {name: reviews}
  spec:
    selector: {matchLabels: {app: reviews}}
    template:
      metadata: {labels: {app: reviews}}
      spec:
        terminationGracePeriodSeconds: 2
        containers:
          - name: web
            image: "registry.lab/busybox:1.35"
            command: [sh, -c, "echo ok > /tmp/index.html; exec httpd -f -p 8080 -h /tmp"]
            readinessProbe: {tcpSocket: {port: 8080}, periodSeconds: 10, timeoutSeconds: 5}
  ---
  apiVersion: apps/v1
  kind: Deployment
  metadata: {name: sitemap}
  spec:
    selector: {matchLabels: {app: sitemap}}
    template:
      metadata: {labels: {app: sitemap}}
      spec:
        terminationGracePeriodSeconds: 2
        containers:
          - name: worker
            image: "registry.lab/busybox:1.35"
            command: [sh, -c, 'echo "waiting for work"; while true; do sleep 3600; done']
fault: |
  kubectl set image deployment/reviews web=harbor-$NS.closed.lab/busybox:1.35
  kubectl set image deployment/sitemap worker=harbor-$NS.closed.lab/debian:12
truth:
  - root: ["External//*harbor-$NS.closed.lab*"]
    class: [stuck]
    cause: [connection_refused]
    mentions: [harbor-$NS.closed.lab]
    symptoms: [Deployment/$NS/reviews, Deployment/$NS/sitemap]
repair: |
  kubectl rollout undo deployment/reviews
  kubectl rollout undo deployment/sitemap
within: 4m30s
