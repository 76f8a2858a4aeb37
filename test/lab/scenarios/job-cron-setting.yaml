story: A setting of the report that runs every minute is given a unit. Every run now fails to parse it.
healthy: |
  apiVersion: v1
  kind: ConfigMap
  metadata: {name: report-settings}
  data: {RETENTION_DAYS: "30"}
  ---
  apiVersion: batch/v1
  kind: CronJob
  metadata: {name: sales-report}
  spec:
    schedule: "* * * * *"
    concurrencyPolicy: Forbid
    jobTemplate:
      spec:
        backoffLimit: 2
        template:
          spec:
            terminationGracePeriodSeconds: 2
            restartPolicy: Never
            containers:
              - name: report
                image: "registry.lab/python:3.11"
                command:
                  - python3
                  - -c
                  - |
                    import os
                    days = int(os.environ["RETENTION_DAYS"])
                    print("INFO report written, keeping", days, "days")
                envFrom: [{configMapRef: {name: report-settings}}]
fault: |
  kubectl patch configmap/report-settings -p '{"data": {"RETENTION_DAYS": "30d"}}'
truth:
  - root: [CronJob/$NS/sales-report, ConfigMap/$NS/report-settings]
    class: [crashloop]
    cause: [bad_config]
    mentions: ["30d|RETENTION_DAYS"]
repair: |
  kubectl apply -f healthy.yaml
  kubectl delete job --all --wait=false
  kubectl create job sales-report-rerun --from=cronjob/sales-report
within: 5m
