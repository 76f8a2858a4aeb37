story: >-
  The Redis primary is moved to the private registry without a pull secret. Its replica is ready only while it is linked to the primary,
  and so leaves its Service. The shop that reads from the replica crashes with a Polish message.
healthy: |
  apiVersion: apps/v1
  kind: Deployment
  metadata: {name: ceny-a}
  spec:
    strategy: {type: Recreate}
    selector: {matchLabels: {app: ceny-a}}
    template:
      metadata: {labels: {app: ceny-a}}
      spec:
        terminationGracePeriodSeconds: 2
        containers:
          - name: redis
            image: "registry.lab/redis:7.0"
            command: [redis-server, --protected-mode, "no", --save, "", --repl-diskless-sync-delay, "0"]
            imagePullPolicy: Always
            readinessProbe: {tcpSocket: {port: 6379}, periodSeconds: 10, timeoutSeconds: 5}
  ---
  apiVersion: v1
  kind: Service
  metadata: {name: ceny-zapis}
  spec: {selector: {app: ceny-a}, ports: [{port: 6379}]}
files:
  replica.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: ceny-b}
    spec:
      selector: {matchLabels: {app: ceny-b}}
      template:
        metadata: {labels: {app: ceny-b}}
        spec:
          terminationGracePeriodSeconds: 2
          containers:
            - name: redis
              image: "registry.lab/redis:7.0"
              command: [redis-server, --protected-mode, "no", --save, "", --dir, /tmp, --replicaof, ceny-zapis, "6379"]
              readinessProbe:
                exec: {command: [sh, -c, "redis-cli info replication | grep -q master_link_status:up"]}
                periodSeconds: 15
                timeoutSeconds: 12
                failureThreshold: 2
    ---
    apiVersion: v1
    kind: Service
    metadata: {name: ceny-odczyt}
    spec: {selector: {app: ceny-b}, ports: [{port: 6379}]}
  clients.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: sklep}
    spec:
      selector: {matchLabels: {app: sklep}}
      template:
        metadata: {labels: {app: sklep}}
        spec:
          terminationGracePeriodSeconds: 2
          containers:
            - name: app
              image: "registry.lab/redis:7.0"
              command:
                - sh
                - -c
                - |
                  echo "Sklep uruchomiony"
                  while redis-cli -u "$CENNIK" get cennik >/dev/null 2>&1; do sleep 15; done
                  echo "BŁĄD: nie udało się odświeżyć cennika"
                  exit 1
              env: [{name: CENNIK, value: "redis://ceny-odczyt.$NS.svc.cluster.local:6379/0"}]
setup: |
  kubectl rollout status deployment/ceny-a --timeout=5m
  sleep 10
  kubectl apply -f replica.yaml
  kubectl rollout status deployment/ceny-b --timeout=5m
  sleep 10
  kubectl apply -f clients.yaml
fault: |
  kubectl set image deployment/ceny-a redis=private.lab/redis:7.0
  sleep 210 # lets every failure show before the answer is scored
truth:
  - root: [Deployment/$NS/ceny-a]
    class: [stuck]
    cause: [image_auth, unauthorized]
    mentions: ["private.lab"]
    symptoms: [Deployment/$NS/ceny-b, Deployment/$NS/sklep]
repair: |
  kubectl rollout undo deployment/ceny-a
  kubectl rollout status deployment/ceny-a --timeout=5m
  sleep 10
  kubectl wait --for=condition=Available deployment/ceny-b --timeout=5m
  sleep 10
  kubectl delete pod -l app=sklep --wait=false
within: 180s
