story: >-
  Tracing is left on in a StatefulSet's sidecar. Its files pass the storage limit, so the pod is evicted and made again, Redis with
  it.
healthy: |
  apiVersion: apps/v1
  kind: StatefulSet
  metadata: {name: leaderboard}
  spec:
    serviceName: leaderboard
    selector: {matchLabels: {app: leaderboard}}
    template:
      metadata: {labels: {app: leaderboard}}
      spec:
        terminationGracePeriodSeconds: 2
        containers:
          - name: redis
            image: "registry.lab/redis:7.0"
            readinessProbe: {tcpSocket: {port: 6379}, periodSeconds: 10, timeoutSeconds: 5}
            resources: {requests: {ephemeral-storage: "1Mi"}, limits: {ephemeral-storage: "10Mi"}}
          - name: profiler
            image: "registry.lab/busybox:1.35"
            command:
              - sh
              - -c
              - |
                echo "profiler started, tracing $TRACING"
                while sleep 5; do
                  if [ "$TRACING" = on ]; then dd if=/dev/zero bs=1M count=8 2>/dev/null >> /tmp/trace.out; fi
                done
            env: [{name: TRACING, value: "off"}]
            resources: {requests: {ephemeral-storage: "1Mi"}, limits: {ephemeral-storage: "10Mi"}}
fault: kubectl set env statefulset/leaderboard -c profiler TRACING=on
truth:
  - root: [StatefulSet/$NS/leaderboard]
    class: [crashloop, stuck, reconcile_loop]
    cause: [evicted]
    mentions: ["ephemeral|storage"]
repair: |
  kubectl set env statefulset/leaderboard -c profiler TRACING=off
  sleep 5
  kubectl delete pod -l app=leaderboard --wait=false
within: 6m
