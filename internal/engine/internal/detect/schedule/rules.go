package schedule

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/rootspan/rootspan/internal/engine/internal/detect"
	"github.com/rootspan/rootspan/internal/engine/internal/finding"
	"github.com/rootspan/rootspan/internal/engine/internal/placement"
	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/observation"
	"github.com/rootspan/rootspan/internal/model/phrase"
	"github.com/rootspan/rootspan/internal/model/regex"
)

var (
	// awayFromVolume holds the scheduler's wordings, old and new, for a node that cannot reach a volume.
	awayFromVolume = regex.New(`volume node affinity|PersistentVolume's node affinity` +
		`|no available volume zone|satisfy plugin\(s\) \[[^\]]*VolumeBinding`)
	taintInTally = regex.New(`taint \{([^:}]+)`)
	amongPods    = regex.New(`anti-affinity|pod affinity|topology spread`)
)

// nodeFilter explains what a pod's rules leave of the nodes.
type nodeFilter struct {
	*detect.Pass
	*placement.Filter
	pod *store.Entry
}

// heldByVolume is true where the nodes that lack room could not reach the pod's volume anyway.
// The scheduler checks room first, so its tally need not say so.
func (s *nodeFilter) heldByVolume(tally string) bool {
	return s.VolumeRule != "" && len(s.Usable) == 0 && (awayFromVolume.MatchString(tally) || !s.All[0].Partial())
}

// explainRules names the rule that excludes the last nodes, and reports whether it will go on doing so.
func (s *nodeFilter) explainRules(f *finding.Finding) (hopeless bool) {
	f.Because(diagnosis.PlacementConstraints, finding.Stated, "%s", ruleInTally(f.Message, s.labelRule()))
	switch spread := phrase.List(s.pod.PodSpec().Spread); {
	case len(s.All) == 0:
		for _, found := range taintInTally.FindAllStringSubmatch(f.Message, -1) {
			f.Awaits = append(f.Awaits, found[1])
		}
		f.NotSeen = append(f.NotSeen, "the nodes, whose labels and taints would say more")
		if rule := s.labelRule(); rule != "" {
			f.Explain("It asks for nodes with %s", rule)
		}
	case len(s.Labelled) == 0:
		s.explainLabels(f)
		return true
	case len(s.NearVolumes) == 0:
		f.Why = s.VolumeRule + ", where it has no node"
		f.AddFix("Bring back a node there, or restore the data to a new volume", nil)
	case len(s.Usable) == 0:
		return s.explainTaints(f)
	case strings.Contains(f.Message, "free ports"):
		s.explainPorts(f)
	case strings.Contains(f.Message, "required features"):
		f.Cause = "placement_constraints.features"
		f.AddFix("Upgrade the nodes' kubelet and runtime, or drop the field that needs the feature",
			phrase.Kubectl("", "get", "nodes", "-o",
				"custom-columns=NAME:.metadata.name,FEATURES:.status.declaredFeatures"))
	case spread != "" && strings.Contains(f.Message, "missing required label"):
		f.Why = "the nodes that it may use lack the label for its " + spread
		f.AddFix("Label the nodes, or correct the topologyKey", nil)
	case spread != "" && amongPods.MatchString(f.Message):
		f.Why = fmt.Sprintf("its %s rules out the %s that it may use", spread, phrase.Count(len(s.Usable), "node"))
		f.AddFix("Add a node, run fewer replicas, or make the rule a preference; "+
			"in a rollout, allow maxUnavailable 1", nil)
	}
	return false
}

