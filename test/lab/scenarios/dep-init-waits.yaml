story: The cache is scaled to zero. The web pod's replacement waits for it for ever in an init container.
healthy: |
  apiVersion: apps/v1
  kind: Deployment
  metadata: {name: cart-store}
  spec:
    selector: {matchLabels: {app: cart-store}}
    template:
      metadata: {labels: {app: cart-store}}
      spec:
        terminationGracePeriodSeconds: 2
        containers:
          - name: redis
            image: "registry.lab/redis:7.0"
            command: [redis-server, --protected-mode, "no", --save, ""]
            readinessProbe: {tcpSocket: {port: 6379}, periodSeconds: 10, timeoutSeconds: 5}
  ---
  apiVersion: v1
  kind: Service
  metadata: {name: cart-store}
  spec: {selector: {app: cart-store}, ports: [{port: 6379}]}
  ---
  apiVersion: apps/v1
  kind: Deployment
  metadata: {name: cart}
  spec:
    selector: {matchLabels: {app: cart}}
    template:
      metadata: {labels: {app: cart}}
      spec:
        terminationGracePeriodSeconds: 2
        initContainers:
          - name: wait
            image: "registry.lab/debian:12"
            command: [sh, -c, 'until nc -z -w 5 cart-store 6379; do echo "waiting for cart-store:6379"; sleep 10; done']
        containers:
          - name: nginx
            image: "registry.lab/nginx:1.22"
            readinessProbe: {tcpSocket: {port: 80}, periodSeconds: 10, timeoutSeconds: 5}
fault: |
  kubectl scale deployment/cart-store --replicas=0
  sleep 15
  kubectl delete pod -l app=cart --wait=false
truth:
  - root: [Deployment/$NS/cart-store, Service/$NS/cart-store]
    class: [stuck, timeout]
    cause: [no_endpoints, connection_refused]
    mentions: [cart-store]
    symptoms: [Deployment/$NS/cart]
repair: kubectl scale deployment/cart-store --replicas=1
within: 8m
