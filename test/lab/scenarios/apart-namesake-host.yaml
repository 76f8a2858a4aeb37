story: >-
  The search server asks for more CPUs than any node has. At the same moment search-feed is pointed at an outside host that is also
  called search and refuses connections. It never uses the server in the cluster.
healthy: |
  apiVersion: apps/v1
  kind: Deployment
  metadata: {name: search}
  spec:
    strategy: {type: Recreate}
    selector: {matchLabels: {app: search}}
    template:
      metadata: {labels: {app: search}}
      spec:
        terminationGracePeriodSeconds: 2
        containers:
          - name: web
            image: "registry.lab/busybox:1.35"
            command: [sh, -c, "echo ok > /tmp/index.html; exec httpd -f -p 8080 -h /tmp"]
            resources: {requests: {cpu: 10m}}
            readinessProbe: {tcpSocket: {port: 8080}, periodSeconds: 10, timeoutSeconds: 5}
  ---
  apiVersion: v1
  kind: Service
  metadata: {name: search}
  spec: {selector: {app: search}, ports: [{port: 9200, targetPort: 8080}]}
  ---
  apiVersion: apps/v1
  kind: Deployment
  metadata: {name: search-feed}
  spec:
    strategy: {type: Recreate}
    selector: {matchLabels: {app: search-feed}}
    template:
      metadata: {labels: {app: search-feed}}
      spec:
        terminationGracePeriodSeconds: 2
        containers:
          - name: feed
            image: "registry.lab/debian:12"
            command:
              - sh
              - -c
              - |
                echo "feed started"
                while [ -z "$PARTNER_URL" ] || curl -fsS -m 30 -o /dev/null "$PARTNER_URL"; do sleep 15; done
                exit 1
            env: [{name: PARTNER_URL, value: ""}]
fault: |
  kubectl set resources deployment/search --requests=cpu=500
  kubectl set env deployment/search-feed PARTNER_URL=http://search.$NS.closed.lab:9200/feed
  sleep 210 # lets every failure show before the answer is scored
truth:
  - root: [Deployment/$NS/search]
    class: [stuck]
    cause: [insufficient_resources]
    mentions: ["cpu"]
  - root: [Deployment/$NS/search-feed, "External//*search.$NS.closed.lab*"]
    class: [crashloop]
    cause: [connection_refused]
    mentions: ["search.$NS.closed.lab"]
repair: |
  kubectl rollout undo deployment/search
  kubectl rollout undo deployment/search-feed
within: 180s
