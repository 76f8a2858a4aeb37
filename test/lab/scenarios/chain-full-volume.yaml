story: >-
  The file store is told to reserve a journal that is larger than its volume, and crashes for lack of space. A Node.js worker that has
  the store's address in a JSON file crashes in Italian, and a StatefulSet that indexes the files goes unready.
healthy: |
  apiVersion: apps/v1
  kind: Deployment
  metadata: {name: deposito}
  spec:
    strategy: {type: Recreate}
    selector: {matchLabels: {app: deposito}}
    template:
      metadata: {labels: {app: deposito}}
      spec:
        terminationGracePeriodSeconds: 2
        volumes: [{name: data, emptyDir: {medium: Memory, sizeLimit: 4Mi}}]
        containers:
          - name: store
            image: "registry.lab/busybox:1.35"
            command:
              - sh
              - -c
              - |
                echo "reserving the journal"
                dd if=/dev/zero of=/data/journal bs=1M count="$JOURNAL_MB" status=none || { rm /data/journal; exit 1; }
                echo ok > /data/index.html
                exec httpd -f -p 9000 -h /data
            env: [{name: JOURNAL_MB, value: "1"}]
            volumeMounts: [{name: data, mountPath: /data}]
            readinessProbe: {tcpSocket: {port: 9000}, periodSeconds: 10, timeoutSeconds: 5}
  ---
  apiVersion: v1
  kind: Service
  metadata: {name: oggetti}
  spec: {selector: {app: deposito}, ports: [{port: 9000}]}
files:
  clients.yaml: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: miniature-conf}
    data:
      production.json: |
        {"larghezza": 320, "archivio": {"host": "oggetti", "port": 9000}}
    ---
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: miniature}
    spec:
      selector: {matchLabels: {app: miniature}}
      template:
        metadata: {labels: {app: miniature}}
        spec:
          terminationGracePeriodSeconds: 2
          volumes: [{name: config, configMap: {name: miniature-conf}}]
          containers:
            - name: worker
              image: "registry.lab/node:18"
              command:
                - node
                - -e
                - |
                  const {archivio} = require("/config/production.json");
                  const giro = () => require("http").get(archivio, r => { r.resume(); setTimeout(giro, 15000); }).on("error", () => {
                    console.error("Impossibile elaborare le immagini in coda");
                    process.exit(1);
                  });
                  console.log("Avvio completato");
                  giro();
              volumeMounts: [{name: config, mountPath: /config}]
    ---
    apiVersion: apps/v1
    kind: StatefulSet
    metadata: {name: indice}
    spec:
      serviceName: indice
      selector: {matchLabels: {app: indice}}
      template:
        metadata: {labels: {app: indice}}
        spec:
          terminationGracePeriodSeconds: 2
          containers:
            - name: indexer
              image: "registry.lab/busybox:1.35"
              command:
                - sh
                - -c
                - |
                  mkdir -p /tmp/www
                  httpd -p 8080 -h /tmp/www
                  while true; do
                    wget -q -O /tmp/www/pronto "$S3_ENDPOINT" 2>/dev/null || { rm -f /tmp/www/pronto; echo "scansione rinviata"; }
                    sleep 15
                  done
              env: [{name: S3_ENDPOINT, value: "http://oggetti.$NS:9000"}]
              readinessProbe: {httpGet: {path: /pronto, port: 8080}, periodSeconds: 10, timeoutSeconds: 8}
setup: |
  kubectl rollout status deployment/deposito --timeout=5m
  sleep 10
  kubectl apply -f clients.yaml
fault: |
  kubectl set env deployment/deposito JOURNAL_MB=64
  sleep 210 # lets every failure show before the answer is scored
truth:
  - root: [Deployment/$NS/deposito]
    class: [crashloop]
    cause: [disk_full]
    mentions: ["space"]
    symptoms: [Deployment/$NS/miniature, StatefulSet/$NS/indice]
repair: |
  kubectl apply -f healthy.yaml
  kubectl rollout status deployment/deposito --timeout=5m
  sleep 10
  kubectl delete pod -l app=miniature --wait=false
within: 180s
