story: >-
  A new Service named metrics makes the kubelet set METRICS_PORT to a tcp:// address. After its next restart the Ruby worker cannot
  read that as a number.
healthy: |
  apiVersion: apps/v1
  kind: Deployment
  metadata: {name: payouts}
  spec:
    selector: {matchLabels: {app: payouts}}
    template:
      metadata: {labels: {app: payouts}}
      spec:
        terminationGracePeriodSeconds: 2
        containers:
          - name: worker
            image: "registry.lab/debian:12"
            command:
              - ruby
              - -e
              - |
                STDOUT.sync = true
                port = Integer(ENV.fetch("METRICS_PORT", "9394"))
                require "socket"
                server = TCPServer.new(port)
                puts "payouts worker up, metrics on #{port}"
                loop { server.accept.close }
files:
  service.yaml: |
    apiVersion: v1
    kind: Service
    metadata: {name: metrics}
    spec: {selector: {app: payouts}, ports: [{port: 9394}]}
fault: |
  kubectl apply -f service.yaml
  sleep 10
  kubectl rollout restart deployment/payouts
truth:
  - root: [Deployment/$NS/payouts, Service/$NS/metrics]
    class: [crashloop]
    cause: [bad_config]
    mentions: ["tcp://|METRICS_PORT"]
repair: kubectl set env deployment/payouts METRICS_PORT=9394
