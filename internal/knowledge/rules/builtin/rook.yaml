# Rook. The phase tells of the operator's work, and status.ceph of Ceph itself.
version: 1
kinds:
  - id: rook-ceph-full
    group: ceph.rook.io
    kind: CephCluster
    failed: has(status.ceph.details.OSD_FULL) || has(status.ceph.details.POOL_FULL)
    message: status.ceph.details.map(check, check + ' ' + status.ceph.details[check].message).sort().join('; ')
    cause: disk_full
    fix: Ceph refuses writes. Add OSDs, delete data, or raise the quota of the pool; ceph df in the toolbox shows what is full.
    examples:
      - {state: failed, message: 1 full osd, object: {status: {phase: Ready, ceph: {health: HEALTH_ERR, details: {OSD_FULL: {severity: HEALTH_ERR, message: 1 full osd(s)}}}}}}
  - id: rook-ceph-cluster
    group: ceph.rook.io
    kind: CephCluster
    failed: status.ceph.health in ['HEALTH_ERR', 'HEALTH_WARN']
    # Conditions of earlier phases stay behind.
    healthy: status.phase in ['Ready', 'Connected']
    message: status.ceph.details.map(check, check + ' ' + status.ceph.details[check].message).sort().join('; ')
    since: "status.ceph.health == 'HEALTH_OK' ? '' : status.ceph.lastChanged"
    fix: "Ceph tells more of each check: kubectl -n {namespace} exec deploy/rook-ceph-tools -- ceph health detail"
    usual_time: 15m
    busy: [status.ceph.lastChecked, status.ceph.capacity, status.message, status.phase, status.state, 'status.conditions*']
    examples:
      - state: failed
        message: MON_DOWN 1/3 mons down; OSD_DOWN
        object:
          status:
            phase: Ready
            ceph: {health: HEALTH_WARN, lastChanged: '2026-03-02T10:00:00Z', details: {OSD_DOWN: {message: 1 osds down}, MON_DOWN: {message: 1/3 mons down}}}
      - {state: healthy, object: {status: {phase: Ready, ceph: {health: HEALTH_OK, previousHealth: HEALTH_ERR}, conditions: [{type: Progressing, status: 'True', reason: ClusterProgressing}]}}}
      - {state: waiting, object: {status: {phase: Progressing, message: Configuring Ceph Mons}}}
  - id: rook-ceph-resource
    group: ceph.rook.io
    kind: [CephBlockPool, CephFilesystem, CephObjectStore, CephObjectStoreUser, CephNFS, CephClient]
    failed: status.phase in ['Failure', 'Failed', 'ReconcileFailed']
    healthy: status.phase in ['Ready', 'Connected']
    fix: "The error is in its events and in the operator's log: kubectl -n {namespace} events --for {kind}/{name}"
    examples:
      - {state: failed, object: {status: {phase: Failure}}}
      - {state: healthy, object: {status: {phase: Ready}}}
