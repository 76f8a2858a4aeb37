package incident

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"maps"
	"slices"

	"github.com/rootspan/rootspan/internal/model/diagnosis"
)

// Fingerprint names a problem, whatever its episode: its root and its class. An episode whose class has changed keeps
// the one that it began with.
func (t *Tracker) Fingerprint(d diagnosis.Diagnosis) string {
	own := t.ownFingerprint(d)
	return cmp.Or(t.carried[own], own)
}

// HasCause reports whether a root has an open episode of that class whose cause is known.
func (t *Tracker) HasCause(root diagnosis.Ref, class diagnosis.Class) bool {
	e := t.open[t.Fingerprint(diagnosis.Diagnosis{Root: root, Class: class})]
	return e != nil && e.Published.Cause != diagnosis.Unknown
}

func (t *Tracker) ownFingerprint(d diagnosis.Diagnosis) string {
	return digest(t.Cluster, d.Root.Kind, d.Root.Namespace, d.Root.Name, d.Class)[:16]
}

func digest(parts ...any) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q", parts))
	return hex.EncodeToString(sum[:16])
}

// noteCarried works out the fingerprints of the episodes that have changed their class. The class that such an episode
// began with gets a new fingerprint, so that it is a separate problem if it comes back.
func (t *Tracker) noteCarried() {
	t.carried = map[string]string{}
	for fingerprint, e := range t.open {
		if e.Published.OpenedAs != "" {
			t.carried[t.ownFingerprint(e.Published)] = fingerprint
			t.carried[fingerprint] = cmp.Or(t.carried[fingerprint], digest(fingerprint)[:16])
		}
	}
}

// forerunner returns an episode of the same root whose incident has gone, for a fault of another class to continue. For
// example, a rollout that timed out turns out to crash. A loop and an outage never share an episode.
func (u *update) forerunner(in Incident) *Episode {
	if !u.vacated[in.Root] || in.Class == diagnosis.ReconcileLoop {
		return nil
	}
	for _, fingerprint := range slices.Sorted(maps.Keys(u.open)) {
		e := u.open[fingerprint]
		d := e.Published
		isVacant := d.Root == in.Root && !u.found[fingerprint] && !u.present[fingerprint]
		if isVacant && d.Class != diagnosis.ReconcileLoop && (in.Severity != diagnosis.Info || !d.Pages()) {
			return e
		}
	}
	return nil
}
