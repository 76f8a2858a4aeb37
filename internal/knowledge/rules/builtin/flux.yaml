# Flux. Ready sums an object up, and Stalled says that it is not tried again.
version: 1
kinds:
  - id: flux-static
    group: [source.toolkit.fluxcd.io, notification.toolkit.fluxcd.io]
    kind: [HelmRepository, Alert, Provider]
    # Nothing reconciles these, so they never get a status.
    healthy: size(conditions) == 0 && (self.kind != 'HelmRepository' || spec.type == 'oci') || conditions.Ready.status == 'True'
    examples:
      - {state: healthy, object: {spec: {type: oci, url: 'oci://registry.example.com/charts'}}}
      - {state: healthy, object: {apiVersion: notification.toolkit.fluxcd.io/v1beta3, kind: Alert}}
      - {state: unknown, object: {spec: {url: 'https://charts.example.com'}}}
  - id: flux-helmrelease-given-up
    group: helm.toolkit.fluxcd.io
    kind: HelmRelease
    failed: conditions.Stalled.status == 'True' && conditions.Stalled.reason == 'RetriesExceeded'
    # Stalled only counts the tries, and after a rollback Ready tells only of that.
    message: "conditions.?Released.?status.orValue('') == 'False' ? conditions.Released.message : conditions.Ready.message"
    permanent: true
    fix: "It has used up its retries. Correct the chart or its values; if the fault lay elsewhere, start it anew: flux -n {namespace} reconcile helmrelease {name} --reset"
    examples:
      - state: failed
        message: pre-upgrade hooks
        object:
          status:
            conditions:
              - {type: Stalled, status: 'True', reason: RetriesExceeded, message: Failed to upgrade after 3 attempt(s)}
              - {type: Ready, status: 'False', reason: RollbackSucceeded, message: Helm rollback to the previous release shop/api.v4 with chart api@1.2.0 succeeded}
              - {type: Released, status: 'False', reason: UpgradeFailed, message: 'Helm upgrade failed: pre-upgrade hooks failed'}
  - id: flux-helmrelease
    group: helm.toolkit.fluxcd.io
    kind: HelmRelease
    references:
      - {path: spec.chart.spec.sourceRef, kind: HelmRepository}
      - {path: spec.chartRef, kind: OCIRepository}
      - {path: spec.dependsOn, kind: HelmRelease}
    examples:
      - state: waiting
        refers_to: [HelmRepository/flux-system/charts, HelmRelease/shop/db]
        object:
          metadata: {namespace: shop}
          spec: {dependsOn: [{name: db}], chart: {spec: {sourceRef: {kind: HelmRepository, name: charts, namespace: flux-system}}}}
          status: {conditions: [{type: Ready, status: 'False', reason: DependencyNotReady}]}
  - id: flux-kustomization
    group: kustomize.toolkit.fluxcd.io
    kind: Kustomization
    references:
      - {path: spec.sourceRef, kind: GitRepository}
      - {path: spec.dependsOn, kind: Kustomization}
      - {path: spec.decryption.secretRef, kind: Secret}
    examples:
      - state: failed
        refers_to: GitRepository/fleet
        object: {spec: {sourceRef: {kind: GitRepository, name: fleet}}, status: {conditions: [{type: Ready, status: 'False', reason: BuildFailed}]}}
  - id: flux-source
    group: [source.toolkit.fluxcd.io, image.toolkit.fluxcd.io]
    kind: '*'
    references:
      - {path: spec.secretRef, kind: Secret}
      - {path: spec.sourceRef, kind: GitRepository}
      - {path: spec.imageRepositoryRef, kind: ImageRepository}
    busy: [status.artifact, status.lastScanResult, status.lastAutomationRunTime]
    examples:
      - state: failed
        refers_to: Secret/deploy-key
        object: {kind: GitRepository, spec: {secretRef: {name: deploy-key}}, status: {conditions: [{type: FetchFailed, status: 'True'}]}}
  - id: flux
    group: [kustomize.toolkit.fluxcd.io, helm.toolkit.fluxcd.io, source.toolkit.fluxcd.io, image.toolkit.fluxcd.io]
    kind: [Kustomization, HelmRelease, GitRepository, OCIRepository, HelmChart, Bucket, ImageRepository, ImagePolicy, ImageUpdateAutomation]
    # A test whose failure is ignored stays False beside a true Ready.
    healthy: conditions.Ready.status == 'True'
    examples:
      - state: healthy
        object:
          apiVersion: helm.toolkit.fluxcd.io/v2
          kind: HelmRelease
          status: {conditions: [{type: Ready, status: 'True'}, {type: TestSuccess, status: 'False', reason: TestFailed}]}
      - {state: paused, object: {spec: {suspend: true}, status: {conditions: [{type: Ready, status: 'False', reason: BuildFailed}]}}}
  - id: flux-kustomization-syncs
    group: kustomize.toolkit.fluxcd.io
    kind: Kustomization
    # While a health check fails, new commits are applied and only the attempted revision moves.
    deploys: {revision: [status.lastAttemptedRevision, status.lastAppliedRevision]}
    examples:
      - {state: healthy, object: {status: {lastAttemptedRevision: 'main@sha1:4f2a9c1', lastAppliedRevision: 'main@sha1:4f2a9c1', conditions: [{type: Ready, status: 'True'}]}}}
  - id: flux-helmrelease-syncs
    group: helm.toolkit.fluxcd.io
    kind: HelmRelease
    # The values can change while the chart stays the same.
    deploys:
      revision: [status.lastAttemptedRevision, status.lastAttemptedRevisionDigest, status.lastAttemptedConfigDigest, status.lastAttemptedValuesChecksum]
    examples:
      - state: healthy
        object:
          status: {lastAttemptedRevision: 1.2.0, lastAttemptedRevisionDigest: 'sha256:0a1b', lastAttemptedConfigDigest: 'sha256:2c3d', conditions: [{type: Ready, status: 'True'}]}
      - {state: healthy, object: {status: {lastAttemptedValuesChecksum: 9e8f, conditions: [{type: Ready, status: 'True'}]}}}
  - id: flux-applies-again
    group: [kustomize.toolkit.fluxcd.io, helm.toolkit.fluxcd.io]
    kind: [Kustomization, HelmRelease]
    repeats:
      - event: '(?m)(?:^|: )(?P<kind>\w+)/(?:(?P<namespace>[a-z0-9-]+)/)?(?P<name>\S+) (?:configured|created)$'
        matches:
          - 'Progressing: Deployment/shop/api configured'
          - "DriftCorrected: Cluster state of release shop/api.v3 has been corrected:\nNamespace/shop created"
        ignores: ['ReconciliationSucceeded: Reconciliation finished in 1s, next run in 10m0s']
