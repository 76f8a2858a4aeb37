story: A liveness probe is added that calls curl, which the slim image does not have. The healthy server is killed again and again.
healthy: |
  apiVersion: apps/v1
  kind: Deployment
  metadata: {name: assets}
  spec:
    selector: {matchLabels: {app: assets}}
    template:
      metadata: {labels: {app: assets}}
      spec:
        terminationGracePeriodSeconds: 2
        containers:
          - name: web
            image: "registry.lab/busybox:1.35"
            command: [sh, -c, "echo ok > /tmp/index.html; exec httpd -f -p 8080 -h /tmp"]
            readinessProbe: {tcpSocket: {port: 8080}, periodSeconds: 10, timeoutSeconds: 5}
fault: |
  kubectl patch deployment/assets -p '{"spec": {"template": {"spec": {"containers": [{"name": "web", "livenessProbe": {"exec": {"command": ["sh", "-c", "curl -fs localhost:8080"]}, "periodSeconds": 10, "timeoutSeconds": 5}}]}}}}'
truth:
  - root: [Deployment/$NS/assets]
    class: [crashloop]
    cause: [liveness_probe, bad_command]
    mentions: [curl]
repair: kubectl rollout undo deployment/assets
within: 5m
