story: >-
  Someone commits a copy of an ExternalSecret that a ClusterExternalSecret generates, with a shorter refresh interval. The operator
  and the applier keep overwriting each other.
healthy: |
  apiVersion: v1
  kind: ServiceAccount
  metadata: {name: external-secrets}
  ---
  apiVersion: rbac.authorization.k8s.io/v1
  kind: Role
  metadata: {name: external-secrets}
  rules:
    - {apiGroups: [external-secrets.io], resources: ["*"], verbs: ["*"]}
    - {apiGroups: [generators.external-secrets.io], resources: ["*"], verbs: ["*"]}
    - {apiGroups: [""], resources: [secrets, events], verbs: ["*"]}
    - {apiGroups: [""], resources: [configmaps, serviceaccounts], verbs: [get, list, watch]}
  ---
  apiVersion: rbac.authorization.k8s.io/v1
  kind: RoleBinding
  metadata: {name: external-secrets}
  roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: external-secrets}
  subjects: [{kind: ServiceAccount, name: external-secrets, namespace: $NS}]
  ---
  apiVersion: rbac.authorization.k8s.io/v1
  kind: ClusterRole
  metadata: {name: external-secrets-$NS}
  rules:
    - {apiGroups: [""], resources: [namespaces], verbs: [get, list, watch]}
    - apiGroups: [external-secrets.io]
      resources: [clusterexternalsecrets, clusterexternalsecrets/status, clusterexternalsecrets/finalizers]
      verbs: [get, list, watch, update, patch]
  ---
  apiVersion: rbac.authorization.k8s.io/v1
  kind: ClusterRoleBinding
  metadata: {name: external-secrets-$NS}
  roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: external-secrets-$NS}
  subjects: [{kind: ServiceAccount, name: external-secrets, namespace: $NS}]
files:
  controller.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: external-secrets}
    spec:
      selector: {matchLabels: {app: external-secrets}}
      template:
        metadata: {labels: {app: external-secrets}}
        spec:
          terminationGracePeriodSeconds: 2
          serviceAccountName: external-secrets
          containers:
            - name: controller
              image: "registry.lab/controllers/external-secrets:lab"
              args:
                - --namespace=$NS
                - --enable-cluster-store-reconciler=false
                - --enable-push-secret-reconciler=false
                - --enable-cluster-push-secret-reconciler=false
              readinessProbe: {tcpSocket: {port: 8080}, periodSeconds: 10, timeoutSeconds: 5}
  secrets.yaml: |
    apiVersion: external-secrets.io/v1
    kind: SecretStore
    metadata: {name: company-vault}
    spec: {provider: {fake: {data: [{key: search/token, value: sample-value}]}}}
    ---
    apiVersion: external-secrets.io/v1
    kind: ClusterExternalSecret
    metadata: {name: search-token-$NS}
    spec:
      externalSecretName: search-token
      namespaceSelectors: [{matchLabels: {kubernetes.io/metadata.name: $NS}}]
      externalSecretSpec:
        refreshInterval: "1h0m0s"
        secretStoreRef: {kind: SecretStore, name: company-vault}
        data: [{secretKey: token, remoteRef: {key: search/token}}]
  git/team.yaml: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: team}
    data: {owner: commerce}
  copy.yaml: |
    apiVersion: external-secrets.io/v1
    kind: ExternalSecret
    metadata: {name: search-token}
    spec:
      refreshInterval: "15m0s"
      secretStoreRef: {kind: SecretStore, name: company-vault}
      data: [{secretKey: token, remoteRef: {key: search/token}}]
setup: |
  kubectl apply --server-side -f "$CRDS/external-secrets"
  kubectl wait --for=condition=Established --timeout=2m crd/{externalsecrets,secretstores,clusterexternalsecrets}.external-secrets.io crd/generatorstates.generators.external-secrets.io
  kubectl apply -f controller.yaml
  kubectl rollout status deployment/external-secrets --timeout=5m
  kubectl apply -f secrets.yaml
  # The cluster-wide object goes when the namespace does.
  uid=$(kubectl get namespace $NS -o 'jsonpath={.metadata.uid}')
  kubectl patch clusterexternalsecret search-token-$NS --type=merge -p '{"metadata": {"ownerReferences": [{"apiVersion": "v1", "kind": "Namespace", "name": "$NS", "uid": "'"$uid"'"}]}}'
  kubectl wait --for=create externalsecret/search-token --timeout=5m
  kubectl wait --for=condition=Ready externalsecret/search-token --timeout=5m
sync: kubectl apply --server-side --force-conflicts --field-manager=gitops -f git/
fault: cp copy.yaml git/
truth:
  - root: [ExternalSecret/$NS/search-token, ClusterExternalSecret//search-token-$NS]
    class: [reconcile_loop]
    cause: [field_fight]
    mentions: [refreshInterval, gitops]
repair: rm git/copy.yaml
within: 5m
