story: >-
  The payment adapter's command names a program that is not in its image. Its client reaches it through an ExternalName Service, and
  crashes with a Japanese message that names no host.
healthy: |
  apiVersion: apps/v1
  kind: Deployment
  metadata: {name: psp-adapter-v2}
  spec:
    strategy: {type: Recreate}
    selector: {matchLabels: {app: psp-adapter-v2}}
    template:
      metadata: {labels: {app: psp-adapter-v2}}
      spec:
        terminationGracePeriodSeconds: 2
        containers:
          - name: adapter
            image: "registry.lab/busybox:1.35"
            command: [httpd, -f, -p, "8080", -h, /etc]
            readinessProbe: {tcpSocket: {port: 8080}, periodSeconds: 10, timeoutSeconds: 5}
  ---
  apiVersion: v1
  kind: Service
  metadata: {name: psp-adapter-v2}
  spec: {selector: {app: psp-adapter-v2}, ports: [{port: 8080}]}
  ---
  apiVersion: v1
  kind: Service
  metadata: {name: kessai}
  spec: {type: ExternalName, externalName: psp-adapter-v2.$NS.svc.cluster.local}
files:
  clients.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: reji}
    spec:
      selector: {matchLabels: {app: reji}}
      template:
        metadata: {labels: {app: reji}}
        spec:
          terminationGracePeriodSeconds: 2
          containers:
            - name: app
              image: "registry.lab/node:18"
              command:
                - node
                - -e
                - |
                  const http = require("http");
                  const check = () => http.get(process.env.KESSAI_ENDPOINT, {agent: false}, (res) => res.resume()).on("error", () => {
                    console.error("致命的: 処理を続行できません。終了します。");
                    process.exit(1);
                  });
                  console.log("レジを起動しました");
                  check();
                  setInterval(check, 15000);
              env: [{name: KESSAI_ENDPOINT, value: "http://kessai:8080/"}]
setup: |
  kubectl rollout status deployment/psp-adapter-v2 --timeout=5m
  sleep 10
  kubectl apply -f clients.yaml
fault: |
  sed 's,\[httpd,[/opt/psp/bin/adapter,' healthy.yaml | kubectl apply -f -
  sleep 210 # lets every failure show before the answer is scored
truth:
  - root: [Deployment/$NS/psp-adapter-v2]
    class: [crashloop, stuck]
    cause: [bad_command]
    mentions: ["/opt/psp/bin/adapter"]
    symptoms: [Deployment/$NS/reji]
repair: |
  kubectl apply -f healthy.yaml
  kubectl rollout status deployment/psp-adapter-v2 --timeout=5m
  sleep 10
  kubectl delete pod -l app=reji --wait=false
within: 45s
