story: A release takes 100 s to warm up. Its startup probe fails meanwhile, well within what it allows.
healthy: |
  apiVersion: apps/v1
  kind: Deployment
  metadata: {name: suggestions}
  spec:
    selector: {matchLabels: {app: suggestions}}
    template:
      metadata: {labels: {app: suggestions}}
      spec:
        terminationGracePeriodSeconds: 2
        containers:
          - name: api
            image: "registry.lab/busybox:1.35"
            command:
              - sh
              - -c
              - 'echo "warming up"; sleep "$WARMUP_SECONDS"; echo ok > /tmp/index.html; exec httpd -f -p 8080 -h /tmp'
            env: [{name: WARMUP_SECONDS, value: "1"}]
            startupProbe: {httpGet: {path: /, port: 8080}, periodSeconds: 5, timeoutSeconds: 5, failureThreshold: 60}
            livenessProbe: {httpGet: {path: /, port: 8080}, periodSeconds: 10, timeoutSeconds: 5}
fault: kubectl set env deployment/suggestions WARMUP_SECONDS=100
within: 3m
