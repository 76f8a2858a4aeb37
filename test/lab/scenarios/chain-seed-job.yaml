story: >-
  A release has a Job that loads the new tariffs into Redis, from a carrier's host that no longer exists. The quoting service of the
  same release waits for those tariffs and never becomes ready. Redis is well.
healthy: |
  apiVersion: apps/v1
  kind: Deployment
  metadata: {name: tariff-store}
  spec:
    selector: {matchLabels: {app: tariff-store}}
    template:
      metadata: {labels: {app: tariff-store}}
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
  metadata: {name: tariff-store}
  spec: {selector: {app: tariff-store}, ports: [{port: 6379}]}
files:
  job.yaml: |
    apiVersion: batch/v1
    kind: Job
    metadata: {name: load-tariffs-q3, labels: {app.kubernetes.io/instance: shipping}}
    spec:
      backoffLimit: 2
      template:
        metadata: {labels: {app.kubernetes.io/instance: shipping}}
        spec:
          restartPolicy: Never
          terminationGracePeriodSeconds: 2
          containers:
            - name: load
              image: "registry.lab/debian:12"
              command:
                - sh
                - -ec
                - |
                  curl -fsS -m 60 -o /tmp/tariffs.csv "$SOURCE"
                  redis-cli -h "$STORE" -x set "$KEY" < /tmp/tariffs.csv
              env:
                - {name: SOURCE, value: "http://tariffs.$NS.carrier.example/q3.csv"}
                - {name: STORE, value: tariff-store}
                - {name: KEY, value: "tariffs:q3"}
  quotes.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: quotes, labels: {app.kubernetes.io/instance: shipping}}
    spec:
      selector: {matchLabels: {app: quotes}}
      template:
        metadata: {labels: {app: quotes, app.kubernetes.io/instance: shipping}}
        spec:
          terminationGracePeriodSeconds: 2
          containers:
            - name: api
              image: "registry.lab/redis:7.0"
              command:
                - sh
                - -c
                - |
                  until [ "$(redis-cli -h "$STORE" exists "$TARIFF_KEY")" = 1 ]; do
                    echo "INFO $TARIFF_KEY has not been loaded yet"
                    sleep 15
                  done
                  echo ok > /tmp/index.html
                  exec busybox httpd -f -p 8080 -h /tmp
              env: [{name: STORE, value: tariff-store}, {name: TARIFF_KEY, value: "tariffs:q3"}]
              readinessProbe: {tcpSocket: {port: 8080}, periodSeconds: 10, timeoutSeconds: 5}
setup: |
  kubectl rollout status deployment/tariff-store --timeout=5m
  sleep 10
fault: |
  kubectl apply -f job.yaml -f quotes.yaml
  sleep 210 # lets every failure show before the answer is scored
truth:
  - root: [Job/$NS/load-tariffs-q3, "External//*tariffs.$NS.carrier.example*"]
    class: [crashloop, stuck]
    cause: [dns_not_found]
    mentions: ["tariffs.$NS.carrier.example"]
    symptoms: [Deployment/$NS/quotes]
repair: |
  kubectl delete -f job.yaml
  sed 's,http://tariffs.$NS.carrier.example/q3.csv,file:///etc/debian_version,' job.yaml | kubectl apply -f -
  kubectl wait --for=condition=Complete job/load-tariffs-q3 --timeout=5m
within: 180s
