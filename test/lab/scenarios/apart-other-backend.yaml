story: >-
  A worker uses two Redis servers. The one for statistics gets a claim whose storage class does not exist. At the same moment the worker
  gets a wrong password for the other, which is well, and dies on that before it touches the first.
healthy: |
  apiVersion: v1
  kind: Secret
  metadata: {name: redis-login}
  stringData: {server: app-password-1, client: app-password-1}
  ---
  apiVersion: apps/v1
  kind: Deployment
  metadata: {name: redis-jobs}
  spec:
    selector: {matchLabels: {app: redis-jobs}}
    template:
      metadata: {labels: {app: redis-jobs}}
      spec:
        terminationGracePeriodSeconds: 2
        containers:
          - name: redis
            image: "registry.lab/redis:7.0"
            command: [redis-server, --save, "", --requirepass, "$(PASSWORD)"]
            env: [{name: PASSWORD, valueFrom: {secretKeyRef: {name: redis-login, key: server}}}]
            readinessProbe: {tcpSocket: {port: 6379}, periodSeconds: 10, timeoutSeconds: 5}
  ---
  apiVersion: v1
  kind: Service
  metadata: {name: redis-jobs}
  spec: {selector: {app: redis-jobs}, ports: [{port: 6379}]}
  ---
  apiVersion: apps/v1
  kind: Deployment
  metadata: {name: redis-stats}
  spec:
    strategy: {type: Recreate}
    selector: {matchLabels: {app: redis-stats}}
    template:
      metadata: {labels: {app: redis-stats}}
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
  metadata: {name: redis-stats}
  spec: {selector: {app: redis-stats}, ports: [{port: 6379}]}
files:
  claim.yaml: |
    apiVersion: v1
    kind: PersistentVolumeClaim
    metadata: {name: stats-data}
    spec: {storageClassName: fast-ssd, accessModes: [ReadWriteOnce], resources: {requests: {storage: "1Gi"}}}
  clients.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: dispatcher}
    spec:
      selector: {matchLabels: {app: dispatcher}}
      template:
        metadata: {labels: {app: dispatcher}}
        spec:
          terminationGracePeriodSeconds: 2
          containers:
            - name: worker
              image: "registry.lab/redis:7.0"
              command:
                - sh
                - -c
                - |
                  echo "dispatcher starting"
                  while REDISCLI_AUTH=$JOBS_PASSWORD redis-cli -e -h "$JOBS_HOST" llen jobs >/dev/null; do
                    redis-cli -h "$STATS_HOST" incr polls >/dev/null 2>&1
                    sleep 20
                  done
                  exit 1
              env:
                - {name: JOBS_HOST, value: redis-jobs}
                - {name: STATS_HOST, value: redis-stats}
                - {name: JOBS_PASSWORD, valueFrom: {secretKeyRef: {name: redis-login, key: client}}}
setup: |
  kubectl rollout status deployment/redis-stats --timeout=5m
  kubectl rollout status deployment/redis-jobs --timeout=5m
  sleep 10
  kubectl apply -f clients.yaml
fault: |
  kubectl patch secret/redis-login -p '{"stringData": {"client": "app-password-2"}}'
  kubectl apply -f claim.yaml
  kubectl patch deployment/redis-stats -p '{"spec": {"template": {"spec": {
    "volumes": [{"name": "data", "persistentVolumeClaim": {"claimName": "stats-data"}}],
    "containers": [{"name": "redis", "volumeMounts": [{"name": "data", "mountPath": "/data"}]}]}}}}'
  kubectl delete pod -l app=dispatcher --wait=false
  sleep 210 # lets every failure show before the answer is scored
truth:
  - root: [PersistentVolumeClaim/$NS/stats-data, Deployment/$NS/redis-stats]
    class: [stuck]
    cause: [volume_unbound, missing_reference]
    mentions: ["fast-ssd"]
  - root: [Deployment/$NS/dispatcher, Secret/$NS/redis-login]
    class: [crashloop]
    cause: [unauthorized]
    mentions: ["password|WRONGPASS"]
repair: |
  kubectl rollout undo deployment/redis-stats
  kubectl delete -f claim.yaml --wait=false
  kubectl apply -f healthy.yaml
  sleep 5
  kubectl delete pod -l app=dispatcher --wait=false
within: 45s
