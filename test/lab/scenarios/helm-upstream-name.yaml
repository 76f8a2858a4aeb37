story: An upgrade points the proxy at a Service that does not exist. nginx cannot resolve it at start.
healthy: |
  apiVersion: apps/v1
  kind: Deployment
  metadata: {name: catalog}
  spec:
    selector: {matchLabels: {app: catalog}}
    template:
      metadata: {labels: {app: catalog}}
      spec:
        terminationGracePeriodSeconds: 2
        containers:
          - name: web
            image: "registry.lab/busybox:1.35"
            command: [sh, -c, "echo ok > /tmp/index.html; exec httpd -f -p 8080 -h /tmp"]
            readinessProbe: {tcpSocket: {port: 8080}, periodSeconds: 10, timeoutSeconds: 5}
  ---
  apiVersion: v1
  kind: Service
  metadata: {name: catalog}
  spec: {selector: {app: catalog}, ports: [{port: 8080}]}
files:
  chart/Chart.yaml: |
    apiVersion: v2
    name: api-proxy
    version: 1.0.0
  chart/values.yaml: |
    upstream: catalog
  chart/templates/deployment.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: api-proxy}
    spec:
      selector: {matchLabels: {app: api-proxy}}
      template:
        metadata: {labels: {app: api-proxy}, annotations: {checksum/values: "{{ toJson .Values | sha256sum }}"}}
        spec:
          terminationGracePeriodSeconds: 2
          volumes: [{name: config, configMap: {name: api-proxy}}]
          containers:
            - name: nginx
              image: "registry.lab/nginx:1.22"
              volumeMounts: [{name: config, mountPath: /etc/nginx/conf.d}]
              readinessProbe: {tcpSocket: {port: 80}, periodSeconds: 10, timeoutSeconds: 5}
  chart/templates/config.yaml: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: api-proxy}
    data:
      default.conf: |
        server {
          listen 80;
          location / { proxy_pass http://{{ .Values.upstream }}:8080; }
        }
setup: helm install api-proxy ./chart --wait --timeout 5m
fault: helm upgrade api-proxy ./chart --set upstream=catalog-v2 --wait --timeout 60s || true
truth:
  - root: [Deployment/$NS/api-proxy, ConfigMap/$NS/api-proxy]
    class: [crashloop]
    cause: [dns_not_found, missing_reference, bad_config]
    mentions: [catalog-v2]
repair: helm rollback api-proxy 1
