# Crossplane and its providers. Composite resources have groups of their own, and are read by convention.
version: 1
kinds:
  - id: crossplane-provider-config
    group: ['*.crossplane.io', '*.upbound.io']
    kind: [ProviderConfig, ClusterProviderConfig]
    # It gets a status, which counts its users, only once it has any.
    healthy: "!conditions.exists(c, conditions[c].status == 'False')"
    references: [{path: spec.credentials.secretRef, kind: Secret}]
    busy: [status.users]
    examples:
      - {state: healthy, refers_to: Secret/crossplane-system/aws, object: {spec: {credentials: {secretRef: {namespace: crossplane-system, name: aws}}}}}
  - id: crossplane-package-revision
    group: pkg.crossplane.io
    kind: [ProviderRevision, ConfigurationRevision, FunctionRevision]
    paused: spec.desiredState == 'Inactive' || metadata.annotations['crossplane.io/paused'] == 'true'
    examples:
      - {state: paused, object: {spec: {desiredState: Inactive}, status: {conditions: [{type: Healthy, status: 'False', reason: UnhealthyPackageRevision}]}}}
  - id: crossplane-package
    group: pkg.crossplane.io
    kind: [Provider, Configuration, Function]
    healthy: conditions.Installed.status == 'True' && conditions.Healthy.status == 'True'
    usual_time: 5m
    fix: "Its revision says more, and its pod has the log: kubectl get pkgrev"
    examples:
      - {state: healthy, object: {status: {conditions: [{type: Installed, status: 'True'}, {type: Healthy, status: 'True'}]}}}
      - {state: waiting, object: {status: {conditions: [{type: Installed, status: 'True'}]}}}
  - id: crossplane-managed
    group: ['*.crossplane.io', '*.upbound.io']
    kind: '*'
    references:
      - {path: spec.providerConfigRef, kind: ProviderConfig}
      - {path: spec.writeConnectionSecretToRef, kind: Secret, creates: true}
    examples:
      - state: failed
        refers_to: [ProviderConfig/default, Secret/shop/db]
        object:
          spec: {providerConfigRef: {name: default}, writeConnectionSecretToRef: {namespace: shop, name: db}}
          status: {conditions: [{type: Ready, status: 'True'}, {type: Synced, status: 'False', reason: ReconcileError}]}
      - {state: paused, object: {status: {conditions: [{type: Ready, status: 'False'}, {type: Synced, status: 'False', reason: ReconcilePaused}]}}}
  - id: crossplane-outside-resource
    # A provider may use any API group.
    group: '*'
    kind: '*'
    mirror: {desired: spec.forProvider, observed: status.atProvider}
    updates: [UpdatedExternalResource, UpdatingExternalResource, CreatedExternalResource]
    examples:
      - {state: healthy, object: {spec: {forProvider: {size: 2}}, status: {atProvider: {size: 2}, conditions: [{type: Ready, status: 'True'}]}}}
