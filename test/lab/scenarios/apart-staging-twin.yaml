story: >-
  The staging copy of a store is pinned to a zone that does not exist. At the same moment the invoicing worker gets a tax rate with a
  decimal comma and dies on it. Its ConfigMap lists both stores, and it uses only the one that is well.
healthy: |
  apiVersion: apps/v1
  kind: Deployment
  metadata: {name: facturen-kv}
  spec:
    selector: {matchLabels: {app: facturen-kv}}
    template:
      metadata: {labels: {app: facturen-kv}}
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
  metadata: {name: facturen-kv}
  spec: {selector: {app: facturen-kv}, ports: [{port: 6379}]}
  ---
  apiVersion: apps/v1
  kind: Deployment
  metadata: {name: facturen-kv-staging}
  spec:
    strategy: {type: Recreate}
    selector: {matchLabels: {app: facturen-kv-staging}}
    template:
      metadata: {labels: {app: facturen-kv-staging}}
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
  metadata: {name: facturen-kv-staging}
  spec: {selector: {app: facturen-kv-staging}, ports: [{port: 6379}]}
files:
  clients.yaml: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: omgevingen}
    data: {OPSLAG_PRODUCTIE: "facturen-kv:6379", OPSLAG_TEST: "facturen-kv-staging:6379"}
    ---
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: facturen}
    spec:
      strategy: {type: Recreate}
      selector: {matchLabels: {app: facturen}}
      template:
        metadata: {labels: {app: facturen}}
        spec:
          terminationGracePeriodSeconds: 2
          containers:
            - name: worker
              image: "registry.lab/python:3.11"
              command:
                - python3
                - -c
                - |
                  import os, socket, sys, time
                  host, poort = os.environ["OPSLAG_" + os.environ["OMGEVING"]].split(":")
                  opslag = socket.create_connection((host, int(poort)), timeout=30)
                  print("Verbonden met de opslag")
                  try:
                      btw = float(os.environ["BTW_TARIEF"])
                  except ValueError as fout:
                      sys.exit(f"Kan niet starten: {fout}")
                  time.sleep(10**7)
              envFrom: [{configMapRef: {name: omgevingen}}]
              env: [{name: OMGEVING, value: PRODUCTIE}, {name: BTW_TARIEF, value: "21.0"}]
setup: |
  kubectl rollout status deployment/facturen-kv --timeout=5m
  sleep 10
  kubectl apply -f clients.yaml
fault: |
  kubectl patch deployment/facturen-kv-staging -p '{"spec": {"template": {"spec": {"nodeSelector": {"topology.kubernetes.io/zone": "ams-3"}}}}}'
  kubectl set env deployment/facturen BTW_TARIEF=21,0
  sleep 210 # lets every failure show before the answer is scored
truth:
  - root: [Deployment/$NS/facturen-kv-staging]
    class: [stuck]
    cause: [placement_constraints]
    mentions: ["ams-3|selector"]
  - root: [Deployment/$NS/facturen]
    class: [crashloop]
    cause: [bad_config, panic]
    mentions: ["21,0|BTW_TARIEF"]
repair: |
  kubectl rollout undo deployment/facturen-kv-staging
  kubectl rollout undo deployment/facturen
within: 180s
