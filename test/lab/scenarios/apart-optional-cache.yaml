story: >-
  Memcached is given a flag that it does not know. Its client warns about the lost cache and serves on without it, but is unready
  because its release moved the readiness probe to a port on which it does not listen.
healthy: |
  apiVersion: apps/v1
  kind: Deployment
  metadata: {name: page-cache}
  spec:
    strategy: {type: Recreate}
    selector: {matchLabels: {app: page-cache}}
    template:
      metadata: {labels: {app: page-cache}}
      spec:
        terminationGracePeriodSeconds: 2
        containers:
          - name: memcached
            image: "registry.lab/debian:12"
            command: [memcached, -u, nobody, -m, "16", --threads=1]
            readinessProbe: {tcpSocket: {port: 11211}, periodSeconds: 10, timeoutSeconds: 5}
  ---
  apiVersion: v1
  kind: Service
  metadata: {name: page-cache}
  spec: {selector: {app: page-cache}, ports: [{port: 11211}]}
files:
  clients.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: blog}
    spec:
      strategy: {type: Recreate}
      selector: {matchLabels: {app: blog}}
      template:
        metadata: {labels: {app: blog}}
        spec:
          terminationGracePeriodSeconds: 2
          containers:
            - name: web
              image: "registry.lab/debian:12"
              command:
                - sh
                - -c
                - |
                  echo ok > /tmp/index.html
                  busybox httpd -p 8080 -h /tmp
                  echo "INFO listening on :8080"
                  while true; do
                    error=$(nc -zv -w 5 "$CACHE_HOST" 11211 2>&1) || echo "WARN serving without the cache: $error"
                    sleep 20
                  done
              env: [{name: CACHE_HOST, value: page-cache}]
              ports: [{containerPort: 8080}]
              readinessProbe: {httpGet: {path: /, port: 8080}, periodSeconds: 10, timeoutSeconds: 8}
setup: |
  kubectl rollout status deployment/page-cache --timeout=5m
  sleep 10
  kubectl apply -f clients.yaml
fault: |
  sed 's/--threads=1/--workers=1/' healthy.yaml | kubectl apply -f -
  sed 's/port: 8080/port: 9090/' clients.yaml | kubectl apply -f -
  sleep 210 # lets every failure show before the answer is scored
truth:
  - root: [Deployment/$NS/page-cache]
    class: [crashloop]
    cause: [bad_config]
    mentions: ["workers"]
  - root: [Deployment/$NS/blog]
    class: [stuck]
    cause: [readiness_probe]
    mentions: ["9090"]
repair: |
  kubectl apply -f healthy.yaml
  kubectl apply -f clients.yaml
within: 45s
