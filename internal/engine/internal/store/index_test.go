package store

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rootspan/rootspan/internal/model/observation"
)

var epoch = time.Date(2026, 3, 2, 12, 0, 0, 0, time.UTC)

func ref(kind, name string) observation.Ref {
	if kind == "Pod" {
		return observation.Ref{APIVersion: "v1", Kind: kind, Namespace: "shop", Name: name}
	}
	return observation.Ref{APIVersion: "apps/v1", Kind: kind, Namespace: "shop", Name: name}
}

func pick[T any](r *rand.Rand, items ...T) T { return items[r.IntN(len(items))] }

// anyHappening is something that can happen to a few pods and their owners.
func anyHappening(r *rand.Rand, now time.Time) observation.Observation {
	pod, set := ref("Pod", fmt.Sprint("p", r.IntN(6))), ref("ReplicaSet", pick(r, "web-1", "web-2"))
	seen := observation.Observation{Time: now}
	switch r.IntN(10) {
	case 0, 1:
		seen.Gone = &observation.Gone{Ref: pick(r, pod, pod, pod, set)}
	case 2:
		seen.Event = &observation.Event{Object: pod, Warning: true, Reason: "Unhealthy", Message: "Readiness probe failed", Count: pick(r, 1, ManyFailures)}
	case 3:
		seen.State = &observation.Object{Ref: set, Owners: []observation.Ref{ref("Deployment", "web")}}
	default:
		seen.State = &observation.Object{
			Ref: pod, UID: pick(r, "a", "a", "a", "b"), GenerateName: pick(r, "", "p"), Deleting: pick(r, time.Time{}, time.Time{}, now),
			Labels:     observation.PairsOf(pick(r, nil, map[string]string{"app": "web"}, map[string]string{"app": pick(r, "web", "db"), "tier": "front"})),
			Owners:     pick(r, nil, []observation.Ref{set}, []observation.Ref{set}, []observation.Ref{ref("Runner", "ci")}),
			Conditions: []observation.Condition{{Type: "Ready", Status: pick(r, "True", "True", "False")}},
			Pod:        &observation.Pod{Phase: pick(r, "Running", "Running", "Failed"), Scheduled: true, Node: pick(r, "n0", "n1")},
		}
	}
	return seen
}

func TestIndexesAgreeWithAScan(t *testing.T) {
	app, tier := observation.Requirement{Key: "app", Operator: "In", Values: []string{"web"}}, observation.Requirement{Key: "tier", Operator: "In", Values: []string{"front"}}
	selectors := []Selector{{app}, {app, tier}, {{Key: "tier", Operator: "DoesNotExist"}}}
	calm := 0
	for seed := range uint64(30) {
		r, w, now := rand.New(rand.NewPCG(seed, 1)), New(), epoch
		for range 300 {
			now = now.Add(pick(r, time.Second, time.Second, time.Hour))
			w.Observe(anyHappening(r, now))
			w.Expire()
			those := func(fits func(*Entry) bool) []string {
				return names(slices.DeleteFunc(w.All("Pod", "shop"), func(pod *Entry) bool { return !fits(pod) }))
			}
			s := pick(r, selectors...)
			require.Equal(t, those(func(pod *Entry) bool { return s.Matches(pod.Labels()) }), names(slices.Collect(w.Selected("shop", s))), "seed %d", seed)
			for _, pod := range w.All("Pod", "shop") {
				subject := pod.Subject()
				meant := func(pod *Entry) bool {
					return pod.Subject() == subject && pod.Deleting().IsZero() && pod.Phase() == "Running"
				}
				well := func(pod *Entry) bool { return meant(pod) && IsReady(pod) }
				total, ready := subject.CountPods()
				require.Len(t, those(meant), total, "seed %d", seed)
				require.Len(t, those(well), ready, "seed %d", seed)
				notable := slices.Contains(slices.Collect(subject.NotablePods), pod)
				require.Equal(t, subject == pod || !well(pod) || pod.history != nil, notable, "seed %d", seed)
				if !notable {
					calm++
				}
			}
		}
		for _, pod := range w.All("Pod", "shop") {
			w.Observe(observation.Observation{Gone: &observation.Gone{Ref: pod.Ref()}})
		}
		assert.Equal(t, New().byLabel, w.byLabel, "nothing outlives the pods")
	}
	assert.Greater(t, calm, 1000, "the play must reach calm pods")
}

func names(entries []*Entry) (all []string) {
	for _, e := range entries {
		all = append(all, e.Name())
	}
	return all
}

func TestSelectorsPastTheIndexStillFindTheirPods(t *testing.T) {
	w, labels := New(), map[string]string{}
	for i := range 2 * maxIndexedKeys {
		labels[fmt.Sprint("key", i)] = "yes"
	}
	w.Observe(observation.Observation{State: &observation.Object{Ref: ref("Pod", "web"), Labels: observation.PairsOf(labels)}})
	for key := range labels {
		assert.Len(t, slices.Collect(w.Selected("shop", Selector{{Key: key, Operator: "In", Values: []string{"yes"}}})), 1)
	}
	assert.Len(t, w.byLabel.keys["shop"], maxIndexedKeys)
}

func TestOnlyTheLatestRevisionsAndThoseWithPodsAreKeptWhole(t *testing.T) {
	revision := func(day, replicas int) observation.Observation {
		return observation.Observation{State: &observation.Object{
			Ref: ref("ReplicaSet", fmt.Sprint("web-", day)), Created: epoch.AddDate(0, 0, day), Owners: []observation.Ref{ref("Deployment", "web")},
			Template: &observation.Template{}, Body: observation.Body(fmt.Sprintf(`{"spec":{"replicas":%d}}`, replicas)),
		}}
	}
	for seed := range uint64(10) {
		w := New()
		for _, day := range rand.New(rand.NewPCG(seed, 1)).Perm(6) {
			w.Observe(revision(day, map[int]int{1: 3}[day]))
		}
		web := w.Find(ref("Deployment", "web"))
		require.Equal(t, []string{"web-5", "web-4", "web-1"}, names(web.Revisions()))
		assert.Len(t, web.Children("ReplicaSet"), 6, "the rest still exist")

		w.Observe(revision(2, 3))
		w.Observe(revision(1, 0))
		assert.Equal(t, []string{"web-5", "web-4", "web-2"}, names(web.Revisions()), "a rollback brings one back")
	}
}
