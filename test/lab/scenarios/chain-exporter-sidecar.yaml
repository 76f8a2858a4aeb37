story: >-
  A variable of the database's metrics sidecar is renamed, and the sidecar crashes. PostgreSQL runs on, but its pod leaves the Service.
  The booking API goes unready with a Spanish message, and the kiosk that polls the API exits.
healthy: |
  apiVersion: apps/v1
  kind: StatefulSet
  metadata: {name: almacen}
  spec:
    serviceName: bd
    selector: {matchLabels: {app: almacen}}
    template:
      metadata: {labels: {app: almacen}}
      spec:
        terminationGracePeriodSeconds: 2
        containers:
          - name: postgres
            image: "registry.lab/postgres:15"
            readinessProbe: {tcpSocket: {port: 5432}, periodSeconds: 10, timeoutSeconds: 5}
          - name: exporter
            image: "registry.lab/python:3.11"
            command:
              - python3
              - -c
              - |
                import os, time
                source = os.environ["DATA_SOURCE_URI"]
                print("collecting statistics")
                time.sleep(10**7)
            env: [{name: DATA_SOURCE_URI, value: "localhost:5432/app"}]
  ---
  apiVersion: v1
  kind: Service
  metadata: {name: bd}
  spec: {selector: {app: almacen}, ports: [{port: 5432}]}
files:
  api.yaml: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: ajustes}
    data: {CADENA_CONEXION: "Host=bd;Port=5432;Database=app;Pooling=true"}
    ---
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: reservas}
    spec:
      selector: {matchLabels: {app: reservas}}
      template:
        metadata: {labels: {app: reservas}}
        spec:
          terminationGracePeriodSeconds: 2
          volumes: [{name: config, configMap: {name: reservas-codigo}}]
          containers:
            - name: php
              image: "registry.lab/debian:12"
              envFrom: [{configMapRef: {name: ajustes}}]
              command: [php, -q, -S, "0.0.0.0:8080", /app/index.php]
              volumeMounts: [{name: config, mountPath: /app}]
              readinessProbe: {httpGet: {path: /salud, port: 8080}, periodSeconds: 10, timeoutSeconds: 8}
    ---
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: reservas-codigo}
    data:
      index.php: |
        <?php
        parse_str(strtr(getenv("CADENA_CONEXION"), ";", "&"), $c);
        if (!@fsockopen($c["Host"], (int) $c["Port"], $n, $t, 5)) {
            file_put_contents("php://stderr", "No se pudo consultar la disponibilidad\n");
            http_response_code(503);
        }
    ---
    apiVersion: v1
    kind: Service
    metadata: {name: reservas}
    spec: {selector: {app: reservas}, ports: [{port: 80, targetPort: 8080}]}
  clients.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: quiosco}
    spec:
      selector: {matchLabels: {app: quiosco}}
      template:
        metadata: {labels: {app: quiosco}}
        spec:
          terminationGracePeriodSeconds: 2
          containers:
            - name: pantalla
              image: "registry.lab/busybox:1.35"
              command:
                - sh
                - -c
                - |
                  echo "Pantalla iniciada"
                  fallos=0
                  while [ $fallos -lt 2 ]; do
                    if wget -q -O /dev/null "$ORIGEN" 2>/dev/null; then fallos=0; else fallos=$((fallos + 1)); fi
                    sleep 10
                  done
                  echo "Sin datos que mostrar, saliendo"
                  exit 1
              env: [{name: ORIGEN, value: "http://reservas/salas"}]
setup: |
  kubectl rollout status statefulset/almacen --timeout=5m
  sleep 10
  kubectl apply -f api.yaml
  kubectl rollout status deployment/reservas --timeout=5m
  sleep 10
  kubectl apply -f clients.yaml
fault: |
  sed 's/name: DATA_SOURCE_URI/name: DATA_SOURCE_URL/' healthy.yaml | kubectl apply -f -
  sleep 210 # lets every failure show before the answer is scored
truth:
  - root: [StatefulSet/$NS/almacen]
    class: [crashloop]
    cause: [bad_config]
    mentions: ["DATA_SOURCE_URI"]
    symptoms: [Deployment/$NS/reservas, Deployment/$NS/quiosco]
repair: |
  kubectl apply -f healthy.yaml
  sleep 5
  kubectl delete pod -l app=almacen --wait=false
  sleep 10
  kubectl rollout status statefulset/almacen --timeout=5m
  sleep 10
  kubectl wait --for=condition=Available deployment/reservas --timeout=5m
  sleep 10
  kubectl delete pod -l app=quiosco --wait=false
within: 180s
