story: A release requires a logging package that is not installed in the image.
healthy: |
  apiVersion: v1
  kind: ConfigMap
  metadata: {name: notifications-code}
  data:
    server.js: |
      const http = require("http");
      const log = console;
      http.createServer((req, res) => res.end("ok")).listen(3000, () => log.info("listening on 3000"));
  ---
  apiVersion: apps/v1
  kind: Deployment
  metadata: {name: notifications}
  spec:
    selector: {matchLabels: {app: notifications}}
    template:
      metadata: {labels: {app: notifications}}
      spec:
        terminationGracePeriodSeconds: 2
        volumes: [{name: code, configMap: {name: notifications-code}}]
        containers:
          - name: api
            image: "registry.lab/node:18"
            command: [node, /srv/app/server.js]
            volumeMounts: [{name: code, mountPath: /srv/app}]
            readinessProbe: {httpGet: {path: /, port: 3000}, periodSeconds: 10, timeoutSeconds: 5}
fault: |
  sed 's/const log = console/const log = require("pino")()/' healthy.yaml | kubectl apply -f -
  kubectl rollout restart deployment/notifications
truth:
  - root: [Deployment/$NS/notifications, ConfigMap/$NS/notifications-code]
    class: [crashloop]
    cause: [bad_command]
    mentions: [pino]
repair: |
  kubectl apply -f healthy.yaml
  kubectl rollout restart deployment/notifications
