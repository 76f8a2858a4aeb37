story: A restore step leaves a cut-off snapshot in the data folder, and Redis cannot load it.
healthy: |
  apiVersion: apps/v1
  kind: StatefulSet
  metadata: {name: sessions}
  spec:
    serviceName: sessions
    selector: {matchLabels: {app: sessions}}
    template:
      metadata: {labels: {app: sessions}}
      spec:
        terminationGracePeriodSeconds: 2
        volumes: [{name: data, emptyDir: {}}]
        containers:
          - name: redis
            image: "registry.lab/redis:7.0"
            command: [redis-server, --dir, /data, --protected-mode, "no"]
            volumeMounts: [{name: data, mountPath: /data}]
            readinessProbe: {tcpSocket: {port: 6379}, periodSeconds: 10, timeoutSeconds: 5}
files:
  restore.yaml: |
    apiVersion: apps/v1
    kind: StatefulSet
    metadata: {name: sessions}
    spec:
      serviceName: sessions
      selector: {matchLabels: {app: sessions}}
      template:
        metadata: {labels: {app: sessions}}
        spec:
          terminationGracePeriodSeconds: 2
          volumes: [{name: data, emptyDir: {}}]
          initContainers:
            - name: restore
              image: "registry.lab/busybox:1.35"
              command: [sh, -c, "printf 'REDIS0010\\372\\011redis-ver\\0067.0' > /data/dump.rdb; echo restored"]
              volumeMounts: [{name: data, mountPath: /data}]
          containers:
            - name: redis
              image: "registry.lab/redis:7.0"
              command: [redis-server, --dir, /data, --protected-mode, "no"]
              volumeMounts: [{name: data, mountPath: /data}]
              readinessProbe: {tcpSocket: {port: 6379}, periodSeconds: 10, timeoutSeconds: 5}
fault: kubectl apply -f restore.yaml
truth:
  - root: [StatefulSet/$NS/sessions]
    class: [crashloop]
    cause: [corrupt_data]
    mentions: ["RDB|loading DB"]
repair: |
  kubectl apply -f healthy.yaml
  sleep 5
  kubectl delete pod -l app=sessions --wait=false
