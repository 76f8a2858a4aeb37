apiVersion: v1
items:
- apiVersion: v1
  kind: Pod
  metadata:
    creationTimestamp: "2026-03-02T11:00:00Z"
    labels:
      app: api
      pod-template-hash: 7d9c6b5f4d
    name: api-7d9c6b5f4d-x2x9q
    namespace: shop
    ownerReferences:
    - apiVersion: apps/v1
      controller: true
      kind: ReplicaSet
      name: api-7d9c6b5f4d
    resourceVersion: "70"
    uid: u-api
  spec:
    containers:
    - args:
      - --port=8080
      env:
      - name: DB_PASSWORD
        value: hunter2
      - name: DB_HOST
        value: db
      image: shop/api:1.4
      name: server
    nodeName: n1
  status:
    conditions:
    - lastTransitionTime: 2026-03-02T11:01:00Z
      message: 'containers with unready status:
        [server]'
      status: "False"
      type: Ready
    containerStatuses:
    - lastState:
        terminated:
          exitCode: 1
          finishedAt: "2026-03-02T11:58:00Z"
          reason: Error
          startedAt: "2026-03-02T11:57:30Z"
      name: server
      ready: false
      restartCount: 14
      state:
        waiting:
          reason: CrashLoopBackOff
    phase: Running
- apiVersion: v1
  kind: Pod
  metadata:
    creationTimestamp: "2026-03-02T10:00:00Z"
    name: db-0
    namespace: shop
    resourceVersion: "71"
    uid: u-db
  spec:
    containers:
    - image: postgres:17
      name: postgres
  status:
    phase: Running
- apiVersion: events.k8s.io/v1
  eventTime: "2026-03-02T11:59:00.000000Z"
  kind: Event
  metadata:
    name: api.1
    namespace: shop
  note: 'Readiness probe failed: dial tcp 10.0.0.7:8080: connect: connection refused'
  reason: Unhealthy
  regarding:
    kind: Pod
    name: api-7d9c6b5f4d-x2x9q
    namespace: shop
  type: Warning
kind: List
metadata:
  resourceVersion: ""
