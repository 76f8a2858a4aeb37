package logtail

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/rootspan/rootspan/internal/knowledge/logread"
	"github.com/rootspan/rootspan/internal/knowledge/rules"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/observation"
)

// candidate is a ready pod that stands for its workload.
type candidate struct {
	*workload
	pod string
	// rank is lower the more it is under suspicion.
	rank int
}

// The ranks.
const (
	askedAbout = iota
	namesALead
	besideALead
	unsuspected
)

// queueRechecks asks for the logs of the ready pods in the namespaces whose recheck is due.
func (t *Tailer) queueRechecks(now time.Time) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for namespace, s := range t.rechecks.byNamespace {
		switch next := s.next(); {
		case next.IsZero():
			delete(t.rechecks.byNamespace, namespace)
		case !next.After(now):
			s.read = now
			isUnsuspected := func(c candidate) bool { return c.rank == unsuspected }
			chosen := slices.DeleteFunc(t.candidates(namespace, now), isUnsuspected)
			t.queueReady(chosen, perRecheck, now)
		}
	}
}

// queueAllReady is for a person who is asking now. It spends what is left of the budget even on workloads
// that are under no suspicion.
func (t *Tailer) queueAllReady(now time.Time) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if !t.config.ReadyPods {
		return
	}
	var all []candidate
	for namespace := range t.pods.byName {
		all = append(all, t.candidates(namespace, now)...)
	}
	t.rechecks.unlimited = true
	t.queueReady(all, drainReady, now)
}

func (t *Tailer) queueReady(candidates []candidate, most int, now time.Time) {
	slices.SortFunc(candidates, func(a, b candidate) int {
		return cmp.Or(a.rank-b.rank, strings.Compare(a.key, b.key))
	})
	for i, c := range candidates[:min(len(candidates), most)] {
		if len(t.queue.workloads) >= maxReadyWaiting {
			t.config.Dropped.Add(1)
			continue
		}
		for _, container := range c.profile.containers {
			request := Request{
				Namespace: c.namespace, Pod: c.pod, Container: container, Lines: readyLines, Timestamps: true,
			}
			due := now.Add(time.Duration(i - most))
			t.queue.put(&wanted{Request: request, workload: c.workload, reason: suspected, due: due})
		}
	}
}

// candidates leaves out a controller whose longer log was just read, since a shorter log would replace that.
func (t *Tailer) candidates(namespace string, now time.Time) (all []candidate) {
	first := map[*workload]string{}
	isFirst := func(p pod) bool {
		w := p.workload
		return p.ready && !w.batch && now.Sub(w.controlled) > 2*maxInterval && len(w.waiting) == 0 && first[w] == ""
	}
	for name, p := range t.pods.byName[namespace].Where(isFirst) {
		first[p.workload] = name
	}
	s := cmp.Or(t.rechecks.byNamespace[namespace], &suspicion{})
	for w, name := range first {
		c := candidate{w, name, unsuspected}
		isAsked := func(asked string) bool { return name == asked || strings.HasPrefix(name, asked+"-") }
		namesLead := func(lead string) bool { return strings.HasPrefix(name, lead+"-") || names(w.spec, lead) }
		switch {
		case slices.ContainsFunc(t.config.AskedAbout, isAsked):
			c.rank = askedAbout
		case slices.ContainsFunc(s.leads, namesLead):
			c.rank = namesALead
		case s.wide:
			c.rank = besideALead
		}
		all = append(all, c)
	}
	return all
}

// names reports whether a pod's settings or volumes have a name in them.
func names(spec *observation.PodSpec, name string) bool {
	inVolume := func(v observation.Volume) bool { return v.Source == name }
	inWord := func(word string) bool { return logread.Names(word, name) }
	inVariable := func(env observation.EnvVar) bool { return env.From.Name == name || logread.Names(env.Value, name) }
	inContainer := func(c observation.Container) bool {
		return slices.ContainsFunc(c.Command, inWord) || slices.ContainsFunc(c.Env.List(), inVariable)
	}
	return slices.ContainsFunc(spec.Volumes, inVolume) || slices.ContainsFunc(spec.Containers, inContainer)
}

// complainsNow reports whether a log has errors that are still coming. It does not know a user's own
// signatures, and leaves the judging to the engine.
func complainsNow(text string) bool {
	const lately = 5 * time.Minute
	now := time.Now()
	if !logread.MayComplain(text) {
		return false
	}
	complaints := logread.Parse(text).Complaints(rules.Builtin().Signatures, now)
	return slices.ContainsFunc(complaints, func(c logread.Complaint) bool {
		return !c.Over && (c.Match.Cause != diagnosis.Unknown || c.Match.Target.Known()) && now.Sub(c.Last) < lately
	})
}
