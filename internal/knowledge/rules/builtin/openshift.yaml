# OpenShift's cluster and machine operators.
version: 1
kinds:
  - id: openshift-cluster-operator
    group: config.openshift.io
    kind: ClusterOperator
    failed: conditions.Available.status == 'False' || conditions.Degraded.status == 'True'
    waiting: conditions.Progressing.status == 'True'
    # An operator must finish a version change in 20 minutes, and the machine config operator in 90.
    usual_time: 30m
    fix: "Its related objects name the namespaces whose pods and logs say more: kubectl get clusteroperator/{name} -o yaml"
    examples:
      - {state: failed, object: {status: {conditions: [{type: Available, status: 'True'}, {type: Degraded, status: 'True', reason: RouteHealth}]}}}
      - {state: waiting, object: {status: {conditions: [{type: Available, status: 'True'}, {type: Progressing, status: 'True', reason: NodeInstaller}]}}}
      - {state: healthy, object: {status: {conditions: [{type: Available, status: 'True'}, {type: Upgradeable, status: 'False', reason: AdminAckRequired}]}}}
  - id: openshift-cluster-version
    group: config.openshift.io
    kind: ClusterVersion
    failed: conditions.Failing.status == 'True' || conditions.ReleaseAccepted.status == 'False'
    waiting: conditions.Progressing.status == 'True'
    usual_time: 2h
    fix: "See which operator holds it up: kubectl get clusteroperators"
    examples:
      - {state: failed, object: {status: {conditions: [{type: Available, status: 'True'}, {type: Failing, status: 'True', reason: ClusterOperatorDegraded}]}}}
      - {state: waiting, object: {status: {conditions: [{type: Available, status: 'True'}, {type: Progressing, status: 'True'}]}}}
      - {state: healthy, object: {status: {conditions: [{type: Available, status: 'True'}, {type: RetrievedUpdates, status: 'False', reason: RemoteFailed}]}}}
  - id: openshift-machine-config-pool
    group: machineconfiguration.openshift.io
    kind: MachineConfigPool
    failed: conditions.exists(c, c.endsWith('Degraded') && conditions[c].status == 'True')
    healthy: conditions.Updated.status == 'True'
    waiting: conditions.Updating.status == 'True'
    # Nodes are drained and rebooted one at a time.
    usual_time: 2h
    fix: "The machine config daemon of the node has the error: kubectl -n openshift-machine-config-operator logs -l k8s-app=machine-config-daemon -c machine-config-daemon --prefix"
    examples:
      - {state: failed, object: {status: {conditions: [{type: Updating, status: 'True'}, {type: NodeDegraded, status: 'True', message: unexpected on-disk state}]}}}
      - {state: waiting, object: {status: {conditions: [{type: Updated, status: 'False'}, {type: Updating, status: 'True'}]}}}
      - {state: healthy, object: {status: {conditions: [{type: Updated, status: 'True'}, {type: Updating, status: 'False'}]}}}
  - id: openshift-machine-failed
    group: machine.openshift.io
    kind: Machine
    failed: status.phase == 'Failed'
    message: status.errorMessage
    permanent: true
    fix: "A failed Machine is not tried again. Correct the providerSpec of its MachineSet, then delete it: kubectl -n {namespace} delete machine.machine.openshift.io/{name}"
    examples:
      - {state: failed, message: no such image, object: {status: {phase: Failed, errorReason: InvalidConfiguration, errorMessage: no such image}}}
  - id: openshift-machine
    group: machine.openshift.io
    kind: Machine
    healthy: status.phase == 'Running'
    # Provisioned means that there is an instance, which has not joined as a node.
    waiting: status.phase in ['Provisioning', 'Provisioned'] && !has(status.errorMessage)
    message: status.providerStatus.conditions.filter(c, c.status == 'False')[0].message
    fix: "If its instance runs, look for a certificate request that waits for approval: kubectl get csr"
    examples:
      - {state: healthy, object: {status: {phase: Running, conditions: [{type: Drainable, status: 'False', reason: HookPresent}]}}}
      - {state: waiting, object: {status: {phase: Provisioned}}}
      - state: waiting
        message: no capacity
        object: {status: {phase: Provisioning, providerStatus: {conditions: [{type: MachineCreation, status: 'False', message: no capacity in this zone}]}}}
