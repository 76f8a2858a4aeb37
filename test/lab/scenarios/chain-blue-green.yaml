story: >-
  A release switches the Service to the green slot, which was never deployed. The blue pod is well and gets no traffic. The nginx at the
  edge goes unready, and the release's smoke test through that nginx fails.
healthy: |
  apiVersion: apps/v1
  kind: Deployment
  metadata: {name: tickets-blue, labels: {product: tickets, slot: blue}}
  spec:
    selector: {matchLabels: {app: tickets-blue}}
    template:
      metadata: {labels: {app: tickets-blue, product: tickets, slot: blue}}
      spec:
        terminationGracePeriodSeconds: 2
        containers:
          - name: api
            image: "registry.lab/busybox:1.35"
            command: [sh, -c, "echo ok > /tmp/index.html; exec httpd -f -p 8080 -h /tmp"]
            readinessProbe: {tcpSocket: {port: 8080}, periodSeconds: 10, timeoutSeconds: 5}
  ---
  apiVersion: v1
  kind: Service
  metadata: {name: tickets}
  spec: {selector: {product: tickets, slot: blue}, ports: [{port: 8080}]}
files:
  clients.yaml: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: edge-conf}
    data:
      default.conf: |
        upstream live { server tickets:8080 max_fails=0; }
        server {
          listen 80;
          location / { proxy_pass http://live; proxy_connect_timeout 5s; }
        }
    ---
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: edge}
    spec:
      selector: {matchLabels: {app: edge}}
      template:
        metadata: {labels: {app: edge}}
        spec:
          terminationGracePeriodSeconds: 2
          volumes: [{name: config, configMap: {name: edge-conf}}]
          containers:
            - name: nginx
              image: "registry.lab/nginx:1.22"
              volumeMounts: [{name: config, mountPath: /etc/nginx/conf.d}]
              readinessProbe: {httpGet: {path: /, port: 80}, periodSeconds: 10, timeoutSeconds: 8}
    ---
    apiVersion: v1
    kind: Service
    metadata: {name: www}
    spec: {selector: {app: edge}, ports: [{port: 80}]}
  job.yaml: |
    apiVersion: batch/v1
    kind: Job
    metadata: {name: smoke-test}
    spec:
      backoffLimit: 2
      template:
        spec:
          restartPolicy: Never
          terminationGracePeriodSeconds: 2
          containers:
            - name: test
              image: "registry.lab/debian:12"
              command:
                - sh
                - -c
                - |
                  echo "1..1"
                  if curl -fs -m 30 -o /dev/null "$BASE_URL/"; then echo "ok 1 - home page"; else echo "not ok 1 - home page"; exit 1; fi
              env: [{name: BASE_URL, value: "http://www"}]
setup: |
  kubectl rollout status deployment/tickets-blue --timeout=5m
  sleep 10
  kubectl apply -f clients.yaml
fault: |
  kubectl patch service/tickets -p '{"spec": {"selector": {"slot": "green"}}}'
  sleep 20
  kubectl apply -f job.yaml
  sleep 210 # lets every failure show before the answer is scored
truth:
  - root: [Service/$NS/tickets]
    class: [stuck, crashloop, timeout]
    cause: [no_endpoints]
    mentions: ["green"]
    symptoms: [Deployment/$NS/edge, Job/$NS/smoke-test]
repair: |
  kubectl apply -f healthy.yaml
  kubectl wait --for=condition=Available deployment/edge --timeout=5m
  sleep 10
  kubectl delete -f job.yaml
  kubectl apply -f job.yaml
within: 180s
