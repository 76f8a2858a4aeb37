story: >-
  Two repositories both hold the Service. One is switched to the green Deployment and the other is not, so traffic swings between
  the two.
healthy: |
  apiVersion: apps/v1
  kind: Deployment
  metadata: {name: shop-blue}
  spec:
    selector: {matchLabels: {app: shop-blue}}
    template:
      metadata: {labels: {app: shop-blue}}
      spec:
        terminationGracePeriodSeconds: 2
        containers:
          - name: web
            image: "registry.lab/busybox:1.35"
            command: [sh, -c, "echo ok > /tmp/index.html; exec httpd -f -p 8080 -h /tmp"]
            readinessProbe: {tcpSocket: {port: 8080}, periodSeconds: 10, timeoutSeconds: 5}
  ---
  apiVersion: apps/v1
  kind: Deployment
  metadata: {name: shop-green}
  spec:
    selector: {matchLabels: {app: shop-green}}
    template:
      metadata: {labels: {app: shop-green}}
      spec:
        terminationGracePeriodSeconds: 2
        containers:
          - name: web
            image: "registry.lab/busybox:1.35"
            command: [sh, -c, "echo ok > /tmp/index.html; exec httpd -f -p 8080 -h /tmp"]
            readinessProbe: {tcpSocket: {port: 8080}, periodSeconds: 10, timeoutSeconds: 5}
files:
  platform/service.yaml: |
    apiVersion: v1
    kind: Service
    metadata: {name: shop}
    spec: {selector: {app: shop-blue}, ports: [{port: 80, targetPort: 8080}]}
  team/service.yaml: |
    apiVersion: v1
    kind: Service
    metadata: {name: shop}
    spec: {selector: {app: shop-blue}, ports: [{port: 80, targetPort: 8080}]}
sync: |
  kubectl apply --server-side --force-conflicts --field-manager=platform-sync -f platform/
  sleep 5
  kubectl apply --server-side --force-conflicts --field-manager=team-sync -f team/
fault: sed -i 's/shop-blue/shop-green/' team/service.yaml
truth:
  - root: [Service/$NS/shop]
    class: [reconcile_loop]
    cause: [field_fight]
    mentions: [selector, "platform-sync|team-sync"]
repair: sed -i 's/shop-blue/shop-green/' platform/service.yaml
within: 5m
