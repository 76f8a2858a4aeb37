story: An edit to the site misspells a directive, and nginx refuses to start after the restart.
healthy: |
  apiVersion: v1
  kind: ConfigMap
  metadata: {name: storefront-conf}
  data:
    default.conf: |
      server {
        listen 80;
        client_max_body_size 8m;
        location / { return 200 "ok"; }
      }
  ---
  apiVersion: apps/v1
  kind: Deployment
  metadata: {name: storefront}
  spec:
    selector: {matchLabels: {app: storefront}}
    template:
      metadata: {labels: {app: storefront}}
      spec:
        terminationGracePeriodSeconds: 2
        volumes: [{name: config, configMap: {name: storefront-conf}}]
        containers:
          - name: nginx
            image: "registry.lab/nginx:1.22"
            volumeMounts: [{name: config, mountPath: /etc/nginx/conf.d}]
            readinessProbe: {tcpSocket: {port: 80}, periodSeconds: 10, timeoutSeconds: 5}
fault: |
  sed 's/client_max_body_size 8m/client_max_bodysize 32m/' healthy.yaml | kubectl apply -f -
  kubectl rollout restart deployment/storefront
truth:
  - root: [Deployment/$NS/storefront, ConfigMap/$NS/storefront-conf]
    class: [crashloop]
    cause: [bad_config]
    mentions: [client_max_bodysize]
repair: |
  kubectl apply -f healthy.yaml
  kubectl rollout restart deployment/storefront
