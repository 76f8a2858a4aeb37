// Package blame folds findings under their root causes.
//
// A link carries blame only if the symptom is of a kind that the cause can
// produce, and did not clearly begin before it. The links stand in one table,
// whose order breaks cycles. Findings that share a cause which is no finding of
// its own, such as a host or a webhook, are then given a root together.
package blame

import (
	"cmp"
	"slices"
	"time"

	"github.com/rootspan/rootspan/internal/engine/internal/detect"
	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/knowledge/rules"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
)

// onsetSlack allows for onsets being estimates, and for nodes and events reporting late.
const onsetSlack = 20 * time.Minute

type finding = detect.Finding

// edge says what a finding is a symptom of, and through what.
type edge struct {
	cause   *finding
	through string
	// rival is another finding that could as well be the cause.
	rival *finding
}

type graph struct {
	*store.Store
	rules     *rules.Set
	findings  []*finding
	bySubject map[*store.Entry][]*finding
	byKind    map[string][]*finding
	inSpace   map[string][]*finding // by namespace
	byName    map[string][]*finding
	asides    []*finding
	edges     map[*finding]edge
	shortcuts map[*finding]*finding               // see rootOf
	byOwner   map[*store.Entry][]*finding         // at any depth
	byMark    map[string][]*finding               // see writer.Marks; once asked for
	lists     map[any][]*finding                  // see once
	backends  map[*store.Entry][]*finding         // by Service, as far as asked for
	byLabel   map[string]*store.ByLabel[*finding] // by namespace, as far as asked for
	hostAt    map[string]string                   // by IP, as the strongest finding that knows both has it
	callers   map[string]*finding                 // by the host that they fail to call, once asked for
	stopped   map[any]*store.Entry                // see allAtZero
}

// Resolve returns one incident for each root cause, the one to fix first on top. It changes no finding.
func Resolve(w *store.Store, known *rules.Set, findings []*finding) []Incident {
	findings = slices.SortedFunc(slices.Values(findings), byStrength)
	onlySymptom := func(f *finding) bool { return f.OnlySymptom }
	callers := where(findings, onlySymptom)
	g := &graph{
		Store: w, rules: known, findings: slices.DeleteFunc(findings, onlySymptom),
		bySubject: map[*store.Entry][]*finding{}, byKind: map[string][]*finding{}, inSpace: map[string][]*finding{},
		byName: map[string][]*finding{}, edges: map[*finding]edge{}, backends: map[*store.Entry][]*finding{}, hostAt: map[string]string{},
		stopped: map[any]*store.Entry{}, byOwner: map[*store.Entry][]*finding{}, lists: map[any][]*finding{},
		byLabel: map[string]*store.ByLabel[*finding]{}, shortcuts: map[*finding]*finding{},
	}
	for _, f := range g.findings {
		g.index(f)
	}
	for _, link := range links {
		for _, f := range g.findings {
			if _, blamed := g.edges[f]; !blamed {
				candidates, through := link(g, f)
				g.blame(f, candidates, through)
			}
		}
	}
	g.groupShared()
	g.groupCrashes()
	g.attach(callers)
	return g.incidents()
}

// attach adds the callers whose Service is at fault. They come last, so that they can be no root and make no group.
func (g *graph) attach(callers []*finding) {
	for _, f := range callers {
		candidates, through := calledService(g, f)
		if g.blame(f, candidates, through); g.rootOf(f) != f {
			g.findings = append(g.findings, f)
		}
	}
}

func (g *graph) index(f *finding) {
	if f.Target.IP != "" && g.hostAt[f.Target.IP] == "" {
		g.hostAt[f.Target.IP] = f.Target.Host
	}
	if f.Advisory {
		g.asides = append(g.asides, f)
	}
	if f.Subject == nil {
		return
	}
	for _, owner := range g.Owners(f.Subject) {
		g.byOwner[owner] = append(g.byOwner[owner], f)
	}
	if f.Advisory {
		return
	}
	g.bySubject[f.Subject] = append(g.bySubject[f.Subject], f)
	g.byKind[f.Root.Kind] = append(g.byKind[f.Root.Kind], f)
	g.inSpace[f.Root.Namespace] = append(g.inSpace[f.Root.Namespace], f)
	g.byName[f.Root.Name] = append(g.byName[f.Root.Name], f)
	for _, pod := range f.Pods[:min(len(f.Pods), podsShown)] {
		g.byName[pod.Name] = append(g.byName[pod.Name], f)
		if parent := pod.Parent(); parent != nil {
			g.byName[parent.Name] = append(g.byName[parent.Name], f)
		}
	}
}

