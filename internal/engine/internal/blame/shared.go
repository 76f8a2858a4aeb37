package blame

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/phrase"
)

// A sharing finds the roots that have one cause, which is no finding of its own.
type sharing struct {
	// key is equal for findings that may share the cause, and empty for the rest.
	key func(*graph, *finding) string
	// root names the cause, and says through what it acts. A zero Ref makes the first of the group the root.
	root    func(*graph, []*finding) (diagnosis.Ref, string)
	atLeast int
	// asides lets a note on something that runs have this root too.
	asides bool
	// tell, if set, rewords a root that stands in for the cause.
	tell func(root *finding, group []*finding)
}

var sharings = []sharing{
	{key: switchedOffKey, root: switchedOffRoot, atLeast: 1, asides: true},
	{key: webhookKey, root: webhookRoot, atLeast: 1},
	{key: quotaKey, root: quotaRoot, atLeast: 2},
	{key: networkKey, root: networkRoot, atLeast: 2},
	{key: apiServerKey, root: apiServerRoot, atLeast: 2, tell: tellAPIServer},
	{key: resolverKey, root: resolverRoot, atLeast: 2},
	{key: targetKey, root: targetRoot, atLeast: 2},
	{key: accountKey, root: accountRoot, atLeast: 2},
	{key: cutOffKey, root: cutOffRoot, atLeast: 2},
	{key: egressKey, root: egressRoot, atLeast: 3},
	{key: podSecurityKey, root: podSecurityRoot, atLeast: 2},
	{key: missingAPIKey, root: theFirst(sameFault), atLeast: 2},
	{key: nodeKey, root: nodeRoot, atLeast: 2},
	{key: zoneKey, root: zoneRoot, atLeast: 2, tell: tellZone},
	{key: capacityKey, root: capacityRoot, atLeast: stormSize, tell: tellCapacity},
	{key: workloadsKey, root: theFirst(sameFault), atLeast: 2},
	{key: siblingKey, root: theFirst(sameFault), atLeast: 2},
	// A fingerprint is a root and a class, so two of those cannot stand apart.
	{key: func(_ *graph, f *finding) string {
		return f.Root.String() + " " + string(f.Class)
	}, root: theFirst(""), atLeast: 2},
}

func theFirst(through string) func(*graph, []*finding) (diagnosis.Ref, string) {
	return func(*graph, []*finding) (diagnosis.Ref, string) { return diagnosis.Ref{}, through }
}

func (g *graph) groupShared() {
	for _, s := range sharings {
		groups := map[string][]*finding{}
		for _, f := range g.roots() {
			if key := s.key(g, f); key != "" && (s.asides || !f.Advisory) {
				groups[key] = append(groups[key], f)
			}
		}
		for _, key := range slices.Sorted(maps.Keys(groups)) {
			if group := groups[key]; len(group) >= s.atLeast {
				g.unite(s, group)
			}
		}
	}
}

func (g *graph) unite(s sharing, group []*finding) {
	ref, through := s.root(g, group)
	root := group[0]
	if ref.Name != "" {
		if root = g.standIn(ref, group); s.tell != nil {
			s.tell(root, group)
		}
	}
	for _, f := range group {
		if f != root {
			g.edges[f] = edge{cause: root, through: through}
		}
	}
}

// standIn makes the finding for a shared cause, in the words of its first victim.
func (g *graph) standIn(ref diagnosis.Ref, group []*finding) *finding {
	root := *group[0]
	root.Root, root.Subject, root.Pods, root.Trigger = ref, g.Find(ref), nil, nil
	root.Facts, root.Headline = maps.Clone(root.Facts), ""
	root.Scope = cmp.Or(root.Scope, group[0].Root.Namespace)
	root.Symptom = "holds up " + phrase.Object(group[0].Root)
	root.Explanation = phrase.Sentences(phrase.Object(group[0].Root)+" "+group[0].Symptom, root.Explanation)
	if len(group) > 1 {
		root.Symptom = fmt.Sprintf("makes %d %s fail", len(group), phrase.Plural(commonKind(group)))
		root.Explanation = phrase.Sentences(fmt.Sprintf("%d objects fail in the same way, so the fault is not theirs", len(group)), root.Explanation)
		root.Evidence = slices.Concat(root.Evidence, group[1].Evidence[max(0, len(group[1].Evidence)-1):])
	}
	if root.Subject != nil && atZero(root.Subject) {
		tellSwitchedOff(&root, group[0])
	}
	tellNetwork(&root, group)
	g.findings = append(g.findings, &root)
	return &root
}

func commonKind(group []*finding) string {
	if !slices.ContainsFunc(group, func(f *finding) bool { return f.Root.Kind != group[0].Root.Kind }) {
		return group[0].Root.Kind
	}
	if !slices.ContainsFunc(group, func(f *finding) bool { return !store.IsWorkload(f.Root) }) {
		return "workload"
	}
	return "object"
}

func external(name string) diagnosis.Ref { return diagnosis.Ref{Kind: diagnosis.External, Name: name} }

func captured(f *finding, name string) string {
	if f.Match == nil {
		return ""
	}
	return f.Match.Group(name)
}
