# Gateway API. A route has conditions for each of its parents, and none of its own.
version: 1
kinds:
  - id: gateway-unclaimed
    group: gateway.networking.k8s.io
    kind: [Gateway, GatewayClass]
    # This is the default of the CRD, so no controller has written to it.
    failed: conditions.Accepted.status == 'Unknown' && conditions.Accepted.reason == 'Pending' && conditions.Accepted.lastTransitionTime == ''
    message: "'no controller has accepted or refused it'"
    cause: no_controller
    fix: "Check that a running controller answers to the controllerName of the class: kubectl get gatewayclasses"
    examples:
      - state: failed
        object: {status: {conditions: [{type: Accepted, status: Unknown, reason: Pending, message: Waiting for controller, lastTransitionTime: '1970-01-01T00:00:00Z'}]}}
  - id: gateway
    group: gateway.networking.k8s.io
    kind: Gateway
    usual_time: 5m
    references:
      - {path: spec.gatewayClassName, kind: GatewayClass}
      - {path: 'spec.listeners[*].tls.certificateRefs', kind: Secret}
    busy: ['status.listeners*.attachedRoutes']
    examples:
      - state: waiting
        refers_to: [GatewayClass/edge, Secret/web-tls]
        object:
          spec: {gatewayClassName: edge, listeners: [{name: https, tls: {certificateRefs: [{name: web-tls}]}}]}
          status: {conditions: [{type: Accepted, status: 'True'}, {type: Programmed, status: 'False', reason: AddressNotAssigned}]}
  - id: gateway-reference-not-permitted
    group: gateway.networking.k8s.io
    kind: ['*Route', Gateway]
    failed: >-
      (status.?parents.orValue([]) + status.?listeners.orValue([])).exists(p, p.conditions.exists(c, c.status == 'False' && c.reason == 'RefNotPermitted'))
    cause: forbidden.reference_grant
    fix: Add a ReferenceGrant, in the namespace that is referred to, that admits the kind {kind} from the namespace {namespace}.
    examples:
      - {state: failed, object: {status: {parents: [{conditions: [{type: ResolvedRefs, status: 'False', reason: RefNotPermitted}]}]}}}
  - id: gateway-route-not-attached
    group: gateway.networking.k8s.io
    kind: '*Route'
    failed: >-
      status.parents.exists(p, p.conditions.exists(c, c.type == 'Accepted' && c.status == 'False' &&
      c.reason in ['NotAllowedByListeners', 'NoMatchingListenerHostname', 'NoMatchingParent']))
    cause: invalid_spec.not_attached
    fix: Make its parentRefs (sectionName, port) and hostnames fit a listener of the Gateway, and that listener's allowedRoutes admit {namespace}.
    examples:
      - {state: failed, object: {status: {parents: [{conditions: [{type: Accepted, status: 'False', reason: NotAllowedByListeners}]}]}}}
  - id: gateway-route
    group: gateway.networking.k8s.io
    kind: '*Route'
    healthy: >-
      size(status.parents) > 0 &&
      status.parents.all(p, p.conditions.all(c, c.type == 'PartiallyInvalid' ? c.status != 'True' : !(c.type in ['Accepted', 'ResolvedRefs']) || c.status == 'True'))
    usual_time: 3m
    references:
      - {path: spec.parentRefs, kind: Gateway}
      - {path: 'spec.rules[*].backendRefs', kind: Service}
    examples:
      - {state: healthy, object: {status: {parents: [{conditions: [{type: Accepted, status: 'True'}, {type: ResolvedRefs, status: 'True'}]}]}}}
      - state: failed
        refers_to: [Gateway/infra/edge, Service/api]
        object:
          spec: {parentRefs: [{name: edge, namespace: infra}], rules: [{backendRefs: [{name: api, port: 80}]}]}
          status: {parents: [{conditions: [{type: Accepted, status: 'True'}, {type: ResolvedRefs, status: 'False', reason: BackendNotFound}]}]}
