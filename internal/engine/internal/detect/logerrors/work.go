package logerrors

import (
	"slices"
	"time"

	"github.com/rootspan/rootspan/internal/engine/internal/detect"
	"github.com/rootspan/rootspan/internal/engine/internal/detect/callee"
	"github.com/rootspan/rootspan/internal/engine/internal/finding"
	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/engine/internal/topology"
	"github.com/rootspan/rootspan/internal/engine/internal/wiring"
	"github.com/rootspan/rootspan/internal/knowledge/signature"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
)

// How long the errors must have gone on. A spec that agrees with them shortens the wait.
var (
	forErrors        = detect.Patience{Paging: 2 * time.Minute, Asked: 30 * time.Second}
	forContradiction = detect.Patience{Paging: time.Minute, Asked: detect.AtOnce}
)

const (
	// dumpLag is how long before a dump's moment one of its logs may have been collected.
	dumpLag = 45 * time.Second
	// youngPod is the age up to which any line of a pod's log is recent.
	youngPod = 15 * time.Minute
	// manyErrors is more errors than the retries of a normal start give.
	manyErrors = 10
)

// failsWork returns the finding for a complaint about a dependency, or nil.
// With contradicted, a spec confirms that the call cannot work.
func failsWork(p *detect.Pass, c complaint) (f *finding.Finding, contradicted bool) {
	f = start(p, c, "is ready and fails its work")
	if !isOfADependency(f) || c.Shrugged || !p.Within(c.log.Time, logLife) || !p.Within(c.Last, detect.RetryLimit) {
		return nil, false
	}
	f.Stage, f.Pods, f.Container = finding.Running, []*store.Entry{c.pod}, c.log.Container
	f.Around, f.FailsWork = c.Around, true
	if f.Container == "" && len(c.pod.PodSpec().Containers) > 0 {
		f.Container = c.pod.PodSpec().Containers[len(c.pod.PodSpec().Containers)-1].Name
	}
	f.Tally, f.LastFailed = c.Count, c.Last
	if f.Undated = c.First.IsZero() || c.Cut; c.First.IsZero() {
		f.NotSeen = append(f.NotSeen, "when those lines were written; kubectl logs --timestamps shows that")
		if c.Amid {
			f.LastFailed = c.read
		}
	}
	turnedAway := isTurnedAway(f)
	contradicted = callee.Examine(p, f)
	if callee.IsBesideItsWork(p, f) {
		return nil, false
	}
	wait := forContradiction
	if !contradicted {
		if wait = forErrors; !c.goesOn(p) || !turnedAway && !isNeeded(p, f) {
			return nil, false
		}
		f.OnlySymptom = c.saysLittle(p, f)
	}
	if c.Cut && c.Count >= manyErrors {
		wait.Asked = detect.AtOnce
	}
	// The grace period counts from the first error to the last, not to the present.
	f.InGracePeriod = !c.First.IsZero() &&
		(p.Waits(c.First.Add(p.Age(c.Last)), wait) || !contradicted && mayBeCatchingUp(p, f, c))
	if f.Culprit != nil {
		f.Culprit.NotSeen = append(f.Culprit.NotSeen, f.NotSeen...)
	}
	return f, contradicted
}

// isTurnedAway also recognises a database that wants a login, for which each client library has its own words.
func isTurnedAway(f *finding.Finding) bool {
	if f.Cause == diagnosis.Unauthorized && signature.IsOfAServer(f.Message) {
		f.Cause = "unauthorized.password"
	}
	return f.IsTurnedAway()
}

// saysLittle is true of an error that is no fault by itself, but shows how far another fault reaches.
// The callee's own log can confirm it.
func (c complaint) saysLittle(p *detect.Pass, f *finding.Finding) bool {
	if c.Match.ID == "" {
		return !callee.Confesses(p, f)
	}
	return c.Match.Rank == signature.Vague && !c.Unbroken && (f.Culprit == nil || !f.Culprit.Is(finding.ServiceProxy))
}

func isOfADependency(f *finding.Finding) bool {
	refused := f.IsTurnedAway() || f.Is(diagnosis.TLSError) || f.Cause == diagnosis.Unauthorized
	return (f.IsCall() || refused || f.Match.ID == "") && !topology.IsAPIServer(f.Target)
}

// goesOn reports whether the errors are still coming, going by the log alone.
func (c complaint) goesOn(p *detect.Pass) bool {
	if c.Last.IsZero() {
		return c.Count >= manyErrors && (c.Amid || p.Age(c.pod.Created()) < youngPod)
	}
	silence := c.Overdue()
	if c.log.Time.IsZero() {
		silence += dumpLag
	}
	// Among work that goes well, an error now and then is one that was retried.
	const often = 30 * time.Second
	return c.read.Sub(c.Last) <= silence && c.Count >= manyErrors/2 && (c.Pause <= often || !c.Amid)
}

// isNeeded tells a dependency from any host that a program happens to visit or to watch.
func isNeeded(p *detect.Pass, f *finding.Finding) bool {
	if service := p.ServiceAt(f.Target, f.Root.Namespace); service != nil {
		return !service.Serves(p.Subject)
	}
	if f.Is(diagnosis.DNSTimeout) {
		_, inCluster := wiring.ServiceName(p.Store, f.Target.Host, f.Root.Namespace)
		return inCluster
	}
	return f.Target.Known() && !f.Target.Local() && callee.IsConfigured(p, f)
}

// mayBeCatchingUp is true of recent errors that may only follow from the latest start of a pod in the
// callee's namespace.
func mayBeCatchingUp(p *detect.Pass, f *finding.Finding, c complaint) bool {
	const young = 5 * time.Minute
	if c.Last.Sub(c.First) > young {
		return false
	}
	namespace := f.Root.Namespace
	if service := p.ServiceAt(f.Target, namespace); service != nil {
		namespace = service.Namespace
	}
	lastReady := store.Derive(p.Store, "the pods that got ready last", namespace, []string{"Pod"},
		func() []*store.Entry { return lastToGetReady(p, namespace) })
	return slices.ContainsFunc(lastReady, func(pod *store.Entry) bool {
		return pod != c.pod && c.Last.Sub(wiring.ReadySince(pod)) < callee.CatchUp
	})
}

// lastToGetReady returns the two pods of a namespace that became ready last, leaving out those of Jobs.
func lastToGetReady(p *detect.Pass, namespace string) []*store.Entry {
	servesNobody := func(pod *store.Entry) bool { return pod.Subject().IsBatch() || !store.IsReady(pod) }
	ready := slices.DeleteFunc(slices.Clone(p.InOrder("Pod", namespace)), servesNobody)
	latestFirst := func(a, b *store.Entry) int { return wiring.ReadySince(b).Compare(wiring.ReadySince(a)) }
	slices.SortStableFunc(ready, latestFirst)
	return slices.Clone(ready[:min(len(ready), 2)])
}
