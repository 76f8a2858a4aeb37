story: A first install mounts a ConfigMap that the chart expects someone else to have made.
healthy: |
  apiVersion: v1
  kind: ConfigMap
  metadata: {name: team}
  data: {owner: commerce}
files:
  chart/Chart.yaml: |
    apiVersion: v2
    name: partner-feed
    version: 1.0.0
  chart/values.yaml: |
    trustBundle: corporate-ca
  chart/templates/deployment.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: partner-feed}
    spec:
      selector: {matchLabels: {app: partner-feed}}
      template:
        metadata: {labels: {app: partner-feed}}
        spec:
          terminationGracePeriodSeconds: 2
          volumes: [{name: trust, configMap: {name: "{{ .Values.trustBundle }}"}}]
          containers:
            - name: web
              image: "registry.lab/busybox:1.35"
              command: [sh, -c, "echo ok > /tmp/index.html; exec httpd -f -p 8080 -h /tmp"]
              volumeMounts: [{name: trust, mountPath: /trust}]
              readinessProbe: {tcpSocket: {port: 8080}, periodSeconds: 10, timeoutSeconds: 5}
fault: helm install partner-feed ./chart --wait --timeout 60s || true
truth:
  - root: [Deployment/$NS/partner-feed]
    class: [stuck, timeout]
    cause: [missing_reference]
    mentions: [corporate-ca]
repair: |
  kubectl create configmap corporate-ca --from-literal=ca.crt=placeholder
  kubectl delete pod -l app=partner-feed --wait=false
  helm upgrade partner-feed ./chart --wait --timeout 3m
