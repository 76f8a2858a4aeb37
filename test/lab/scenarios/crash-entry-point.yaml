story: The manifest starts a script that the image does not contain.
healthy: |
  apiVersion: apps/v1
  kind: Deployment
  metadata: {name: thumbnails}
  spec:
    selector: {matchLabels: {app: thumbnails}}
    template:
      metadata: {labels: {app: thumbnails}}
      spec:
        terminationGracePeriodSeconds: 2
        containers:
          - name: web
            image: "registry.lab/busybox:1.35"
            command: [sh, -c, "echo ok > /tmp/index.html; exec httpd -f -p 8080 -h /tmp"]
            readinessProbe: {tcpSocket: {port: 8080}, periodSeconds: 10, timeoutSeconds: 5}
fault: |
  kubectl patch deployment/thumbnails -p '{"spec": {"template": {"spec": {"containers": [{"name": "web", "command": ["/app/docker-entrypoint.sh"]}]}}}}'
truth:
  - root: [Deployment/$NS/thumbnails]
    class: [crashloop, stuck]
    cause: [bad_command]
    mentions: [docker-entrypoint.sh]
repair: kubectl rollout undo deployment/thumbnails
