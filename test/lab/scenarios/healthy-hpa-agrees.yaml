story: Git leaves the replicas to the autoscaler, whose minimum is raised once. Only the autoscaler's lack of metrics may be reported.
healthy: |
  apiVersion: autoscaling/v2
  kind: HorizontalPodAutoscaler
  metadata: {name: vouchers}
  spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: vouchers}, minReplicas: 1, maxReplicas: 4}
files:
  git/app.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: vouchers}
    spec:
      selector: {matchLabels: {app: vouchers}}
      template:
        metadata: {labels: {app: vouchers}}
        spec:
          terminationGracePeriodSeconds: 2
          containers:
            - name: worker
              image: "registry.lab/busybox:1.35"
              command: [sh, -c, 'echo "waiting for work"; while true; do sleep 3600; done']
setup: kubectl apply --server-side --force-conflicts --field-manager=gitops -f git/
sync: kubectl apply --server-side --force-conflicts --field-manager=gitops -f git/
fault: |
  kubectl patch hpa/vouchers -p '{"spec": {"minReplicas": 2}}'
allow: [HorizontalPodAutoscaler/$NS/vouchers]
within: 3m
