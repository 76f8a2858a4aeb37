# Prometheus Operator. Available has a third value, Degraded, for when only some pods are ready.
version: 1
kinds:
  - id: prometheus-operator-workload
    group: monitoring.coreos.com
    kind: [Prometheus, PrometheusAgent, Alertmanager, ThanosRuler]
    failed: conditions.Reconciled.status == 'False'
    healthy: conditions.Available.status == 'True'
    waiting: conditions.Available.status in ['False', 'Degraded', 'Unknown']
    message: "conditions.?Reconciled.?status.orValue('') == 'False' ? conditions.Reconciled.message : conditions.Available.message"
    # Replaying a large write-ahead log takes minutes.
    usual_time: 7m
    examples:
      - state: failed
        message: creating config failed
        object: {status: {conditions: [{type: Available, status: 'True'}, {type: Reconciled, status: 'False', message: creating config failed}]}}
      - {state: waiting, object: {status: {conditions: [{type: Available, status: Degraded, reason: SomePodsNotReady}, {type: Reconciled, status: 'True'}]}}}
      - {state: healthy, object: {status: {conditions: [{type: Available, status: 'True'}, {type: Reconciled, status: 'True'}]}}}
  - id: prometheus-operator-config
    group: monitoring.coreos.com
    kind: [ServiceMonitor, PodMonitor, Probe, ScrapeConfig, PrometheusRule, AlertmanagerConfig]
    failed: status.bindings.exists(b, b.conditions.exists(c, c.type == 'Accepted' && c.status == 'False'))
    # It has a status only behind a feature gate, and only once a workload selects it.
    healthy: 'true'
    cause: invalid_spec
    fix: "The operator leaves it out of the configuration until it is corrected: kubectl -n {namespace} edit {kind}/{name}"
    examples:
      - state: failed
        message: greater than
        object: {status: {bindings: [{name: k8s, conditions: [{type: Accepted, status: 'False', message: scrapeTimeout is greater than scrapeInterval}]}]}}
      - {state: healthy, object: {spec: {endpoints: [{port: web}]}}}
