# CloudNativePG. A cluster's phase is a sentence.
version: 1
kinds:
  - id: cloudnative-pg-archiving
    group: postgresql.cnpg.io
    kind: Cluster
    failed: conditions.ContinuousArchiving.status == 'False' && conditions.Ready.status == 'True'
    message: conditions.ContinuousArchiving.message
    fix: Check the object store's address and credentials soon, since WAL that is not archived fills the primary's volume.
    examples:
      - state: failed
        message: exit status 2
        object:
          status:
            phase: Cluster in healthy state
            conditions: [{type: Ready, status: 'True'}, {type: ContinuousArchiving, status: 'False', reason: ContinuousArchivingFailing, message: exit status 2}]
  - id: cloudnative-pg-cluster
    group: postgresql.cnpg.io
    kind: Cluster
    paused: >-
      metadata.annotations['cnpg.io/hibernation'] == 'on' || conditions['cnpg.io/hibernation'].status == 'True' ||
      status.phase in ['Waiting for user action', 'Cluster upgrade delayed']
    failed: status.phase.matches('(?i)cannot|unable|invalid|unrecoverable') || conditions.LastBackupSucceeded.reason == 'LastBackupFailed'
    healthy: status.phase == 'Cluster in healthy state'
    waiting: has(status.phase)
    message: "status.phase == 'Cluster in healthy state' ? '' : status.phaseReason"
    since: "status.phase == 'Cluster in healthy state' ? '' : conditions.Ready.lastTransitionTime"
    usual_time: 5m
    references:
      - {path: spec.imageCatalogRef, kind: ImageCatalog}
      - {path: spec.bootstrap.recovery.backup, kind: Backup}
    busy: [status.instancesReportedState]
    examples:
      - {state: paused, object: {metadata: {annotations: {cnpg.io/hibernation: 'on'}}, status: {phase: Cluster in healthy state}}}
      - {state: failed, object: {status: {phase: Cluster is unrecoverable and needs manual intervention}}}
      - {state: healthy, object: {status: {phase: Cluster in healthy state}}}
      - state: waiting
        message: db-2
        object:
          status:
            phase: Primary instance is being restarted without a switchover
            phaseReason: the image of db-2 has changed
            conditions: [{type: Ready, status: 'False', lastTransitionTime: '2026-03-02T10:00:00Z'}]
  - id: cloudnative-pg-backup
    group: postgresql.cnpg.io
    kind: Backup
    failed: status.phase in ['failed', 'walArchivingFailing', 'invalid backup definition']
    healthy: status.phase == 'completed'
    message: status.error
    since: metadata.creationTimestamp
    usual_time: 2h
    references: [{path: spec.cluster, kind: Cluster}]
    examples:
      - state: failed
        refers_to: Cluster/db
        object: {metadata: {creationTimestamp: '2026-03-02T10:00:00Z'}, spec: {cluster: {name: db}}, status: {phase: failed, error: exit status 4}}
      - {state: waiting, object: {status: {phase: running}}}
      - {state: healthy, object: {status: {phase: completed}}}
