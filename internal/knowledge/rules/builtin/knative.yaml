# Knative. Ready is Unknown while work goes on, whatever its reason sounds like, and False once it has failed.
version: 1
kinds:
  - id: knative-revision-unrouted
    group: serving.knative.dev
    kind: Revision
    # Old revisions are kept, broken or not.
    paused: metadata.labels['serving.knative.dev/routingState'] == 'reserve'
    examples:
      - state: paused
        object: {metadata: {labels: {serving.knative.dev/routingState: reserve}}, status: {conditions: [{type: Ready, status: 'False', reason: ExitCode1}]}}
  - id: knative-scaled-to-zero
    group: [autoscaling.internal.knative.dev, networking.internal.knative.dev]
    kind: [PodAutoscaler, ServerlessService]
    paused: conditions.Active.reason == 'NoTraffic' || spec.reachability == 'Unreachable' || spec.mode == 'Proxy' && conditions.Ready.reason == 'NoHealthyBackends'
    busy: [spec.mode, spec.numActivators, 'status*']
    examples:
      - {state: paused, object: {status: {conditions: [{type: Ready, status: 'False', reason: NoTraffic}, {type: Active, status: 'False', reason: NoTraffic}]}}}
      - state: paused
        object:
          apiVersion: networking.internal.knative.dev/v1alpha1
          kind: ServerlessService
          spec: {mode: Proxy}
          status: {conditions: [{type: Ready, status: Unknown, reason: NoHealthyBackends}]}
  - id: knative
    group: [serving.knative.dev, eventing.knative.dev, messaging.knative.dev, sources.knative.dev, flows.knative.dev]
    kind: '*'
    failed: conditions.Ready.status == 'False'
    healthy: conditions.Ready.status == 'True'
    waiting: conditions.Ready.status == 'Unknown'
    message: conditions.Ready.message
    usual_time: 4m
    references:
      - {path: status.latestCreatedRevisionName, kind: Revision}
      - {path: spec.broker, kind: Broker}
    busy: ['status.conditions[type=Active]', status.actualReplicas, status.desiredReplicas]
    examples:
      - state: failed
        refers_to: Revision/web-00002
        object: {kind: Service, status: {latestCreatedRevisionName: web-00002, conditions: [{type: Ready, status: 'False', reason: RevisionFailed, message: it exited}]}}
      - {state: waiting, object: {kind: Service, status: {conditions: [{type: Ready, status: Unknown, reason: RevisionMissing}]}}}
      - {state: healthy, object: {kind: Revision, status: {conditions: [{type: Ready, status: 'True'}, {type: Active, status: 'False', reason: NoTraffic}]}}}
