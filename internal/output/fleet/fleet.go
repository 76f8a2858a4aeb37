// Package fleet finds the same fault in several clusters, such as one bad image or one outside host that is down.
//
// Each cluster has its own engine, which cannot see the others, so this is done where their diagnoses meet.
// It goes by what a diagnosis names as Shared: a chart that is broken alike everywhere is not found.
package fleet

import (
	"cmp"
	"slices"
	"time"

	"github.com/rootspan/rootspan/internal/model/diagnosis"
)

// maxLag is how long after one cluster the next may begin to fail. A rollout reaches clusters in waves.
const maxLag = time.Hour

// Fault is one thing to fix: a single diagnosis, or those of several clusters in the order of the report.
// They are all open or all resolved.
type Fault []*diagnosis.Diagnosis

// Shared reports whether the fault is in several clusters.
func (f Fault) Shared() bool { return len(f) > 1 }

// Clusters returns the names of its clusters, sorted.
func (f Fault) Clusters() []string {
	names := make([]string, len(f))
	for i, d := range f {
		names[i] = d.Cluster
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// Since is when it began in the first cluster.
func (f Fault) Since() time.Time { return onset(slices.MinFunc(f, byOnset)) }

// ResolvedAt is when it ended in the last cluster, and zero while it is open.
func (f Fault) ResolvedAt() time.Time {
	byEnd := func(a, b *diagnosis.Diagnosis) int { return a.ResolvedAt.Compare(b.ResolvedAt) }
	return slices.MaxFunc(f, byEnd).ResolvedAt
}

func onset(d *diagnosis.Diagnosis) time.Time { return cmp.Or(d.Since, d.OpenedAt) }

func byOnset(a, b *diagnosis.Diagnosis) int { return onset(a).Compare(onset(b)) }

// Faults puts each diagnosis into one fault, which takes the place of its first diagnosis.
// The faults point into the slice.
func Faults(diagnoses []diagnosis.Diagnosis) []Fault {
	waveOf := waves(diagnoses)
	faults := make([]Fault, 0, len(diagnoses))
	places := map[*diagnosis.Diagnosis]int{}
	for i := range diagnoses {
		d := &diagnoses[i]
		first, shared := waveOf[d]
		if place, begun := places[first]; begun {
			faults[place] = append(faults[place], d)
			continue
		}
		if shared {
			places[first] = len(faults)
		}
		faults = append(faults, Fault{d})
	}
	return faults
}

// waves maps each diagnosis that shares its fault with another cluster to the one that began first.
func waves(diagnoses []diagnosis.Diagnosis) map[*diagnosis.Diagnosis]*diagnosis.Diagnosis {
	type likeness struct {
		cause  diagnosis.Cause
		shared string
		state  diagnosis.State
		pages  bool // a note must not hide among problems, nor a problem under a note
	}
	alike := map[likeness]Fault{}
	for i := range diagnoses {
		if d := &diagnoses[i]; d.Shared != "" {
			key := likeness{d.Cause.Base(), d.Shared, d.State, d.Pages()}
			alike[key] = append(alike[key], d)
		}
	}
	waveOf := map[*diagnosis.Diagnosis]*diagnosis.Diagnosis{}
	for _, rest := range alike {
		slices.SortStableFunc(rest, byOnset)
		for len(rest) > 0 {
			n := 1
			for n < len(rest) && onset(rest[n]).Sub(onset(rest[n-1])) <= maxLag {
				n++
			}
			if wave := rest[:n]; len(wave.Clusters()) > 1 {
				for _, d := range wave {
					waveOf[d] = wave[0]
				}
			}
			rest = rest[n:]
		}
	}
	return waveOf
}
