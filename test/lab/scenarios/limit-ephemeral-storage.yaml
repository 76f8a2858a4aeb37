story: The converter now unpacks a 40 MB font set into its own file system, past its ephemeral storage limit. Each new pod is evicted.
healthy: |
  apiVersion: apps/v1
  kind: Deployment
  metadata: {name: pdf-export}
  spec:
    selector: {matchLabels: {app: pdf-export}}
    template:
      metadata: {labels: {app: pdf-export}}
      spec:
        terminationGracePeriodSeconds: 2
        containers:
          - name: converter
            image: "registry.lab/busybox:1.35"
            command:
              - sh
              - -c
              - |
                echo "unpacking fonts"
                dd if=/dev/zero of=/tmp/fonts.bin bs=1M count="$FONT_SET_MB" 2>/dev/null
                echo "ready"
                while true; do sleep 3600; done
            env: [{name: FONT_SET_MB, value: "1"}]
            resources: {requests: {ephemeral-storage: "1Mi"}, limits: {ephemeral-storage: "20Mi"}}
fault: kubectl set env deployment/pdf-export FONT_SET_MB=40
truth:
  - root: [Deployment/$NS/pdf-export]
    class: [crashloop, stuck, reconcile_loop]
    cause: [evicted]
    mentions: ["20Mi|ephemeral"]
repair: |
  kubectl rollout undo deployment/pdf-export
  kubectl rollout status deployment/pdf-export --timeout=5m
  kubectl delete pod --field-selector=status.phase!=Running --wait=false
within: 6m
