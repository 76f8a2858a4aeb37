# Generated from deploy/chart by `make generate`. Before applying it, change OTLP_ENDPOINT and the image.
apiVersion: v1
kind: Namespace
metadata:
  name: rootspan
  labels:
    pod-security.kubernetes.io/enforce: restricted
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata:
  name: rootspan
  labels:
    app.kubernetes.io/name: rootspan
    app.kubernetes.io/instance: "rootspan"
value: 1000000
description: Keeps rootspan running when the cluster is short of room.
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: rootspan-agent
  namespace: "rootspan"
  labels:
    app.kubernetes.io/name: rootspan
    app.kubernetes.io/instance: "rootspan"
    app.kubernetes.io/component: agent
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: rootspan-agent
  namespace: "rootspan"
  labels:
    app.kubernetes.io/name: rootspan
    app.kubernetes.io/instance: "rootspan"
    app.kubernetes.io/component: agent
data:
  collector.yaml: |
    extensions:
      health_check:
        endpoint: "[${env:LISTEN_IP}]:13134"
      file_storage:
        directory: /var/lib/rootspan
        fsync: true
    receivers:
      rootspan_cluster:
        node: ${env:NODE_NAME}
        logs:
          enabled: true
    processors:
      memory_limiter: # above GOMEMLIMIT, so that it refuses only when collecting garbage is not enough
        check_interval: 1s
        limit_mib: 243
        spike_limit_mib: 12
      rootspan_diagnosis:
        storage: file_storage
        scope: ${env:NODE_NAME}
    connectors:
      rootspan_telemetry:
    exporters:
      otlp_http:
        endpoint: ${env:OTLP_ENDPOINT}
        tls:
          insecure: false
        sending_queue:
          storage: file_storage
          num_consumers: 1 # keeps the order
          sizer: bytes
          queue_size: 134217728
        retry_on_failure:
          max_interval: 15s
          max_elapsed_time: 0s # never give up
      prometheus:
        endpoint: "[${env:LISTEN_IP}]:8899"
      rootspan_report:
    service:
      extensions: [health_check, file_storage]
      pipelines:
        logs:
          receivers: [rootspan_cluster]
          processors: [memory_limiter, rootspan_diagnosis]
          exporters: [rootspan_telemetry, rootspan_report, otlp_http]
        traces:
          receivers: [rootspan_telemetry]
          exporters: [otlp_http]
        metrics:
          receivers: [rootspan_telemetry]
          exporters: [prometheus]
      telemetry:
        logs:
          disable_stacktrace: true # they would bury the diagnoses while the backend is down
        metrics:
          readers:
            - pull:
                exporter:
                  prometheus:
                    host: ${env:LISTEN_IP}
                    port: 8898
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: rootspan-agent
  labels:
    app.kubernetes.io/name: rootspan
    app.kubernetes.io/instance: "rootspan"
rules:
  - {apiGroups: [""], resources: [pods], verbs: [list, watch]}
  - {apiGroups: [""], resources: [pods/log], verbs: [get]}
  - {apiGroups: [""], resources: [namespaces], resourceNames: [kube-system], verbs: [get]} # names the cluster
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: rootspan-agent
  labels:
    app.kubernetes.io/name: rootspan
    app.kubernetes.io/instance: "rootspan"
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: rootspan-agent}
subjects:
  - {kind: ServiceAccount, namespace: "rootspan", name: rootspan-agent}
---
apiVersion: v1
kind: Service
metadata:
  name: rootspan-agent
  namespace: "rootspan"
  labels:
    app.kubernetes.io/name: rootspan
    app.kubernetes.io/instance: "rootspan"
    app.kubernetes.io/component: agent
spec:
  clusterIP: None
  selector:
    app.kubernetes.io/name: rootspan
    app.kubernetes.io/instance: "rootspan"
    app.kubernetes.io/component: agent
  ports:
    - {name: telemetry, port: 8898}
    - {name: metrics, port: 8899}
---
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: rootspan-agent
  namespace: "rootspan"
  labels:
    app.kubernetes.io/name: rootspan
    app.kubernetes.io/instance: "rootspan"
    app.kubernetes.io/component: agent
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: rootspan
      app.kubernetes.io/instance: "rootspan"
      app.kubernetes.io/component: agent
  updateStrategy:
    rollingUpdate: {maxUnavailable: 10%}
  template:
    metadata:
      labels:
        app.kubernetes.io/name: rootspan
        app.kubernetes.io/instance: "rootspan"
        app.kubernetes.io/component: agent
      annotations:
        checksum/config: f5be6a8f6d35c7b6c2dc9f8b5fcf82e5a3346eaf2a09dcf65a0c81dd9eba103d
    spec:
      serviceAccountName: rootspan-agent
      enableServiceLinks: false
      priorityClassName: rootspan
      securityContext:
        fsGroup: 65532
        runAsGroup: 65532
        runAsNonRoot: true
        runAsUser: 65532
        seccompProfile:
          type: RuntimeDefault
      nodeSelector:
        kubernetes.io/os: linux
      tolerations:
        - operator: Exists
      containers:
        - name: rootspan
          image: localhost/otelcol-rootspan:0.1.0-dev
          imagePullPolicy: IfNotPresent
          args:
            - --config=/etc/rootspan/config/collector.yaml
          env:
            - name: NODE_NAME
              valueFrom: {fieldRef: {fieldPath: spec.nodeName}}
            - name: POD_IP
              valueFrom: {fieldRef: {fieldPath: status.podIP}}
            - name: POD_NAME
              valueFrom: {fieldRef: {fieldPath: metadata.name}}
            - name: LISTEN_IP # all of the pod's addresses, IPv6 too, and loopback for kubectl port-forward
              value: 0.0.0.0
            - name: GOMEMLIMIT
              value: 204MiB
            - name: GOGC # most of the heap stays live, so Go's default would waste half of the memory
              value: "25"
            - name: GRPC_ENABLE_TXT_SERVICE_CONFIG # one lookup less to wait for when DNS is down
              value: "false"
            - name: OTLP_ENDPOINT
              value: "http://otel-collector.monitoring:4318"
          ports:
            - {name: health, containerPort: 13134}
            - {name: telemetry, containerPort: 8898}
            - {name: metrics, containerPort: 8899}
          # Neither probe depends on the API server or the backend: a restart would cure neither.
          readinessProbe:
            httpGet: {path: /, port: health}
            periodSeconds: 5
            timeoutSeconds: 5
          livenessProbe:
            httpGet: {path: /, port: health}
            periodSeconds: 20
            timeoutSeconds: 10
            failureThreshold: 6
          terminationMessagePolicy: FallbackToLogsOnError
          resources:
            limits:
              memory: 256Mi
            requests:
              cpu: 10m
              memory: 64Mi
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: config, mountPath: /etc/rootspan/config, readOnly: true}
            - {name: state, mountPath: /var/lib/rootspan}
      volumes:
        - {name: config, configMap: {name: rootspan-agent}}
        - {name: state, emptyDir: {}}
