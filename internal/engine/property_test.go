package engine_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/cespare/xxhash/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rootspan/rootspan/internal/engine"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/observation"
	"github.com/rootspan/rootspan/internal/output/render"
)

var (
	seed    = flag.Uint64("seed", 1, "the seed of the properties")
	showWhy = flag.Bool("why", false, "log the report of each property that does not hold, as `rootspan diagnose --why` prints it")
)

// draw is a seeded number that depends on the words alone, so that a new case changes the draws of no other.
func draw(words ...string) uint64 { return xxhash.Sum64String(fmt.Sprint(*seed, words)) }

// eachCase runs a property with a generator of its own for every case, so that a failure repeats.
func eachCase(t *testing.T, property func(*testing.T, incidentCase, *rand.Rand)) {
	t.Helper()
	for _, c := range cases(t) {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			property(t, c, rand.New(rand.NewPCG(1, draw(c.name))))
		})
	}
}

var baselines sync.Map

// baseline returns the diagnoses of a case as it is. Tests share them, and so must not change them.
func baseline(t *testing.T, c incidentCase) []diagnosis.Diagnosis {
	t.Helper()
	known, _ := baselines.Load(c.name)
	diagnoses, found := known.([]diagnosis.Diagnosis)
	if !found {
		diagnoses = replay(t, c.observations, c.Now).Diagnoses
		baselines.Store(c.name, diagnoses)
	}
	return diagnoses
}

func expectNone(t *testing.T, violations []string) {
	t.Helper()
	if len(violations) > 0 {
		t.Errorf("the property does not hold (add -why to see the scores):\n%s", strings.Join(violations, "\n"))
	}
}

// logWhy logs how the roots were chosen, if there are violations and -why is set.
func logWhy(t *testing.T, violations []string, observations []observation.Observation, now time.Time) {
	t.Helper()
	if !*showWhy || len(violations) == 0 {
		return
	}
	e := engine.New(engine.Config{Cluster: "test", Why: true})
	for _, o := range observations {
		e.Replay(o)
	}
	report, err := e.Report(now)
	require.NoError(t, err)
	require.NoError(t, render.Write(t.Output(), render.FormatText, report))
}

// verdicts has a line for each diagnosis, with all that was decided and none of the wording.
func verdicts(diagnoses []diagnosis.Diagnosis) (lines []string) {
	for _, d := range diagnoses {
		var symptoms []string
		for _, s := range d.Symptoms {
			symptoms = append(symptoms, s.Object.String())
		}
		slices.Sort(symptoms)
		if d.SymptomCount > len(symptoms) {
			symptoms = nil // which of them are listed goes by their names
		}
		lines = append(lines, fmt.Sprintf("%s %s %s %s at %s, with %d symptoms %v", d.State, d.Severity, d.Class, d.Cause, d.Root, d.SymptomCount, symptoms))
	}
	return lines
}

// differences lists the lines that only one side has.
func differences(want, got []string) (lines []string) {
	got = slices.Clone(got)
	for _, line := range want {
		if i := slices.Index(got, line); i >= 0 {
			got = slices.Delete(got, i, i+1)
		} else {
			lines = append(lines, "lost: "+line)
		}
	}
	for _, line := range got {
		lines = append(lines, "new:  "+line)
	}
	return lines
}

func TestDuplicatedObservationsChangeNothing(t *testing.T) {
	eachCase(t, func(t *testing.T, c incidentCase, random *rand.Rand) {
		var doubled []observation.Observation
		for _, o := range c.observations {
			doubled = append(doubled, slices.Repeat([]observation.Observation{o}, 1+random.IntN(3))...)
		}
		assert.Equal(t, baseline(t, c), replay(t, doubled, c.Now).Diagnoses)
	})
}

func TestOrderOfTheFirstListChangesNothing(t *testing.T) {
	eachCase(t, func(t *testing.T, c incidentCase, random *rand.Rand) {
		shuffled := slices.Clone(c.observations)
		// A list is a run of observations of one time, each about another object.
		for start := 0; start < len(shuffled); {
			end, seen := start, map[string]bool{}
			for end < len(shuffled) && shuffled[end].Time.Equal(shuffled[start].Time) && listItem(shuffled[end]) != "" && !seen[listItem(shuffled[end])] {
				seen[listItem(shuffled[end])] = true
				end++
			}
			list := shuffled[start:end]
			random.Shuffle(len(list), func(i, j int) { list[i], list[j] = list[j], list[i] })
			start = max(end, start+1)
		}
		assert.Equal(t, baseline(t, c), replay(t, shuffled, c.Now).Diagnoses)
	})
}

func listItem(o observation.Observation) string {
	switch {
	case o.State != nil:
		return o.State.String()
	case o.Event != nil:
		return "event " + o.Event.Name
	case o.Log != nil && !o.Log.Client:
		return fmt.Sprint("log ", o.Log.Object, o.Log.Container, o.Log.Previous)
	}
	return ""
}

func TestHealthyObjectsChangeNoVerdict(t *testing.T) {
	eachCase(t, func(t *testing.T, c incidentCase, random *rand.Rand) {
		extra := newCluster(t, c.Now)
		for i := range 20 {
			if neighbour := c.observations[random.IntN(len(c.observations))].State; neighbour != nil && neighbour.Namespace != "" {
				name := fmt.Sprintf("%s/bystander%d", neighbour.Namespace, i)
				extra.deployment(name, 2, running)
				extra.service(name, fmt.Sprint("10.200.0.", i))
			}
		}
		for i := range extra.observed {
			extra.observed[i].Time = time.Time{}
		}
		last := len(c.observations) - 1
		crowded := slices.Concat(c.observations[:last], extra.observed, c.observations[last:])
		assert.Empty(t, differences(verdicts(baseline(t, c)), verdicts(replay(t, crowded, c.Now).Diagnoses)))
	})
}
