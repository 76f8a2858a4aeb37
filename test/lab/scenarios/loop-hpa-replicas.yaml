story: >-
  Git pins one replica while the autoscaler's minimum is two. Each undoes the other. The autoscaler also has no metrics, which is a
  second fault.
healthy: |
  apiVersion: autoscaling/v2
  kind: HorizontalPodAutoscaler
  metadata: {name: ticketing}
  spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: ticketing}, minReplicas: 2, maxReplicas: 4}
files:
  git/app.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: ticketing}
    spec:
      replicas: 2
      selector: {matchLabels: {app: ticketing}}
      template:
        metadata: {labels: {app: ticketing}}
        spec:
          terminationGracePeriodSeconds: 2
          containers:
            - name: worker
              image: "registry.lab/busybox:1.35"
              command: [sh, -c, 'echo "waiting for work"; while true; do sleep 3600; done']
setup: kubectl apply --server-side --force-conflicts --field-manager=gitops -f git/
sync: kubectl apply --server-side --force-conflicts --field-manager=gitops -f git/
fault: |
  sed -i 's/replicas: 2/replicas: 1/' git/app.yaml
truth:
  - root: [Deployment/$NS/ticketing, HorizontalPodAutoscaler/$NS/ticketing]
    class: [reconcile_loop]
    cause: [field_fight]
    mentions: [replicas, gitops]
allow: [HorizontalPodAutoscaler/$NS/ticketing]
repair: |
  sed -i 's/replicas: 1/replicas: 2/' git/app.yaml
  kubectl delete hpa ticketing
within: 5m
