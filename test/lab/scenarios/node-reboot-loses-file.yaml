story: >-
  A one-off Job once put a key under the node's /run. A power cut empties that folder. The node comes back, and the service that
  reads the key does not.
own_node: true
healthy: |
  apiVersion: batch/v1
  kind: Job
  metadata: {name: provision-key}
  spec:
    template:
      spec:
        terminationGracePeriodSeconds: 2
        nodeSelector: {kubernetes.io/hostname: $NODE}
        tolerations: [{key: lab/own}]
        restartPolicy: Never
        volumes: [{name: keys, hostPath: {path: /run/signing-$NS, type: DirectoryOrCreate}}]
        containers:
          - name: provision
            image: "registry.lab/busybox:1.35"
            command: [sh, -c, "echo sample > /keys/receipt.key"]
            volumeMounts: [{name: keys, mountPath: /keys}]
files:
  service.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: receipts}
    spec:
      selector: {matchLabels: {app: receipts}}
      template:
        metadata: {labels: {app: receipts}}
        spec:
          terminationGracePeriodSeconds: 2
          nodeSelector: {kubernetes.io/hostname: $NODE}
          tolerations: [{key: lab/own}]
          volumes: [{name: keys, hostPath: {path: /run/signing-$NS, type: DirectoryOrCreate}}]
          containers:
            - name: signer
              image: "registry.lab/python:3.11"
              command:
                - python3
                - -c
                - |
                  import time
                  key = open("/keys/receipt.key").read()
                  print("INFO signer ready")
                  while True:
                      time.sleep(3600)
              volumeMounts: [{name: keys, mountPath: /keys}]
setup: |
  kubectl wait --for=condition=Complete job/provision-key --timeout=5m
  kubectl apply -f service.yaml
fault: |
  on_node 'sync'
  sleep 5
  machine system_reset
truth:
  - root: [Deployment/$NS/receipts]
    class: [crashloop]
    cause: [bad_config, missing_reference]
    mentions: [receipt.key]
repair: |
  kubectl delete job provision-key
  kubectl apply -f healthy.yaml
  kubectl wait --for=condition=Complete job/provision-key --timeout=3m
  kubectl delete pod -l app=receipts --wait=false
within: 7m
