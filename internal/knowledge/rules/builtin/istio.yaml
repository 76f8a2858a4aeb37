# Istio. Its objects get a status only where analysis is switched on and has something to say.
version: 1
kinds:
  - id: istio-reference-not-found
    group: [networking.istio.io, security.istio.io, telemetry.istio.io, extensions.istio.io]
    kind: '*'
    # The code stands under "type" in newer releases, and beside a message in older ones.
    failed: status.validationMessages.exists(m, m.code == 'IST0101' || m.type.code == 'IST0101')
    message: status.validationMessages.map(m, m.?message.orValue(m.?type.?code.orValue('') + ' ' + m.?type.?name.orValue(''))).join('; ')
    cause: missing_reference
    fix: A gateway, host, subset or credential that it names does not exist; istioctl analyze -n {namespace} says which.
    examples:
      - {state: failed, message: IST0101, object: {status: {validationMessages: [{level: ERROR, type: {code: IST0101, name: ReferencedResourceNotFound}}]}}}
      - {state: failed, message: gateway not found, object: {status: {validationMessages: [{level: Error, code: IST0101, message: 'Referenced gateway not found: "edge"'}]}}}
  - id: istio
    group: [networking.istio.io, security.istio.io, telemetry.istio.io, extensions.istio.io]
    kind: '*'
    failed: status.validationMessages.exists(m, m.level in ['ERROR', 'Error', 3])
    # PassedAnalysis is false for a mere warning too.
    healthy: "!conditions.exists(c, c != 'PassedAnalysis' && conditions[c].status == 'False')"
    message: status.validationMessages.map(m, m.?message.orValue(m.?type.?code.orValue('') + ' ' + m.?type.?name.orValue(''))).join('; ')
    fix: istioctl analyze -n {namespace} tells each of its errors in full.
    examples:
      - {state: failed, message: IST0106, object: {status: {validationMessages: [{level: ERROR, type: {code: IST0106, name: SchemaValidationError}}]}}}
      - {state: healthy, object: {status: {conditions: [{type: PassedAnalysis, status: 'False', reason: errorsFound}], validationMessages: [{level: WARNING}]}}}
      - {state: healthy, object: {kind: VirtualService, spec: {hosts: [api]}}}
