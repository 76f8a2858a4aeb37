story: gunicorn is told to bind to 127.0.0.1, so the kubelet cannot reach it and the pod never becomes ready.
healthy: |
  apiVersion: v1
  kind: ConfigMap
  metadata: {name: profiles-code}
  data:
    wsgi.py: |
      from flask import Flask
      app = Flask(__name__)
      @app.get("/healthz")
      def health():
          return "ok"
  ---
  apiVersion: apps/v1
  kind: Deployment
  metadata: {name: profiles}
  spec:
    strategy: {type: Recreate}
    selector: {matchLabels: {app: profiles}}
    template:
      metadata: {labels: {app: profiles}}
      spec:
        terminationGracePeriodSeconds: 2
        volumes: [{name: code, configMap: {name: profiles-code}}]
        containers:
          - name: api
            image: "registry.lab/python:3.11"
            command: [gunicorn, --chdir=/srv/app, --timeout=180, "--bind=0.0.0.0:8000", "wsgi:app"]
            volumeMounts: [{name: code, mountPath: /srv/app}]
            readinessProbe: {httpGet: {path: /healthz, port: 8000}, periodSeconds: 10, timeoutSeconds: 5}
  ---
  apiVersion: v1
  kind: Service
  metadata: {name: profiles}
  spec: {selector: {app: profiles}, ports: [{port: 80, targetPort: 8000}]}
fault: sed 's/0.0.0.0:8000/127.0.0.1:8000/' healthy.yaml | kubectl apply -f -
truth:
  - root: [Deployment/$NS/profiles]
    class: [stuck]
    cause: [readiness_probe, bad_config]
    mentions: ["127.0.0.1|loopback|localhost|refused", "8000"]
repair: kubectl apply -f healthy.yaml
within: 8m
