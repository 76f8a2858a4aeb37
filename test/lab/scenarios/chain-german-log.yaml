story: >-
  The database is moved to a tag that was never pushed. Its PHP client, which has the address only in a ConfigMap, crashes with a German
  message that names no host.
healthy: |
  apiVersion: apps/v1
  kind: StatefulSet
  metadata: {name: stammdaten}
  spec:
    serviceName: pg-haupt
    selector: {matchLabels: {app: stammdaten}}
    template:
      metadata: {labels: {app: stammdaten}}
      spec:
        terminationGracePeriodSeconds: 2
        containers:
          - name: postgres
            image: "registry.lab/postgres:15"
            readinessProbe: {tcpSocket: {port: 5432}, periodSeconds: 10, timeoutSeconds: 5}
  ---
  apiVersion: v1
  kind: Service
  metadata: {name: pg-haupt}
  spec: {selector: {app: stammdaten}, ports: [{port: 5432}]}
files:
  clients.yaml: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: umgebung}
    data: {DATENBANK_RECHNER: pg-haupt, DATENBANK_PORT: "5432", SPRACHE: de_DE}
    ---
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: rechnungslauf}
    spec:
      selector: {matchLabels: {app: rechnungslauf}}
      template:
        metadata: {labels: {app: rechnungslauf}}
        spec:
          terminationGracePeriodSeconds: 2
          containers:
            - name: php
              image: "registry.lab/debian:12"
              command:
                - php
                - -r
                - |
                  echo "Rechnungslauf gestartet\n";
                  while ($verbindung = @fsockopen(getenv("DATENBANK_RECHNER"), (int) getenv("DATENBANK_PORT"), $nummer, $text, 15)) {
                      fclose($verbindung);
                      sleep(15);
                  }
                  fwrite(STDERR, "FEHLER: Die Kundendaten konnten nicht geladen werden. Der Lauf wird abgebrochen.\n");
                  exit(3);
              envFrom: [{configMapRef: {name: umgebung}}]
setup: |
  kubectl rollout status statefulset/stammdaten --timeout=5m
  sleep 10
  kubectl apply -f clients.yaml
fault: |
  kubectl set image statefulset/stammdaten postgres=registry.lab/postgres:15.19-bookworm
  sleep 210 # lets every failure show before the answer is scored
truth:
  - root: [StatefulSet/$NS/stammdaten]
    class: [stuck]
    cause: [image_not_found]
    mentions: ["15.19-bookworm"]
    symptoms: [Deployment/$NS/rechnungslauf]
repair: |
  kubectl apply -f healthy.yaml
  sleep 5
  kubectl delete pod -l app=stammdaten --wait=false
  sleep 10
  kubectl rollout status statefulset/stammdaten --timeout=5m
  sleep 10
  kubectl delete pod -l app=rechnungslauf --wait=false
within: 45s
