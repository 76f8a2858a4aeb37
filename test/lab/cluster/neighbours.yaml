# These run beside every scenario, and nothing is wrong with them.
apiVersion: v1
kind: Namespace
metadata: {name: neighbours}
---
apiVersion: v1
kind: Service
metadata: {name: site, namespace: neighbours}
spec: {selector: {app: site}, ports: [{port: 80}]}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: site, namespace: neighbours}
spec:
  selector: {matchLabels: {app: site}}
  template:
    metadata: {labels: {app: site}}
    spec:
      containers:
        - {name: nginx, image: "registry.lab/nginx:1.22", readinessProbe: {httpGet: {port: 80}, timeoutSeconds: 10}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: crawler, namespace: neighbours}
spec:
  selector: {matchLabels: {app: crawler}}
  template:
    metadata: {labels: {app: crawler}}
    spec:
      containers:
        - name: crawler # other people's links are often dead, and it says so
          image: registry.lab/busybox:1.35
          command:
            - sh
            - -c
            - |
              while sleep 20; do
                wget -q -O /dev/null http://site/ && echo 'INFO fetched http://site/'
                wget -q -O /dev/null http://site/favicon.ico http://blog.closed.lab/ || echo 'ERROR skipping a dead link'
              done
---
apiVersion: batch/v1
kind: CronJob
metadata: {name: sitemap, namespace: neighbours}
spec:
  schedule: "*/3 * * * *"
  jobTemplate:
    spec:
      template:
        spec:
          restartPolicy: Never
          containers: [{name: sitemap, image: "registry.lab/busybox:1.35", command: [echo, "0 errors, 0 failed"]}]
