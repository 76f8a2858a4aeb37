# promtool test rules rules_test.yaml
rule_files: [rules.yaml]

tests:
  - name: a collector that dies is missed long after its series is gone, and the other cluster is not
    interval: 1m
    input_series:
      - series: rootspan_heartbeat_seconds{k8s_cluster_name="eu"}
        values: 0+60x10 stale
      - series: rootspan_heartbeat_seconds{k8s_cluster_name="us"}
        values: 0+60x120
    alert_rule_test:
      - {alertname: RootspanSilent, eval_time: 14m, exp_alerts: []}
      - alertname: RootspanSilent
        eval_time: 2h
        exp_alerts:
          - exp_labels: {severity: critical, k8s_cluster_name: eu}
            exp_annotations:
              summary: rootspan has not reported on eu for over 5 minutes
              description: No diagnosis can arrive. The collector is down, or the cluster's DNS or network keeps it from speaking.

  - name: a processor that hangs behind a live scrape is missed
    interval: 1m
    input_series:
      - series: rootspan_heartbeat_seconds{k8s_cluster_name="eu"}
        values: 0+60x10 600x20
    alert_rule_test:
      - {alertname: RootspanSilent, eval_time: 14m, exp_alerts: []}
      - alertname: RootspanSilent
        eval_time: 17m
        exp_alerts:
          - exp_labels: {severity: critical, k8s_cluster_name: eu}
            exp_annotations:
              summary: rootspan has not reported on eu for over 5 minutes
              description: No diagnosis can arrive. The collector is down, or the cluster's DNS or network keeps it from speaking.

  - name: a collector that never reported is missed
    interval: 1m
    input_series:
      - series: up
        values: 1x20
    alert_rule_test:
      - {alertname: RootspanAbsent, eval_time: 5m, exp_alerts: []}
      - alertname: RootspanAbsent
        eval_time: 15m
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: rootspan reports on no cluster
              description: Check that the collector runs, has a metrics pipeline from rootspan_telemetry, and is scraped.

  - name: a lasting gap is told, and a chosen one is not
    interval: 1m
    input_series:
      - series: rootspan_gaps_open{k8s_cluster_name="eu", rootspan_gap_reason="forbidden"}
        values: 2x60
      - series: rootspan_gaps_open{k8s_cluster_name="eu", rootspan_gap_reason="skipped"}
        values: 1x60
    alert_rule_test:
      - {alertname: RootspanBlind, eval_time: 20m, exp_alerts: []}
      - alertname: RootspanBlind
        eval_time: 40m
        exp_alerts:
          - exp_labels: {severity: info, k8s_cluster_name: eu, rootspan_gap_reason: forbidden}
            exp_annotations:
              summary: rootspan cannot see all of eu (forbidden)
              description: Its page and its rootspan.gap log records say what is missing, and how to supply it.

  - name: a cluster with no readable pod is told once, though its gap is both pushed and scraped
    interval: 1m
    input_series:
      - series: rootspan_gaps_open{job="pushed", k8s_cluster_name="eu", rootspan_gap_reason="blind"}
        values: 1x60
      - series: rootspan_gaps_open{job="scraped", k8s_cluster_name="eu", rootspan_gap_reason="blind"}
        values: 1x60
      - series: rootspan_gaps_open{job="scraped", k8s_cluster_name="us", rootspan_gap_reason="forbidden"}
        values: 1x60
    alert_rule_test:
      - {alertname: RootspanSeesNoPods, eval_time: 4m, exp_alerts: []}
      - alertname: RootspanSeesNoPods
        eval_time: 6m
        exp_alerts:
          - exp_labels: {severity: critical, k8s_cluster_name: eu}
            exp_annotations:
              summary: rootspan can read no pod of eu
              description: It runs, but would miss most faults. Its page and its rootspan.gap log records say why.

  - name: the stand-in name of a cluster that has learnt its own is not missed
    interval: 1m
    input_series:
      - series: rootspan_heartbeat_seconds{k8s_cluster_name="unidentified"}
        values: 0+60x10 stale
    alert_rule_test:
      - {alertname: RootspanSilent, eval_time: 1h, exp_alerts: []}

  - name: steady loss is told, and one loss or duplicates are not
    interval: 1m
    input_series:
      - series: otelcol_rootspan_observations{job="rootspan", instance="c", outcome="lost"}
        values: 0+5x60
      - series: otelcol_rootspan_observations{job="rootspan", instance="c", outcome="damaged"}
        values: 0 1x60
      - series: otelcol_rootspan_observations{job="rootspan", instance="c", outcome="duplicate"}
        values: 0+5x60
    alert_rule_test:
      - {alertname: RootspanLosingObservations, eval_time: 10m, exp_alerts: []}
      - alertname: RootspanLosingObservations
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: warning, job: rootspan, instance: c, outcome: lost}
            exp_annotations:
              summary: Observations keep being lost at c
              description: Diagnoses may rest on an old picture. Read the collector's log, and look for full queues on the way to it.

  - name: a backlog is told once it stops draining
    interval: 1m
    input_series:
      - series: otelcol_rootspan_records_pending{job="rootspan", instance="c"}
        values: 0 3 0 4 0 3 0 4 0 3 0 5x20
    alert_rule_test:
      - {alertname: RootspanCannotSend, eval_time: 14m, exp_alerts: []}
      - alertname: RootspanCannotSend
        eval_time: 25m
        exp_alerts:
          - exp_labels: {severity: critical, job: rootspan, instance: c}
            exp_annotations:
              summary: Diagnoses are waiting to leave c
              description: An exporter keeps refusing them. The collector's log has the error.

  - name: a single drop is told
    interval: 1m
    input_series:
      - series: otelcol_rootspan_records_total{job="rootspan", instance="c", outcome="dropped"}
        values: 0x10 1x10
    alert_rule_test:
      - {alertname: RootspanDroppingDiagnoses, eval_time: 9m, exp_alerts: []}
      - alertname: RootspanDroppingDiagnoses
        eval_time: 12m
        exp_alerts:
          - exp_labels: {severity: warning, job: rootspan, instance: c}
            exp_annotations:
              summary: Diagnoses were dropped at c
              description: Open ones are sent again, but a short incident may be missing from the backend. The collector's log has the error.

  - name: lasting failure to post is told
    interval: 1m
    input_series:
      - series: otelcol_rootspan_alertmanager_posts{job="rootspan", instance="c", outcome="failed"}
        values: 0+12x30
    alert_rule_test:
      - {alertname: RootspanCannotAlert, eval_time: 8m, exp_alerts: []}
      - alertname: RootspanCannotAlert
        eval_time: 15m
        exp_alerts:
          - exp_labels: {severity: critical, job: rootspan, instance: c}
            exp_annotations:
              summary: c cannot post to an Alertmanager
              description: Its alerts lapse there after keep_alive. The collector's log has the error.
