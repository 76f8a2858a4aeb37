story: The pull secret is replaced with a password that the registry does not accept. It shows at the next restart.
healthy: |
  apiVersion: v1
  kind: Secret
  metadata: {name: registry-login}
  type: kubernetes.io/dockerconfigjson
  stringData: {".dockerconfigjson": '{"auths": {"private.lab": {"username": "lab", "password": "pull-password-1"}}}'}
  ---
  apiVersion: apps/v1
  kind: Deployment
  metadata: {name: fraud-check}
  spec:
    selector: {matchLabels: {app: fraud-check}}
    template:
      metadata: {labels: {app: fraud-check}}
      spec:
        terminationGracePeriodSeconds: 2
        imagePullSecrets: [{name: registry-login}]
        containers:
          - name: web
            image: "private.lab/busybox:1.35"
            command: [sh, -c, "echo ok > /tmp/index.html; exec httpd -f -p 8080 -h /tmp"]
            readinessProbe: {tcpSocket: {port: 8080}, periodSeconds: 10, timeoutSeconds: 5}
            imagePullPolicy: Always
fault: |
  sed 's/pull-password-1/pull-password-2/' healthy.yaml | kubectl apply -f -
  sleep 5
  kubectl rollout restart deployment/fraud-check
truth:
  - root: [Deployment/$NS/fraud-check, Secret/$NS/registry-login]
    class: [stuck]
    cause: [image_auth, unauthorized]
    mentions: [private.lab]
repair: |
  kubectl apply -f healthy.yaml
  sleep 5
  kubectl rollout restart deployment/fraud-check
within: 4m30s
