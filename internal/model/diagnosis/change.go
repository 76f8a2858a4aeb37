package diagnosis

import (
	"cmp"
	"slices"
	"time"
)

// Change is one write to an object by a person or a tool. Writes that only follow from it are not changes.
type Change struct {
	// Cluster is set by a collector, which may have several.
	Cluster string    `json:"cluster,omitempty"`
	Time    time.Time `json:"time"`
	Object  Ref       `json:"object"`
	// Writer is empty where the write left no trace of it.
	Writer string `json:"writer,omitempty"`
	Text   string `json:"text"`
	// UsedBy lists the workloads that the object affects: those that read a ConfigMap, or that a Service,
	// a policy or an autoscaler selects.
	UsedBy []Ref `json:"used_by,omitempty"`
}

// Concerns reports whether fits accepts the changed object, or a workload that it affects.
func (c Change) Concerns(fits func(Ref) bool) bool {
	return fits(c.Object) || slices.ContainsFunc(c.UsedBy, fits)
}

// LatestChangeFirst orders changes. It returns zero only for two that describe the same write.
func LatestChangeFirst(a, b Change) int {
	if byTime := b.Time.Compare(a.Time); byTime != 0 {
		return byTime
	}
	return cmp.Or(
		cmp.Compare(a.Cluster, b.Cluster),
		cmp.Compare(a.Object.String(), b.Object.String()),
		cmp.Compare(a.Text, b.Text),
	)
}

// Changes is the answer to what has changed since some time, the latest first.
type Changes struct {
	Now     time.Time `json:"now"`
	Since   time.Time `json:"since"`
	Changes []Change  `json:"changes"`
	// Total also counts the changes that were left out.
	Total int   `json:"total"`
	Gaps  []Gap `json:"gaps"`
}
