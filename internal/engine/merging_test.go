package engine_test

import (
	"cmp"
	"flag"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/observation"
	"github.com/rootspan/rootspan/test/truth"
)

var partners = flag.Int("partners", 1, "how many incidents each case is merged with")

const anyLogIsAController = "an object with no error of its own takes one from any log in which its name stands, as `main`, `default` and `k8s` do in many"

// These pairs are always merged. The second case of each is the one that is moved.
var knownMergingFailures = knownFailures{
	"founding-5-region+lab-operator-store-unreachable": anyLogIsAController,
	"lab-crash-nginx-directive+founding-4-snapshot":    anyLogIsAController,
	"loop-two-operators-one-name+lab-limit-java-heap":  anyLogIsAController,
}

func TestMergedCasesGiveBothAnswers(t *testing.T) {
	knownMergingFailures.requireCases(t)
	byName, pairs := map[string]incidentCase{}, slices.Collect(maps.Keys(knownMergingFailures))
	for _, c := range cases(t) {
		byName[c.name] = c
		if c.KnownFailure == "" {
			drawn := pairsOf(c, cases(t))
			require.NotEmpty(t, drawn, "%s can be merged with no other case", c.name)
			pairs = append(pairs, drawn...)
		}
	}
	slices.Sort(pairs)
	for _, pair := range slices.Compact(pairs) {
		t.Run(pair, func(t *testing.T) {
			t.Parallel()
			first, second, _ := strings.Cut(pair, "+")
			both := merged(byName[first], byName[second])
			violations := mistakes(replay(t, both.observations, both.Now), both.Diagnoses, both.Allow)
			logWhy(t, violations, both.observations, both.Now)
			knownMergingFailures.expect(t, violations)
		})
	}
}

// pairsOf draws the incidents that are added to a case.
func pairsOf(c incidentCase, all []incidentCase) (pairs []string) {
	all = slices.DeleteFunc(slices.Clone(all), func(other incidentCase) bool {
		return other.name == c.name || len(other.Diagnoses) == 0 || other.KnownFailure != "" || knownRenamingFailures[other.name] != ""
	})
	draws := map[string]uint64{}
	for _, other := range all {
		draws[other.name] = draw(c.name, other.name)
	}
	slices.SortFunc(all, func(a, b incidentCase) int { return cmp.Compare(draws[a.name], draws[b.name]) })
	for _, other := range all {
		if len(pairs) < *partners && !interact(c, other) {
			pairs = append(pairs, c.name+"+"+other.name)
		}
	}
	return pairs
}

// interact reports whether two truths cannot both hold in one cluster.
func interact(a, b incidentCase) bool {
	return shareAnObject(a, b) || shareAnAgent(a, b) || shareAnAgent(b, a) ||
		breaksDNS(a) && failsBy(b, diagnosis.DNSTimeout, diagnosis.DNSNotFound) ||
		breaksDNS(b) && failsBy(a, diagnosis.DNSTimeout, diagnosis.DNSNotFound)
}

func failsBy(c incidentCase, causes ...diagnosis.Cause) bool {
	return slices.ContainsFunc(c.Diagnoses, func(f truth.Fault) bool { return slices.Contains(causes, diagnosis.Cause(f.Cause[0]).Base()) })
}

// breaksDNS is true where the cluster's DNS ends up with a pod that is not ready, or lookups get no answer.
func breaksDNS(c incidentCase) bool {
	down := map[string]bool{}
	for _, o := range c.observations {
		if s := o.State; s != nil && s.Pod != nil && s.Labels["k8s-app"] == "kube-dns" {
			down[s.Name] = !s.Condition("Ready").True()
		} else if o.Gone != nil {
			delete(down, o.Gone.Name)
		}
	}
	return slices.Contains(slices.Collect(maps.Values(down)), true) || failsBy(c, diagnosis.DNSTimeout)
}

// shareAnAgent is true where a's root is a DaemonSet of a program that b runs too. A cluster has one of each such agent.
func shareAnAgent(a, b incidentCase) bool {
	programs := func(c incidentCase, fits func(observation.Ref) bool) (names []string) {
		for _, o := range c.observations {
			if s := o.State; s != nil && s.Kind == "DaemonSet" && s.Template != nil && fits(s.Ref) {
				containers := s.Template.Spec.Containers
				names = append(names, containers[len(containers)-1].Repository())
			}
		}
		return names
	}
	others := programs(b, func(observation.Ref) bool { return true })
	return slices.ContainsFunc(programs(a, func(ref observation.Ref) bool { return isAbout(a, ref) }), func(name string) bool { return slices.Contains(others, name) })
}

// shareAnObject is true where both are about an object whose name Kubernetes fixes.
func shareAnObject(a, b incidentCase) bool {
	return slices.ContainsFunc(a.observations, func(o observation.Observation) bool {
		return o.State != nil && (fixedNames[o.State.Name] || fixedKinds[o.State.Kind]) && isAbout(a, o.State.Ref) && isAbout(b, o.State.Ref)
	})
}
