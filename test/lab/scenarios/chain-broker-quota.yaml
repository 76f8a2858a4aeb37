story: >-
  The broker's memory request is raised past the namespace's quota, so its pod is removed and no new one is made. Its producer crashes
  with a Portuguese message, and its consumer goes unready without a word.
healthy: |
  apiVersion: v1
  kind: ResourceQuota
  metadata: {name: orcamento}
  spec: {hard: {requests.memory: 256Mi}}
  ---
  apiVersion: apps/v1
  kind: Deployment
  metadata: {name: correio}
  spec:
    strategy: {type: Recreate}
    selector: {matchLabels: {app: correio}}
    template:
      metadata: {labels: {app: correio}}
      spec:
        terminationGracePeriodSeconds: 2
        containers:
          - name: redis
            image: "registry.lab/redis:7.0"
            command: [redis-server, --protected-mode, "no", --save, ""]
            resources: {requests: {memory: 32Mi}}
            readinessProbe: {tcpSocket: {port: 6379}, periodSeconds: 10, timeoutSeconds: 5}
  ---
  apiVersion: v1
  kind: Service
  metadata: {name: fila}
  spec: {selector: {app: correio}, ports: [{port: 6379}]}
files:
  clients.yaml: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: mensageria}
    data:
      application.properties: |
        app.nome=loja
        mensageria.servidor=fila
        mensageria.porta=6379
    ---
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: pedidos}
    spec:
      selector: {matchLabels: {app: pedidos}}
      template:
        metadata: {labels: {app: pedidos}}
        spec:
          terminationGracePeriodSeconds: 2
          volumes: [{name: config, configMap: {name: mensageria}}]
          containers:
            - name: produtor
              image: "registry.lab/debian:12"
              command:
                - ruby
                - --disable-gems
                - -e
                - |
                  require "socket"
                  $stdout.sync = true
                  conf = File.readlines("/config/application.properties", chomp: true).to_h { |l| l.split("=", 2) }
                  puts "Produtor iniciado"
                  begin
                    loop do
                      TCPSocket.open(conf["mensageria.servidor"], conf["mensageria.porta"], connect_timeout: 20) { |s| s.write("PUBLISH pedidos 1\r\n"); s.gets }
                      sleep 15
                    end
                  rescue SystemCallError, SocketError
                    abort "ERRO: falha ao publicar o pedido"
                  end
              resources: {requests: {memory: 16Mi}}
              volumeMounts: [{name: config, mountPath: /config}]
    ---
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: expedicao}
    spec:
      selector: {matchLabels: {app: expedicao}}
      template:
        metadata: {labels: {app: expedicao}}
        spec:
          terminationGracePeriodSeconds: 2
          containers:
            - name: consumidor
              image: "registry.lab/redis:7.0"
              resources: {requests: {memory: 16Mi}}
              args: [fila]
              readinessProbe: {exec: {command: [test, -e, /tmp/pronto]}, periodSeconds: 15, timeoutSeconds: 10}
              command:
                - sh
                - -c
                - |
                  echo "Consumidor iniciado"
                  while true; do
                    if redis-cli -h "$1" llen envios >/dev/null 2>&1; then touch /tmp/pronto; else rm -f /tmp/pronto; fi
                    sleep 15
                  done
                - consumidor
setup: |
  kubectl rollout status deployment/correio --timeout=5m
  sleep 10
  kubectl apply -f clients.yaml
fault: |
  kubectl set resources deployment/correio --requests=memory=512Mi
  sleep 210 # lets every failure show before the answer is scored
truth:
  - root: [Deployment/$NS/correio, ResourceQuota/$NS/orcamento]
    class: [stuck]
    cause: [quota_exceeded]
    mentions: ["orcamento"]
    symptoms: [Deployment/$NS/pedidos, Deployment/$NS/expedicao]
repair: |
  kubectl rollout undo deployment/correio
  kubectl rollout status deployment/correio --timeout=5m
  sleep 10
  kubectl delete pod -l app=pedidos --wait=false
within: 180s
