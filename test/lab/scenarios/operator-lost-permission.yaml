story: A review of roles takes away the autoscaler's right to read its ConfigMap. It exits after three failed polls, again and again.
healthy: |
  apiVersion: apps/v1
  kind: Deployment
  metadata: {name: name-cache}
  spec:
    selector: {matchLabels: {app: name-cache}}
    template:
      metadata: {labels: {app: name-cache}}
      spec:
        terminationGracePeriodSeconds: 2
        containers:
          - name: worker
            image: "registry.lab/busybox:1.35"
            command: [sh, -c, 'echo "waiting for work"; while true; do sleep 3600; done']
  ---
  apiVersion: v1
  kind: ServiceAccount
  metadata: {name: name-cache-autoscaler}
  ---
  apiVersion: rbac.authorization.k8s.io/v1
  kind: ClusterRole
  metadata: {name: name-cache-autoscaler-$NS}
  rules: [{apiGroups: [""], resources: [nodes], verbs: [list, watch]}]
  ---
  apiVersion: rbac.authorization.k8s.io/v1
  kind: ClusterRoleBinding
  metadata: {name: name-cache-autoscaler-$NS}
  roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: name-cache-autoscaler-$NS}
  subjects: [{kind: ServiceAccount, name: name-cache-autoscaler, namespace: $NS}]
  ---
  apiVersion: rbac.authorization.k8s.io/v1
  kind: Role
  metadata: {name: name-cache-autoscaler}
  rules:
    - {apiGroups: [""], resources: [configmaps], verbs: [get]}
    - {apiGroups: [apps], resources: [deployments/scale], verbs: [get, update]}
  ---
  apiVersion: rbac.authorization.k8s.io/v1
  kind: RoleBinding
  metadata: {name: name-cache-autoscaler}
  roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: name-cache-autoscaler}
  subjects: [{kind: ServiceAccount, name: name-cache-autoscaler, namespace: $NS}]
  ---
  apiVersion: v1
  kind: ConfigMap
  metadata: {name: name-cache-autoscaler}
  data: {linear: '{"nodesPerReplica": 16, "min": 1, "max": 1}'}
  ---
  apiVersion: apps/v1
  kind: Deployment
  metadata: {name: name-cache-autoscaler}
  spec:
    selector: {matchLabels: {app: name-cache-autoscaler}}
    template:
      metadata: {labels: {app: name-cache-autoscaler}}
      spec:
        terminationGracePeriodSeconds: 2
        serviceAccountName: name-cache-autoscaler
        containers:
          - name: autoscaler
            image: "registry.lab/controllers/cluster-proportional-autoscaler:lab"
            args:
              - --namespace=$NS
              - --configmap=name-cache-autoscaler
              - --target=deployment/name-cache
              - --poll-period-seconds=7
              - --logtostderr=true
              - --max-sync-failures=3
            readinessProbe: {httpGet: {path: /healthz, port: 8080}, periodSeconds: 10, timeoutSeconds: 5}
fault: |
  kubectl patch role name-cache-autoscaler --type=json -p '[{"op": "remove", "path": "/rules/0"}]'
truth:
  - root: [Deployment/$NS/name-cache-autoscaler, Role/$NS/name-cache-autoscaler, ServiceAccount/$NS/name-cache-autoscaler]
    class: [crashloop]
    cause: [forbidden]
    mentions: [configmaps]
repair: |
  kubectl apply -f healthy.yaml
  kubectl delete pod -l app=name-cache-autoscaler --wait=false
within: 5m
