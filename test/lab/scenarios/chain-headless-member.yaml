story: >-
  A StatefulSet is given a volume from a Secret that was never made, so its pod does not start and its name leaves the headless
  Service's DNS. The client, which has that name in a mounted file, crashes on the lookup.
healthy: |
  apiVersion: apps/v1
  kind: StatefulSet
  metadata: {name: zz9}
  spec:
    serviceName: plural-z
    selector: {matchLabels: {app: zz9}}
    template:
      metadata: {labels: {app: zz9}}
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
  metadata: {name: plural-z}
  spec: {clusterIP: None, selector: {app: zz9}, ports: [{port: 6379}]}
files:
  clients.yaml: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: leaderboard-conf}
    data:
      app.ini: |
        [ranking]
        window = 7
        [shards]
        primary = zz9-0.plural-z
    ---
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: leaderboard}
    spec:
      selector: {matchLabels: {app: leaderboard}}
      template:
        metadata: {labels: {app: leaderboard}}
        spec:
          terminationGracePeriodSeconds: 2
          volumes: [{name: config, configMap: {name: leaderboard-conf}}]
          containers:
            - name: app
              image: "registry.lab/python:3.11"
              command:
                - python3
                - -c
                - |
                  import configparser, socket, time
                  settings = configparser.ConfigParser()
                  settings.read("/config/app.ini")
                  print("INFO ranking started")
                  while True:
                      socket.create_connection((settings["shards"]["primary"], 6379), timeout=15).close()
                      time.sleep(15)
              volumeMounts: [{name: config, mountPath: /config}]
setup: |
  kubectl rollout status statefulset/zz9 --timeout=5m
  sleep 10
  kubectl apply -f clients.yaml
fault: |
  kubectl patch statefulset/zz9 -p '{"spec": {"template": {"spec": {
    "volumes": [{"name": "tls", "secret": {"secretName": "zz9-peer-tls"}}],
    "containers": [{"name": "redis", "volumeMounts": [{"name": "tls", "mountPath": "/tls"}]}]}}}}'
  sleep 210 # lets every failure show before the answer is scored
truth:
  - root: [StatefulSet/$NS/zz9]
    class: [stuck]
    cause: [missing_reference]
    mentions: ["zz9-peer-tls"]
    symptoms: [Deployment/$NS/leaderboard]
repair: |
  kubectl create secret generic zz9-peer-tls --from-literal=note=placeholder
  kubectl delete pod -l app=zz9 --wait=false
  sleep 10
  kubectl rollout status statefulset/zz9 --timeout=5m
  sleep 10
  kubectl delete pod -l app=leaderboard --wait=false
within: 45s