// ruleInTally words the first rule that the scheduler names, with the labels that the pod asks for.
func ruleInTally(tally, labels string) string {
	var taints []string
	for _, found := range taintInTally.FindAllStringSubmatch(tally, -1) {
		taints = append(taints, found[1])
	}
	naming := func(text, which string) string { return strings.TrimSuffix(text+" ("+which+")", " ()") }
	tally = awayFromVolume.ReplaceAllString(tally, "volume node affinity")
	for _, rule := range [][2]string{
		{"existing pods anti-affinity", "the anti-affinity of other pods keeps it off the nodes that it may use"},
		{"anti-affinity", "pod anti-affinity rules out the nodes that it may use"},
		{"pod affinity", "no node runs the pods that its affinity asks for"},
		{"topology spread", "its topology spread rules out the nodes that it may use"},
		{"free ports", "its host port is taken on the nodes that it may use"},
		{"volume node affinity", "its volume is tied to nodes that it cannot use"},
		{"not available on the node", "its devices are on a node that it cannot use"},
		{"required features", "no node declares the features that its spec needs"},
		{"scheduler-enforced node affinity", "the node affinity of its scheduler's profile rules out the nodes"},
		{"node affinity", naming("no node matches its node selector or affinity", labels)},
		{"selector", naming("no node matches its node selector", labels)},
		{"taint", naming("every node has a taint that it does not tolerate", phrase.List(taints))},
		{"unschedulable", "the nodes are cordoned"},
	} {
		if strings.Contains(tally, rule[0]) {
			return rule[1]
		}
	}
	return "its rules leave no node"
}

// selectorRules is the node selector, with the one node that a DaemonSet's pod is pinned to.
func (s *nodeFilter) selectorRules() (rules store.Selector) {
	selector := s.pod.PodSpec().NodeSelector
	for _, key := range slices.Sorted(maps.Keys(selector)) {
		rules = append(rules, observation.Requirement{Key: key, Operator: "In", Values: []string{selector[key]}})
	}
	if node := s.pod.NodeName(); node != "" {
		pinned := observation.Requirement{Key: "metadata.name", Operator: "In", Values: []string{node}, Field: true}
		rules = append(rules, pinned)
	}
	return rules
}

func (s *nodeFilter) labelRule() string {
	rules := s.selectorRules()
	if len(s.pod.PodSpec().NodeAffinity) > 0 {
		rules = append(rules, s.pod.PodSpec().NodeAffinity[0]...)
	}
	return rules.String()
}

func (s *nodeFilter) explainLabels(f *finding.Finding) {
	f.Why, f.Constraint = "no node has "+s.labelRule(), s.labelRule()
	for _, rule := range slices.Concat(s.selectorRules(), slices.Concat(s.pod.PodSpec().NodeAffinity...)) {
		alone := store.Selector{rule}
		if slices.ContainsFunc(s.All, placement.Matcher(nil, alone)) {
			continue
		}
		values := map[string]bool{}
		for _, n := range s.All {
			if value, present := n.Labels().Lookup(rule.Key); present {
				values[value] = true
			}
		}
		if f.Why = "no node has " + alone.String(); len(values) > 0 {
			f.Explain("The nodes have %s=%s", rule.Key, phrase.List(slices.Sorted(maps.Keys(values))))
		}
		f.Constraint = alone.String()
		f.AddFix("Correct the pod's node selector or affinity, or label a node",
			phrase.Kubectl("", "get", "nodes", "-L", rule.Key))
		break
	}
	f.AddEvidence(diagnosis.FromStatus, s.pod.Ref(), time.Time{},
		"asks for %s, which none of %s has", s.labelRule(), phrase.Count(len(s.All), "node"))
}

// explainPorts names a pod that holds one of the host ports.
func (s *nodeFilter) explainPorts(f *finding.Finding) {
	f.Cause = "placement_constraints.host_port"
	wanted := hostPorts(s.pod)
	for _, other := range s.PodsOn(s.Usable[0].Name()) {
		for _, port := range hostPorts(other) {
			if slices.Contains(wanted, port) && other.Phase() != "Succeeded" && other.Phase() != "Failed" {
				f.Why = fmt.Sprintf("its host port %d is taken on the nodes that it may use", port)
				f.Explain("On %s it is held by a pod of %s", other.NodeName(), phrase.Object(other.Subject().Ref()))
				f.AddEvidence(diagnosis.FromStatus, other.Ref(), time.Time{}, "hostPort %d", port)
				f.AddFix("Use another host port or none, or run fewer replicas; "+
					"in a rollout, allow maxUnavailable 1", nil)
				return
			}
		}
	}
}

func hostPorts(pod *store.Entry) (ports []int32) {
	for _, c := range pod.PodSpec().Containers {
		for _, port := range c.Ports {
			if port.Host != 0 {
				ports = append(ports, port.Host)
			}
		}
	}
	return ports
}
