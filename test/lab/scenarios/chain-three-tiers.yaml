story: >-
  The session store is pointed at a ConfigMap key that does not exist, so its container is never created. The login service goes unready
  without it and logs no address, and the nginx in front of that goes unready too.
healthy: |
  apiVersion: v1
  kind: ConfigMap
  metadata: {name: store-tuning}
  data: {maxmemory: 32mb}
  ---
  apiVersion: apps/v1
  kind: Deployment
  metadata: {name: sessions}
  spec:
    strategy: {type: Recreate}
    selector: {matchLabels: {app: sessions}}
    template:
      metadata: {labels: {app: sessions}}
      spec:
        terminationGracePeriodSeconds: 2
        containers:
          - name: redis
            image: "registry.lab/redis:7.0"
            command: [redis-server, --protected-mode, "no", --save, "", --maxmemory, "$(MAXMEMORY)"]
            env: [{name: MAXMEMORY, valueFrom: {configMapKeyRef: {name: store-tuning, key: maxmemory}}}]
            readinessProbe: {tcpSocket: {port: 6379}, periodSeconds: 10, timeoutSeconds: 5}
  ---
  apiVersion: v1
  kind: Service
  metadata: {name: sessions}
  spec: {selector: {app: sessions}, ports: [{port: 6379}]}
  ---
  apiVersion: apps/v1
  kind: Deployment
  metadata: {name: login}
  spec:
    selector: {matchLabels: {app: login}}
    template:
      metadata: {labels: {app: login}}
      spec:
        terminationGracePeriodSeconds: 2
        containers:
          - name: api
            image: "registry.lab/python:3.11"
            command:
              - python3
              - -c
              - |
                import http.server, os, socket
                host, port = os.environ["STATE_BACKEND"].split(":")
                class Handler(http.server.BaseHTTPRequestHandler):
                    def do_GET(self):
                        try:
                            socket.create_connection((host, int(port)), timeout=4).close()
                            self.send_response(200)
                        except OSError:
                            print("WARN health check did not pass")
                            self.send_response(503)
                        self.end_headers()
                    def log_message(self, *args):
                        pass
                print("INFO login service started")
                http.server.ThreadingHTTPServer(("", 8080), Handler).serve_forever()
            env: [{name: STATE_BACKEND, value: "sessions:6379"}]
            readinessProbe: {httpGet: {path: /ready, port: 8080}, periodSeconds: 10, timeoutSeconds: 8}
  ---
  apiVersion: v1
  kind: Service
  metadata: {name: login}
  spec: {selector: {app: login}, ports: [{port: 80, targetPort: 8080}]}
files:
  clients.yaml: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: portal-conf}
    data:
      default.conf: |
        server {
          listen 80;
          location / { proxy_pass http://login; proxy_connect_timeout 4s; }
        }
    ---
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: portal}
    spec:
      selector: {matchLabels: {app: portal}}
      template:
        metadata: {labels: {app: portal}}
        spec:
          terminationGracePeriodSeconds: 2
          volumes: [{name: config, configMap: {name: portal-conf}}]
          containers:
            - name: nginx
              image: "registry.lab/nginx:1.22"
              volumeMounts: [{name: config, mountPath: /etc/nginx/conf.d}]
              readinessProbe: {httpGet: {path: /ready, port: 80}, periodSeconds: 10, timeoutSeconds: 8}
setup: |
  kubectl rollout status deployment/sessions --timeout=5m
  sleep 10
  kubectl apply -f clients.yaml
fault: |
  sed 's/key: maxmemory/key: max-memory/' healthy.yaml | kubectl apply -f -
  sleep 210 # lets every failure show before the answer is scored
truth:
  - root: [Deployment/$NS/sessions, ConfigMap/$NS/store-tuning]
    class: [stuck]
    cause: [missing_reference]
    mentions: ["max-memory"]
    symptoms: [Deployment/$NS/login, Deployment/$NS/portal]
repair: |
  kubectl apply -f healthy.yaml
within: 45s
