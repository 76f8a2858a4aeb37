# Operator Lifecycle Manager.
version: 1
kinds:
  - id: olm-requirement-absent
    group: operators.coreos.com
    kind: ClusterServiceVersion
    failed: status.phase == 'Pending' && status.reason == 'RequirementsNotMet' && status.requirementStatus.exists(r, r.status == 'NotPresent')
    message: status.requirementStatus.filter(r, r.status == 'NotPresent').map(r, r.kind + ' ' + r.name + ' is absent').join('; ')
    since: status.lastTransitionTime
    cause: missing_reference
    fix: "Its InstallPlan should have made these, or another operator must supply them: kubectl -n {namespace} get installplans"
    examples:
      - state: failed
        message: ServiceAccount etcd is absent
        object:
          status:
            phase: Pending
            reason: RequirementsNotMet
            lastTransitionTime: '2026-03-02T10:00:00Z'
            requirementStatus: [{kind: CustomResourceDefinition, name: etcds, status: Present}, {kind: ServiceAccount, name: etcd, status: NotPresent}]
  - id: olm-cluster-service-version
    group: operators.coreos.com
    kind: ClusterServiceVersion
    # One that is being replaced is its successor's concern, and a copy in each watched namespace only repeats the original.
    paused: status.phase in ['Replacing', 'Deleting'] && status.?reason.orValue('') != 'Copied'
    failed: status.phase == 'Failed' && status.?reason.orValue('') != 'Copied'
    healthy: status.phase == 'Succeeded' || status.reason == 'Copied'
    message: >-
      ([status.message] + status.?requirementStatus.orValue([]).filter(r, r.status != 'Present').map(r, r.kind + ' ' + r.name + ' is ' + r.status)).join('; ')
    since: status.lastTransitionTime
    usual_time: 5m
    busy: [status.lastUpdateTime]
    examples:
      - {state: paused, object: {status: {phase: Replacing, reason: BeingReplaced}}}
      - {state: healthy, object: {status: {phase: Failed, reason: Copied}}}
      - {state: failed, object: {status: {phase: Failed, reason: NoOperatorGroup, message: csv in namespace with no operatorgroups}}}
      - {state: healthy, object: {status: {phase: Succeeded, reason: InstallSucceeded}}}
      - {state: waiting, object: {status: {phase: InstallReady}}}
      - state: waiting
        message: ServiceAccount etcd is PresentNotSatisfied
        object:
          status:
            phase: Pending
            message: one or more requirements couldn't be found
            lastTransitionTime: '2026-03-02T10:00:00Z'
            requirementStatus: [{kind: ServiceAccount, name: etcd, status: PresentNotSatisfied}]
  - id: olm-subscription
    group: operators.coreos.com
    kind: Subscription
    paused: conditions.InstallPlanPending.reason == 'RequiresApproval'
    failed: >-
      conditions.ResolutionFailed.status == 'True' || conditions.InstallPlanFailed.status == 'True' ||
      conditions.BundleUnpackFailed.status == 'True' || conditions.InstallPlanMissing.status == 'True'
    # CatalogSourcesUnhealthy is about every catalogue in reach, and the one at fault has a status of its own.
    healthy: status.state == 'AtLatestKnown'
    usual_time: 5m
    references:
      - {path: spec.source, kind: CatalogSource, namespace_path: spec.sourceNamespace}
      - {path: status.installPlanRef, kind: InstallPlan}
    busy: [status.lastUpdated, status.catalogHealth]
    examples:
      - {state: paused, object: {status: {state: UpgradePending, conditions: [{type: InstallPlanPending, status: 'True', reason: RequiresApproval}]}}}
      - state: failed
        refers_to: CatalogSource/olm/community
        object:
          spec: {source: community, sourceNamespace: olm}
          status: {conditions: [{type: ResolutionFailed, status: 'True', reason: ConstraintsNotSatisfiable, message: no operators found in channel stable}]}
      - {state: healthy, object: {status: {state: AtLatestKnown, conditions: [{type: CatalogSourcesUnhealthy, status: 'True'}]}}}
  - id: olm-install-plan
    group: operators.coreos.com
    kind: InstallPlan
    paused: status.phase == 'RequiresApproval'
    failed: status.phase == 'Failed'
    permanent: true
    fix: A failed plan is not tried again. Put its fault right, then delete it and make its Subscription anew.
    usual_time: 5m
    examples:
      - {state: paused, object: {status: {phase: RequiresApproval}}}
      - {state: failed, object: {status: {phase: Failed, conditions: [{type: Installed, status: 'False', reason: InstallComponentFailed}]}}}
  - id: olm-catalog-source
    group: operators.coreos.com
    kind: CatalogSource
    failed: status.connectionState.lastObservedState == 'TRANSIENT_FAILURE'
    healthy: status.connectionState.lastObservedState in ['READY', 'IDLE']
    message: "'its registry at ' + status.connectionState.address + ' does not serve'"
    usual_time: 3m
    fix: "See whether its registry pod runs: kubectl -n {namespace} get pods -l olm.catalogSource={name}"
    busy: [status.connectionState, status.latestImageRegistryPoll]
    examples:
      - {state: failed, object: {status: {connectionState: {lastObservedState: TRANSIENT_FAILURE, address: 'community.olm.svc:50051'}}}}
      - {state: healthy, object: {status: {connectionState: {lastObservedState: READY}}}}
