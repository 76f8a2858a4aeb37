story: A worker with no memory limit starts to keep every batch. The node runs short of memory, evicts it and takes no replacement.
own_node: true
healthy: |
  apiVersion: apps/v1
  kind: Deployment
  metadata: {name: analytics}
  spec:
    strategy: {type: Recreate}
    selector: {matchLabels: {app: analytics}}
    template:
      metadata: {labels: {app: analytics}}
      spec:
        terminationGracePeriodSeconds: 2
        nodeSelector: {kubernetes.io/hostname: $NODE}
        tolerations: [{key: lab/own}]
        containers:
          - name: worker
            image: "registry.lab/python:3.11"
            command:
              - python3
              - -c
              - |
                import os, time
                keep = os.environ["KEEP_BATCHES"] == "true"
                history = [b"x" * 2**20 for _ in range(600 if keep else 1)]
                print("INFO history loaded")
                while True:
                    time.sleep(1)
                    if keep:
                        history.append(b"x" * 4 * 2**20)
            env: [{name: KEEP_BATCHES, value: "false"}]
fault: kubectl set env deployment/analytics KEEP_BATCHES=true
truth:
  - root: [Deployment/$NS/analytics, Node//$NODE]
    class: [stuck, crashloop, reconcile_loop]
    cause: [evicted, out_of_memory, insufficient_resources]
    mentions: [memory]
repair: |
  kubectl set env deployment/analytics KEEP_BATCHES=false
  # The pressure condition outlasts the shortage. A pod with a request and this toleration is admitted meanwhile.
  kubectl patch deployment/analytics -p '{"spec": {"template": {"spec": {"tolerations": [{"key": "lab/own"}, {"key": "node.kubernetes.io/memory-pressure", "operator": "Exists"}], "containers": [{"name": "worker", "resources": {"requests": {"memory": "32Mi"}}}]}}}}'
  kubectl rollout status deployment/analytics --timeout=5m
  kubectl delete pod --field-selector=status.phase!=Running --wait=false
within: 8m
