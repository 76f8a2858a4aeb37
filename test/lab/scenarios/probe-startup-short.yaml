story: The index has grown and takes 150 s to warm, while the startup probe allows 40 s.
healthy: |
  apiVersion: apps/v1
  kind: Deployment
  metadata: {name: product-search}
  spec:
    selector: {matchLabels: {app: product-search}}
    template:
      metadata: {labels: {app: product-search}}
      spec:
        terminationGracePeriodSeconds: 2
        containers:
          - name: search
            image: "registry.lab/busybox:1.35"
            command:
              - sh
              - -c
              - |
                echo "warming the index"
                sleep "$WARMUP_SECONDS"
                echo ok > /tmp/index.html
                echo "listening on 8080"
                exec httpd -f -p 8080 -h /tmp
            env: [{name: WARMUP_SECONDS, value: "1"}]
            startupProbe: {httpGet: {path: /, port: 8080}, periodSeconds: 5, timeoutSeconds: 5, failureThreshold: 8}
fault: kubectl set env deployment/product-search WARMUP_SECONDS=150
truth:
  - root: [Deployment/$NS/product-search]
    class: [crashloop]
    cause: [liveness_probe]
    mentions: [startup]
repair: kubectl rollout undo deployment/product-search
within: 5m
