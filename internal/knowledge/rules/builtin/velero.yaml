# Velero.
version: 1
kinds:
  - id: velero-invalid
    group: velero.io
    kind: [Backup, Restore, Schedule]
    failed: status.phase == 'FailedValidation'
    message: status.validationErrors.join('; ')
    since: metadata.creationTimestamp
    cause: invalid_spec
    permanent: true
    examples:
      - state: failed
        message: invalid schedule
        object: {kind: Schedule, metadata: {creationTimestamp: '2026-03-02T10:00:00Z'}, status: {phase: FailedValidation, validationErrors: ['invalid schedule: expected 5 fields']}}
  - id: velero-backup
    group: velero.io
    kind: [Backup, Restore]
    failed: status.phase.endsWith('Failed')
    healthy: status.phase == 'Completed'
    message: "has(status.failureReason) ? status.failureReason : 'it met ' + string(status.errors) + ' errors'"
    permanent: true
    # Its operations on volumes time out after four hours.
    usual_time: 90m
    fix: Its errors are in its own log in the object store, which velero backup logs {name} or velero restore logs {name} prints.
    references:
      - {path: spec.storageLocation, kind: BackupStorageLocation}
      - {path: spec.backupName, kind: Backup}
    busy: [status.progress]
    examples:
      - {state: failed, message: 2 errors, refers_to: BackupStorageLocation/default, object: {spec: {storageLocation: default}, status: {phase: PartiallyFailed, errors: 2}}}
      - {state: waiting, object: {status: {phase: ReadyToStart}}}
      - {state: waiting, object: {status: {phase: Finalizing}}}
      - {state: healthy, object: {status: {phase: Completed, warnings: 3}}}
  - id: velero-storage-location
    group: velero.io
    kind: BackupStorageLocation
    failed: status.phase == 'Unavailable'
    healthy: status.phase == 'Available'
    fix: Check its bucket, region and credentials; no backup can be made to it until then.
    references: [{path: spec.credential, kind: Secret}]
    busy: [status.lastValidationTime, status.lastSyncedTime]
    examples:
      - {state: failed, message: NoSuchBucket, object: {status: {phase: Unavailable, message: 'BackupStorageLocation "default" is unavailable: NoSuchBucket'}}}
      - {state: healthy, object: {status: {phase: Available}}}
