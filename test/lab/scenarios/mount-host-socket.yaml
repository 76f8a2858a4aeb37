story: A node agent gains a mount of Docker's socket, which a containerd node does not have.
healthy: |
  apiVersion: apps/v1
  kind: DaemonSet
  metadata: {name: inventory-agent}
  spec:
    selector: {matchLabels: {app: inventory-agent}}
    template:
      metadata: {labels: {app: inventory-agent}}
      spec:
        terminationGracePeriodSeconds: 2
        containers:
          - name: agent
            image: "registry.lab/busybox:1.35"
            command: [sh, -c, 'echo "waiting for work"; while true; do sleep 3600; done']
files:
  release.yaml: |
    apiVersion: apps/v1
    kind: DaemonSet
    metadata: {name: inventory-agent}
    spec:
      selector: {matchLabels: {app: inventory-agent}}
      template:
        metadata: {labels: {app: inventory-agent}}
        spec:
          terminationGracePeriodSeconds: 2
          volumes: [{name: runtime, hostPath: {path: /var/run/docker.sock, type: Socket}}]
          containers:
            - name: agent
              image: "registry.lab/busybox:1.35"
              command: [sh, -c, 'echo "waiting for work"; while true; do sleep 3600; done']
              volumeMounts: [{name: runtime, mountPath: /run/engine.sock}]
fault: kubectl apply -f release.yaml
truth:
  - root: [DaemonSet/$NS/inventory-agent]
    class: [stuck]
    cause: [volume_attach, missing_reference]
    mentions: [docker.sock]
repair: |
  kubectl apply -f healthy.yaml
  sleep 5
  kubectl delete pod -l app=inventory-agent --wait=false
within: 6m30s
