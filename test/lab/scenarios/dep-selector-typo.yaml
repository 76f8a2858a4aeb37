story: >-
  A new Deployment is applied together with its Service, whose selector has a typo. The pod is ready, the Service has no endpoints,
  and its client is refused.
healthy: |
  apiVersion: apps/v1
  kind: Deployment
  metadata: {name: shop-front}
  spec:
    selector: {matchLabels: {app: shop-front}}
    template:
      metadata: {labels: {app: shop-front}}
      spec:
        terminationGracePeriodSeconds: 2
        containers:
          - name: web
            image: "registry.lab/busybox:1.35"
            command: [sh, -c, "echo ok > /tmp/index.html; exec httpd -f -p 8080 -h /tmp"]
            readinessProbe: {tcpSocket: {port: 8080}, periodSeconds: 10, timeoutSeconds: 5}
files:
  release.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: inventory}
    spec:
      selector: {matchLabels: {app: inventory}}
      template:
        metadata: {labels: {app: inventory}}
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
    metadata: {name: inventory}
    spec: {selector: {app: inventroy}, ports: [{port: 80, targetPort: 8080}]}
    ---
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: stock-sync}
    spec:
      selector: {matchLabels: {app: stock-sync}}
      template:
        metadata: {labels: {app: stock-sync}}
        spec:
          terminationGracePeriodSeconds: 2
          containers:
            - name: sync
              image: "registry.lab/debian:12"
              command:
                - sh
                - -c
                - 'echo "sync started"; while curl -fsS -m 30 -o /dev/null "$SOURCE_URL"; do sleep 15; done; exit 1'
              env: [{name: SOURCE_URL, value: "http://inventory/"}]
fault: kubectl apply -f release.yaml
truth:
  - root: [Service/$NS/inventory]
    class: [stuck, crashloop, timeout]
    cause: [no_endpoints]
    mentions: [inventroy]
    symptoms: [Deployment/$NS/stock-sync]
repair: |
  kubectl patch service/inventory -p '{"spec": {"selector": {"app": "inventory"}}}'
  sleep 10
  kubectl delete pod -l app=stock-sync --wait=false
within: 5m
