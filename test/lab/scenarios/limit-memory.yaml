story: A larger batch no longer fits in the memory limit, and the kernel kills the worker at each start.
healthy: |
  apiVersion: apps/v1
  kind: Deployment
  metadata: {name: recommender}
  spec:
    selector: {matchLabels: {app: recommender}}
    template:
      metadata: {labels: {app: recommender}}
      spec:
        terminationGracePeriodSeconds: 2
        containers:
          - name: worker
            image: "registry.lab/python:3.11"
            command:
              - python3
              - -c
              - |
                import os, time
                print("INFO loading features")
                batch = [b"x" * 2**20 for _ in range(int(os.environ["BATCH_SIZE"]))]
                print("INFO loaded", len(batch), "blocks")
                while True:
                    time.sleep(3600)
            env: [{name: BATCH_SIZE, value: "8"}]
            resources: {requests: {memory: "16Mi"}, limits: {memory: "96Mi"}}
fault: kubectl set env deployment/recommender BATCH_SIZE=256
truth:
  - root: [Deployment/$NS/recommender]
    class: [crashloop]
    cause: [out_of_memory]
    mentions: ["96Mi|96 Mi"]
repair: kubectl rollout undo deployment/recommender
