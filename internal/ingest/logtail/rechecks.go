package logtail

import (
	"slices"
	"strings"
	"time"

	"golang.org/x/time/rate"

	"github.com/rootspan/rootspan/internal/model/observation"
)

// A ready pod can fail all its work and show that only in its log. Reading every log would be far too
// much, so a namespace gets a few rechecks of its ready pods after a change in it, or after a Service lost its pods.

const (
	// recentChange is the age up to which a write seen in a list is still a lead, that is a reason to read logs.
	recentChange = 15 * time.Minute
	// perRecheck bounds the workloads of one recheck, and maxLeads the names that pick them.
	perRecheck = 12
	maxLeads   = 8
	// Ready pods get at most readyBurst requests at once, then one each readyEvery.
	// At most maxReadyWaiting workloads wait for their turn.
	readyBurst      = 20
	readyEvery      = time.Second
	maxReadyWaiting = 256
	// drainReady is how many workloads a one-shot run reads, those under suspicion first.
	drainReady = 100
	// rereadAfter is how soon a log whose errors go on is read again.
	rereadAfter = 30 * time.Second
	readyLines  = 150
	// calmBytes is how much is passed on of a log with no such errors: enough to show that it was read.
	calmBytes = 2 << 10
)

// rechecksAfter gives the time from a lead to each recheck. A fault takes a while to fill a log, and a rollout to end.
var rechecksAfter = []time.Duration{30 * time.Second, 90 * time.Second, 5 * time.Minute}

// rechecks holds the namespaces that are under suspicion.
type rechecks struct {
	byNamespace map[string]*suspicion
	limiter     *rate.Limiter
	// unlimited is set for a one-shot run, which has a budget in place of a rate.
	unlimited bool
}

type suspicion struct {
	// leads are the names of what changed or failed. With wide, workloads that name none of them are read too.
	leads []string
	wide  bool
	// latest is the time of the latest lead, and read that of the last recheck.
	latest, read time.Time
}

func newRechecks() *rechecks {
	return &rechecks{byNamespace: map[string]*suspicion{}, limiter: rate.NewLimiter(rate.Every(readyEvery), readyBurst)}
}

// widens holds the kinds whose change is a lead. It says for each whether the change can harm workloads
// that do not name the object.
var widens = map[string]bool{
	"Service": true, "NetworkPolicy": true, "Deployment": true, "StatefulSet": true, "DaemonSet": true,
	"ConfigMap": false, "Secret": false,
}

func (r *rechecks) observe(o observation.Observation) {
	switch {
	case o.State != nil && o.State.Is("EndpointSlice"):
		// One that has had no pods for long is most likely a leftover, and concerns only those that name it.
		if written := lastWrite(o.State); o.State.Get("ready").Int() == 0 {
			name := o.State.Labels.Get("kubernetes.io/service-name")
			service := observation.Ref{Namespace: o.State.Namespace, Name: name}
			r.lead(service, o.Time, o.Time.Sub(written) < recentChange)
		}
	case o.State != nil:
		wide, leads := widens[o.State.Kind]
		if leads && o.State.BuiltIn() && o.Time.Sub(lastWrite(o.State)) < recentChange {
			r.lead(o.State.Ref, lastWrite(o.State), wide)
		}
	case o.Change != nil:
		inSpec := slices.ContainsFunc(o.Change.Fields, func(c observation.FieldChange) bool {
			return !strings.HasPrefix(c.Path, "status") && !strings.HasPrefix(c.Path, "metadata")
		})
		if wide, leads := widens[o.Change.Object.Kind]; leads && inSpec && o.Change.Object.BuiltIn() {
			r.lead(o.Change.Object, o.Time, wide)
		}
	case o.Gone != nil && (o.Gone.Is("Service") || o.Gone.Is("NetworkPolicy")):
		r.lead(o.Gone.Ref, o.Time, true)
	}
}

func lastWrite(o *observation.Object) time.Time {
	at := o.Created
	for _, m := range o.Managers {
		if m.Subresource != "status" && m.Time.After(at) {
			at = m.Time
		}
	}
	return at
}

func (r *rechecks) lead(ref observation.Ref, at time.Time, wide bool) {
	s := r.byNamespace[ref.Namespace]
	if s == nil {
		s = &suspicion{read: at}
		r.byNamespace[ref.Namespace] = s
	}
	if s.wide = s.wide || wide; at.After(s.latest) {
		s.latest = at
	}
	if !slices.Contains(s.leads, ref.Name) && ref.Name != "" {
		s.leads = append(s.leads[max(0, len(s.leads)+1-maxLeads):], ref.Name)
	}
}

// next is when the namespace is read again, or zero once its rechecks are done. While leads keep coming,
// it is read at intervals of rechecksAfter[0].
func (s *suspicion) next() time.Time {
	if s.latest.After(s.read) {
		return s.read.Add(rechecksAfter[0])
	}
	for _, after := range rechecksAfter {
		if due := s.latest.Add(after); due.After(s.read) {
			return due
		}
	}
	return time.Time{}
}

func (r *rechecks) allows(w *wanted, now time.Time) bool {
	return w.reason != suspected || r.unlimited || r.limiter.TokensAt(now) >= 1
}

func (r *rechecks) took(w *wanted, now time.Time) {
	if w.reason == suspected {
		r.limiter.AllowN(now, 1)
	}
}
