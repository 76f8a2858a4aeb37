package topology

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/rootspan/rootspan/internal/engine/internal/finding"
	"github.com/rootspan/rootspan/internal/engine/internal/placement"
	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/knowledge/logread"
	"github.com/rootspan/rootspan/internal/knowledge/rules"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/observation"
)

// nodes leads to the nodes of a finding's pods, unless one of them is well: the fault then does not follow the nodes.
func (g *Graph) nodes(f *finding.Finding) []Edge {
	if f.Pod() == nil || f.Stage == finding.Scheduling || len(g.byKind["Node"]) == 0 {
		return nil
	}
	nodes := make([]*store.Entry, 0, maxEdges)
	for _, name := range f.Nodes() {
		node := g.Get("Node", "", name)
		if node == nil || len(g.On(node)) == 0 {
			return nil
		}
		nodes = append(nodes, node)
	}
	return edgesTo(Declared, fewNodes(nodes)...)
}

// fewNodes keeps the first and the last of a list. Nodes that fail together are grouped anyway, and a lost zone has
// thousands of findings on them.
func fewNodes[T any](list []T) []T {
	const few = 3
	if len(list) <= few {
		return list
	}
	return append(list[:few-1:few-1], list[len(list)-1])
}

func (g *Graph) possibleNodes(f *finding.Finding) []Edge {
	if f.Pod() == nil || len(g.byKind["Node"]) == 0 {
		return nil
	}
	nodes := placement.Candidates(g.Store, f.Pod())
	if len(nodes) == 0 {
		return nil
	}
	// Pods with the same rules share one list.
	return memo(g, &nodes[0], func() []Edge {
		return fewNodes(toSubjects(Declared, g.byKind["Node"], func(node *finding.Finding) bool {
			_, found := slices.BinarySearchFunc(nodes, node.Subject, store.Compare)
			return found
		}))
	})
}

// lostNodes leads to the lost nodes on which another pod has one of a pod's claims.
// Where that pod is gone and the error names none, any lost node may hold the volume.
func (g *Graph) lostNodes(f *finding.Finding) (edges []Edge) {
	lost := memo(g, VolumeHeldBy, func() []Edge {
		isLost := func(node *finding.Finding) bool { return node.Is(diagnosis.NodeNotReady) }
		return toSubjects(Guessed, g.byKind["Node"], isLost)
	})
	holdsItsClaim := func(other *store.Entry) bool { return sharesClaim(f.Pod(), other) }
	for _, edge := range lost {
		if f.Pod() != nil && slices.ContainsFunc(g.PodsOn(edge.To.Name()), holdsItsClaim) {
			edges = append(edges, Edge{Basis: Declared, To: edge.To})
		}
	}
	if edges == nil && !strings.Contains(f.Message, "used by pod") {
		return backed(lost)
	}
	return edges
}

func sharesClaim(a, b *store.Entry) bool {
	return a.Namespace == b.Namespace && slices.ContainsFunc(a.PodSpec().Volumes, func(own observation.Volume) bool {
		claim := own.Claim(a.Name())
		isSame := func(v observation.Volume) bool { return v.Claim(b.Name()) == claim }
		return claim != "" && slices.ContainsFunc(b.PodSpec().Volumes, isSame)
	})
}

func (g *Graph) fillers(f *finding.Finding) []Edge {
	all := memo(g, FilledBy, func() []*finding.Finding {
		fillsNone := func(other *finding.Finding) bool { return !other.Is(finding.FillsNode) }
		return slices.DeleteFunc(slices.Clone(g.findings), fillsNone)
	})
	return toSubjects(Observed, all, func(filler *finding.Finding) bool {
		return filler.Node == f.Root.Name && filler.Resource == f.Resource
	})
}

// budgets leads from a node, or the machine behind it, to the budgets that keep it from being drained.
func (g *Graph) budgets(f *finding.Finding) []Edge {
	nodes := []string{f.Root.Name}
	if f.Subject != nil {
		nodes = append(nodes, f.Subject.Get("status.nodeName").Str, f.Subject.Get("status.nodeRef.name").Str)
	}
	return toSubjects(Declared, g.byKind["PodDisruptionBudget"], func(budget *finding.Finding) bool {
		return budget.Node != "" && slices.Contains(nodes, budget.Node) || f.Is(diagnosis.DisruptionBudget)
	})
}

