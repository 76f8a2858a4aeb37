# cert-manager. A Certificate owns a CertificateRequest, which for ACME owns an Order, which owns Challenges.
version: 1
kinds:
  - id: cert-manager-issuance-failed
    group: cert-manager.io
    kind: Certificate
    # A renewal that fails leaves Ready true until the old certificate expires.
    failed: conditions.Issuing.status == 'False' && has(status.lastFailureTime)
    message: conditions.Issuing.message
    fix: "It tries again after an hour, and then ever more slowly. Put the fault right and run cmctl renew; its request says more: kubectl -n {namespace} describe certificaterequests"
    examples:
      - state: failed
        message: failed to complete
        object:
          status:
            lastFailureTime: '2026-03-02T10:00:00Z'
            conditions: [{type: Ready, status: 'True'}, {type: Issuing, status: 'False', reason: Failed, message: The certificate request has failed to complete}]
  - id: cert-manager-certificate
    group: cert-manager.io
    kind: Certificate
    healthy: conditions.Ready.status == 'True'
    # While it is issuing, a reason such as DoesNotExist or Expired only says why it began.
    waiting: conditions.Issuing.status == 'True' && conditions.Ready.reason != 'Expired'
    usual_time: 5m
    references:
      - {path: spec.issuerRef, kind: Issuer}
      - {path: spec.secretName, kind: Secret, creates: true}
    examples:
      - {state: healthy, object: {status: {conditions: [{type: Ready, status: 'True'}, {type: Issuing, status: 'True', reason: Renewing}]}}}
      - state: waiting
        refers_to: [ClusterIssuer/acme, Secret/web-tls]
        object:
          spec: {secretName: web-tls, issuerRef: {kind: ClusterIssuer, name: acme}}
          status: {conditions: [{type: Ready, status: 'False', reason: SecretMismatch}, {type: Issuing, status: 'True', reason: SecretMismatch}]}
  - id: cert-manager-request
    group: cert-manager.io
    kind: CertificateRequest
    failed: conditions.Denied.status == 'True'
    message: conditions.Denied.message
    cause: admission_denied
    permanent: true
    fix: An approver has denied it, which is final. Change the Certificate or the approver's policy, and have a new request made.
    usual_time: 5m
    references: [{path: spec.issuerRef, kind: Issuer}]
    examples:
      - {state: failed, object: {status: {conditions: [{type: Denied, status: 'True', reason: policy.cert-manager.io, message: No policy approved this request}]}}}
  - id: cert-manager-acme
    group: acme.cert-manager.io
    kind: [Challenge, Order]
    failed: status.state in ['invalid', 'errored', 'expired']
    healthy: status.state == 'valid'
    # For ACME, "ready" means ready to be finalised.
    waiting: status.state in ['pending', 'processing', 'ready'] || status.processing == true
    message: status.reason
    usual_time: 5m
    fix: Check that the name resolves to this cluster's ingress from inside and outside (HTTP-01), or that the TXT record reaches its public zone (DNS-01).
    examples:
      - {state: waiting, message: wrong status code, object: {status: {state: pending, reason: "Waiting for HTTP-01 challenge propagation: wrong status code '404'"}}}
      - {state: waiting, object: {kind: Order, status: {state: ready}}}
      - {state: failed, object: {status: {state: expired}}}
      - {state: healthy, object: {status: {state: valid, reason: Successfully authorized domain}}}
  - id: cert-manager-issuer
    group: cert-manager.io
    kind: [Issuer, ClusterIssuer]
    failed: conditions.Ready.status == 'False'
    healthy: conditions.Ready.status == 'True'
    examples:
      - {state: failed, object: {status: {conditions: [{type: Ready, status: 'False', reason: VaultSealed}]}}}
      - {state: healthy, object: {status: {conditions: [{type: Ready, status: 'True', reason: ACMEAccountRegistered}]}}}
  - id: cert-manager-reissue
    group: cert-manager.io
    kind: Certificate
    repeats:
      - event: '^Issuing: .*successfully issued'
        # Some certificates are meant to live for an hour.
        faster_than: 15m
        title: it is issued again
        fix: 'Look for a second Certificate with the same secretName, or a renewBefore as long as the lifetime that the issuer grants: kubectl -n {namespace} get certificates'
        matches: ['Issuing: The certificate has been successfully issued']
        ignores: ['Issuing: Issuing certificate as Secret does not exist']
