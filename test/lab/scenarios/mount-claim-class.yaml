story: Uploads move to a claim whose storage class exists only in another cluster.
healthy: |
  apiVersion: apps/v1
  kind: Deployment
  metadata: {name: media}
  spec:
    selector: {matchLabels: {app: media}}
    template:
      metadata: {labels: {app: media}}
      spec:
        terminationGracePeriodSeconds: 2
        containers:
          - name: web
            image: "registry.lab/busybox:1.35"
            command: [sh, -c, "echo ok > /tmp/index.html; exec httpd -f -p 8080 -h /tmp"]
            readinessProbe: {tcpSocket: {port: 8080}, periodSeconds: 10, timeoutSeconds: 5}
files:
  release.yaml: |
    apiVersion: v1
    kind: PersistentVolumeClaim
    metadata: {name: media-uploads}
    spec: {storageClassName: gp3-encrypted, accessModes: [ReadWriteOnce], resources: {requests: {storage: "1Gi"}}}
    ---
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: media}
    spec:
      selector: {matchLabels: {app: media}}
      template:
        metadata: {labels: {app: media}}
        spec:
          terminationGracePeriodSeconds: 2
          volumes: [{name: uploads, persistentVolumeClaim: {claimName: media-uploads}}]
          containers:
            - name: web
              image: "registry.lab/busybox:1.35"
              command: [sh, -c, "echo ok > /tmp/index.html; exec httpd -f -p 8080 -h /tmp"]
              volumeMounts: [{name: uploads, mountPath: /uploads}]
              readinessProbe: {tcpSocket: {port: 8080}, periodSeconds: 10, timeoutSeconds: 5}
fault: kubectl apply -f release.yaml
truth:
  - root: [PersistentVolumeClaim/$NS/media-uploads, Deployment/$NS/media]
    class: [stuck]
    cause: [volume_unbound, missing_reference]
    mentions: [gp3-encrypted]
repair: |
  kubectl rollout undo deployment/media
  kubectl delete pvc media-uploads --wait=false
within: 7m30s