// nodeProvisioners leads to the failing autoscalers, and to the machines that never became nodes and could have taken
// the pod.
func (g *Graph) nodeProvisioners(f *finding.Finding) []Edge {
	spec := cmp.Or(podSpec(f), &observation.PodSpec{})
	type key struct{ needsNode string }
	needs := fmt.Sprint(spec.NodeSelector, spec.NodeAffinity, spec.Tolerations, f.Constraint, f.Awaits)
	couldHostIt := func(pool *store.Entry) bool { return g.couldHost(pool, f, spec) }
	return memo(g, key{needs}, func() (edges []Edge) {
		var machines []*finding.Finding
		for _, edge := range g.withRole(rules.NodeProvisioner) {
			if e := edge.To; !store.IsWorkload(e.Ref()) {
				if e.Deleting().IsZero() && !e.Get("status.nodeRef").Exists() && couldHostIt(e) {
					machines = append(machines, g.On(e)...)
				}
			} else if f.Constraint == "" || slices.ContainsFunc(g.pools(), couldHostIt) {
				edges = append(edges, edge)
			}
		}
		slices.SortFunc(machines, finding.Compare)
		return append(edges, toSubjects(Declared, machines, nil)...)
	})
}

// pools returns the objects that stand for nodes, or for sets of them.
func (g *Graph) pools() []*store.Entry {
	return memo(g, "pools", func() (pools []*store.Entry) {
		for _, kind := range g.CustomKinds() {
			if all := g.InOrder(kind, ""); len(all) > 0 && g.rules.KindHasRole(all[0].Ref(), rules.NodeProvisioner) {
				pools = append(pools, all...)
			}
		}
		return pools
	})
}

// couldHost reports whether a machine could take a pod. The machine or its owners must name the labels that the pod
// asks for, and have no taint that keeps it off.
func (g *Graph) couldHost(machine *store.Entry, f *finding.Finding, spec *observation.PodSpec) bool {
	var offered strings.Builder
	for _, e := range g.withOwners(machine) {
		fmt.Fprint(&offered, e.Labels().Map(), e.Body())
		for _, taint := range e.Get("spec.@dig:taints|@flatten").Array() {
			tolerates := func(t observation.Toleration) bool { return t.Key == "" || t.Key == taint.Get("key").Str }
			if !slices.ContainsFunc(spec.Tolerations, tolerates) {
				return false
			}
		}
	}
	spells := func(r observation.Requirement) bool {
		// Kubernetes' own labels are on every node, and are seldom spelt out.
		return r.Operator != "In" || f.Constraint == "" && strings.Contains(r.Key, "kubernetes.io/") ||
			slices.ContainsFunc(r.Values, func(value string) bool { return logread.Names(offered.String(), value) })
	}
	for key, value := range spec.NodeSelector {
		if !spells(observation.Requirement{Key: key, Operator: "In", Values: []string{value}}) {
			return false
		}
	}
	spellsAll := func(term []observation.Requirement) bool {
		return !slices.ContainsFunc(term, func(r observation.Requirement) bool { return !spells(r) })
	}
	return len(spec.NodeAffinity) == 0 || slices.ContainsFunc(spec.NodeAffinity, spellsAll)
}

// drainers leads to the failed Jobs that were to drain or cordon a node which a pod could use, and which is still
// cordoned.
func (g *Graph) drainers(f *finding.Finding) []Edge {
	if f.Pod() == nil || !strings.Contains(f.Constraint, "node.kubernetes.io/unschedulable") {
		return nil
	}
	return memo(g, CordonedBy, func() []Edge {
		isSchedulable := func(node *store.Entry) bool { return !node.Get("spec.unschedulable").Bool() }
		cordoned := slices.DeleteFunc(slices.Clone(g.InOrder("Node", "")), isSchedulable)
		return toSubjects(Declared, g.byKind["Job"], func(job *finding.Finding) bool {
			said := fmt.Sprint(job.Subject.Labels().Map())
			for _, c := range containers(&finding.Finding{Subject: job.Subject}) {
				said += " " + c.Name + " " + strings.Join(c.Command, " ")
			}
			return (logread.Names(said, "drain") || logread.Names(said, "cordon")) &&
				slices.ContainsFunc(cordoned, func(node *store.Entry) bool { return logread.Names(said, node.Name()) })
		})
	})
}
