package engine_test

import (
	"cmp"
	"flag"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

var partners = flag.Int("partners", 1, "how many incidents each case is merged with")

const anyLogIsAController = "an object with no error of its own takes one from any log in which its name stands, as `main`, `default` and `k8s` do in many"

// These pairs are always merged. The second case of each is the one that is moved.
var knownMergingFailures = knownFailures{
	"founding-5-region+lab-operator-store-unreachable":  anyLogIsAController,
	"lab-crash-nginx-directive+founding-4-snapshot":     anyLogIsAController,
	"loop-two-operators-one-name+lab-limit-java-heap":   anyLogIsAController,
	"founding-4-snapshot+founding-3-silent":             "providerConfigRef: {name: default} is taken to refer to an object of any kind by that name, here an Installation",
	"chain-metrics-api-unavailable+founding-4-snapshot": "a stuck namespace goes to the first broken APIService by name, though its error names the other",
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
