story: >-
  With reports turned on, the single-threaded server blocks for good on a lock soon after each start. Its liveness probe times out
  and kills it.
healthy: |
  apiVersion: apps/v1
  kind: Deployment
  metadata: {name: quotes}
  spec:
    selector: {matchLabels: {app: quotes}}
    template:
      metadata: {labels: {app: quotes}}
      spec:
        terminationGracePeriodSeconds: 2
        containers:
          - name: api
            image: "registry.lab/python:3.11"
            command:
              - python3
              - -c
              - |
                import os, socketserver, threading, time
                lock, started = threading.Lock(), time.time()
                class Handler(socketserver.StreamRequestHandler):
                    def handle(self):
                        while self.rfile.readline().strip():
                            pass
                        with lock:
                            if os.environ["REPORTS"] == "on" and time.time() - started > 10:
                                print("INFO building the rate report")
                                lock.acquire()
                        self.wfile.write(b"HTTP/1.0 200 OK\r\n\r\nok")
                socketserver.TCPServer.allow_reuse_address = True
                print("INFO serving on 8000")
                socketserver.TCPServer(("", 8000), Handler).serve_forever()
            env: [{name: REPORTS, value: "off"}]
            startupProbe: {tcpSocket: {port: 8000}, periodSeconds: 5, timeoutSeconds: 5, failureThreshold: 36}
            livenessProbe: {httpGet: {path: /healthz, port: 8000}, periodSeconds: 10, timeoutSeconds: 5}
fault: kubectl set env deployment/quotes REPORTS=on
truth:
  - root: [Deployment/$NS/quotes]
    class: [crashloop]
    cause: [liveness_probe]
    mentions: [liveness, "timeout|timed out|times out|deadline|in time"]
repair: kubectl rollout undo deployment/quotes
within: 6m
