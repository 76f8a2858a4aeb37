package finding

import (
	"cmp"
	"slices"
	"time"

	"github.com/rootspan/rootspan/internal/engine/internal/store"
)

// ranked is a finding with its main sort keys, so that they are worked out once.
type ranked struct {
	*Finding
	// weakness is least for the one that says most.
	weakness int
	since    time.Time
}

func rank(f *Finding) ranked {
	weakness := 0
	for _, weak := range [...]bool{f.InGracePeriod, f.Relayed, f.IsVague()} {
		weakness = 2*weakness + FalseFirst(weak, false)
	}
	const ranks = 16 // more than there are confidences or severities
	return ranked{f, (weakness*ranks-f.Confidence().Rank())*ranks - f.Severity.Rank(), f.Since}
}

func compareRanked(a, b ranked) int {
	if by := cmp.Or(a.weakness-b.weakness, a.since.Compare(b.since)); by != 0 {
		return by
	}
	if by := store.CompareRefs(a.Root, b.Root); by != 0 {
		return by
	}
	return cmp.Or(cmp.Compare(a.Cause, b.Cause), cmp.Compare(a.Stage, b.Stage),
		cmp.Compare(a.Container, b.Container), cmp.Compare(a.Rule, b.Rule), cmp.Compare(a.Message, b.Message))
}

// Compare puts first the finding that says most, and depends on no order of arrival.
func Compare(a, b *Finding) int { return compareRanked(rank(a), rank(b)) }

// Sorted returns findings in the order of Compare.
func Sorted(findings []*Finding) []*Finding {
	all := make([]ranked, len(findings))
	for i, f := range findings {
		all[i] = rank(f)
	}
	return inOrder(findings, func(i, j int) int { return compareRanked(all[i], all[j]) })
}

// SortedByRoot returns findings in the order of their objects' names.
func SortedByRoot(findings []*Finding) []*Finding {
	return inOrder(findings, func(i, j int) int { return store.CompareRefs(findings[i].Root, findings[j].Root) })
}

// inOrder sorts indexes and not pointers, since moving a pointer is slow while garbage is being collected.
func inOrder(findings []*Finding, compare func(i, j int) int) []*Finding {
	places := make([]int, len(findings))
	for i := range places {
		places[i] = i
	}
	slices.SortFunc(places, compare)
	sorted := make([]*Finding, len(places))
	for i, place := range places {
		sorted[i] = findings[place]
	}
	return sorted
}

// FalseFirst orders booleans.
func FalseFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case b:
		return -1
	}
	return 1
}
