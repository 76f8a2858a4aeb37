story: >-
  The outbox is told to run as a daemon, so its container ends at each start. Its client logs that it will retry, and would live on, but
  is killed at its memory limit because its release loads ten times as many recipients.
healthy: |
  apiVersion: apps/v1
  kind: Deployment
  metadata: {name: outbox}
  spec:
    strategy: {type: Recreate}
    selector: {matchLabels: {app: outbox}}
    template:
      metadata: {labels: {app: outbox}}
      spec:
        terminationGracePeriodSeconds: 2
        containers:
          - name: redis
            image: "registry.lab/redis:7.0"
            command: [redis-server, --protected-mode, "no", --save, "", --daemonize, "no"]
            readinessProbe: {tcpSocket: {port: 6379}, periodSeconds: 10, timeoutSeconds: 5}
  ---
  apiVersion: v1
  kind: Service
  metadata: {name: outbox}
  spec: {selector: {app: outbox}, ports: [{port: 6379}]}
files:
  clients.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: newsletter}
    spec:
      strategy: {type: Recreate}
      selector: {matchLabels: {app: newsletter}}
      template:
        metadata: {labels: {app: newsletter}}
        spec:
          terminationGracePeriodSeconds: 2
          containers:
            - name: sender
              image: "registry.lab/python:3.11"
              command:
                - python3
                - -c
                - |
                  import os, socket, time
                  def flush():
                      try:
                          socket.create_connection((os.environ["OUTBOX_HOST"], 6379), timeout=5).close()
                      except OSError as error:
                          print(f"WARN outbox:6379: {error}; will retry")
                  flush()
                  print("INFO loading recipients")
                  recipients = b"x" * 1024 * int(os.environ["RECIPIENTS"])
                  while True:
                      time.sleep(20)
                      flush()
              env: [{name: OUTBOX_HOST, value: outbox}, {name: RECIPIENTS, value: "10000"}]
              resources: {limits: {memory: 48Mi}}
setup: |
  kubectl rollout status deployment/outbox --timeout=5m
  sleep 10
  kubectl apply -f clients.yaml
fault: |
  sed 's/--daemonize, "no"/--daemonize, "yes"/' healthy.yaml | kubectl apply -f -
  sleep 15
  kubectl set env deployment/newsletter RECIPIENTS=100000
  sleep 210 # lets every failure show before the answer is scored
truth:
  - root: [Deployment/$NS/outbox]
    class: [crashloop]
    cause: [exits_cleanly, bad_config]
    mentions: ["code 0|exit 0|exits 0|Completed|daemonize"]
  - root: [Deployment/$NS/newsletter]
    class: [crashloop]
    cause: [out_of_memory]
    mentions: ["48Mi|48 Mi"]
repair: |
  kubectl apply -f healthy.yaml
  kubectl rollout undo deployment/newsletter
within: 180s
