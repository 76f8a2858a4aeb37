package blame

import (
	"cmp"
	"maps"
	"slices"

	"github.com/rootspan/rootspan/internal/engine/internal/finding"
	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/engine/internal/topology"
	"github.com/rootspan/rootspan/internal/engine/internal/work"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
)

// Grouping is how findings came together with no edge between them: a topology.Vertex, or one of these.
type Grouping string

// The groupings that are no vertex.
const (
	SameFault    Grouping = "same fault"
	SameObject   Grouping = "same object"
	ScaledToZero Grouping = "scaled to zero"
	// Accused is for a finding whose Culprit is the root.
	Accused Grouping = "accused"
	// SameOnset is for a storm of crashes whose logs were not read. LikeTheRest is for such crashes where the logs that
	// were read agree.
	SameOnset   Grouping = "same onset"
	LikeTheRest Grouping = "like the rest"
)

// StandIn is a root that has no finding of its own. It takes its class and cause from the first of its victims.
type StandIn struct {
	Grouping
	Victims []*finding.Finding
}

// stormSize is how many workloads must fail alike before that alone ties them together.
const stormSize = 10

// witnesses says how many unrelated roots must fail on a vertex for the fault to be the vertex's. The narrower vertices
// come first.
var witnesses = []struct {
	topology.Vertex
	needed int
}{
	{topology.Webhook, 1}, {topology.Quota, 2}, {topology.PodNetwork, 2}, {topology.APIServer, 2},
	{topology.Resolver, 2}, {topology.EmptyService, 1}, {topology.Host, 2}, {topology.Credentials, 2},
	{topology.NodeNetwork, 2}, {topology.Egress, 3}, {topology.PodSecurity, 2},
	{topology.Provisioner, 2}, {topology.Output, 2}, {topology.Scheduler, 2}, {topology.Manager, 2},
	{topology.Node, 2}, {topology.Zone, 2}, {topology.Capacity, stormSize},
}

// keyCost is the work of a key that reads a finding's error.
const keyCost = 10

func (t *trial) planGroups(plan *work.Plan) {
	rootsCost := func() int { return len(t.unchosen) }
	for _, w := range witnesses {
		keyOf := func(f *finding.Finding) string { return t.FailsOn(f, w.Vertex) }
		// A vertex is named in the step that finds it, while it is sure to exist.
		plan.Then(rootsCost, func() {
			t.eachGroup(w.needed, keyOf, func(group []*finding.Finding) {
				how := Grouping(w.Vertex)
				if ref := t.Name(w.Vertex, group); ref.Name != "" {
					t.tie(group, t.standIn(&finding.Finding{Root: ref, Subject: t.Find(ref)}, how, group), how)
				} else {
					t.tiePeers(group, how)
				}
			})
		})
	}
	for _, keyOf := range []func(*finding.Finding) string{oneRepairKey, t.siblingKey} {
		alike := groups{}
		work.Each(plan, t.roots, work.Flat[*finding.Finding](keyCost), func(f *finding.Finding) {
			alike.add(keyOf(f), f)
		})
		plan.Then(rootsCost, func() { alike.each(2, t.tieSiblings) })
	}
	plan.Then(rootsCost, t.groupByFingerprint)
}

func (t *trial) tieSiblings(group []*finding.Finding) {
	if owner := t.templateOf(group); owner != nil {
		t.tie(group, t.standIn(&finding.Finding{Root: owner.Ref(), Subject: owner}, SameFault, group), SameFault)
	} else {
		t.tiePeers(group, SameFault)
	}
}

// tiePeers makes the first of a group its root. The muted ones are tied apart, since none causes the others' fault,
// and a muted root would silence them all.
func (t *trial) tiePeers(group []*finding.Finding, how Grouping) {
	byMute := map[bool][]*finding.Finding{}
	for _, f := range group {
		muted := t.IsMuted(f)
		byMute[muted] = append(byMute[muted], f)
	}
	for _, peers := range byMute {
		t.tie(peers, peers[0], how)
	}
}

func (t *trial) groupByFingerprint() {
	// A fingerprint is a root and a class, so two findings that share both must be one diagnosis.
	fingerprint := func(f *finding.Finding) string { return f.Root.String() + " " + string(f.Class) }
	faults := map[string]*finding.Finding{}
	t.eachGroup(1, fingerprint, func(group []*finding.Finding) {
		faults[fingerprint(group[0])] = group[0]
		t.tie(group, group[0], SameObject)
	})
	// An advisory finding goes under the fault with its fingerprint, so that it cannot replace that fault.
	sharesWithFault := func(f *finding.Finding) bool { return f.Advisory && faults[fingerprint(f)] != nil }
	for _, note := range where(t.roots(), sharesWithFault) {
		t.tie([]*finding.Finding{note}, faults[fingerprint(note)], SameObject)
	}
}

// starvedWitnesses is how many unrelated workloads must be slow on one node for the fault to be the node's.
const starvedWitnesses = 3

