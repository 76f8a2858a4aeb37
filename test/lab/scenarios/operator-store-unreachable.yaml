story: The SecretStore is moved to a Vault that refuses connections. Neither of its ExternalSecrets can refresh.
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
  apiVersion: v1
  kind: Secret
  metadata: {name: vault-login}
  stringData: {token: sample-token}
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
                - --enable-cluster-external-secret-reconciler=false
              readinessProbe: {tcpSocket: {port: 8080}, periodSeconds: 10, timeoutSeconds: 5}
  secrets.yaml: |
    apiVersion: external-secrets.io/v1
    kind: SecretStore
    metadata: {name: company-vault}
    spec: {provider: {fake: {data: [{key: mail/token, value: sample-value}, {key: maps/token, value: sample-value}]}}}
    ---
    apiVersion: external-secrets.io/v1
    kind: ExternalSecret
    metadata: {name: mail-token}
    spec:
      refreshInterval: "1m0s"
      secretStoreRef: {kind: SecretStore, name: company-vault}
      data: [{secretKey: token, remoteRef: {key: mail/token}}]
    ---
    apiVersion: external-secrets.io/v1
    kind: ExternalSecret
    metadata: {name: maps-token}
    spec:
      refreshInterval: "1m0s"
      secretStoreRef: {kind: SecretStore, name: company-vault}
      data: [{secretKey: token, remoteRef: {key: maps/token}}]
  vault.yaml: |
    apiVersion: external-secrets.io/v1
    kind: SecretStore
    metadata: {name: company-vault}
    spec:
      provider:
        vault:
          server: "https://vault-$NS.closed.lab:8200"
          path: secret
          version: v2
          auth: {tokenSecretRef: {name: vault-login, key: token}}
setup: |
  kubectl apply --server-side -f "$CRDS/external-secrets"
  kubectl wait --for=condition=Established --timeout=2m crd/{externalsecrets,secretstores,clusterexternalsecrets}.external-secrets.io crd/generatorstates.generators.external-secrets.io
  kubectl apply -f controller.yaml
  kubectl rollout status deployment/external-secrets --timeout=5m
  kubectl apply -f secrets.yaml
  kubectl wait --for=condition=Ready externalsecret --all --timeout=5m
fault: |
  kubectl apply -f vault.yaml
  sleep 5
  kubectl annotate externalsecret --all force-sync=1
truth:
  - root: [SecretStore/$NS/company-vault]
    class: [stuck, reconcile_loop]
    cause: [connection_refused]
    mentions: [vault-$NS.closed.lab]
    symptoms: [ExternalSecret/$NS/mail-token, ExternalSecret/$NS/maps-token]
repair: |
  kubectl apply -f secrets.yaml
  kubectl wait --for=condition=Ready secretstore/company-vault --timeout=5m
  kubectl annotate externalsecret --all --overwrite force-sync=2
  kubectl wait --for=condition=Ready externalsecret --all --timeout=5m
within: 6m
