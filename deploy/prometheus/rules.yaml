# Alerts on rootspan's own health. Diagnoses themselves come from the rootspan_alertmanager exporter.
# Counters are matched with and without _total, which the Collector adds or not according to its telemetry settings.
# Metrics may be both pushed and scraped, so a rule on a cluster takes the largest of its series and never their sum.
groups:
  - name: rootspan
    rules:
      # A receiver reports as "unidentified" only until it has learnt its cluster's name.
      - alert: RootspanSilent
        expr: time() - max by (k8s_cluster_name) (max_over_time(rootspan_heartbeat_seconds{k8s_cluster_name!="unidentified"}[1d])) > 300
        labels:
          severity: critical
        annotations:
          summary: rootspan has not reported on {{ $labels.k8s_cluster_name }} for over 5 minutes
          description: No diagnosis can arrive. The collector is down, or the cluster's DNS or network keeps it from speaking.

      - alert: RootspanAbsent
        expr: absent_over_time(rootspan_heartbeat_seconds[1d])
        for: 10m
        labels:
          severity: critical
        annotations:
          summary: rootspan reports on no cluster
          description: Check that the collector runs, has a metrics pipeline from rootspan_telemetry, and is scraped.

      - alert: RootspanSeesNoPods
        expr: max by (k8s_cluster_name) (rootspan_gaps_open{rootspan_gap_reason="blind"}) > 0
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: rootspan can read no pod of {{ $labels.k8s_cluster_name }}
          description: It runs, but would miss most faults. Its page and its rootspan.gap log records say why.

      - alert: RootspanBlind
        expr: max by (k8s_cluster_name, rootspan_gap_reason) (rootspan_gaps_open{rootspan_gap_reason!~"skipped|blind"}) > 0
        for: 30m
        labels:
          severity: info
        annotations:
          summary: rootspan cannot see all of {{ $labels.k8s_cluster_name }} ({{ $labels.rootspan_gap_reason }})
          description: Its page and its rootspan.gap log records say what is missing, and how to supply it.

      - alert: RootspanLosingObservations
        expr: sum by (job, instance, outcome) (increase({__name__=~"otelcol_rootspan_observations(_total)?", outcome=~"lost|damaged|refused"}[10m])) > 0
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: Observations keep being {{ $labels.outcome }} at {{ $labels.instance }}
          description: Diagnoses may rest on an old picture. Read the collector's log, and look for full queues on the way to it.

      - alert: RootspanCannotSend
        expr: min_over_time(otelcol_rootspan_records_pending[5m]) > 0
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: Diagnoses are waiting to leave {{ $labels.instance }}
          description: An exporter keeps refusing them. The collector's log has the error.

      - alert: RootspanDroppingDiagnoses
        expr: sum by (job, instance) (increase({__name__=~"otelcol_rootspan_records(_total)?", outcome="dropped"}[10m])) > 0
        labels:
          severity: warning
        annotations:
          summary: Diagnoses were dropped at {{ $labels.instance }}
          description: Open ones are sent again, but a short incident may be missing from the backend. The collector's log has the error.

      - alert: RootspanCannotAlert
        expr: sum by (job, instance) (increase({__name__=~"otelcol_rootspan_alertmanager_posts(_total)?", outcome="failed"}[5m])) > 0
        for: 10m
        labels:
          severity: critical
        annotations:
          summary: '{{ $labels.instance }} cannot post to an Alertmanager'
          description: Its alerts lapse there after keep_alive. The collector's log has the error.
