story: Hardening makes the root file system read-only, and nginx has nowhere to write its temporary files and pid.
healthy: |
  apiVersion: apps/v1
  kind: Deployment
  metadata: {name: portal}
  spec:
    selector: {matchLabels: {app: portal}}
    template:
      metadata: {labels: {app: portal}}
      spec:
        terminationGracePeriodSeconds: 2
        containers:
          - name: nginx
            image: "registry.lab/nginx:1.22"
            readinessProbe: {tcpSocket: {port: 80}, periodSeconds: 10, timeoutSeconds: 5}
fault: |
  kubectl patch deployment/portal -p '{"spec": {"template": {"spec": {"containers": [{"name": "nginx", "securityContext": {"readOnlyRootFilesystem": true}}]}}}}'
truth:
  - root: [Deployment/$NS/portal]
    class: [crashloop]
    cause: [permission_denied]
    mentions: ["read-only|readOnlyRootFilesystem"]
repair: kubectl rollout undo deployment/portal
