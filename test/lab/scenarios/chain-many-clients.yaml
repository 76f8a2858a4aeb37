story: >-
  Redis is told to keep its data in a folder that does not exist, and crash-loops. A Ruby worker crashes, a DaemonSet goes unready and a
  Job fails, each in words of its own.
healthy: |
  apiVersion: v1
  kind: ConfigMap
  metadata: {name: bus-conf}
  data:
    redis.conf: |
      protected-mode no
      save ""
      dir /data
  ---
  apiVersion: apps/v1
  kind: Deployment
  metadata: {name: tannoy}
  spec:
    strategy: {type: Recreate}
    selector: {matchLabels: {app: tannoy}}
    template:
      metadata: {labels: {app: tannoy}}
      spec:
        terminationGracePeriodSeconds: 2
        volumes: [{name: config, configMap: {name: bus-conf}}]
        containers:
          - name: redis
            image: "registry.lab/redis:7.0"
            command: [redis-server, /config/redis.conf]
            volumeMounts: [{name: config, mountPath: /config}]
            readinessProbe: {tcpSocket: {port: 6379}, periodSeconds: 10, timeoutSeconds: 5}
  ---
  apiVersion: v1
  kind: Service
  metadata: {name: bus}
  spec: {selector: {app: tannoy}, ports: [{port: 6379}]}
files:
  clients.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: mailer}
    spec:
      selector: {matchLabels: {app: mailer}}
      template:
        metadata: {labels: {app: mailer}}
        spec:
          terminationGracePeriodSeconds: 2
          containers:
            - name: worker
              image: "registry.lab/debian:12"
              command:
                - ruby
                - --disable-gems
                - -e
                - |
                  require "socket"
                  $stdout.sync = true
                  host, port = ENV.fetch("QUEUE_URL").match(%r{//(.+):(\d+)}).captures
                  puts "mailer booted"
                  begin
                    queue = TCPSocket.new(host, port)
                    loop { queue.write("BLPOP mail 10\r\n"); queue.readline }
                  rescue StandardError
                    abort "something went wrong, shutting down"
                  end
              env: [{name: QUEUE_URL, value: "redis://bus.$NS.svc.cluster.local:6379/2"}]
    ---
    apiVersion: apps/v1
    kind: DaemonSet
    metadata: {name: beacon}
    spec:
      selector: {matchLabels: {app: beacon}}
      template:
        metadata: {labels: {app: beacon}}
        spec:
          terminationGracePeriodSeconds: 2
          containers:
            - name: agent
              image: "registry.lab/debian:12"
              command:
                - sh
                - -c
                - |
                  while true; do
                    if nc -z -w 5 "$SINK" 6379; then touch /tmp/linked; else rm -f /tmp/linked; echo "level=warn msg=\"buffering samples\""; fi
                    sleep 15
                  done
              env: [{name: SINK, value: bus}]
              readinessProbe: {exec: {command: [test, -e, /tmp/linked]}, periodSeconds: 20, timeoutSeconds: 15}
  job.yaml: |
    apiVersion: batch/v1
    kind: Job
    metadata: {name: replay-march}
    spec:
      backoffLimit: 2
      template:
        spec:
          restartPolicy: Never
          terminationGracePeriodSeconds: 2
          containers:
            - name: replay
              image: "registry.lab/redis:7.0"
              command: [redis-cli, -h, bus, lpush, replay, march]
setup: |
  kubectl rollout status deployment/tannoy --timeout=5m
  sleep 10
  kubectl apply -f clients.yaml
fault: |
  sed 's,dir /data,dir /var/lib/bus,' healthy.yaml | kubectl apply -f -
  kubectl rollout restart deployment/tannoy
  sleep 20
  kubectl apply -f job.yaml
  sleep 210 # lets every failure show before the answer is scored
truth:
  - root: [Deployment/$NS/tannoy, ConfigMap/$NS/bus-conf]
    class: [crashloop]
    cause: [bad_config]
    mentions: ["/var/lib/bus"]
    symptoms: [Deployment/$NS/mailer, DaemonSet/$NS/beacon, Job/$NS/replay-march]
repair: |
  kubectl apply -f healthy.yaml
  kubectl rollout restart deployment/tannoy
  kubectl rollout status deployment/tannoy --timeout=5m
  sleep 10
  kubectl delete pod -l app=mailer --wait=false
  kubectl delete -f job.yaml
  kubectl apply -f job.yaml
within: 45s
