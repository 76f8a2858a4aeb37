story: The message broker moves outside the cluster, behind a firewall that drops every packet. Two unrelated workloads time out on it.
healthy: |
  apiVersion: v1
  kind: ConfigMap
  metadata: {name: endpoints}
  data: {broker: broker}
  ---
  apiVersion: apps/v1
  kind: Deployment
  metadata: {name: broker}
  spec:
    selector: {matchLabels: {app: broker}}
    template:
      metadata: {labels: {app: broker}}
      spec:
        terminationGracePeriodSeconds: 2
        containers:
          - name: broker
            image: "registry.lab/busybox:1.35"
            command: [httpd, -f, -p, "5672"]
            readinessProbe: {tcpSocket: {port: 5672}, periodSeconds: 10, timeoutSeconds: 5}
  ---
  apiVersion: v1
  kind: Service
  metadata: {name: broker}
  spec: {selector: {app: broker}, ports: [{port: 5672}]}
files:
  clients.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: audit-trail}
    spec:
      selector: {matchLabels: {app: audit-trail}}
      template:
        metadata: {labels: {app: audit-trail}}
        spec:
          terminationGracePeriodSeconds: 2
          containers:
            - name: worker
              image: "registry.lab/python:3.11"
              command:
                - python3
                - -c
                - |
                  import os, socket, time
                  host = os.environ["BROKER_HOST"]
                  print("INFO connecting to broker %s:5672" % host)
                  while True:
                      socket.create_connection((host, 5672), timeout=10).close()
                      time.sleep(20)
              env: [{name: BROKER_HOST, valueFrom: {configMapKeyRef: {name: endpoints, key: broker}}}]
    ---
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: sms-sender}
    spec:
      selector: {matchLabels: {app: sms-sender}}
      template:
        metadata: {labels: {app: sms-sender}}
        spec:
          terminationGracePeriodSeconds: 2
          containers:
            - name: worker
              image: "registry.lab/python:3.11"
              command:
                - python3
                - -c
                - |
                  import os, socket, time
                  host = os.environ["BROKER_HOST"]
                  print("INFO connecting to broker %s:5672" % host)
                  while True:
                      socket.create_connection((host, 5672), timeout=10).close()
                      time.sleep(20)
              env: [{name: BROKER_HOST, valueFrom: {configMapKeyRef: {name: endpoints, key: broker}}}]
setup: |
  kubectl rollout status deployment/broker --timeout=5m
  sleep 10
  kubectl apply -f clients.yaml
fault: |
  kubectl patch configmap/endpoints -p '{"data": {"broker": "mq-$NS.silent.lab"}}'
  sleep 5
  kubectl delete pod -l app=audit-trail --wait=false
  kubectl delete pod -l app=sms-sender --wait=false
truth:
  - root: ["External//*mq-$NS.silent.lab*", ConfigMap/$NS/endpoints]
    class: [crashloop, timeout]
    cause: [connect_timeout, response_timeout]
    mentions: [mq-$NS.silent.lab]
    symptoms: [Deployment/$NS/audit-trail, Deployment/$NS/sms-sender]
repair: |
  kubectl apply -f healthy.yaml
  sleep 5
  kubectl delete pod -l app=audit-trail --wait=false
  kubectl delete pod -l app=sms-sender --wait=false
within: 5m
