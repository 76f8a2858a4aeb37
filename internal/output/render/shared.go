package render

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/output/fleet"
)

// overall stands for a fault in a list: its only diagnosis, or one that sums up its clusters.
func overall(fault fleet.Fault) diagnosis.Diagnosis {
	first := fault[0]
	if !fault.Shared() {
		return *first
	}
	worst := slices.MaxFunc(fault, func(a, b *diagnosis.Diagnosis) int { return a.Severity.Rank() - b.Severity.Rank() })
	clusters := count(len(fault.Clusters()), "cluster")
	cause := strings.ReplaceAll(string(first.Cause.Base()), "_", " ")
	sum := diagnosis.Diagnosis{
		State: first.State, Severity: worst.Severity, Cause: first.Cause.Base(),
		Since: fault.Since(), ResolvedAt: fault.ResolvedAt(),
		Cluster: clusters, Root: diagnosis.Ref{Name: first.Shared},
		Title: fmt.Sprintf("The same fault in %s: %s (%s)", clusters, first.Shared, cause),
	}
	for _, d := range fault {
		sum.SymptomCount, sum.PodCount = sum.SymptomCount+d.SymptomCount, sum.PodCount+d.PodCount
	}
	return sum
}

// toldByFirst is the sentence that leads from a fault's clusters to the one diagnosis that is written out.
func toldByFirst(fault fleet.Fault) string {
	return "As seen in " + fault[0].Cluster + " (the JSON report tells each):"
}
