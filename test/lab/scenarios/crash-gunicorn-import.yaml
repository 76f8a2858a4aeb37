story: The start command names a package path that the code does not have. Each worker fails to boot and gunicorn gives up.
healthy: |
  apiVersion: v1
  kind: ConfigMap
  metadata: {name: bookings-code}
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
  metadata: {name: bookings}
  spec:
    selector: {matchLabels: {app: bookings}}
    template:
      metadata: {labels: {app: bookings}}
      spec:
        terminationGracePeriodSeconds: 2
        volumes: [{name: code, configMap: {name: bookings-code}}]
        containers:
          - name: api
            image: "registry.lab/python:3.11"
            command: [gunicorn, --chdir=/srv/app, --timeout=180, "--bind=0.0.0.0:8000", "wsgi:app"]
            volumeMounts: [{name: code, mountPath: /srv/app}]
            readinessProbe: {httpGet: {path: /healthz, port: 8000}, periodSeconds: 10, timeoutSeconds: 5}
fault: sed 's/wsgi:app/reservations.wsgi:app/' healthy.yaml | kubectl apply -f -
truth:
  - root: [Deployment/$NS/bookings]
    class: [crashloop]
    cause: [bad_command, bad_config]
    mentions: [reservations]
repair: kubectl apply -f healthy.yaml
within: 5m
