story: A build runner starts a pod for each task and deletes it when the task is done.
healthy: |
  apiVersion: apps/v1
  kind: Deployment
  metadata: {name: build-runner}
  spec:
    selector: {matchLabels: {app: build-runner}}
    template:
      metadata: {labels: {app: build-runner}}
      spec:
        terminationGracePeriodSeconds: 2
        containers:
          - name: worker
            image: "registry.lab/busybox:1.35"
            command: [sh, -c, 'echo "waiting for work"; while true; do sleep 3600; done']
files:
  task.yaml: |
    apiVersion: v1
    kind: Pod
    metadata: {generateName: build-, labels: {role: build}}
    spec:
      terminationGracePeriodSeconds: 2
      restartPolicy: Never
      containers:
        - {name: build, image: "registry.lab/busybox:1.35", command: [sh, -c, "echo building; sleep 3; echo done"]}
fault: |
  for task in 1 2 3 4 5; do
    kubectl create -f task.yaml
    kubectl wait --for=jsonpath={.status.phase}=Succeeded pod -l role=build --timeout=3m
    kubectl delete pod -l role=build
  done
within: 3m
