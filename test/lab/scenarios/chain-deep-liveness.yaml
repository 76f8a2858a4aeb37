story: >-
  The stock service's readiness probe is moved to a path that it does not serve, so it has no ready pod. The checkout's liveness probe
  also checks the stock service, and the kubelet kills the checkout again and again.
healthy: |
  apiVersion: apps/v1
  kind: Deployment
  metadata: {name: stock}
  spec:
    strategy: {type: Recreate}
    selector: {matchLabels: {app: stock}}
    template:
      metadata: {labels: {app: stock}}
      spec:
        terminationGracePeriodSeconds: 2
        containers:
          - name: api
            image: "registry.lab/busybox:1.35"
            command: [sh, -c, "echo ok > /tmp/index.html; exec httpd -f -p 8080 -h /tmp"]
            readinessProbe: {httpGet: {path: /index.html, port: 8080}, periodSeconds: 10, timeoutSeconds: 8}
  ---
  apiVersion: v1
  kind: Service
  metadata: {name: availability}
  spec: {selector: {app: stock}, ports: [{port: 80, targetPort: 8080}]}
files:
  clients.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: checkout}
    spec:
      selector: {matchLabels: {app: checkout}}
      template:
        metadata: {labels: {app: checkout}}
        spec:
          terminationGracePeriodSeconds: 2
          containers:
            - name: app
              image: "registry.lab/python:3.11"
              command:
                - python3
                - -c
                - |
                  import http.server, os, urllib.request
                  class Handler(http.server.BaseHTTPRequestHandler):
                      def do_GET(self):
                          try:
                              urllib.request.urlopen(os.environ["AVAILABILITY_URL"], timeout=6).close()
                              self.send_response(200)
                          except OSError:
                              print("status=DOWN checks=1 failed=1")
                              self.send_response(500)
                          self.end_headers()
                      def log_message(self, *args):
                          pass
                  print("checkout started")
                  http.server.ThreadingHTTPServer(("", 8080), Handler).serve_forever()
              env: [{name: AVAILABILITY_URL, value: "http://availability/"}]
              startupProbe: {tcpSocket: {port: 8080}, periodSeconds: 5, timeoutSeconds: 5, failureThreshold: 60}
              livenessProbe: {httpGet: {path: /health, port: 8080}, periodSeconds: 10, timeoutSeconds: 10}
              readinessProbe: {httpGet: {path: /health, port: 8080}, periodSeconds: 10, timeoutSeconds: 8}
setup: |
  kubectl rollout status deployment/stock --timeout=5m
  sleep 10
  kubectl apply -f clients.yaml
fault: |
  sed 's,path: /index.html,path: /actuator/health,' healthy.yaml | kubectl apply -f -
  sleep 210 # lets every failure show before the answer is scored
truth:
  - root: [Deployment/$NS/stock]
    class: [stuck]
    cause: [readiness_probe]
    mentions: ["404|/actuator/health"]
    symptoms: [Deployment/$NS/checkout]
repair: |
  kubectl apply -f healthy.yaml
  kubectl rollout status deployment/stock --timeout=5m
  sleep 10
  kubectl delete pod -l app=checkout --wait=false
within: 180s
