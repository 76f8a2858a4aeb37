story: A release of shipping mounts a tracing agent's folder from the host. The agent is not installed on this node, so the folder is absent.
fault: |
  edit deployment/shipping 'pod.volumes += [{name: "apm", hostPath: {path: "/var/run/apm-agent", type: "Directory"}}] | container.volumeMounts += [{name: "apm", mountPath: "/var/run/apm"}]'
truth:
  root: [Deployment/shop/shipping]
  class: [stuck, timeout]
  cause: [volume_attach, missing_reference]
repair: |
  restore
