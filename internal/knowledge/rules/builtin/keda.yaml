# KEDA. Active is false whenever there is no work.
version: 1
kinds:
  - id: keda-scaler
    group: keda.sh
    kind: [ScaledObject, ScaledJob]
    paused: >-
      conditions.Paused.status == 'True' || 'autoscaling.keda.sh/paused-replicas' in metadata.annotations ||
      metadata.annotations['autoscaling.keda.sh/paused'] == 'true'
    failed: conditions.Ready.status == 'False' || conditions.Ready.reason == 'PartialTriggerError' || conditions.Fallback.status == 'True'
    healthy: conditions.Ready.status == 'True'
    usual_time: 2m
    fix: "The failing trigger's own error is in the events: kubectl -n {namespace} events --for {kind}/{name}"
    references:
      - {path: spec.scaleTargetRef, kind: Deployment}
      - {path: 'spec.triggers[*].authenticationRef', kind: TriggerAuthentication}
    busy: [status.lastActiveTime, status.health, status.triggersActivity, 'status.conditions[type=Active]']
    examples:
      - {state: paused, object: {metadata: {annotations: {autoscaling.keda.sh/paused-replicas: '0'}}}}
      - state: failed
        refers_to: [Deployment/worker, TriggerAuthentication/queue]
        object:
          spec: {scaleTargetRef: {name: worker}, triggers: [{type: cron}, {type: rabbitmq, authenticationRef: {name: queue}}]}
          status: {conditions: [{type: Ready, status: 'True'}, {type: Fallback, status: 'True', reason: FallbackExists}]}
      - {state: healthy, object: {status: {conditions: [{type: Ready, status: 'True'}, {type: Active, status: 'False', reason: ScalerNotActive}]}}}
  - id: keda-authentication
    group: keda.sh
    kind: [TriggerAuthentication, ClusterTriggerAuthentication]
    # Its status only lists its users.
    healthy: 'true'
    examples:
      - {state: healthy, object: {spec: {podIdentity: {provider: aws}}}}
