story: The Service's targetPort is changed to a port on which the pod does not listen. Its client crashes on the refused connection.
healthy: |
  apiVersion: apps/v1
  kind: Deployment
  metadata: {name: tax-rates}
  spec:
    selector: {matchLabels: {app: tax-rates}}
    template:
      metadata: {labels: {app: tax-rates}}
      spec:
        terminationGracePeriodSeconds: 2
        containers:
          - name: web
            image: "registry.lab/busybox:1.35"
            command: [sh, -c, "echo ok > /tmp/index.html; exec httpd -f -p 8080 -h /tmp"]
            readinessProbe: {tcpSocket: {port: 8080}, periodSeconds: 10, timeoutSeconds: 5}
            ports: [{containerPort: 8080}]
  ---
  apiVersion: v1
  kind: Service
  metadata: {name: tax-rates}
  spec: {selector: {app: tax-rates}, ports: [{port: 80, targetPort: 8080}]}
files:
  clients.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: basket}
    spec:
      selector: {matchLabels: {app: basket}}
      template:
        metadata: {labels: {app: basket}}
        spec:
          terminationGracePeriodSeconds: 2
          containers:
            - name: api
              image: "registry.lab/node:18"
              command:
                - node
                - -e
                - |
                  const http = require("http");
                  const refresh = () => http.get(process.env.RATES_URL, {agent: false}, (res) => res.resume());
                  console.log("basket started");
                  refresh();
                  setInterval(refresh, 10000);
              env: [{name: RATES_URL, value: "http://tax-rates/"}]
setup: |
  kubectl rollout status deployment/tax-rates --timeout=5m
  sleep 10
  kubectl apply -f clients.yaml
fault: |
  sed 's/targetPort: 8080/targetPort: 8000/' healthy.yaml | kubectl apply -f -
truth:
  - root: [Service/$NS/tax-rates]
    class: [stuck, crashloop, timeout]
    cause: [no_endpoints, connection_refused]
    mentions: ["8000"]
    symptoms: [Deployment/$NS/basket]
repair: |
  kubectl apply -f healthy.yaml
  sleep 10
  kubectl delete pod -l app=basket --wait=false
within: 5m
