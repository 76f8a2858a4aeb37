story: >-
  Memcached is pinned to a node pool that does not exist. The catalogue's next pod waits for it in an init container that prints no
  address.
healthy: |
  apiVersion: apps/v1
  kind: Deployment
  metadata: {name: hamster}
  spec:
    strategy: {type: Recreate}
    selector: {matchLabels: {app: hamster}}
    template:
      metadata: {labels: {app: hamster}}
      spec:
        terminationGracePeriodSeconds: 2
        containers:
          - name: memcached
            image: "registry.lab/debian:12"
            command: [memcached, -u, nobody, -m, "16", -t, "1"]
            readinessProbe: {tcpSocket: {port: 11211}, periodSeconds: 10, timeoutSeconds: 5}
  ---
  apiVersion: v1
  kind: Service
  metadata: {name: object-cache}
  spec: {selector: {app: hamster}, ports: [{port: 11211}]}
  ---
  apiVersion: apps/v1
  kind: Deployment
  metadata: {name: catalogue}
  spec:
    selector: {matchLabels: {app: catalogue}}
    template:
      metadata: {labels: {app: catalogue}}
      spec:
        terminationGracePeriodSeconds: 2
        initContainers:
          - name: preflight
            image: "registry.lab/debian:12"
            command: [sh, -c, 'until nc -z -w 5 "$1" "$2" 2>/dev/null; do echo "not yet"; sleep 10; done', preflight]
            args: [object-cache, "11211"]
        containers:
          - name: web
            image: "registry.lab/busybox:1.35"
            command: [sh, -c, "echo ok > /tmp/index.html; exec httpd -f -p 8080 -h /tmp"]
            readinessProbe: {tcpSocket: {port: 8080}, periodSeconds: 10, timeoutSeconds: 5}
fault: |
  kubectl patch deployment/hamster -p '{"spec": {"template": {"spec": {"nodeSelector": {"pool": "highmem"}}}}}'
  sleep 20
  kubectl delete pod -l app=catalogue --wait=false
  sleep 210 # lets every failure show before the answer is scored
truth:
  - root: [Deployment/$NS/hamster]
    class: [stuck]
    cause: [placement_constraints]
    mentions: ["highmem|selector"]
    symptoms: [Deployment/$NS/catalogue]
repair: |
  kubectl rollout undo deployment/hamster
within: 180s
