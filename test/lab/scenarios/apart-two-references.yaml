story: >-
  One release breaks a server and its client in the same way, for two reasons. The server names a Secret that was never made, and the
  client a key that its own ConfigMap does not have. Mending one leaves the other broken.
healthy: |
  apiVersion: v1
  kind: Secret
  metadata: {name: geocoder-licence}
  stringData: {key: trial}
  ---
  apiVersion: apps/v1
  kind: Deployment
  metadata: {name: geocoder, labels: {app.kubernetes.io/part-of: delivery}}
  spec:
    strategy: {type: Recreate}
    selector: {matchLabels: {app: geocoder}}
    template:
      metadata: {labels: {app: geocoder, app.kubernetes.io/part-of: delivery}}
      spec:
        terminationGracePeriodSeconds: 2
        containers:
          - name: api
            image: "registry.lab/busybox:1.35"
            command: [sh, -c, "echo ok > /tmp/index.html; exec httpd -f -p 8080 -h /tmp"]
            env: [{name: LICENCE, valueFrom: {secretKeyRef: {name: geocoder-licence, key: key}}}]
            readinessProbe: {tcpSocket: {port: 8080}, periodSeconds: 10, timeoutSeconds: 5}
  ---
  apiVersion: v1
  kind: Service
  metadata: {name: geocoder}
  spec: {selector: {app: geocoder}, ports: [{port: 80, targetPort: 8080}]}
files:
  clients.yaml: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: planner-settings}
    data: {depot: leeds}
    ---
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: planner, labels: {app.kubernetes.io/part-of: delivery}}
    spec:
      strategy: {type: Recreate}
      selector: {matchLabels: {app: planner}}
      template:
        metadata: {labels: {app: planner, app.kubernetes.io/part-of: delivery}}
        spec:
          terminationGracePeriodSeconds: 2
          containers:
            - name: app
              image: "registry.lab/busybox:1.35"
              env:
                - {name: GEOCODER_URL, value: "http://geocoder/"}
                - {name: DEPOT, valueFrom: {configMapKeyRef: {name: planner-settings, key: depot}}}
              command: [sh, -c, 'while true; do wget -q -O /dev/null "$GEOCODER_URL"; sleep 20; done']
setup: |
  kubectl rollout status deployment/geocoder --timeout=5m
  sleep 10
  kubectl apply -f clients.yaml
fault: |
  sed 's/geocoder-licence, key/geocoder-licence-2027, key/' healthy.yaml | kubectl apply -f -
  sed 's/key: depot/key: home-depot/' clients.yaml | kubectl apply -f -
  sleep 210 # lets every failure show before the answer is scored
truth:
  - root: [Deployment/$NS/geocoder, Secret/$NS/geocoder-licence-2027]
    class: [stuck]
    cause: [missing_reference]
    mentions: ["geocoder-licence-2027"]
  - root: [Deployment/$NS/planner, ConfigMap/$NS/planner-settings]
    class: [stuck]
    cause: [missing_reference]
    mentions: ["home-depot"]
repair: |
  kubectl apply -f healthy.yaml
  kubectl rollout status deployment/geocoder --timeout=5m
  sleep 10
  kubectl apply -f clients.yaml
within: 180s
