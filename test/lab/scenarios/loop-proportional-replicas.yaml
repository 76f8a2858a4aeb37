story: Git raises the replicas of a Deployment that cluster-proportional-autoscaler holds at one. Each undoes the other.
healthy: |
  apiVersion: v1
  kind: ServiceAccount
  metadata: {name: resolver-autoscaler}
  ---
  apiVersion: rbac.authorization.k8s.io/v1
  kind: ClusterRole
  metadata: {name: resolver-autoscaler-$NS}
  rules: [{apiGroups: [""], resources: [nodes], verbs: [list, watch]}]
  ---
  apiVersion: rbac.authorization.k8s.io/v1
  kind: ClusterRoleBinding
  metadata: {name: resolver-autoscaler-$NS}
  roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: resolver-autoscaler-$NS}
  subjects: [{kind: ServiceAccount, name: resolver-autoscaler, namespace: $NS}]
  ---
  apiVersion: rbac.authorization.k8s.io/v1
  kind: Role
  metadata: {name: resolver-autoscaler}
  rules:
    - {apiGroups: [""], resources: [configmaps], verbs: [get]}
    - {apiGroups: [apps], resources: [deployments/scale], verbs: [get, update]}
  ---
  apiVersion: rbac.authorization.k8s.io/v1
  kind: RoleBinding
  metadata: {name: resolver-autoscaler}
  roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: resolver-autoscaler}
  subjects: [{kind: ServiceAccount, name: resolver-autoscaler, namespace: $NS}]
  ---
  apiVersion: v1
  kind: ConfigMap
  metadata: {name: resolver-autoscaler}
  data: {linear: '{"nodesPerReplica": 16, "min": 1, "max": 1}'}
  ---
  apiVersion: apps/v1
  kind: Deployment
  metadata: {name: resolver-autoscaler}
  spec:
    selector: {matchLabels: {app: resolver-autoscaler}}
    template:
      metadata: {labels: {app: resolver-autoscaler}}
      spec:
        terminationGracePeriodSeconds: 2
        serviceAccountName: resolver-autoscaler
        containers:
          - name: autoscaler
            image: "registry.lab/controllers/cluster-proportional-autoscaler:lab"
            args:
              - --namespace=$NS
              - --configmap=resolver-autoscaler
              - --target=deployment/resolver
              - --poll-period-seconds=7
              - --logtostderr=true
            readinessProbe: {httpGet: {path: /healthz, port: 8080}, periodSeconds: 10, timeoutSeconds: 5}
files:
  git/app.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: resolver}
    spec:
      replicas: 1
      selector: {matchLabels: {app: resolver}}
      template:
        metadata: {labels: {app: resolver}}
        spec:
          terminationGracePeriodSeconds: 2
          containers:
            - name: worker
              image: "registry.lab/busybox:1.35"
              command: [sh, -c, 'echo "waiting for work"; while true; do sleep 3600; done']
setup: kubectl apply --server-side --force-conflicts --field-manager=gitops -f git/
sync: kubectl apply --server-side --force-conflicts --field-manager=gitops -f git/
fault: |
  sed -i 's/replicas: 1/replicas: 2/' git/app.yaml
truth:
  - root: [Deployment/$NS/resolver]
    class: [reconcile_loop]
    cause: [field_fight]
    mentions: [replicas, gitops]
repair: |
  sed -i 's/replicas: 2/replicas: 1/' git/app.yaml
within: 5m
