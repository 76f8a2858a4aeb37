story: >-
  The rates server preloads more than its memory limit allows and is killed at each start. A CronJob that fetches from it fails every
  minute, and its curl prints nothing.
healthy: |
  apiVersion: apps/v1
  kind: Deployment
  metadata: {name: fx-rates}
  spec:
    strategy: {type: Recreate}
    selector: {matchLabels: {app: fx-rates}}
    template:
      metadata: {labels: {app: fx-rates}}
      spec:
        terminationGracePeriodSeconds: 2
        containers:
          - name: server
            image: "registry.lab/python:3.11"
            command:
              - python3
              - -c
              - |
                import os
                print("INFO preloading history")
                history = [b"x" * 2**20 for _ in range(int(os.environ["PRELOAD_DAYS"]))]
                import http.server
                os.chdir("/tmp")
                http.server.HTTPServer(("", 8080), http.server.SimpleHTTPRequestHandler).serve_forever()
            env: [{name: PRELOAD_DAYS, value: "4"}]
            resources: {requests: {memory: "16Mi"}, limits: {memory: "64Mi"}}
            readinessProbe: {tcpSocket: {port: 8080}, periodSeconds: 10, timeoutSeconds: 5}
  ---
  apiVersion: v1
  kind: Service
  metadata: {name: quotes}
  spec: {selector: {app: fx-rates}, ports: [{port: 80, targetPort: 8080}]}
files:
  clients.yaml: |
    apiVersion: batch/v1
    kind: CronJob
    metadata: {name: reprice}
    spec:
      schedule: "* * * * *"
      concurrencyPolicy: Forbid
      jobTemplate:
        spec:
          backoffLimit: 1
          template:
            spec:
              restartPolicy: Never
              terminationGracePeriodSeconds: 2
              containers:
                - name: fetch
                  image: "registry.lab/debian:12"
                  command: [curl]
                  args: [-fs, -m, "20", -o, /dev/null, "http://quotes.$NS.svc/"]
setup: |
  kubectl rollout status deployment/fx-rates --timeout=5m
  sleep 10
  kubectl apply -f clients.yaml
fault: |
  kubectl set env deployment/fx-rates PRELOAD_DAYS=365
  sleep 210 # lets every failure show before the answer is scored
truth:
  - root: [Deployment/$NS/fx-rates]
    class: [crashloop]
    cause: [out_of_memory]
    mentions: ["64Mi|64 Mi"]
    symptoms: [CronJob/$NS/reprice]
repair: |
  kubectl apply -f healthy.yaml
  kubectl rollout status deployment/fx-rates --timeout=5m
  sleep 10
  kubectl delete job --all --wait=false
  kubectl create job reprice-rerun --from=cronjob/reprice
within: 45s