// byStrength puts first the finding that says most, and depends on no order of arrival.
func byStrength(a, b *finding) int {
	return cmp.Or(
		compareBools(a.InGracePeriod, b.InGracePeriod), compareBools(a.Relayed, b.Relayed), compareBools(a.IsVague(), b.IsVague()),
		b.Confidence.Rank()-a.Confidence.Rank(), b.Severity.Rank()-a.Severity.Rank(), a.Since.Compare(b.Since),
		store.CompareRefs(a.Root, b.Root), cmp.Compare(a.Cause, b.Cause), cmp.Compare(a.Explanation, b.Explanation),
	)
}

// compareBools puts false first.
func compareBools(a, b bool) int {
	switch {
	case a == b:
		return 0
	case b:
		return -1
	}
	return 1
}

// blame ties a finding to the strongest candidate that could have caused it.
func (g *graph) blame(f *finding, candidates []*finding, through string) {
	var best edge
	for _, cause := range candidates {
		switch {
		case cause.Advisory && through != itsController:
		case cause == best.cause || g.rootOf(cause) == f || g.clearlyBefore(f, cause):
		case best.cause == nil || byStrength(cause, best.cause) < 0:
			best = edge{cause: cause, through: through, rival: best.cause}
		case best.rival == nil:
			best.rival = cause
		}
	}
	if best.cause != nil {
		g.edges[f] = best
	}
}

func (g *graph) clearlyBefore(symptom, cause *finding) bool {
	// What only reports on others, or is part of the same object, has no onset of its own to go by.
	if symptom.Since.IsZero() || cause.Since.IsZero() || symptom.Relayed || symptom.Subject == cause.Subject || cause.Class == diagnosis.ReconcileLoop {
		return false
	}
	// Replacing a pod resets what is known of its onset, so the older a cause the more is allowed.
	return symptom.Since.Before(cause.Since.Add(-max(onsetSlack, 2*g.Now.Sub(cause.Since))))
}

// rootOf follows the edges. Only a root is ever given one, so a root once found stays on the way.
func (g *graph) rootOf(f *finding) *finding {
	e, blamed := g.edges[f]
	if !blamed {
		return f
	}
	g.shortcuts[f] = g.rootOf(cmp.Or(g.shortcuts[f], e.cause))
	return g.shortcuts[f]
}

func (g *graph) roots() []*finding {
	return where(g.findings, func(f *finding) bool { return g.edges[f].cause == nil })
}

// on returns the findings on the subject of an object.
func (g *graph) on(e *store.Entry) []*finding {
	if e == nil {
		return nil
	}
	return g.bySubject[e.Subject()]
}

// once keeps a list that many findings ask for, so that a storm does not cost the square of its size. The caller must not change it.
func (g *graph) once(key any, list func() []*finding) []*finding {
	if _, kept := g.lists[key]; !kept {
		g.lists[key] = slices.Clip(list())
	}
	return g.lists[key]
}

// strongest cuts a long list of candidates down to those that can come first.
func strongest(findings []*finding) []*finding {
	const enough = 16
	if len(findings) <= enough {
		return findings
	}
	findings = slices.SortedFunc(slices.Values(findings), byStrength)
	kept := slices.Clip(findings[:enough])
	// The strongest may all have begun too late for a symptom, so a weaker one stays if it reaches further back.
	reach := func(f *finding) time.Time {
		if isLoop(f) {
			return time.Time{}
		}
		return f.Since
	}
	earliest := reach(slices.MinFunc(kept, func(a, b *finding) int { return reach(a).Compare(reach(b)) }))
	for _, f := range findings[enough:] {
		if reach(f).Before(earliest) {
			kept, earliest = append(kept, f), reach(f)
		}
	}
	return kept
}

func where(findings []*finding, fits func(*finding) bool) []*finding {
	var kept []*finding
	for _, f := range findings {
		if fits(f) {
			kept = append(kept, f)
		}
	}
	return kept
}

func is(f *finding, causes ...diagnosis.Cause) bool {
	return slices.Contains(causes, f.Cause.Base())
}
