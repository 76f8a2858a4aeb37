package incident

import (
	"slices"
	"time"

	"github.com/rootspan/rootspan/internal/engine/internal/detect/enrich"
	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/phrase"
	"github.com/rootspan/rootspan/internal/model/redact"
)

// update is one call of Update.
type update struct {
	*Tracker
	w     *store.Store
	final bool
	// present and revised are by fingerprint. memberOf gives the fingerprint that each object is now part of.
	present, revised map[string]bool
	memberOf         map[diagnosis.Ref]string
	unwell           map[diagnosis.Ref]bool
	// starting holds the CronJobs whose next run is starting. That is routine, so it does not end their quiet period.
	starting map[diagnosis.Ref]bool
	// found holds the fingerprints of all incidents, open or not.
	found map[string]bool
	// vacated holds the roots whose episodes have no incident.
	vacated   map[diagnosis.Ref]bool
	recovered Past
}

// outlasted reports whether a period is over. If not, an Update falls due when it is.
func (u *update) outlasted(since time.Time, period time.Duration) bool {
	end := since.Add(period)
	if !end.After(u.w.Now) {
		return true
	}
	u.dueBy(end)
	return false
}

func (u *update) take(in Incident, held map[string]time.Time) {
	fingerprint := u.Fingerprint(in.Diagnosis)
	u.noteUnwell(in)
	e := u.open[fingerprint]
	if in.InGracePeriod && (!u.final || e != nil) {
		return
	}
	if e == nil {
		if u.holds(&in, fingerprint, held) {
			return
		}
		switch e = u.forerunner(in); {
		case e != nil:
			fingerprint = e.Published.Fingerprint
		case len(u.open) >= MaxOpen:
			u.Dropped++
			return
		default:
			e = u.begin(fingerprint, in)
		}
	}
	u.present[fingerprint] = true
	e.quietSince, e.relearn = time.Time{}, 0
	for _, member := range in.Members {
		if _, taken := u.memberOf[member]; !taken && !in.InGracePeriod {
			u.memberOf[member] = fingerprint
		}
	}
	u.revise(e, in)
}

func (u *update) noteUnwell(in Incident) {
	for _, member := range in.Members {
		if member.Kind == "CronJob" && in.InGracePeriod && in.Class != diagnosis.CrashLoop {
			u.starting[member] = true
		} else {
			u.unwell[member] = true
		}
	}
}

func (u *update) begin(fingerprint string, in Incident) *Episode {
	since := in.Since
	// An onset is an estimate, and may reach back into the last episode, whose id the new one would then get.
	if u.endedSince(fingerprint, in, since) {
		since = u.w.Now
	}
	e := &Episode{relapse: u.relapseOf(fingerprint), Published: diagnosis.Diagnosis{
		ID: digest(fingerprint+u.Scope, since.UTC().Format(time.RFC3339)), Fingerprint: fingerprint,
		Root: in.Root, Since: since.UTC(), OpenedAt: u.w.Now,
	}}
	u.open[fingerprint] = e
	return e
}

// endedSince reports whether an episode of a problem ended at or after a moment. It needs two lists: closed has
// every episode that ended here, and Past those that paged and recovered, under another leader too.
func (u *update) endedSince(fingerprint string, in Incident, moment time.Time) bool {
	endedHere := slices.ContainsFunc(u.closed, func(old diagnosis.Diagnosis) bool {
		return old.Fingerprint == fingerprint && !old.ResolvedAt.Before(moment)
	})
	return endedHere || u.Past.endedSince(in.Diagnosis, moment)
}

// relapseOf returns how long a problem was quiet, if it has come back soon after it was resolved. It is 0 otherwise.
func (u *update) relapseOf(fingerprint string) time.Duration {
	for _, old := range slices.Backward(u.closed) {
		quiet := u.w.Now.Sub(old.ResolvedAt) + u.ResolveAfter
		if old.Fingerprint == fingerprint && old.FoldedInto == "" && quiet <= 2*u.ResolveAfter {
			return quiet
		}
	}
	return 0
}

