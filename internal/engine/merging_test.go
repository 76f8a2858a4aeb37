package engine_test

import (
	"cmp"
	"flag"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

var partners = flag.Int("partners", 1, "how many incidents each case is merged with")

// trickyPairs are always merged, since each shares a name or a kind. The second case is the one that is moved.
var trickyPairs = []string{
	"founding-5-region+lab-operator-store-unreachable", "lab-crash-nginx-directive+founding-4-snapshot", "loop-two-operators-one-name+lab-limit-java-heap",
	"founding-4-snapshot+founding-3-silent", "chain-metrics-api-unavailable+founding-4-snapshot",
}

func TestMergedCasesGiveBothAnswers(t *testing.T) {
	byName, pairs := map[string]incidentCase{}, slices.Clone(trickyPairs)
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
			expectNone(t, violations)
		})
	}
}

// pairsOf draws the incidents that are added to a case.
func pairsOf(c incidentCase, all []incidentCase) (pairs []string) {
	all = slices.DeleteFunc(slices.Clone(all), func(other incidentCase) bool {
		return other.name == c.name || len(other.Diagnoses) == 0 || other.KnownFailure != ""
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
