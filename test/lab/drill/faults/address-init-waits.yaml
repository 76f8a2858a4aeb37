story: A release of orders gets an init container that waits for rabbitmq, which was never deployed here.
fault: |
  edit deployment/orders 'pod.initContainers = [{name: "wait-for-broker", image: "registry.lab/busybox:1.35", command: ["sh", "-c", "until nc -w 3 rabbitmq 5672 </dev/null; do echo waiting for rabbitmq:5672; sleep 3; done"], resources: {requests: {cpu: "10m", memory: "16Mi"}, limits: {memory: "64Mi"}}}]'
truth:
  root: [Deployment/shop/orders]
  class: [stuck, timeout]
  cause: [dns_not_found, missing_reference]
repair: |
  restore
