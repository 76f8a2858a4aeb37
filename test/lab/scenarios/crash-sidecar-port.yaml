story: A metrics sidecar is added on the port that the PHP server already uses.
healthy: |
  apiVersion: apps/v1
  kind: Deployment
  metadata: {name: wiki}
  spec:
    selector: {matchLabels: {app: wiki}}
    template:
      metadata: {labels: {app: wiki}}
      spec:
        terminationGracePeriodSeconds: 2
        containers:
          - name: php
            image: "registry.lab/debian:12"
            command: [php, -S, "0.0.0.0:8080", -t, /tmp]
            readinessProbe: {tcpSocket: {port: 8080}, periodSeconds: 10, timeoutSeconds: 5}
files:
  release.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: wiki}
    spec:
      selector: {matchLabels: {app: wiki}}
      template:
        metadata: {labels: {app: wiki}}
        spec:
          terminationGracePeriodSeconds: 2
          containers:
            - name: php
              image: "registry.lab/debian:12"
              command: [php, -S, "0.0.0.0:8080", -t, /tmp]
              readinessProbe: {tcpSocket: {port: 8080}, periodSeconds: 10, timeoutSeconds: 5}
            - name: metrics
              image: "registry.lab/python:3.11"
              command: [python3, -m, http.server, "8080", --directory, /tmp]
fault: kubectl apply -f release.yaml
truth:
  - root: [Deployment/$NS/wiki]
    class: [crashloop]
    cause: [port_in_use]
    mentions: ["8080|already in use"]
repair: kubectl rollout undo deployment/wiki
