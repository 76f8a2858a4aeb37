story: An indexed import has three shards and input for only two. The last index fails at every try.
healthy: |
  apiVersion: v1
  kind: ConfigMap
  metadata: {name: import-parts}
  data: {part-0.csv: "1,kettle", part-1.csv: "2,toaster"}
files:
  job.yaml: |
    apiVersion: batch/v1
    kind: Job
    metadata: {name: catalog-import}
    spec:
      completionMode: Indexed
      completions: 3
      parallelism: 3
      backoffLimitPerIndex: 3
      template:
        spec:
          terminationGracePeriodSeconds: 2
          restartPolicy: Never
          volumes: [{name: input, configMap: {name: import-parts}}]
          containers:
            - name: import
              image: "registry.lab/python:3.11"
              command:
                - python3
                - -c
                - |
                  import os
                  with open("/input/part-%s.csv" % os.environ["JOB_COMPLETION_INDEX"]) as rows:
                      print("INFO imported", len(list(rows)), "rows")
              volumeMounts: [{name: input, mountPath: /input}]
fault: kubectl apply -f job.yaml
truth:
  - root: [Job/$NS/catalog-import, ConfigMap/$NS/import-parts]
    class: [crashloop]
    cause: [bad_config, missing_reference]
    mentions: [part-2.csv]
repair: |
  kubectl delete -f job.yaml
  kubectl patch configmap/import-parts -p '{"data": {"part-2.csv": "3,blender"}}'
  kubectl apply -f job.yaml
