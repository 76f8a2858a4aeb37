package incident

import (
	"cmp"
	"maps"
	"time"

	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/phrase"
)

// blamed says of which incident an object is a symptom, or was until lately.
type blamed struct {
	fingerprint  string
	root         diagnosis.Ref
	peer         bool      // it has the same fault as the root, and does not follow from it
	since, until time.Time // until is zero while it is still a symptom
}

// noteBlame remembers each symptom for as long as it may outlast its root.
func (u *update) noteBlame(incidents []Incident) {
	now := u.w.Now
	if u.blamed == nil {
		u.blamed = map[diagnosis.Ref]blamed{}
	}
	maps.DeleteFunc(u.blamed, func(_ diagnosis.Ref, b blamed) bool {
		return !b.until.IsZero() && now.Sub(b.until) > max(store.LongestBackOff, u.ResolveAfter)
	})
	for ref, b := range u.blamed {
		if b.until.IsZero() {
			b.until = now
			u.blamed[ref] = b
		}
	}
	u.found, u.vacated = map[string]bool{}, map[diagnosis.Ref]bool{}
	for _, in := range incidents {
		fingerprint := u.Fingerprint(in.Diagnosis)
		u.found[fingerprint] = true
		for _, ref := range in.Peers {
			since := cmp.Or(u.blamed[ref].since, now)
			u.blamed[ref] = blamed{fingerprint: fingerprint, root: in.Root, peer: true, since: since}
		}
		for _, ref := range in.Dependents {
			u.blamed[ref] = blamed{fingerprint: fingerprint, root: in.Root, since: cmp.Or(u.blamed[ref].since, now)}
		}
	}
	for fingerprint, e := range u.open {
		if !u.found[fingerprint] {
			u.vacated[e.Published.Root] = true
		}
	}
}

// holds reports whether an incident that has no episode must wait before it gets one. A final update holds nothing
// back, and shows as info what is only left over from a root that has recovered.
func (u *update) holds(in *Incident, fingerprint string, held map[string]time.Time) bool {
	if u.leftOver(in) {
		in.Severity = diagnosis.Info
		in.Explanation = phrase.Sentences(in.Explanation,
			"It has not had time to recover since the fault that it was a symptom of")
		return !u.final
	}
	since, wasHeld := held[fingerprint]
	if !wasHeld {
		since = u.w.Now.Add(-u.Lag)
	}
	// Between two runs a crash loop can pass for another class of fault, which would close its episode.
	if u.final || !in.Unsettled && !u.vacated[in.Root] || u.outlasted(since, u.Hold) {
		return false
	}
	u.held[fingerprint] = since
	return true
}

// firstLook is how long objects and logs may take to arrive. A root that lasted less than this may have come only from
// the order of their arrival.
const firstLook = 15 * time.Second

// leftOver is true of a former symptom that has not had time to recover. It gets the quiet period, and a crash loop
// also gets one run that begins after the root has recovered.
func (u *update) leftOver(in *Incident) bool {
	b, was := u.blamed[in.Root]
	if !was || b.until.IsZero() || in.InGracePeriod || u.final && b.until.Sub(b.since) < firstLook {
		return false
	}
	if u.outlasted(b.until, u.timeToRecover(in, b)) {
		return false
	}
	// Nothing but its symptoms shows whether an outside root has recovered.
	if b.root.Kind == diagnosis.External {
		u.unwell[b.root] = true
	}
	return true
}

func (u *update) timeToRecover(in *Incident, b blamed) time.Duration {
	rootGone := !u.found[b.fingerprint]
	switch recovered := rootGone && !b.peer; {
	case recovered && !in.LastTry.IsZero() && !in.LastTry.After(b.until):
		return max(u.ResolveAfter, store.LongestBackOff)
	case recovered && in.Class != diagnosis.CrashLoop:
		return u.ResolveAfter
	case u.final:
		return 0
	case in.Unsettled, rootGone && b.peer: // a log on its way, or the root's next exit, may tie the two again
		return u.ResolveAfter
	}
	return u.Hold
}
