story: >-
  A bootstrap Job should create the Secret with the signing key, but its Role only allows reading Secrets. Two Deployments cannot start
  without that Secret.
healthy: |
  apiVersion: v1
  kind: ServiceAccount
  metadata: {name: bootstrap}
  ---
  apiVersion: rbac.authorization.k8s.io/v1
  kind: Role
  metadata: {name: bootstrap}
  rules: [{apiGroups: [""], resources: [secrets], verbs: [get]}]
  ---
  apiVersion: rbac.authorization.k8s.io/v1
  kind: RoleBinding
  metadata: {name: bootstrap}
  roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: bootstrap}
  subjects: [{kind: ServiceAccount, name: bootstrap, namespace: $NS}]
files:
  job.yaml: |
    apiVersion: batch/v1
    kind: Job
    metadata: {name: first-run}
    spec:
      backoffLimit: 2
      template:
        spec:
          restartPolicy: Never
          terminationGracePeriodSeconds: 2
          serviceAccountName: bootstrap
          containers:
            - name: keygen
              image: "registry.lab/debian:12"
              command:
                - sh
                - -c
                - |
                  account=/var/run/secrets/kubernetes.io/serviceaccount
                  key=$(head -c 24 /dev/urandom | base64)
                  echo "generated a key, storing it"
                  curl -sS --fail-with-body -m 60 --cacert $account/ca.crt -H "Authorization: Bearer $(cat $account/token)" \
                    -H "Content-Type: application/json" -d "{\"metadata\": {\"name\": \"$TARGET\"}, \"stringData\": {\"key\": \"$key\"}}" \
                    -o /tmp/answer "https://$KUBERNETES_SERVICE_HOST:$KUBERNETES_SERVICE_PORT/api/v1/namespaces/$NS/secrets" ||
                    { cat /tmp/answer; exit 1; }
              env: [{name: TARGET, value: jwt-signing}]
  clients.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: issuer}
    spec:
      selector: {matchLabels: {app: issuer}}
      template:
        metadata: {labels: {app: issuer}}
        spec:
          terminationGracePeriodSeconds: 2
          containers:
            - name: web
              image: "registry.lab/busybox:1.35"
              command: [sh, -c, "echo ok > /tmp/index.html; exec httpd -f -p 8080 -h /tmp"]
              env: [{name: SIGNING_KEY, valueFrom: {secretKeyRef: {name: jwt-signing, key: key}}}]
              readinessProbe: {tcpSocket: {port: 8080}, periodSeconds: 10, timeoutSeconds: 5}
    ---
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: verifier}
    spec:
      selector: {matchLabels: {app: verifier}}
      template:
        metadata: {labels: {app: verifier}}
        spec:
          terminationGracePeriodSeconds: 2
          volumes: [{name: keys, secret: {secretName: jwt-signing}}]
          containers:
            - name: web
              image: "registry.lab/busybox:1.35"
              command: [sh, -c, "echo ok > /tmp/index.html; exec httpd -f -p 8080 -h /tmp"]
              volumeMounts: [{name: keys, mountPath: /keys}]
              readinessProbe: {tcpSocket: {port: 8080}, periodSeconds: 10, timeoutSeconds: 5}
fault: |
  kubectl apply -f job.yaml -f clients.yaml
  sleep 210 # lets every failure show before the answer is scored
truth:
  - root: [Job/$NS/first-run, Role/$NS/bootstrap]
    class: [crashloop]
    cause: [forbidden]
    mentions: ["secrets"]
    symptoms: [Deployment/$NS/issuer, Deployment/$NS/verifier]
repair: |
  sed 's/\[get\]/[get, create]/' healthy.yaml | kubectl apply -f -
  kubectl delete -f job.yaml
  kubectl apply -f job.yaml
  kubectl wait --for=condition=Complete job/first-run --timeout=5m
  kubectl delete pod -l app=issuer --wait=false
  kubectl delete pod -l app=verifier --wait=false
within: 45s
