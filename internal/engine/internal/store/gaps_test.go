package store

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rootspan/rootspan/internal/model/observation"
)

type coverage = observation.Coverage

func ofPods(status observation.CoverageStatus, namespace string) coverage {
	return coverage{Status: status, APIVersion: "v1", Kind: "Pod", Namespace: namespace, Subject: "pods", Text: fmt.Sprintf("Pods are %s.", status)}
}

func covered(all ...coverage) *Store {
	w := New()
	for _, c := range all {
		w.Observe(observation.Observation{Time: epoch, Coverage: &c})
	}
	return w
}

func TestGapsOfPods(t *testing.T) {
	alive, synced := coverage{Status: observation.Alive}, coverage{Status: observation.Synced}
	listed := func(namespace string) coverage { return ofPods(observation.Listed, namespace) }
	denied := func(namespace string) coverage { return ofPods(observation.Forbidden, namespace) }
	discovery := coverage{Status: observation.Unavailable, Subject: observation.DiscoverySubject, Text: "It does not answer."}
	for name, test := range map[string]struct {
		seen    []coverage
		reasons []string
	}{
		"a first list is under way":      {[]coverage{alive, ofPods(observation.Listing, "")}, nil},
		"they are denied":                {[]coverage{alive, denied("")}, []string{"blind", "forbidden"}},
		"they are denied in a dump":      {[]coverage{denied("")}, []string{"forbidden"}},
		"they were read, and then fail":  {[]coverage{alive, listed(""), ofPods(observation.Unavailable, "")}, []string{"blind", "unavailable"}},
		"the reason changes":             {[]coverage{alive, ofPods(observation.Unavailable, ""), denied("")}, []string{"blind", "forbidden"}},
		"one namespace stands in":        {[]coverage{alive, listed("a"), denied("")}, []string{"forbidden"}},
		"and is then denied too":         {[]coverage{alive, listed("a"), denied(""), denied("a")}, []string{"blind", "forbidden"}},
		"and then all are granted":       {[]coverage{alive, listed("a"), denied(""), denied("a"), listed("")}, nil},
		"one of two namespaces returns":  {[]coverage{alive, denied("a"), denied("b"), listed("b")}, []string{"forbidden"}},
		"discovery fails at the start":   {[]coverage{alive, discovery}, []string{"blind", "unavailable"}},
		"discovery fails later":          {[]coverage{alive, listed(""), discovery}, []string{"unavailable"}},
		"only other kinds are asked for": {[]coverage{alive, {Status: observation.Listing, Kind: "Node"}, synced}, []string{"blind"}},
	} {
		var reasons []string
		for _, gap := range covered(test.seen...).Gaps() {
			reasons = append(reasons, gap.Reason)
		}
		assert.Equal(t, test.reasons, reasons, name)
	}
}

func TestOneGapNamesEachNamespace(t *testing.T) {
	gaps := covered(ofPods(observation.Forbidden, "a"), ofPods(observation.Forbidden, "b"), ofPods(observation.Forbidden, "c")).Gaps()
	require.Len(t, gaps, 1)
	assert.Contains(t, gaps[0].Text, "b and c")
}

func TestForbiddenKindsDoNotCrowdOutTheLossOfPods(t *testing.T) {
	all := []coverage{{Status: observation.Alive}, ofPods(observation.Listed, "")}
	for i := range 500 {
		all = append(all, coverage{Status: observation.Forbidden, APIVersion: "example.com/v1", Kind: fmt.Sprint("Kind", i)})
	}
	w := covered(append(all, ofPods(observation.Forbidden, ""))...)
	assert.Equal(t, "blind", w.Gaps()[0].Reason)
	assert.EqualValues(t, 500-maxGaps, w.Dropped["gaps"])
}

func TestGapLapsesUnlessItIsRepeated(t *testing.T) {
	w := covered(coverage{Status: observation.Unavailable, Subject: "watch of pods", ValidFor: time.Minute})
	assert.Len(t, w.Gaps(), 1)
	w.Now = epoch.Add(2 * time.Minute)
	assert.Empty(t, w.Gaps())
}
