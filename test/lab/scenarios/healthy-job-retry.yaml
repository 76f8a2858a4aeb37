story: A Job fails once on a busy upstream and succeeds at its second try.
healthy: |
  apiVersion: v1
  kind: ConfigMap
  metadata: {name: team}
  data: {owner: commerce}
files:
  job.yaml: |
    apiVersion: batch/v1
    kind: Job
    metadata: {name: rates-download}
    spec:
      template:
        spec:
          terminationGracePeriodSeconds: 2
          restartPolicy: OnFailure
          volumes: [{name: work, emptyDir: {}}]
          containers:
            - name: download
              image: "registry.lab/busybox:1.35"
              command:
                - sh
                - -c
                - |
                  if [ ! -e /work/tried ]; then touch /work/tried; echo "ERROR upstream answered 503 Service Unavailable"; exit 1; fi
                  echo "INFO downloaded 170 rates"
              volumeMounts: [{name: work, mountPath: /work}]
fault: kubectl apply -f job.yaml
within: 3m
