story: >-
  A typo in a shared ConfigMap gives two services a cache address that does not exist. After their restart one crashes on the lookup,
  and the other with a Swedish message that names no host. The cache is well.
healthy: |
  apiVersion: apps/v1
  kind: Deployment
  metadata: {name: objcache}
  spec:
    selector: {matchLabels: {app: objcache}}
    template:
      metadata: {labels: {app: objcache}}
      spec:
        terminationGracePeriodSeconds: 2
        containers:
          - name: memcached
            image: "registry.lab/debian:12"
            command: [memcached, -u, nobody, -m, "16", -t, "1"]
            readinessProbe: {tcpSocket: {port: 11211}, periodSeconds: 10, timeoutSeconds: 5}
  ---
  apiVersion: v1
  kind: Service
  metadata: {name: objcache}
  spec: {selector: {app: objcache}, ports: [{port: 11211}]}
files:
  clients.yaml: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: common-env}
    data: {CACHE_HOST: objcache, TZ: Europe/Stockholm}
    ---
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: timetable}
    spec:
      strategy: {type: Recreate}
      selector: {matchLabels: {app: timetable}}
      template:
        metadata: {labels: {app: timetable}}
        spec:
          terminationGracePeriodSeconds: 2
          containers:
            - name: app
              image: "registry.lab/debian:12"
              command:
                - php
                - -r
                - |
                  echo "timetable started\n";
                  while ($cache = @fsockopen(getenv("CACHE_HOST"), 11211, $code, $text, 20)) {
                      fclose($cache);
                      sleep(20);
                  }
                  fwrite(STDERR, "cache: $text\n");
                  exit(1);
              envFrom: [{configMapRef: {name: common-env}}]
    ---
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: avgangar}
    spec:
      strategy: {type: Recreate}
      selector: {matchLabels: {app: avgangar}}
      template:
        metadata: {labels: {app: avgangar}}
        spec:
          terminationGracePeriodSeconds: 2
          containers:
            - name: app
              image: "registry.lab/debian:12"
              command:
                - sh
                - -c
                - |
                  echo "Tjänsten startar"
                  while nc -z -w 20 "$CACHE_HOST" 11211 2>/dev/null; do sleep 20; done
                  echo "Fel: avgångarna kunde inte läsas in"
                  exit 1
              envFrom: [{configMapRef: {name: common-env}}]
setup: |
  kubectl rollout status deployment/objcache --timeout=5m
  sleep 10
  kubectl apply -f clients.yaml
fault: |
  sed 's/CACHE_HOST: objcache/CACHE_HOST: objcahce/' clients.yaml | kubectl apply -f -
  kubectl rollout restart deployment/timetable deployment/avgangar
  sleep 210 # lets every failure show before the answer is scored
truth:
  - root: [ConfigMap/$NS/common-env, "External//*objcahce*"]
    class: [crashloop, stuck]
    cause: [dns_not_found, bad_config, missing_reference]
    mentions: ["objcahce"]
    symptoms: [Deployment/$NS/timetable, Deployment/$NS/avgangar]
repair: |
  kubectl apply -f clients.yaml
  kubectl rollout restart deployment/timetable deployment/avgangar
within: 180s
