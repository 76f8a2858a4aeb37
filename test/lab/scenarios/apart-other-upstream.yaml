story: >-
  The cart service crashes on a bug in its release. At the same moment the gateway in front of it gets a route to a Service that was
  never made, and nginx refuses to start. The gateway would start with the cart down.
healthy: |
  apiVersion: apps/v1
  kind: Deployment
  metadata: {name: cart}
  spec:
    strategy: {type: Recreate}
    selector: {matchLabels: {app: cart}}
    template:
      metadata: {labels: {app: cart}}
      spec:
        terminationGracePeriodSeconds: 2
        containers:
          - name: api
            image: "registry.lab/node:18"
            command:
              - node
              - -e
              - |
                const settings = {currency: {code: "EUR"}};
                console.log("prices in " + settings.currency.code);
                require("http").createServer((request, response) => response.end("ok")).listen(8080);
            readinessProbe: {tcpSocket: {port: 8080}, periodSeconds: 10, timeoutSeconds: 5}
  ---
  apiVersion: v1
  kind: Service
  metadata: {name: cart}
  spec: {selector: {app: cart}, ports: [{port: 8080}]}
files:
  clients.yaml: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: gateway-routes}
    data:
      default.conf: |
        server {
          listen 80;
          location /healthz { return 200 "ok"; }
          location /cart { proxy_pass http://cart:8080; }
          # location /coupons { proxy_pass http://cart-coupons:8080; }
        }
    ---
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: gateway}
    spec:
      strategy: {type: Recreate}
      selector: {matchLabels: {app: gateway}}
      template:
        metadata: {labels: {app: gateway}}
        spec:
          terminationGracePeriodSeconds: 2
          volumes: [{name: config, configMap: {name: gateway-routes}}]
          containers:
            - name: nginx
              image: "registry.lab/nginx:1.22"
              volumeMounts: [{name: config, mountPath: /etc/nginx/conf.d}]
              readinessProbe: {httpGet: {path: /healthz, port: 80}, periodSeconds: 10, timeoutSeconds: 8}
setup: |
  kubectl rollout status deployment/cart --timeout=5m
  sleep 10
  kubectl apply -f clients.yaml
fault: |
  sed 's/settings.currency.code/settings.money.code/' healthy.yaml | kubectl apply -f -
  sed 's/# location/location/' clients.yaml | kubectl apply -f -
  kubectl rollout restart deployment/gateway
  sleep 210 # lets every failure show before the answer is scored
truth:
  - root: [Deployment/$NS/cart]
    class: [crashloop]
    cause: [panic]
    mentions: ["TypeError|undefined"]
  - root: [Deployment/$NS/gateway, ConfigMap/$NS/gateway-routes, Service/$NS/cart-coupons, "External//*cart-coupons*"]
    class: [crashloop]
    cause: [dns_not_found, bad_config, missing_reference]
    mentions: ["cart-coupons"]
repair: |
  kubectl apply -f healthy.yaml
  kubectl apply -f clients.yaml
  kubectl rollout restart deployment/gateway
within: 180s
