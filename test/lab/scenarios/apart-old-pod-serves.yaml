story: >-
  The identity server's rollout is stuck on a tag that was never pushed, while its old pod goes on serving. At the same moment its
  client is given a token that the server does not accept, and crashes on the 401.
healthy: |
  apiVersion: v1
  kind: ConfigMap
  metadata: {name: identity-conf}
  data:
    default.conf: |
      server {
        listen 80;
        if ($http_x_client != "intranet-2026") { return 401; }
        location / { return 200 "ok"; }
      }
  ---
  apiVersion: apps/v1
  kind: Deployment
  metadata: {name: identity}
  spec:
    selector: {matchLabels: {app: identity}}
    template:
      metadata: {labels: {app: identity}}
      spec:
        terminationGracePeriodSeconds: 2
        volumes: [{name: config, configMap: {name: identity-conf}}]
        containers:
          - name: nginx
            image: "registry.lab/nginx:1.22"
            volumeMounts: [{name: config, mountPath: /etc/nginx/conf.d}]
            readinessProbe: {tcpSocket: {port: 80}, periodSeconds: 10, timeoutSeconds: 5}
  ---
  apiVersion: v1
  kind: Service
  metadata: {name: identity}
  spec: {selector: {app: identity}, ports: [{port: 80}]}
files:
  clients.yaml: |
    apiVersion: v1
    kind: Secret
    metadata: {name: intranet-client}
    stringData: {token: intranet-2026}
    ---
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: intranet}
    spec:
      strategy: {type: Recreate}
      selector: {matchLabels: {app: intranet}}
      template:
        metadata: {labels: {app: intranet}}
        spec:
          terminationGracePeriodSeconds: 2
          containers:
            - name: app
              image: "registry.lab/debian:12"
              command:
                - sh
                - -c
                - |
                  echo "refreshing keys from $IDENTITY_URL"
                  while curl -fsS -m 30 -o /tmp/keys -H "X-Client: $TOKEN" "$IDENTITY_URL"; do sleep 30; done
                  exit 1
              env:
                - {name: IDENTITY_URL, value: "http://identity/keys"}
                - {name: TOKEN, valueFrom: {secretKeyRef: {name: intranet-client, key: token}}}
setup: |
  kubectl rollout status deployment/identity --timeout=5m
  sleep 10
  kubectl apply -f clients.yaml
fault: |
  kubectl set image deployment/identity nginx=registry.lab/nginx:1.22-hardened
  sed 's/intranet-2026/intranet-2027/' clients.yaml | kubectl apply -f -
  kubectl rollout restart deployment/intranet
  sleep 210 # lets every failure show before the answer is scored
truth:
  - root: [Deployment/$NS/identity]
    class: [stuck]
    cause: [image_not_found]
    mentions: ["1.22-hardened"]
  - root: [Deployment/$NS/intranet, Secret/$NS/intranet-client]
    class: [crashloop]
    cause: [unauthorized]
    mentions: ["401"]
repair: |
  kubectl rollout undo deployment/identity
  kubectl apply -f clients.yaml
  kubectl rollout restart deployment/intranet
within: 180s
