story: A release moves the health path. The readiness probe gets 404 from the old one, and the rollout never ends.
healthy: |
  apiVersion: v1
  kind: ConfigMap
  metadata: {name: help-center-conf}
  data:
    default.conf: |
      server {
        listen 80;
        location = /status { return 200 "ok"; }
        location / { return 404; }
      }
  ---
  apiVersion: apps/v1
  kind: Deployment
  metadata: {name: help-center}
  spec:
    selector: {matchLabels: {app: help-center}}
    template:
      metadata: {labels: {app: help-center}}
      spec:
        terminationGracePeriodSeconds: 2
        volumes: [{name: config, configMap: {name: help-center-conf}}]
        containers:
          - name: nginx
            image: "registry.lab/nginx:1.22"
            volumeMounts: [{name: config, mountPath: /etc/nginx/conf.d}]
            readinessProbe: {httpGet: {path: /status, port: 80}, periodSeconds: 10, timeoutSeconds: 5}
  ---
  apiVersion: v1
  kind: Service
  metadata: {name: help-center}
  spec: {selector: {app: help-center}, ports: [{port: 80}]}
fault: |
  sed 's|location = /status|location = /-/ready|' healthy.yaml | kubectl apply -f -
  kubectl rollout restart deployment/help-center
truth:
  - root: [Deployment/$NS/help-center, ConfigMap/$NS/help-center-conf]
    class: [stuck]
    cause: [readiness_probe]
    mentions: ["404"]
repair: |
  kubectl apply -f healthy.yaml
  kubectl rollout restart deployment/help-center
within: 8m
