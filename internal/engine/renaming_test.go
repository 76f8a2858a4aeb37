package engine_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestRenamingChangesNoVerdict(t *testing.T) {
	eachCase(t, func(t *testing.T, c incidentCase, _ *rand.Rand) {
		r := newRenamer(c)
		renamed := rewriter{text: r.text}.observations(c.observations)
		for i, o := range renamed {
			if s := o.State; s != nil && s.Pod != nil {
				require.NotEqual(t, c.observations[i].State.Name, s.Name, "a pod kept its name")
			}
		}
		want := slices.Clone(baseline(t, c))
		for i, d := range want {
			want[i].Root, want[i].Symptoms = r.ref(d.Root), slices.Clone(d.Symptoms)
			for j, s := range d.Symptoms {
				want[i].Symptoms[j].Object = r.ref(s.Object)
			}
		}
		violations := differences(verdicts(want), verdicts(replay(t, renamed, c.Now).Diagnoses))
		logWhy(t, violations, renamed, c.Now)
		expectNone(t, violations)
	})
}
