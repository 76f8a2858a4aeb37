# What holds for Kubernetes' own kinds and for any kind, chiefly the fields that are meant to be rewritten.
version: 1
kinds:
  - id: any-kind
    group: '*'
    kind: '*'
    busy:
      - metadata.annotations*leader*
      - metadata.annotations*heartbeat*
      - metadata.annotations*refresh*
      - metadata.annotations*reconcile*
      - metadata.annotations*force-sync*
      - metadata.annotations*deployment.kubernetes.io/*
      - metadata.annotations*crossplane.io/external-create-*
      - metadata.annotations*last-updated*
      - '*renewTime'
      - '*observedGeneration'
  - id: any-backup
    group: '*'
    kind: [Backup, Restore]
    task: true
    examples: [{state: failed, object: {status: {phase: Failed}}}]
  - {id: any-update, group: '*', kind: '*', updates: [Updated, Updating, Modified, SuccessfullyReconciled, EnsuredLoadBalancer, UpdatedLoadBalancer]}
  - id: volume-finalizers
    group: ['', snapshot.storage.k8s.io]
    kind: [PersistentVolumeClaim, PersistentVolume, VolumeSnapshot, VolumeSnapshotContent]
    # Each attachment, snapshot and clone holds its source for a while, and the next may follow at once.
    busy: [metadata.finalizers]
  - id: node
    group: ''
    kind: Node
    busy:
      - spec.taints*node.kubernetes.io/*
      - spec.taints*ClusterAutoscaler*
      - spec.taints*karpenter*
      - spec.unschedulable
      - metadata.annotations*csi.volume.kubernetes.io/*
