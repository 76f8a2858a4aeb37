story: A proxy is added to a Job as an ordinary container. The work ends, the proxy does not, and the Job never completes.
healthy: |
  apiVersion: batch/v1
  kind: Job
  metadata: {name: account-export-41}
  spec:
    template:
      spec:
        terminationGracePeriodSeconds: 2
        restartPolicy: Never
        containers:
          - name: export
            image: "registry.lab/busybox:1.35"
            command: [sh, -c, 'echo "exporting accounts"; sleep 5; echo "export finished"']
files:
  job.yaml: |
    apiVersion: batch/v1
    kind: Job
    metadata: {name: account-export-42}
    spec:
      template:
        spec:
          terminationGracePeriodSeconds: 2
          restartPolicy: Never
          containers:
            - name: export
              image: "registry.lab/busybox:1.35"
              command: [sh, -c, 'echo "exporting accounts"; sleep 5; echo "export finished"']
            - {name: sql-proxy, image: "registry.lab/busybox:1.35", command: [httpd, -f, -p, "5432"]}
  native.yaml: |
    apiVersion: batch/v1
    kind: Job
    metadata: {name: account-export-42}
    spec:
      template:
        spec:
          terminationGracePeriodSeconds: 2
          restartPolicy: Never
          initContainers:
            - {name: sql-proxy, image: "registry.lab/busybox:1.35", command: [httpd, -f, -p, "5432"], restartPolicy: Always}
          containers:
            - name: export
              image: "registry.lab/busybox:1.35"
              command: [sh, -c, 'echo "exporting accounts"; sleep 5; echo "export finished"']
fault: kubectl apply -f job.yaml
truth:
  - root: [Job/$NS/account-export-42]
    class: [stuck]
    cause: [no_progress, invalid_spec, bad_config]
    mentions: [sql-proxy]
repair: |
  kubectl delete -f job.yaml
  kubectl apply -f native.yaml
within: 8m
