story: >-
  The whole site is put behind a login, health path included. The liveness probe gets 401 and kills nginx about once a minute.
  Readiness only checks the port, so the pod is Ready most of the time.
healthy: |
  apiVersion: v1
  kind: ConfigMap
  metadata: {name: backoffice-conf}
  data:
    default.conf: |
      server {
        listen 80;
        location / { return 200 "ok"; }
      }
  ---
  apiVersion: apps/v1
  kind: Deployment
  metadata: {name: backoffice}
  spec:
    selector: {matchLabels: {app: backoffice}}
    template:
      metadata: {labels: {app: backoffice}}
      spec:
        terminationGracePeriodSeconds: 2
        volumes: [{name: config, configMap: {name: backoffice-conf}}]
        containers:
          - name: nginx
            image: "registry.lab/nginx:1.22"
            volumeMounts: [{name: config, mountPath: /etc/nginx/conf.d}]
            readinessProbe: {tcpSocket: {port: 80}, periodSeconds: 10, timeoutSeconds: 5}
            livenessProbe:
              httpGet: {path: /healthz, port: 80}
              periodSeconds: 10
              timeoutSeconds: 5
              initialDelaySeconds: 20
              failureThreshold: 4
fault: |
  sed 's/return 200 "ok"/return 401 "sign in"/' healthy.yaml | kubectl apply -f -
  kubectl rollout restart deployment/backoffice
truth:
  - root: [Deployment/$NS/backoffice, ConfigMap/$NS/backoffice-conf]
    class: [crashloop]
    cause: [liveness_probe]
    mentions: ["401"]
repair: |
  kubectl apply -f healthy.yaml
  kubectl rollout restart deployment/backoffice
within: 6m
