story: The namespace quota has room for the running pod but not for the extra one of a rolling update, so the release never starts.
healthy: |
  apiVersion: v1
  kind: ResourceQuota
  metadata: {name: team-budget}
  spec: {hard: {requests.memory: "48Mi"}}
  ---
  apiVersion: apps/v1
  kind: Deployment
  metadata: {name: loyalty}
  spec:
    selector: {matchLabels: {app: loyalty}}
    template:
      metadata: {labels: {app: loyalty}}
      spec:
        terminationGracePeriodSeconds: 2
        containers:
          - name: web
            image: "registry.lab/busybox:1.35"
            command: [sh, -c, "echo ok > /tmp/index.html; exec httpd -f -p 8080 -h /tmp"]
            readinessProbe: {tcpSocket: {port: 8080}, periodSeconds: 10, timeoutSeconds: 5}
            resources: {requests: {memory: "32Mi"}}
fault: kubectl set env deployment/loyalty RELEASE=2026.12
truth:
  - root: [Deployment/$NS/loyalty, ResourceQuota/$NS/team-budget]
    class: [stuck]
    cause: [quota_exceeded]
    mentions: [team-budget, memory]
repair: |
  sed 's/48Mi/128Mi/' healthy.yaml | kubectl apply -f -
  sleep 10
  kubectl rollout restart deployment/loyalty
within: 5m30s
