story: A new service asks the secret store for a key that nobody has stored. Its Secret is never made, so its pod cannot start.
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
    spec:
      provider: {fake: {data: [{key: mail/token, value: sample-value}, {key: payments/test-token, value: sample-value}]}}
    ---
    apiVersion: external-secrets.io/v1
    kind: ExternalSecret
    metadata: {name: mail-token}
    spec:
      refreshInterval: "1m0s"
      secretStoreRef: {kind: SecretStore, name: company-vault}
      data: [{secretKey: token, remoteRef: {key: mail/token}}]
  release.yaml: |
    apiVersion: external-secrets.io/v1
    kind: ExternalSecret
    metadata: {name: payments-token}
    spec:
      refreshInterval: "1m0s"
      secretStoreRef: {kind: SecretStore, name: company-vault}
      data: [{secretKey: token, remoteRef: {key: payments/live-token}}]
    ---
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: payments}
    spec:
      selector: {matchLabels: {app: payments}}
      template:
        metadata: {labels: {app: payments}}
        spec:
          terminationGracePeriodSeconds: 2
          containers:
            - name: web
              image: "registry.lab/busybox:1.35"
              command: [sh, -c, "echo ok > /tmp/index.html; exec httpd -f -p 8080 -h /tmp"]
              env: [{name: TOKEN, valueFrom: {secretKeyRef: {name: payments-token, key: token}}}]
              readinessProbe: {tcpSocket: {port: 8080}, periodSeconds: 10, timeoutSeconds: 5}
setup: |
  kubectl apply --server-side -f "$CRDS/external-secrets"
  kubectl wait --for=condition=Established --timeout=2m crd/{externalsecrets,secretstores,clusterexternalsecrets}.external-secrets.io crd/generatorstates.generators.external-secrets.io
  kubectl apply -f controller.yaml
  kubectl rollout status deployment/external-secrets --timeout=5m
  kubectl apply -f secrets.yaml
  kubectl wait --for=condition=Ready externalsecret/mail-token --timeout=5m
fault: kubectl apply -f release.yaml
truth:
  - root: [ExternalSecret/$NS/payments-token, SecretStore/$NS/company-vault]
    class: [stuck, reconcile_loop]
    cause: [missing_reference]
    mentions: [payments/live-token]
    symptoms: [Deployment/$NS/payments]
repair: |
  sed 's|payments/test-token|payments/live-token|' secrets.yaml | kubectl apply -f -
  sleep 5
  kubectl annotate externalsecret payments-token force-sync=1
  kubectl wait --for=condition=Ready externalsecret/payments-token --timeout=5m
  kubectl delete pod -l app=payments --wait=false
within: 6m
