story: >-
  TLS is turned on for the settings server while its Secret still holds a placeholder, so nginx does not start. Two services that fetch
  their settings in an init container are restarted by the same release, and cannot start.
healthy: |
  apiVersion: v1
  kind: Secret
  metadata: {name: atlas-tls}
  stringData: {tls.crt: REPLACE_ME, tls.key: REPLACE_ME}
  ---
  apiVersion: v1
  kind: ConfigMap
  metadata: {name: atlas-conf}
  data:
    default.conf: |
      server {
        listen 80;
        # listen 443 ssl; ssl_certificate /tls/tls.crt; ssl_certificate_key /tls/tls.key;
        location / { return 200 '{}'; }
      }
  ---
  apiVersion: apps/v1
  kind: Deployment
  metadata: {name: atlas}
  spec:
    strategy: {type: Recreate}
    selector: {matchLabels: {app: atlas}}
    template:
      metadata: {labels: {app: atlas}}
      spec:
        terminationGracePeriodSeconds: 2
        volumes: [{name: config, configMap: {name: atlas-conf}}, {name: tls, secret: {secretName: atlas-tls}}]
        containers:
          - name: nginx
            image: "registry.lab/nginx:1.22"
            volumeMounts: [{name: config, mountPath: /etc/nginx/conf.d}, {name: tls, mountPath: /tls}]
            readinessProbe: {tcpSocket: {port: 80}, periodSeconds: 10, timeoutSeconds: 5}
  ---
  apiVersion: v1
  kind: Service
  metadata: {name: settings}
  spec: {selector: {app: atlas}, ports: [{port: 8888, targetPort: 80}]}
files:
  clients.yaml: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: platform}
    data: {SETTINGS_URI: "http://settings:8888", REGION: eu-north}
    ---
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: claims}
    spec:
      strategy: {type: Recreate}
      selector: {matchLabels: {app: claims}}
      template:
        metadata: {labels: {app: claims}}
        spec:
          terminationGracePeriodSeconds: 2
          volumes: [{name: settings, emptyDir: {}}]
          initContainers:
            - name: bootstrap
              image: "registry.lab/busybox:1.35"
              command:
                - sh
                - -c
                - |
                  wget -q -O /settings/app.json "$SETTINGS_URI/claims" 2>/dev/null || { echo "bootstrap failed"; exit 1; }
              envFrom: [{configMapRef: {name: platform}}]
              volumeMounts: [{name: settings, mountPath: /settings}]
          containers:
            - name: app
              image: "registry.lab/busybox:1.35"
              command: [sh, -c, "echo ok > /tmp/index.html; exec httpd -f -p 8080 -h /tmp"]
              volumeMounts: [{name: settings, mountPath: /settings}]
              readinessProbe: {tcpSocket: {port: 8080}, periodSeconds: 10, timeoutSeconds: 5}
    ---
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: policies}
    spec:
      strategy: {type: Recreate}
      selector: {matchLabels: {app: policies}}
      template:
        metadata: {labels: {app: policies}}
        spec:
          terminationGracePeriodSeconds: 2
          volumes: [{name: settings, emptyDir: {}}]
          initContainers:
            - name: bootstrap
              image: "registry.lab/busybox:1.35"
              command:
                - sh
                - -c
                - |
                  wget -q -O /settings/app.json "$SETTINGS_URI/policies" 2>/dev/null || { echo "bootstrap failed"; exit 1; }
              envFrom: [{configMapRef: {name: platform}}]
              volumeMounts: [{name: settings, mountPath: /settings}]
          containers:
            - name: app
              image: "registry.lab/busybox:1.35"
              command: [sh, -c, "echo ok > /tmp/index.html; exec httpd -f -p 8080 -h /tmp"]
              volumeMounts: [{name: settings, mountPath: /settings}]
              readinessProbe: {tcpSocket: {port: 8080}, periodSeconds: 10, timeoutSeconds: 5}
setup: |
  kubectl rollout status deployment/atlas --timeout=5m
  sleep 10
  kubectl apply -f clients.yaml
fault: |
  sed 's/# listen 443/listen 443/' healthy.yaml | kubectl apply -f -
  kubectl rollout restart deployment/atlas
  sleep 30
  kubectl rollout restart deployment/claims deployment/policies
  sleep 210 # lets every failure show before the answer is scored
truth:
  - root: [Deployment/$NS/atlas, Secret/$NS/atlas-tls, ConfigMap/$NS/atlas-conf]
    class: [crashloop]
    cause: [bad_config, tls_error]
    mentions: ["tls.crt"]
    symptoms: [Deployment/$NS/claims, Deployment/$NS/policies]
repair: |
  kubectl apply -f healthy.yaml
  kubectl rollout restart deployment/atlas
  kubectl rollout status deployment/atlas --timeout=5m
  sleep 10
  kubectl delete pod -l app=claims --wait=false
  kubectl delete pod -l app=policies --wait=false
within: 180s
