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

// queueRounds asks for the logs of the ready pods in the namespaces whose round is due.
func (t *Tailer) queueRounds(now time.Time) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for namespace, s := range t.rounds.byNamespace {
		switch next := s.next(); {
		case next.IsZero():
			delete(t.rounds.byNamespace, namespace)
		case !next.After(now):
			s.read = now
			chosen := slices.DeleteFunc(t.candidates(namespace, now), func(c candidate) bool { return c.rank == unsuspected })
			t.queueReady(chosen, perRound, now)
		}
	}
}

// queueAllReady is for a person who is asking now, and spends what is left of the budget on workloads under no suspicion too.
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
	t.rounds.unlimited = true
	t.queueReady(all, drainReady, now)
}

func (t *Tailer) queueReady(candidates []candidate, most int, now time.Time) {
	slices.SortFunc(candidates, func(a, b candidate) int { return cmp.Or(a.rank-b.rank, strings.Compare(a.key, b.key)) })
	for i, c := range candidates[:min(len(candidates), most)] {
		if len(t.queue.workloads) >= maxReadyWaiting {
			t.config.Dropped.Add(1)
			continue
		}
		for _, container := range c.profile.containers {
			request := Request{Namespace: c.namespace, Pod: c.pod, Container: container, Lines: readyLines, Timestamps: true}
			t.queue.put(&wanted{Request: request, workload: c.workload, reason: suspected, due: now.Add(time.Duration(i - most))})
		}
	}
}

// candidates leaves out a controller whose longer log was just read, since this one would take its place.
func (t *Tailer) candidates(namespace string, now time.Time) (all []candidate) {
	first := map[*workload]string{}
	isFirst := func(p pod) bool {
		w := p.workload
		return p.ready && !w.batch && now.Sub(w.controlled) > 2*maxInterval && len(w.waiting) == 0 && first[w] == ""
	}
	for name, p := range t.pods.byName[namespace].Where(isFirst) {
		first[p.workload] = name
	}
	s := cmp.Or(t.rounds.byNamespace[namespace], &suspicion{})
	for w, name := range first {
		c := candidate{w, name, unsuspected}
		switch {
		case slices.ContainsFunc(t.config.AskedAbout, func(asked string) bool { return name == asked || strings.HasPrefix(name, asked+"-") }):
			c.rank = askedAbout
		case slices.ContainsFunc(s.leads, func(lead string) bool { return strings.HasPrefix(name, lead+"-") || names(w.spec, lead) }):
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
	return slices.ContainsFunc(spec.Volumes, func(v observation.Volume) bool { return v.Source == name }) ||
		slices.ContainsFunc(spec.Containers, func(c observation.Container) bool {
			return slices.ContainsFunc(c.Command, func(word string) bool { return logread.Names(word, name) }) ||
				slices.ContainsFunc(c.Env.List(), func(env observation.EnvVar) bool { return env.From.Name == name || logread.Names(env.Value, name) })
		})
}

// complainsNow reports whether a log has errors that are still coming. A user's own signatures are not known here, and only the engine judges.
func complainsNow(text string) bool {
	const lately = 5 * time.Minute
	now := time.Now()
	return logread.MayComplain(text) && slices.ContainsFunc(logread.Parse(text).Complaints(rules.Builtin().Signatures, now), func(c logread.Complaint) bool {
		return !c.Over && (c.Match.Cause != diagnosis.Unknown || c.Match.Target.Known()) && now.Sub(c.Last) < lately
	})
}
