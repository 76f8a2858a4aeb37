package recreate

import (
	"slices"
	"time"

	"github.com/rootspan/rootspan/internal/engine/internal/detect"
	"github.com/rootspan/rootspan/internal/engine/internal/finding"
	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/phrase"
)

// fromSnapshot reports a workload whose pods, in one listing, are deleted young one after another
// while others are made. A scale-down deletes pods that were made together, and makes none.
func fromSnapshot(p *detect.Pass) bool {
	const young, apart = 2 * time.Minute, 2 * time.Second
	if !p.Asked || !store.IsWorkload(p.Subject.Ref()) || p.Subject.IsBatch() {
		return false
	}
	var births []time.Time
	var newest time.Time
	for pod := range p.Subject.NotablePods {
		switch {
		case pod.Created().IsZero() || p.Age(pod.Created()) > young:
		case pod.Deleting().IsZero():
			newest = detect.Later(newest, pod.Created())
		default:
			births = append(births, pod.Created())
		}
	}
	slices.SortFunc(births, time.Time.Compare)
	births = slices.CompactFunc(births, func(a, b time.Time) bool { return a.Sub(b).Abs() < apart })
	if len(births) < 2*minLives || !newest.After(births[len(births)-1]) {
		return false
	}
	f := start("keeps replacing its Pods", births)
	f.Because(diagnosis.RecreateLoop, finding.Inferred,
		"one is made about every %s, and deleted at once", period(births))
	f.Explain("%d of its pods, made one after another within %s, are being deleted, and new ones are still being made",
		len(births), span(births))
	f.AddEvidence(diagnosis.FromStatus, p.Subject.Ref(), time.Time{},
		"%d pods are Terminating, none older than %s", len(births), phrase.Duration(p.Age(births[0])))
	findDeleter(p, f)
	p.Report(f)
	return true
}
