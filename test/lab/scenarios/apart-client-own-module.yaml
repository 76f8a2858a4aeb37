story: >-
  Redis is moved to a tag that was never pushed. At the same moment its client gets a release that imports a module which is not in the
  image, and dies before it connects.
healthy: |
  apiVersion: apps/v1
  kind: Deployment
  metadata: {name: print-queue}
  spec:
    strategy: {type: Recreate}
    selector: {matchLabels: {app: print-queue}}
    template:
      metadata: {labels: {app: print-queue}}
      spec:
        terminationGracePeriodSeconds: 2
        containers:
          - name: redis
            image: "registry.lab/redis:7.0"
            command: [redis-server, --protected-mode, "no", --save, ""]
            readinessProbe: {tcpSocket: {port: 6379}, periodSeconds: 10, timeoutSeconds: 5}
  ---
  apiVersion: v1
  kind: Service
  metadata: {name: print-queue}
  spec: {selector: {app: print-queue}, ports: [{port: 6379}]}
files:
  clients.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: print-worker}
    spec:
      strategy: {type: Recreate}
      selector: {matchLabels: {app: print-worker}}
      template:
        metadata: {labels: {app: print-worker}}
        spec:
          terminationGracePeriodSeconds: 2
          containers:
            - name: worker
              image: "registry.lab/python:3.11"
              command:
                - python3
                - -c
                - |
                  import os, socket, time
                  print("INFO waiting for labels to print")
                  while True:
                      socket.create_connection((os.environ["REDIS_HOST"], int(os.environ["REDIS_PORT"])), timeout=15).close()
                      time.sleep(15)
              env: [{name: REDIS_HOST, value: print-queue}, {name: REDIS_PORT, value: "6379"}]
setup: |
  kubectl rollout status deployment/print-queue --timeout=5m
  sleep 10
  kubectl apply -f clients.yaml
fault: |
  kubectl set image deployment/print-queue redis=registry.lab/redis:7.0.99
  sed 's/import os, socket/import reportlab, os, socket/' clients.yaml | kubectl apply -f -
  sleep 210 # lets every failure show before the answer is scored
truth:
  - root: [Deployment/$NS/print-queue]
    class: [stuck]
    cause: [image_not_found]
    mentions: ["7.0.99"]
  - root: [Deployment/$NS/print-worker]
    class: [crashloop]
    cause: [bad_command]
    mentions: ["reportlab"]
repair: |
  kubectl apply -f healthy.yaml
  kubectl rollout status deployment/print-queue --timeout=5m
  sleep 10
  kubectl apply -f clients.yaml
within: 45s
