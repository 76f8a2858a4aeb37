# Karpenter. It reports a launch that fails, and a node that has yet to join, both as Unknown.
version: 1
kinds:
  - id: karpenter-launch-failed
    group: karpenter.sh
    kind: NodeClaim
    failed: conditions.Launched.status != 'True' && !(conditions.Launched.reason in ['', 'AwaitingReconciliation'])
    message: conditions.Launched.message
    references: [{path: spec.nodeClassRef, kind: EC2NodeClass}]
    examples:
      - {state: failed, message: no instance type, object: {status: {conditions: [{type: Launched, status: Unknown, reason: InsufficientCapacity, message: no instance type is offered}]}}}
  - id: karpenter-node-claim
    group: karpenter.sh
    kind: NodeClaim
    healthy: conditions.Ready.status == 'True'
    waiting: conditions.Registered.status == 'Unknown' || conditions.Initialized.status == 'Unknown'
    message: "conditions.Registered.status != 'True' ? conditions.Registered.message : conditions.Initialized.message"
    # It deletes a claim that has not registered after 15 minutes, so the patience must end before that.
    usual_time: 3m
    fix: Its instance has not become a ready node. Check the node's role and its access to the cluster, its network, and the DaemonSets that remove its startup taints.
    busy: [status.lastPodEventTime]
    examples:
      - {state: healthy, object: {status: {conditions: [{type: Ready, status: 'True'}, {type: Drifted, status: 'True'}]}}}
      - state: waiting
        message: not registered
        object: {status: {conditions: [{type: Launched, status: 'True'}, {type: Registered, status: Unknown, reason: NodeNotFound, message: Node not registered with cluster}]}}
  - id: karpenter-node-pool
    group: karpenter.sh
    kind: NodePool
    failed: conditions.Ready.status == 'False' || conditions.NodeRegistrationHealthy.status == 'False'
    # Registration is Unknown until the pool has launched a node.
    healthy: conditions.Ready.status == 'True'
    references: [{path: spec.template.spec.nodeClassRef, kind: EC2NodeClass}]
    busy: [status.resources, status.nodes]
    examples:
      - state: failed
        refers_to: EC2NodeClass/default
        object:
          spec: {template: {spec: {nodeClassRef: {kind: EC2NodeClass, name: default}}}}
          status: {conditions: [{type: Ready, status: 'True'}, {type: NodeRegistrationHealthy, status: 'False', reason: RegistrationFailed}]}
      - {state: healthy, object: {status: {conditions: [{type: Ready, status: 'True'}, {type: NodeRegistrationHealthy, status: Unknown}]}}}