// groupStarved blames a node on which many things time out. Ready workloads that miss their own deadlines on that node
// are folded under it too.
func (t *trial) groupStarved() {
	loadedNode := func(f *finding.Finding) string { return t.FailsOn(f, topology.NodeLoad) }
	t.eachGroup(starvedWitnesses, loadedNode, func(group []*finding.Finding) {
		ref := t.Name(topology.NodeLoad, group)
		// Probes that are only late now and then harm nobody.
		if ref.Name == "" || !slices.ContainsFunc(group, func(f *finding.Finding) bool { return !f.OnlySymptom }) {
			return
		}
		late := where(t.roots(), func(f *finding.Finding) bool {
			timesOut := f.FailsWork && f.Class == diagnosis.Timeout
			return timesOut && f.Pod() != nil && f.Pod().NodeName() == ref.Name && !slices.Contains(group, f)
		})
		root := t.standIn(&finding.Finding{Root: ref, Subject: t.Find(ref)}, Grouping(topology.NodeLoad), group)
		t.tie(append(group, late...), root, Grouping(topology.NodeLoad))
	})
}

func (t *trial) eachGroup(atLeast int, keyOf func(*finding.Finding) string, unite func([]*finding.Finding)) {
	all := groups{}
	for _, f := range t.roots() {
		all.add(keyOf(f), f)
	}
	all.each(atLeast, unite)
}

// groups holds roots by a key.
type groups map[string][]*finding.Finding

func (g groups) add(key string, f *finding.Finding) {
	if key != "" && !f.Advisory {
		g[key] = append(g[key], f)
	}
}

func (g groups) each(atLeast int, unite func([]*finding.Finding)) {
	maps.DeleteFunc(g, func(_ string, group []*finding.Finding) bool { return len(group) < atLeast })
	for _, key := range slices.Sorted(maps.Keys(g)) {
		unite(g[key])
	}
}

func (t *trial) tie(group []*finding.Finding, root *finding.Finding, how Grouping) {
	signs := []finding.Sign{{Score: len(group), Text: "so many objects fail alike: " + string(how)}}
	if how == Accused {
		signs[0].Text = "the way in which it fails shows a fault in that object"
	}
	for _, f := range group {
		if c := t.cases[f]; f != root {
			c.Chosen = &Hypothesis{Symptom: f, Cause: root, Group: how, Signs: signs, Score: len(group)}
			c.Hypotheses = slices.Insert(c.Hypotheses, 0, c.Chosen)
		}
	}
}

// standIn fills in a root from its first victim.
func (t *trial) standIn(root *finding.Finding, how Grouping, victims []*finding.Finding) *finding.Finding {
	ref, subject := root.Root, root.Subject
	*root = *victims[0]
	root.Root, root.Subject, root.Pods, root.Trigger = ref, subject, nil, nil
	root.Scope = cmp.Or(root.Scope, victims[0].Root.Namespace)
	switch how {
	case Grouping(topology.APIServer):
		root.Cause, root.Basis, root.Doubts = diagnosis.APIUnavailable, finding.Inferred, nil
	case Grouping(topology.NodeNetwork), Grouping(topology.Egress):
		root.Basis, root.Doubts = finding.Inferred, nil
	case Grouping(topology.NodeLoad):
		root.Class, root.Cause, root.Basis, root.Doubts = diagnosis.Timeout, finding.Overloaded, finding.Inferred, nil
		root.Flags = finding.Flags{InGracePeriod: root.InGracePeriod, Traced: root.Traced}
		root.Detail, root.Stage = finding.Detail{Delay: root.Delay}, finding.NoStage
	case Grouping(topology.EmptyService):
		root.Class, root.Cause, root.Basis, root.Doubts = diagnosis.Stuck, diagnosis.NoEndpoints, finding.Stated, nil
	default:
	}
	t.add(root)
	t.standIns[root] = &StandIn{how, victims}
	return root
}

// standInAtZero is a candidate for a workload with no replicas, which is no fault until something needs it.
func (t *trial) standInAtZero(e *store.Entry) *finding.Finding {
	if t.stopped[e] == nil {
		t.stopped[e] = &finding.Finding{
			Root: e.Ref(), Subject: e, Severity: diagnosis.Critical, Cause: "scaled_to_zero",
		}
		t.cases[t.stopped[e]] = &Case{}
	}
	return t.stopped[e]
}

// adoptStopped makes a root of each workload with no replicas that a finding was folded under.
func (t *trial) adoptStopped() {
	victims, order := map[*finding.Finding][]*finding.Finding{}, []*finding.Finding{}
	for _, f := range t.findings {
		if chosen := t.cases[f].Chosen; chosen != nil && t.stopped[chosen.Cause.Subject] == chosen.Cause {
			if victims[chosen.Cause] == nil {
				order = append(order, chosen.Cause)
			}
			victims[chosen.Cause] = append(victims[chosen.Cause], f)
		}
	}
	for _, root := range order {
		t.standIn(root, ScaledToZero, victims[root])
	}
}
