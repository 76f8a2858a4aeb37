story: A ready service logs an error every few seconds, because an optional telemetry collector refuses it. It serves as before.
healthy: |
  apiVersion: apps/v1
  kind: Deployment
  metadata: {name: gift-cards}
  spec:
    selector: {matchLabels: {app: gift-cards}}
    template:
      metadata: {labels: {app: gift-cards}}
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
                http.createServer((req, res) => res.end("ok")).listen(3000);
                const collector = process.env.COLLECTOR_URL;
                if (collector) setInterval(() => http.get(collector).on("error", (e) => console.error("ERROR span export failed:", e.message)), 5000);
            readinessProbe: {httpGet: {path: /, port: 3000}, periodSeconds: 10, timeoutSeconds: 5}
fault: kubectl set env deployment/gift-cards COLLECTOR_URL=http://otel-$NS.closed.lab:4318/
within: 3m
