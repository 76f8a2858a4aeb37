story: A start script replaces the command and lets nginx go to the background, so the container ends with code 0.
healthy: |
  apiVersion: apps/v1
  kind: Deployment
  metadata: {name: docs}
  spec:
    selector: {matchLabels: {app: docs}}
    template:
      metadata: {labels: {app: docs}}
      spec:
        terminationGracePeriodSeconds: 2
        containers:
          - name: nginx
            image: "registry.lab/nginx:1.22"
            readinessProbe: {tcpSocket: {port: 80}, periodSeconds: 10, timeoutSeconds: 5}
fault: |
  kubectl patch deployment/docs -p '{"spec": {"template": {"spec": {"containers": [{"name": "nginx", "command": ["sh", "-c", "echo starting site; nginx"]}]}}}}'
truth:
  - root: [Deployment/$NS/docs]
    class: [crashloop]
    cause: [exits_cleanly]
    mentions: ["code 0|exit 0|exits 0|Completed|success|clean"]
repair: kubectl rollout undo deployment/docs
