story: A larger tile cache outgrows the size limit of its emptyDir, and each new pod is evicted.
healthy: |
  apiVersion: apps/v1
  kind: Deployment
  metadata: {name: map-tiles}
  spec:
    strategy: {type: Recreate}
    selector: {matchLabels: {app: map-tiles}}
    template:
      metadata: {labels: {app: map-tiles}}
      spec:
        terminationGracePeriodSeconds: 2
        volumes: [{name: tile-cache, emptyDir: {sizeLimit: "16Mi"}}]
        containers:
          - name: tiles
            image: "registry.lab/busybox:1.35"
            command:
              - sh
              - -c
              - |
                dd if=/dev/zero of=/cache/tiles.bin bs=1M count="$PRELOAD_MB" 2>/dev/null
                echo "tiles preloaded"
                exec httpd -f -p 8080 -h /cache
            env: [{name: PRELOAD_MB, value: "2"}]
            volumeMounts: [{name: tile-cache, mountPath: /cache}]
            readinessProbe: {tcpSocket: {port: 8080}, periodSeconds: 10, timeoutSeconds: 5}
fault: kubectl set env deployment/map-tiles PRELOAD_MB=32
truth:
  - root: [Deployment/$NS/map-tiles]
    class: [crashloop, stuck, reconcile_loop]
    cause: [evicted]
    mentions: ["tile-cache|16Mi"]
repair: |
  kubectl rollout undo deployment/map-tiles
  # A Recreate rollout can miss that its last old pod was evicted, and wait for it.
  kubectl delete pod --all --wait=false
within: 6m
