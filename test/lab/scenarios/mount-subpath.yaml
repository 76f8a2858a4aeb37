story: >-
  The subPath names a key that the ConfigMap does not have. The kubelet makes a folder of that name, which cannot be mounted over a
  file.
healthy: |
  apiVersion: v1
  kind: ConfigMap
  metadata: {name: landing-conf}
  data:
    nginx.conf: |
      pid /tmp/nginx.pid;
      user root;
      events {}
      http { server { listen 80; return 200 "ok"; } }
  ---
  apiVersion: apps/v1
  kind: Deployment
  metadata: {name: landing}
  spec:
    selector: {matchLabels: {app: landing}}
    template:
      metadata: {labels: {app: landing}}
      spec:
        terminationGracePeriodSeconds: 2
        volumes: [{name: config, configMap: {name: landing-conf}}]
        containers:
          - name: nginx
            image: "registry.lab/nginx:1.22"
            command: [nginx, -g, "daemon off;"]
            volumeMounts: [{name: config, mountPath: /etc/nginx/nginx.conf, subPath: nginx.conf}]
            readinessProbe: {tcpSocket: {port: 80}, periodSeconds: 10, timeoutSeconds: 5}
fault: |
  sed 's/subPath: nginx.conf/subPath: main.conf/' healthy.yaml | kubectl apply -f -
truth:
  - root: [Deployment/$NS/landing, ConfigMap/$NS/landing-conf]
    class: [crashloop, stuck]
    cause: [volume_attach, missing_reference, bad_config, invalid_spec]
    mentions: ["nginx.conf|main.conf|subPath"]
repair: kubectl apply -f healthy.yaml
