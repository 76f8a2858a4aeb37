# External Secrets Operator.
version: 1
kinds:
  - id: external-secret
    group: external-secrets.io
    kind: ExternalSecret
    failed: conditions.Ready.status == 'False'
    # SecretDeleted and SecretMissing are what its policies ask for.
    healthy: conditions.Ready.status == 'True'
    fix: "The provider's own error is in the events and not in the status: kubectl -n {namespace} events --for externalsecret/{name}"
    references:
      - {path: spec.secretStoreRef, kind: SecretStore}
      - {path: spec.target.name, kind: Secret, creates: true}
    busy: [status.refreshTime, status.syncedResourceVersion]
    examples:
      - state: failed
        refers_to: [ClusterSecretStore/vault, Secret/db]
        object:
          spec: {secretStoreRef: {kind: ClusterSecretStore, name: vault}, target: {name: db}}
          status: {conditions: [{type: Ready, status: 'False', reason: SecretSyncedError, message: could not get secret data from provider}]}
      - {state: healthy, object: {status: {conditions: [{type: Ready, status: 'True', reason: SecretMissing}]}}}
  - id: external-secrets-store
    group: external-secrets.io
    kind: [SecretStore, ClusterSecretStore]
    failed: conditions.Ready.status == 'False'
    # Some providers have no way to be checked.
    healthy: conditions.Ready.status == 'True' || conditions.Ready.reason == 'ValidationUnknown'
    fix: Check its provider's address and credentials; no ExternalSecret that uses it is refreshed until then.
    examples:
      - {state: failed, object: {status: {conditions: [{type: Ready, status: 'False', reason: InvalidProviderConfig, message: unable to create client}]}}}
      - {state: healthy, object: {status: {conditions: [{type: Ready, status: Unknown, reason: ValidationUnknown}]}}}
