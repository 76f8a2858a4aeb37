story: >-
  The tile server is given a ServiceAccount that does not exist, so it gets no pod. The HAProxy in front of it goes unready, and the
  proxy's client crashes with a French message.
healthy: |
  apiVersion: apps/v1
  kind: Deployment
  metadata: {name: k7-tiles}
  spec:
    strategy: {type: Recreate}
    selector: {matchLabels: {app: k7-tiles}}
    template:
      metadata: {labels: {app: k7-tiles}}
      spec:
        terminationGracePeriodSeconds: 2
        containers:
          - name: web
            image: "registry.lab/busybox:1.35"
            command: [sh, -c, "echo ok > /tmp/index.html; exec httpd -f -p 8080 -h /tmp"]
            readinessProbe: {tcpSocket: {port: 8080}, periodSeconds: 10, timeoutSeconds: 5}
  ---
  apiVersion: v1
  kind: Service
  metadata: {name: origin}
  spec: {selector: {app: k7-tiles}, ports: [{port: 8080}]}
files:
  proxy.yaml: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: doorman-conf}
    data:
      haproxy.cfg: |
        global
          maxconn 100
          nbthread 1
        defaults
          mode http
          timeout connect 5s
          timeout client 30s
          timeout server 30s
        frontend public
          bind :8080
          monitor-uri /healthz
          monitor fail if { nbsrv(pool) eq 0 }
          default_backend pool
        backend pool
          server s1 origin:8080 check inter 8s
    ---
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: doorman}
    spec:
      selector: {matchLabels: {app: doorman}}
      template:
        metadata: {labels: {app: doorman}}
        spec:
          terminationGracePeriodSeconds: 2
          volumes: [{name: config, configMap: {name: doorman-conf}}]
          containers:
            - name: haproxy
              image: "registry.lab/debian:12"
              command: [haproxy, -db, -f, /config/haproxy.cfg]
              volumeMounts: [{name: config, mountPath: /config}]
              readinessProbe: {httpGet: {path: /healthz, port: 8080}, periodSeconds: 10, timeoutSeconds: 8}
    ---
    apiVersion: v1
    kind: Service
    metadata: {name: maps}
    spec: {selector: {app: doorman}, ports: [{port: 80, targetPort: 8080}]}
  clients.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: itineraire}
    spec:
      selector: {matchLabels: {app: itineraire}}
      template:
        metadata: {labels: {app: itineraire}}
        spec:
          terminationGracePeriodSeconds: 2
          containers:
            - name: calcul
              image: "registry.lab/debian:12"
              command: [sh, -c, 'echo "démarrage"; while curl -fs -m 30 -o /dev/null "${1#*=}"; do sleep 15; done; echo "échec du calcul, arrêt"; exit 1', calcul]
              args: ["--fond-de-carte=http://maps/"]
setup: |
  kubectl rollout status deployment/k7-tiles --timeout=5m
  sleep 10
  kubectl apply -f proxy.yaml
  kubectl rollout status deployment/doorman --timeout=5m
  sleep 10
  kubectl apply -f clients.yaml
fault: |
  kubectl set serviceaccount deployment/k7-tiles bucket-reader
  sleep 210 # lets every failure show before the answer is scored
truth:
  - root: [Deployment/$NS/k7-tiles]
    class: [stuck]
    cause: [missing_reference]
    mentions: ["bucket-reader"]
    symptoms: [Deployment/$NS/doorman, Deployment/$NS/itineraire]
repair: |
  kubectl rollout undo deployment/k7-tiles
  kubectl rollout status deployment/k7-tiles --timeout=5m
  sleep 10
  kubectl wait --for=condition=Available deployment/doorman --timeout=5m
  sleep 10
  kubectl delete pod -l app=itineraire --wait=false
within: 45s
