story: An upgrade sets a tag that was never built. Helm gives up waiting, and the old pod goes on serving.
healthy: |
  apiVersion: v1
  kind: ConfigMap
  metadata: {name: team}
  data: {owner: commerce}
files:
  chart/Chart.yaml: |
    apiVersion: v2
    name: blog
    version: 1.0.0
  chart/values.yaml: |
    tag: "1.22"
  chart/templates/deployment.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: blog}
    spec:
      selector: {matchLabels: {app: blog}}
      template:
        metadata: {labels: {app: blog}}
        spec:
          terminationGracePeriodSeconds: 2
          containers:
            - name: nginx
              image: "registry.lab/nginx:{{ .Values.tag }}"
              readinessProbe: {tcpSocket: {port: 80}, periodSeconds: 10, timeoutSeconds: 5}
  chart/templates/service.yaml: |
    apiVersion: v1
    kind: Service
    metadata: {name: blog}
    spec: {selector: {app: blog}, ports: [{port: 80}]}
setup: helm install blog ./chart --wait --timeout 5m
fault: helm upgrade blog ./chart --set-string tag=1.23.4 --wait --timeout 60s || true
truth:
  - root: [Deployment/$NS/blog]
    class: [stuck, timeout]
    cause: [image_not_found]
    mentions: ["1.23.4"]
repair: helm rollback blog 1
within: 4m30s
