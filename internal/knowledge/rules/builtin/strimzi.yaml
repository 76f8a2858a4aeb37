# Strimzi. The type of a condition is the state, and its status is always True.
version: 1
kinds:
  - id: strimzi-kafka
    group: kafka.strimzi.io
    kind: Kafka
    waiting: conditions.NotReady.reason == 'Creating'
    usual_time: 7m
    examples:
      - {state: waiting, object: {status: {conditions: [{type: NotReady, status: 'True', reason: Creating, message: Kafka cluster is being deployed}]}}}
      - {state: healthy, object: {status: {conditions: [{type: Warning, status: 'True', reason: DeprecatedFields}, {type: Ready, status: 'True'}]}}}
      - {state: paused, object: {status: {conditions: [{type: ReconciliationPaused, status: 'True'}]}}}
  - id: strimzi-connector
    group: kafka.strimzi.io
    kind: KafkaConnector
    failed: status.connectorStatus.connector.state == 'FAILED' || status.connectorStatus.tasks.exists(t, t.state == 'FAILED')
    # Of a Java stack trace, the first line and the causes.
    message: >-
      ([status.connectorStatus.connector] + status.connectorStatus.?tasks.orValue([])).filter(t, has(t.trace))[0].trace
      .split('\n').filter(line, line != '' && !line.startsWith('\t')).join(': ')
    fix: Kafka Connect does not restart a failed task. Put its fault right, then restart it with the annotation strimzi.io/restart-task, or set spec.autoRestart.
    references: [{path: 'metadata.labels["strimzi.io/cluster"]', kind: KafkaConnect}]
    examples:
      - state: failed
        message: 'ConnectException: Caused by: no such table'
        refers_to: KafkaConnect/pipes
        object:
          metadata: {labels: {strimzi.io/cluster: pipes}}
          status:
            conditions: [{type: Ready, status: 'True'}]
            connectorStatus: {connector: {state: RUNNING}, tasks: [{id: 0, state: FAILED, trace: "ConnectException\n\tat Worker.run\nCaused by: no such table\n"}]}
  - id: strimzi-rebalance
    group: kafka.strimzi.io
    kind: KafkaRebalance
    # A proposal waits for a person's approval, and a template is never acted on.
    paused: >-
      has(conditions.ProposalReady) || has(conditions.Stopped) || has(conditions.ReconciliationPaused) ||
      metadata.annotations['strimzi.io/rebalance-template'] == 'true'
    waiting: has(conditions.PendingProposal) || has(conditions.Rebalancing)
    usual_time: 4h
    examples:
      - {state: paused, object: {status: {conditions: [{type: ProposalReady, status: 'True'}]}}}
      - {state: waiting, object: {status: {conditions: [{type: Rebalancing, status: 'True'}]}}}
  - id: strimzi-member
    group: kafka.strimzi.io
    kind: [KafkaTopic, KafkaUser, KafkaNodePool, KafkaRebalance]
    references: [{path: 'metadata.labels["strimzi.io/cluster"]', kind: Kafka}]
    examples:
      - state: failed
        refers_to: Kafka/events
        object: {metadata: {labels: {strimzi.io/cluster: events}}, status: {conditions: [{type: NotReady, status: 'True', reason: KafkaError}]}}
