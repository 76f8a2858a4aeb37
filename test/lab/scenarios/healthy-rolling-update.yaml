story: Two releases follow each other, and the second is rolled back. Every pod starts well.
healthy: |
  apiVersion: apps/v1
  kind: Deployment
  metadata: {name: homepage}
  spec:
    replicas: 2
    selector: {matchLabels: {app: homepage}}
    template:
      metadata: {labels: {app: homepage}}
      spec:
        terminationGracePeriodSeconds: 2
        containers:
          - name: nginx
            image: "registry.lab/nginx:1.22"
            readinessProbe: {tcpSocket: {port: 80}, periodSeconds: 10, timeoutSeconds: 5}
  ---
  apiVersion: v1
  kind: Service
  metadata: {name: homepage}
  spec: {selector: {app: homepage}, ports: [{port: 80}]}
fault: |
  kubectl set env deployment/homepage RELEASE=2
  kubectl rollout status deployment/homepage --timeout=5m
  kubectl set env deployment/homepage RELEASE=3
  kubectl rollout status deployment/homepage --timeout=5m
  kubectl rollout undo deployment/homepage
within: 3m
