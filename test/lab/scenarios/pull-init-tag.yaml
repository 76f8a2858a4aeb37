story: A release names a tag for its init container that was never pushed. The main image is fine.
healthy: |
  apiVersion: apps/v1
  kind: Deployment
  metadata: {name: newsletter}
  spec:
    selector: {matchLabels: {app: newsletter}}
    template:
      metadata: {labels: {app: newsletter}}
      spec:
        terminationGracePeriodSeconds: 2
        initContainers: [{name: assets, image: "registry.lab/busybox:1.35", command: [sh, -c, "echo assets copied"]}]
        containers:
          - name: nginx
            image: "registry.lab/nginx:1.22"
            readinessProbe: {tcpSocket: {port: 80}, periodSeconds: 10, timeoutSeconds: 5}
fault: kubectl set image deployment/newsletter assets=registry.lab/busybox:1.35-rc4
truth:
  - root: [Deployment/$NS/newsletter]
    class: [stuck]
    cause: [image_not_found]
    mentions: ["1.35-rc4"]
repair: kubectl rollout undo deployment/newsletter
