story: >-
  A release's migration Job runs as a user who may not write to its folder. The application of the same release crashes on an nginx
  directive with a typo, and needs nothing from the Job.
healthy: |
  apiVersion: v1
  kind: ConfigMap
  metadata: {name: wiki-conf}
  data:
    default.conf: |
      server {
        listen 80;
        client_max_body_size 8m;
        root /usr/share/nginx/html;
      }
  ---
  apiVersion: apps/v1
  kind: Deployment
  metadata: {name: wiki, labels: {app.kubernetes.io/instance: wiki}}
  spec:
    strategy: {type: Recreate}
    selector: {matchLabels: {app: wiki}}
    template:
      metadata: {labels: {app: wiki, app.kubernetes.io/instance: wiki}}
      spec:
        terminationGracePeriodSeconds: 2
        volumes: [{name: config, configMap: {name: wiki-conf}}]
        containers:
          - name: nginx
            image: "registry.lab/nginx:1.22"
            volumeMounts: [{name: config, mountPath: /etc/nginx/conf.d}]
            readinessProbe: {tcpSocket: {port: 80}, periodSeconds: 10, timeoutSeconds: 5}
files:
  job.yaml: |
    apiVersion: batch/v1
    kind: Job
    metadata: {name: wiki-migrate, labels: {app.kubernetes.io/instance: wiki}}
    spec:
      backoffLimit: 2
      template:
        metadata: {labels: {app.kubernetes.io/instance: wiki}}
        spec:
          restartPolicy: Never
          terminationGracePeriodSeconds: 2
          securityContext: {runAsUser: 1000}
          containers:
            - name: migrate
              image: "registry.lab/debian:12"
              command: [sh, -ec, 'echo "migration 7 of 7: attachment layout"; mkdir /var/lib/attachments; echo done']
fault: |
  kubectl apply -f job.yaml
  sed 's/client_max_body_size/client_max_bodysize/' healthy.yaml | kubectl apply -f -
  kubectl rollout restart deployment/wiki
  sleep 210 # lets every failure show before the answer is scored
truth:
  - root: [Job/$NS/wiki-migrate]
    class: [crashloop]
    cause: [permission_denied]
    mentions: ["/var/lib/attachments"]
  - root: [Deployment/$NS/wiki, ConfigMap/$NS/wiki-conf]
    class: [crashloop]
    cause: [bad_config]
    mentions: ["client_max_bodysize"]
repair: |
  kubectl apply -f healthy.yaml
  kubectl rollout restart deployment/wiki
  kubectl delete -f job.yaml
  sed 's,/var/lib/attachments,/tmp/attachments,' job.yaml | kubectl apply -f -
within: 45s
