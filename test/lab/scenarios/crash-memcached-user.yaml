story: The security context is changed to run as root, which memcached refuses without -u.
healthy: |
  apiVersion: apps/v1
  kind: Deployment
  metadata: {name: page-cache}
  spec:
    selector: {matchLabels: {app: page-cache}}
    template:
      metadata: {labels: {app: page-cache}}
      spec:
        terminationGracePeriodSeconds: 2
        containers:
          - name: memcached
            image: "registry.lab/debian:12"
            command: [memcached, -m, "16", -t, "1"]
            securityContext: {runAsUser: 11211}
            readinessProbe: {tcpSocket: {port: 11211}, periodSeconds: 10, timeoutSeconds: 5}
fault: |
  sed 's/runAsUser: 11211/runAsUser: 0/' healthy.yaml | kubectl apply -f -
truth:
  - root: [Deployment/$NS/page-cache]
    class: [crashloop]
    cause: [bad_config, permission_denied]
    mentions: ["-u root|as root"]
repair: kubectl apply -f healthy.yaml
