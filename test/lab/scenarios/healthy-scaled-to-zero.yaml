story: A preview environment is scaled to zero for the night, client first. Its Services stay.
healthy: |
  apiVersion: apps/v1
  kind: Deployment
  metadata: {name: preview-web}
  spec:
    selector: {matchLabels: {app: preview-web}}
    template:
      metadata: {labels: {app: preview-web}}
      spec:
        terminationGracePeriodSeconds: 2
        containers:
          - name: web
            image: "registry.lab/busybox:1.35"
            command: [sh, -c, "echo ok > /tmp/index.html; exec httpd -f -p 8080 -h /tmp"]
            env: [{name: CACHE_URL, value: "redis://preview-cache:6379"}]
            readinessProbe: {tcpSocket: {port: 8080}, periodSeconds: 10, timeoutSeconds: 5}
  ---
  apiVersion: v1
  kind: Service
  metadata: {name: preview-web}
  spec: {selector: {app: preview-web}, ports: [{port: 80, targetPort: 8080}]}
  ---
  apiVersion: apps/v1
  kind: StatefulSet
  metadata: {name: preview-cache}
  spec:
    serviceName: preview-cache
    selector: {matchLabels: {app: preview-cache}}
    template:
      metadata: {labels: {app: preview-cache}}
      spec:
        terminationGracePeriodSeconds: 2
        containers:
          - name: redis
            image: "registry.lab/redis:7.0"
            readinessProbe: {tcpSocket: {port: 6379}, periodSeconds: 10, timeoutSeconds: 5}
  ---
  apiVersion: v1
  kind: Service
  metadata: {name: preview-cache}
  spec: {selector: {app: preview-cache}, ports: [{port: 6379}]}
fault: |
  kubectl scale deployment/preview-web --replicas=0
  kubectl scale statefulset/preview-cache --replicas=0
within: 3m
