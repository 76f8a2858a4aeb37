story: The service is pointed at a production profile that its ConfigMap does not hold.
healthy: |
  apiVersion: v1
  kind: ConfigMap
  metadata: {name: checkout-settings}
  data: {application.properties: "currency=EUR"}
  ---
  apiVersion: apps/v1
  kind: Deployment
  metadata: {name: checkout}
  spec:
    selector: {matchLabels: {app: checkout}}
    template:
      metadata: {labels: {app: checkout}}
      spec:
        terminationGracePeriodSeconds: 2
        volumes: [{name: config, configMap: {name: checkout-settings}}]
        containers:
          - name: shop
            image: "registry.lab/java:17"
            env: [{name: CONFIG_FILE, value: /config/application.properties}]
            volumeMounts: [{name: config, mountPath: /config}]
            readinessProbe: {tcpSocket: {port: 8080}, periodSeconds: 10, timeoutSeconds: 5}
fault: kubectl set env deployment/checkout CONFIG_FILE=/config/application-prod.properties
truth:
  - root: [Deployment/$NS/checkout, ConfigMap/$NS/checkout-settings]
    class: [crashloop]
    cause: [bad_config, missing_reference]
    mentions: [application-prod.properties]
repair: kubectl rollout undo deployment/checkout
within: 5m
