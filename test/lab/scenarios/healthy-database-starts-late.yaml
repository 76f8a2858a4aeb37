story: >-
  A client and its database are applied together. The client gives up once or twice while the database is being restored, and then
  connects.
healthy: |
  apiVersion: v1
  kind: ConfigMap
  metadata: {name: team}
  data: {owner: commerce}
files:
  release.yaml: |
    apiVersion: apps/v1
    kind: StatefulSet
    metadata: {name: members-db}
    spec:
      serviceName: members-db
      selector: {matchLabels: {app: members-db}}
      template:
        metadata: {labels: {app: members-db}}
        spec:
          terminationGracePeriodSeconds: 2
          initContainers:
            - name: restore
              image: "registry.lab/busybox:1.35"
              command: [sh, -c, 'echo "restoring the last backup"; sleep 90']
          containers:
            - name: postgres
              image: "registry.lab/postgres:15"
              readinessProbe: {tcpSocket: {port: 5432}, periodSeconds: 10, timeoutSeconds: 5, initialDelaySeconds: 10}
    ---
    apiVersion: v1
    kind: Service
    metadata: {name: members-db}
    spec: {selector: {app: members-db}, ports: [{port: 5432}]}
    ---
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: members}
    spec:
      selector: {matchLabels: {app: members}}
      template:
        metadata: {labels: {app: members}}
        spec:
          terminationGracePeriodSeconds: 2
          containers:
            - name: worker
              image: "registry.lab/python:3.11"
              command:
                - python3
                - -c
                - |
                  import time, psycopg2
                  deadline = time.time() + 50
                  while True:
                      try:
                          db = psycopg2.connect(host="members-db", dbname="app", user="app", password="app-password-1", connect_timeout=30)
                          break
                      except psycopg2.OperationalError:
                          if time.time() > deadline:
                              raise
                          print("WARN database not there yet")
                          time.sleep(5)
                  print("INFO connected")
                  while True:
                      time.sleep(3600)
fault: kubectl apply -f release.yaml
within: 3m
