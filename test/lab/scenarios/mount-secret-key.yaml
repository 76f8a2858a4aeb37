story: A rotation stores the token under another key. The next restart cannot build the environment.
healthy: |
  apiVersion: v1
  kind: Secret
  metadata: {name: carrier-api}
  stringData: {api-token: sample-token-1}
  ---
  apiVersion: apps/v1
  kind: Deployment
  metadata: {name: shipping}
  spec:
    selector: {matchLabels: {app: shipping}}
    template:
      metadata: {labels: {app: shipping}}
      spec:
        terminationGracePeriodSeconds: 2
        containers:
          - name: web
            image: "registry.lab/busybox:1.35"
            command: [sh, -c, "echo ok > /tmp/index.html; exec httpd -f -p 8080 -h /tmp"]
            env: [{name: CARRIER_TOKEN, valueFrom: {secretKeyRef: {name: carrier-api, key: api-token}}}]
            readinessProbe: {tcpSocket: {port: 8080}, periodSeconds: 10, timeoutSeconds: 5}
fault: |
  kubectl delete secret carrier-api
  kubectl create secret generic carrier-api --from-literal=token=sample-token-2
  kubectl rollout restart deployment/shipping
truth:
  - root: [Deployment/$NS/shipping, Secret/$NS/carrier-api]
    class: [stuck]
    cause: [missing_reference]
    mentions: [api-token, carrier-api]
repair: |
  kubectl patch secret/carrier-api -p '{"stringData": {"api-token": "sample-token-2"}}'
  kubectl rollout restart deployment/shipping
