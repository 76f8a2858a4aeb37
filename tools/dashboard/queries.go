package main

import "fmt"

// One collector's figures may arrive several times: pushed and scraped, through two jobs, or from an old
// and a new leader. So no query adds series up before it has taken the largest of those that say the same.

const (
	// silentAfter is five missed heartbeats, in seconds.
	silentAfter = 300
	// missedFor is how long a cluster that has stopped reporting is shown as silent, as in the alert RootspanSilent.
	missedFor = "1d"

	// silence is the seconds since each cluster's last heartbeat. It looks back, since the series of a dead
	// collector ends. A receiver reports as "unidentified" only until it has learnt its cluster's name.
	silence = "time() - max by (" + labelCluster + ") (max_over_time(rootspan_heartbeat_seconds{" +
		inCluster + ", " + labelCluster + `!="unidentified"}[` + missedFor + "]))"
	openGaps = "max by (" + labelCluster + ", rootspan_gap_reason) (rootspan_gaps_open{" + inCluster + "})"
)

// openByCause counts each open diagnosis once. Ids tell apart those of several
// agents in one cluster, and the gauge still counts those past the limit on series.
func openByCause(selector string) string {
	labels := labelCluster + ", " + labelNamespace + ", rootspan_diagnosis_class, " + labelCause + ", " + labelSeverity
	ids := fmt.Sprintf("count by (%[1]s) (group by (%[1]s, %[2]s) (rootspan_diagnosis_onset_seconds{%[3]s}))",
		labels, labelID, selector)
	return fmt.Sprintf(`max by (%s) (rootspan_diagnoses_open{%s} or label_replace(%s, "counted", "ids", "", ""))`,
		labels, selector, ids)
}

// orZero shows zero only while every cluster reports and can see, so that neither silence nor blindness looks healthy.
func orZero(expr string) string {
	return fmt.Sprintf(`%s or (0 * count(rootspan_heartbeat_seconds{%[2]s}) unless on () (%[3]s > %[4]d) `+
		`unless on () (rootspan_gaps_open{%[2]s, rootspan_gap_reason=~"blind|unreachable|silent"} > 0))`,
		expr, inCluster, silence, silentAfter)
}
