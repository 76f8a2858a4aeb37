story: Redis is given an eviction policy that does not exist and crash-loops. The worker that reads its queue crashes too.
healthy: |
  apiVersion: apps/v1
  kind: Deployment
  metadata: {name: task-queue}
  spec:
    strategy: {type: Recreate}
    selector: {matchLabels: {app: task-queue}}
    template:
      metadata: {labels: {app: task-queue}}
      spec:
        terminationGracePeriodSeconds: 2
        containers:
          - name: redis
            image: "registry.lab/redis:7.0"
            command: [redis-server, --protected-mode, "no", --save, "", --maxmemory-policy, noeviction]
            readinessProbe: {tcpSocket: {port: 6379}, periodSeconds: 10, timeoutSeconds: 5}
  ---
  apiVersion: v1
  kind: Service
  metadata: {name: task-queue}
  spec: {selector: {app: task-queue}, ports: [{port: 6379}]}
files:
  clients.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: image-resizer}
    spec:
      selector: {matchLabels: {app: image-resizer}}
      template:
        metadata: {labels: {app: image-resizer}}
        spec:
          terminationGracePeriodSeconds: 2
          containers:
            - name: worker
              image: "registry.lab/python:3.11"
              command:
                - python3
                - -c
                - |
                  import os, redis
                  queue = redis.Redis.from_url(os.environ["REDIS_URL"])
                  print("INFO waiting for tasks")
                  while True:
                      queue.blpop("resize", timeout=10)
              env: [{name: REDIS_URL, value: "redis://task-queue:6379/0"}]
setup: |
  kubectl rollout status deployment/task-queue --timeout=5m
  sleep 10
  kubectl apply -f clients.yaml
fault: sed 's/noeviction/allkeys-lru-ttl/' healthy.yaml | kubectl apply -f -
truth:
  - root: [Deployment/$NS/task-queue]
    class: [crashloop]
    cause: [bad_config]
    mentions: [maxmemory-policy]
    symptoms: [Deployment/$NS/image-resizer]
repair: |
  kubectl apply -f healthy.yaml
  kubectl rollout status deployment/task-queue --timeout=5m
  sleep 10
  kubectl delete pod -l app=image-resizer --wait=false
within: 5m
