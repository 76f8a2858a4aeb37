story: A backend is renamed, and the frontend still refers to the old name.
healthy: |
  apiVersion: v1
  kind: ConfigMap
  metadata: {name: edge-conf}
  data:
    haproxy.cfg: |
      global
        maxconn 100
        nbthread 1
      defaults
        mode http
        timeout connect 5s
        timeout client 30s
        timeout server 30s
      frontend public
        bind :8080
        default_backend shop_pool
      backend shop_pool
        http-request return status 200
  ---
  apiVersion: apps/v1
  kind: Deployment
  metadata: {name: edge}
  spec:
    selector: {matchLabels: {app: edge}}
    template:
      metadata: {labels: {app: edge}}
      spec:
        terminationGracePeriodSeconds: 2
        volumes: [{name: config, configMap: {name: edge-conf}}]
        containers:
          - name: haproxy
            image: "registry.lab/debian:12"
            command: [haproxy, -db, -f, /config/haproxy.cfg]
            volumeMounts: [{name: config, mountPath: /config}]
            readinessProbe: {tcpSocket: {port: 8080}, periodSeconds: 10, timeoutSeconds: 5}
fault: |
  sed 's/ backend shop_pool/ backend store_pool/' healthy.yaml | kubectl apply -f -
  kubectl rollout restart deployment/edge
truth:
  - root: [Deployment/$NS/edge, ConfigMap/$NS/edge-conf]
    class: [crashloop]
    cause: [bad_config]
    mentions: [shop_pool]
repair: |
  kubectl apply -f healthy.yaml
  kubectl rollout restart deployment/edge
