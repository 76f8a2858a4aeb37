story: A CronJob runs well and is then suspended on purpose, so it misses its next runs.
healthy: |
  apiVersion: batch/v1
  kind: CronJob
  metadata: {name: digest}
  spec:
    schedule: "* * * * *"
    concurrencyPolicy: Forbid
    jobTemplate:
      spec:
        template:
          spec:
            terminationGracePeriodSeconds: 2
            restartPolicy: Never
            containers: [{name: send, image: "registry.lab/busybox:1.35", command: [sh, -c, 'echo "digest sent"']}]
setup: kubectl wait '--for=jsonpath={.status.lastSuccessfulTime}' cronjob/digest --timeout=5m
fault: |
  kubectl patch cronjob/digest -p '{"spec": {"suspend": true}}'
within: 3m
