package engine_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/observation"
)

// eachCase runs a property with a generator of its own for every case, so that a failure repeats.
func eachCase(t *testing.T, property func(*testing.T, incidentCase, *rand.Rand)) {
	t.Helper()
	for i, c := range cases(t) {
		t.Run(c.name, func(t *testing.T) { property(t, c, rand.New(rand.NewPCG(1, uint64(i)))) })
	}
}

func TestDuplicatedObservationsChangeNothing(t *testing.T) {
	eachCase(t, func(t *testing.T, c incidentCase, random *rand.Rand) {
		var doubled []observation.Observation
		for _, o := range c.observations {
			doubled = append(doubled, slices.Repeat([]observation.Observation{o}, 1+random.IntN(3))...)
		}
		assert.Equal(t, replay(t, c.observations, c.Now).Diagnoses, replay(t, doubled, c.Now).Diagnoses)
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
		assert.Equal(t, replay(t, c.observations, c.Now).Diagnoses, replay(t, shuffled, c.Now).Diagnoses)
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

// rewrite passes observations through their JSON form.
func rewrite(t *testing.T, observations []observation.Observation, edit func(string) string) []observation.Observation {
	t.Helper()
	text, err := json.Marshal(observations)
	require.NoError(t, err)
	var rewritten []observation.Observation
	require.NoError(t, json.Unmarshal([]byte(edit(string(text))), &rewritten))
	return rewritten
}

// renamer puts a random prefix before the name of every namespace, node and workload, wherever it stands.
// Names that Kubernetes fixes, and single words, which are also English, stay.
func renamer(observations []observation.Observation, random *rand.Rand) func(string) string {
	renamed := map[string]string{}
	for _, o := range observations {
		if s := o.State; s != nil && slices.Contains([]string{"Namespace", "Node", "Deployment", "StatefulSet", "CronJob"}, s.Kind) &&
			strings.Contains(s.Name, "-") && !strings.HasPrefix(s.Name, "kube-") && !strings.HasPrefix(s.Name, "argocd-") {
			first, _, _ := strings.Cut(s.Name, "-")
			renamed[first] = fmt.Sprintf("%c%d-%s", 'a'+random.IntN(26), random.IntN(100), first)
		}
	}
	word := regexp.MustCompile(`(^|[^\w.-]|\\n)([a-z0-9]+)-`)
	return func(text string) string {
		return word.ReplaceAllStringFunc(text, func(found string) string {
			parts := word.FindStringSubmatch(found)
			if name, known := renamed[parts[2]]; known {
				return parts[1] + name + "-"
			}
			return found
		})
	}
}

func verdicts(report diagnosis.Report) []string {
	var lines []string
	for _, d := range report.Diagnoses {
		if d.Pages() {
			lines = append(lines, fmt.Sprint(d.Severity, " ", d.Class, " ", d.Cause, " ", d.Root.Kind, " ", d.SymptomCount))
		}
	}
	slices.Sort(lines)
	return lines
}

func TestRenamingChangesNoVerdict(t *testing.T) {
	eachCase(t, func(t *testing.T, c incidentCase, random *rand.Rand) {
		renamed := rewrite(t, c.observations, renamer(c.observations, random))
		assert.Equal(t, verdicts(replay(t, c.observations, c.Now)), verdicts(replay(t, renamed, c.Now)))
	})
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
		assert.Equal(t, verdicts(replay(t, c.observations, c.Now)), verdicts(replay(t, crowded, c.Now)))
	})
}

var timestamp = regexp.MustCompile(`\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d`)

func shifter(by time.Duration) func(string) string {
	const layout = "2006-01-02T15:04:05"
	return func(text string) string {
		return timestamp.ReplaceAllStringFunc(text, func(found string) string {
			at, err := time.Parse(layout, found)
			if err != nil || at.Year() < 2000 {
				return found
			}
			return at.Add(by).Format(layout)
		})
	}
}

// independent is true of two snapshots that share no object in trouble, and no fault of the whole cluster.
func independent(a, b incidentCase) bool {
	for _, c := range []incidentCase{a, b} {
		local := strings.HasPrefix(c.name, "crash-") || strings.HasPrefix(c.name, "stuck-") || strings.HasPrefix(c.name, "timeout-")
		if !local || strings.Contains(fmt.Sprint(c.Diagnoses), "/kube-") || slices.ContainsFunc(c.observations[:len(c.observations)-1], func(o observation.Observation) bool { return !o.Time.IsZero() }) {
			return false
		}
	}
	used := map[string]bool{}
	for _, o := range a.observations {
		if o.State != nil && o.State.Namespace != "kube-system" {
			used[o.State.Namespace] = o.State.Namespace != ""
		}
	}
	return !slices.ContainsFunc(b.observations, func(o observation.Observation) bool { return o.State != nil && used[o.State.Namespace] })
}

func TestIndependentCasesMergedGiveBothAnswers(t *testing.T) {
	all, random := cases(t), rand.New(rand.NewPCG(2, 2))
	for merged := 0; merged < 40; {
		a, b := all[random.IntN(len(all))], all[random.IntN(len(all))]
		if !independent(a, b) {
			continue
		}
		merged++
		t.Run(a.name+"+"+b.name, func(t *testing.T) {
			shifted := rewrite(t, b.observations, shifter(a.Now.Sub(b.Now)))
			both := slices.Concat(a.observations[:len(a.observations)-1], shifted)
			check(t, replay(t, both, a.Now), slices.Concat(a.Diagnoses, b.Diagnoses), slices.Concat(a.Allow, b.Allow))
		})
	}
}
