version: 1
signatures:
  - id: ledger-closed
    pattern: 'the ledger is closed'
    cause: connection_refused
    title: the ledger is closed for the night
    matches: [{line: 'fatal: the ledger is closed'}]
kinds:
  - id: data-platform
    group: data.example.com
    kind: [Pipeline]
    healthy: status.stage == 'Flowing'
    failed: status.stage == 'Parked' && spec.sinks.exists(s, s.name.startsWith('main'))
    message: status.detail
    usual_time: 5m
    examples:
      - {state: healthy, object: {status: {stage: Flowing}}}
      - {state: failed, object: {spec: {sinks: [{name: main-eu}]}, status: {stage: Parked, detail: nowhere to write}}}
