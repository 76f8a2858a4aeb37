story: A full reindex needs ten minutes and is given a deadline of one. It is stopped while it is making progress.
healthy: |
  apiVersion: batch/v1
  kind: Job
  metadata: {name: reindex-recent}
  spec:
    template:
      spec:
        terminationGracePeriodSeconds: 2
        restartPolicy: Never
        containers:
          - name: reindex
            image: "registry.lab/busybox:1.35"
            command: [sh, -c, 'for page in `seq "$PAGES"`; do echo "indexed page $page of $PAGES"; sleep 5; done']
            env: [{name: PAGES, value: "1"}]
files:
  job.yaml: |
    apiVersion: batch/v1
    kind: Job
    metadata: {name: reindex-all}
    spec:
      activeDeadlineSeconds: 60
      template:
        spec:
          terminationGracePeriodSeconds: 2
          restartPolicy: Never
          containers:
            - name: reindex
              image: "registry.lab/busybox:1.35"
              command: [sh, -c, 'for page in `seq "$PAGES"`; do echo "indexed page $page of $PAGES"; sleep 5; done']
              env: [{name: PAGES, value: "120"}]
fault: kubectl apply -f job.yaml
truth:
  - root: [Job/$NS/reindex-all]
    class: [timeout]
    cause: [deadline_exceeded]
    mentions: [deadline]
repair: kubectl delete -f job.yaml
within: 5m