func (u *update) revise(e *Episode, in Incident) {
	key, old := revisionKeyOf(in), e.Published
	switch change := key.against(e.RevisionKey); {
	case old.Revision == 0 || change == worse || old.Class != in.Class:
	case change == same:
		e.milderSince = time.Time{}
		if !u.final {
			return
		}
	case u.final:
	default:
		if e.milderSince.IsZero() {
			e.milderSince = u.w.Now
		}
		if !u.outlasted(e.milderSince, u.ResolveAfter) || in.Unsettled && key.Confidence == diagnosis.Low {
			return
		}
	}
	// The engine that began an episode saw more of what led up to it than the cluster still shows.
	in.Changes = old.Changes
	if !e.adopted || len(old.Changes) == 0 {
		in.Changes = u.Changes(in, old.Since)
	}
	d := in.Rewritten(new(redact.Numbers).Replace)
	d.Earlier, d.EarlierCount = u.Past.like(d, old.OpenedAt)
	d.ID, d.Fingerprint, d.Root = old.ID, old.Fingerprint, old.Root
	d.Since, d.OpenedAt, d.UpdatedAt = old.Since, old.OpenedAt, old.UpdatedAt
	d.Cluster, d.State, d.Revision, d.Absorbed = u.Cluster, diagnosis.Open, old.Revision, old.Absorbed
	if first := old.FirstClass(); first != "" && first != d.Class {
		d.OpenedAs = first
	}
	if d.NextSteps == nil {
		d.NextSteps = []string{}
	}
	if d.Evidence == nil {
		d.Evidence = []diagnosis.Evidence{}
	}
	e.Published, e.RevisionKey, e.milderSince = d, key, time.Time{}
	u.revised[d.Fingerprint] = true
}

// miss handles an episode that is no longer an incident of its own.
func (u *update) miss(e *Episode, muted bool) []diagnosis.Diagnosis {
	d, now := e.Published, u.w.Now
	// An episode that pages is never folded into one that does not.
	if heir := u.heirOf(e); heir != nil && (heir.Published.Pages() || !d.Pages()) {
		if len(heir.Published.Absorbed) < maxAbsorbed {
			heir.Published.Absorbed = append(slices.Clone(heir.Published.Absorbed), d.ID)
			u.revised[heir.Published.Fingerprint] = true
		}
		d.FoldedInto = heir.Published.ID
		return u.close(d, "Folded into a deeper cause: "+heir.Published.Title)
	}
	if muted {
		return u.close(d, "Muted")
	}
	u.dueBy(now.Add(lookAgain))
	// What cannot be seen has not recovered, and neither has a workload whose new pods are not ready yet.
	if u.w.Blind(d.Root) || u.Unseen(d) || u.unwell[d.Root] && !u.final || u.w.Outage != nil {
		e.quietSince = time.Time{}
		return nil
	}
	if u.starting[d.Root] && !u.final {
		return nil
	}
	if e.quietSince.IsZero() {
		e.quietSince = now
	}
	if !u.final && !u.outlasted(e.quietSince, max(u.ResolveAfter, 2*e.relapse, e.relearn)) {
		return nil
	}
	d.RecoveredAt = e.quietSince
	ended := u.close(d, u.recovery(d, e.quietSince))
	if d.Pages() {
		u.recovered = append(u.recovered, endedOf(ended[0]))
	}
	return ended
}

// heirOf returns the episode that an episode's root is now part of. Where the root was only a stand-in, it returns the
// one that its symptoms are part of.
func (u *update) heirOf(e *Episode) *Episode {
	if fingerprint, found := u.memberOf[e.Published.Root]; found {
		return u.open[fingerprint]
	}
	for _, s := range e.Published.Symptoms {
		fingerprint, found := u.memberOf[s.Object]
		if !found {
			continue
		}
		if u.open[fingerprint].Published.Cause == e.Published.Cause || e.Published.Root.Kind == diagnosis.External {
			return u.open[fingerprint]
		}
	}
	return nil
}

func (u *update) recovery(d diagnosis.Diagnosis, at time.Time) string {
	text := "It lasted " + phrase.Duration(at.Sub(d.Since))
	switch root := u.w.Find(d.Root); {
	case d.Root.Kind == diagnosis.External:
	case u.w.Excludes(d.Root.Home()):
		text = phrase.Sentences(text, "Its namespace is no longer watched, so it may not have recovered")
	case root == nil || root.Gone:
		text = phrase.Sentences(text, "The object was deleted")
	default:
		write := enrich.LastWrite(u.w, u.Rules, root, d.OpenedAt, u.w.Now)
		if write != nil && d.Class != diagnosis.ReconcileLoop {
			text = phrase.Sentences(text, "Just before it recovered, "+write.Text)
		}
	}
	return text
}

func (u *update) close(d diagnosis.Diagnosis, resolution string) []diagnosis.Diagnosis {
	delete(u.open, d.Fingerprint)
	return []diagnosis.Diagnosis{u.resolve(d, resolution, u.w.Now)}
}
