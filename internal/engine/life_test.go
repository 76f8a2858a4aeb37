package engine_test

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rootspan/rootspan/internal/engine"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/observation"
)

var young = options{metadata: `, creationTimestamp: "2026-03-02T12:00:00Z"`}

// crashOnce plays one run of pod i of a/web that is killed for memory, and the back-off after it.
func (c *cluster) crashOnce(i, restarts int) {
	last := ""
	if restarts > 0 {
		last = "lastState: {terminated: {exitCode: 137, reason: OOMKilled, startedAt: @24s, finishedAt: @22s}}"
	}
	c.pod("Deployment", "a/web", i, fmt.Sprintf(`phase: Running, conditions: [{type: Ready, status: "True"}], containerStatuses: [{name: app, ready: true, restartCount: %d, state: {running: {startedAt: @0s}}, %s}]`, restarts, last), young)
	c.wait(4 * time.Second)
	c.pod("Deployment", "a/web", i, crashing(restarts, 137, "OOMKilled"), young)
	c.wait(20 * time.Second)
}

func TestACrashLoopFromItsThirdExitToRecovery(t *testing.T) {
	c := newCluster(t, epoch)
	c.deployment("a/web", 1, running)
	c.crashOnce(0, 0)
	c.crashOnce(0, 1)
	require.Empty(t, c.revisions)
	c.crashOnce(0, 2)
	require.Len(t, c.revisions, 1)

	for restarts := 3; restarts < 9; restarts++ {
		c.crashOnce(0, restarts)
	}
	c.remove("Pod", "a/web-0")
	for restarts := range 8 {
		c.crashOnce(1, restarts)
	}
	require.Len(t, c.revisions, 1, "neither a moment of Running nor a new pod is news")

	c.remove("Pod", "a/web-1")
	c.workload("Deployment", "a/web", 1, running, options{container: "resources: {limits: {memory: 1Gi}}"})
	assert.Empty(t, c.wait(time.Minute))
	resolved := c.wait(2 * time.Minute)
	require.Len(t, resolved, 1)
	assert.Equal(t, diagnosis.Resolved, resolved[0].State)
	assert.Equal(t, c.revisions[0].ID, resolved[0].ID)
	assert.Equal(t, 2, resolved[0].Revision)
	assert.Contains(t, resolved[0].Resolution, "It lasted 7 min")
	assert.Contains(t, resolved[0].Resolution, "limits.memory")

	for restarts := range 3 {
		c.crashOnce(0, restarts)
	}
	again := c.revisions[len(c.revisions)-1]
	assert.Equal(t, resolved[0].Fingerprint, again.Fingerprint)
	assert.NotEqual(t, resolved[0].ID, again.ID)
}

func TestADeeperRootTakesOver(t *testing.T) {
	c := newCluster(t, epoch)
	c.service("data/db", "10.96.0.5")
	c.crashes("a/web", refused)
	assert.Empty(t, c.wait(10*time.Second), "a likely symptom waits for its root")
	first := c.wait(time.Minute)
	require.Len(t, first, 1)

	c.workload("StatefulSet", "data/db", 1, crashing(9, 137, "OOMKilled"), options{})
	later := c.wait(time.Minute)
	require.Len(t, later, 2)
	root, folded := later[0], later[1]
	assert.Equal(t, "StatefulSet/data/db", root.Root.String())
	assert.Equal(t, diagnosis.Resolved, folded.State)
	assert.Equal(t, root.ID, folded.FoldedInto)
	assert.Equal(t, []string{first[0].ID}, root.Absorbed)
	assert.Equal(t, "Service data/db", root.Symptoms[0].Through)
}

func TestNothingResolvesWhileTheAPIServerIsOutOfReach(t *testing.T) {
	c := newCluster(t, epoch)
	c.cover(observation.Alive, "")
	c.take("ConfigMap", "data.mode", 4, 5*time.Second, turn{"red", "a"}, turn{"green", "b"})
	c.observe(observation.Observation{Time: c.now, Coverage: &observation.Coverage{Status: observation.Unreachable, Subject: "https://10.0.0.1:6443", Text: "connection refused"}})
	outage := c.wait(10 * time.Minute)
	require.Len(t, outage, 1)
	assert.Equal(t, diagnosis.APIUnavailable, outage[0].Cause)
	assert.Len(t, c.engine.Open(), 2)

	c.cover(observation.Alive, "")
	assert.Len(t, c.wait(3*time.Minute), 2)
	assert.Empty(t, c.engine.Open())
}

func TestAnEpisodeOutlivesARestart(t *testing.T) {
	before := newCluster(t, epoch)
	before.deployment("a/web", 1, crashing(9, 137, "OOMKilled"))
	before.deployment("a/api", 1, crashing(9, 137, "OOMKilled"))
	require.Len(t, before.wait(time.Minute), 2)
	saved, err := before.engine.SaveEpisodes(1 << 20)
	require.NoError(t, err)

	after := newCluster(t, before.now.Add(time.Hour))
	require.NoError(t, after.engine.Restore(saved))
	assert.Empty(t, after.wait(5*time.Minute), "an empty world is no recovery")
	after.deployment("a/web", 1, crashing(9, 137, "OOMKilled"))
	after.deployment("a/api", 1, running)
	after.cover(observation.Synced, "")
	revisions := after.wait(5 * time.Minute)
	require.Len(t, revisions, 1)
	assert.Equal(t, "api", revisions[0].Root.Name)
	assert.Equal(t, diagnosis.Resolved, revisions[0].State)
	assert.Equal(t, before.engine.Open()[1].ID, after.engine.Open()[0].ID)

	require.ErrorContains(t, after.engine.Restore(saved[:len(saved)/2]), "damaged")
	require.ErrorContains(t, after.engine.Restore([]byte(`{"version": 9}`)), "version 9")
}

func TestMutes(t *testing.T) {
	for name, test := range map[string]struct {
		mute      engine.Mute
		metadata  string
		opensSoon bool
		opensLate bool
	}{
		"namespace":         {mute: engine.Mute{Namespace: "a*"}},
		"kind and cause":    {mute: engine.Mute{Kind: "widget", Cause: "invalid_spec"}},
		"label":             {mute: engine.Mute{Labels: map[string]string{"tier": "test"}}, metadata: "labels: {tier: test}"},
		"another label":     {mute: engine.Mute{Labels: map[string]string{"tier": "test"}}, metadata: "labels: {tier: prod}", opensSoon: true},
		"expiry":            {mute: engine.Mute{Namespace: "a", Until: epoch.Add(5 * time.Minute)}, opensLate: true},
		"annotation":        {mute: engine.Mute{Name: "other"}, metadata: `annotations: {rootspan.io/mute: "panic, invalid_spec"}`},
		"annotation expiry": {mute: engine.Mute{Name: "other"}, metadata: `annotations: {rootspan.io/mute-until: "2026-03-02T12:05:00Z"}`, opensLate: true},
	} {
		t.Run(name, func(t *testing.T) {
			c := newCluster(t, epoch)
			c.engine = engine.New(engine.Config{Mutes: []engine.Mute{test.mute}})
			c.apply("example.com/v1/Widget", "a/thing", test.metadata, failing("InvalidSpec", "size is odd"))
			assert.Equal(t, test.opensSoon, len(c.wait(4*time.Minute)) > 0)
			assert.Equal(t, test.opensLate, len(c.wait(4*time.Minute)) > 0)
		})
	}
}

// TestAnHourOfHealthyChurnIsSilent rolls, scales and restarts workloads, and runs Jobs that need a second try.
func TestAnHourOfHealthyChurnIsSilent(t *testing.T) {
	c, random := newCluster(t, epoch), rand.New(rand.NewPCG(3, 3))
	c.cover(observation.Listed, "Pod")
	current := map[string]int{}
	for step := 0; c.now.Before(epoch.Add(time.Hour)); step++ {
		name := fmt.Sprint("a/app", random.IntN(6))
		born := options{metadata: fmt.Sprintf(", creationTimestamp: %q", c.now.Format(time.RFC3339))}
		c.apply("apps/v1/Deployment", name, fmt.Sprint("generation: ", step+1), fmt.Sprintf(`spec: {replicas: 1, template: {spec: {containers: [{name: app, image: "app:%d"}]}}}, status: {readyReplicas: 1}`, step))
		job := fmt.Sprint("a/task", step)
		c.apply("batch/v1/Job", job, "creationTimestamp: @0s", "status: {active: 1, failed: 1}")
		stages := []string{unschedulable("0/2 nodes are available: 2 Insufficient cpu."), waiting("ContainerCreating", ""), waiting("ErrImagePull", "net/http: TLS handshake timeout"),
			crashing(0, 1, "Error"), crashing(1, 1, "Error"), notReady("@0s", "restartCount: 2, state: {running: {startedAt: @0s}}")}
		for _, status := range stages[random.IntN(len(stages)):] {
			c.pod("Deployment", name, step+1, status, born)
			c.wait(time.Duration(2+random.IntN(20)) * time.Second)
		}
		c.pod("Deployment", name, step+1, running, born)
		c.remove("Pod", fmt.Sprint(name, "-", current[name]))
		current[name] = step + 1
		c.apply("batch/v1/Job", job, "creationTimestamp: @1m", `status: {failed: 1, succeeded: 1, conditions: [{type: Complete, status: "True"}]}`)
	}
	assert.Empty(t, c.revisions)
	assert.Greater(t, len(c.observed), 500)
}

func TestOutageDuringTheFirstListsIsAllThatIsJudged(t *testing.T) {
	c := newCluster(t, time.Now())
	c.cover(observation.Listing, "Pod")
	c.deployment("a/web", 1, crashing(9, 137, "OOMKilled"))
	c.cover(observation.Unreachable, "")
	revisions := c.wait(5 * time.Minute)
	require.Len(t, revisions, 1)
	assert.Equal(t, engine.OutageRule, revisions[0].Rule)

	c.cover(observation.Alive, "")
	c.cover(observation.Synced, "")
	c.wait(5 * time.Minute)
	require.Len(t, c.engine.Open(), 1)
	assert.Equal(t, "web", c.engine.Open()[0].Root.Name)
}

func TestNamesakesInTwoGroupsShareOneSteadyDiagnosis(t *testing.T) {
	c := newCluster(t, epoch)
	c.apply("postgresql.cnpg.io/v1/Cluster", "a/main", "", failingSince("Failed", "password authentication failed for user shop", "@1h"))
	c.apply("cluster.x-k8s.io/v1beta1/Cluster", "a/main", "", failingSince("Failed", "VcpuLimitExceeded: no more", "@1h"))
	revisions := c.wait(10 * time.Minute)
	require.Len(t, revisions, 1)
	assert.Len(t, revisions[0].Symptoms, 1)
}

func TestAnEpisodeGoesOnWhenItsClassChanges(t *testing.T) {
	c := newCluster(t, epoch)
	c.deployment("shop/api", 1, pullFails)
	opened := c.wait(time.Minute)
	require.Len(t, opened, 1)
	for _, step := range []struct {
		status          string
		class, openedAs diagnosis.Class
	}{{crashing(9, 1, "Error"), diagnosis.CrashLoop, diagnosis.Stuck}, {pullFails, diagnosis.Stuck, ""}} {
		c.deployment("shop/api", 1, step.status)
		revisions := c.wait(10 * time.Minute)
		require.NotEmpty(t, revisions)
		for _, d := range revisions {
			assert.Equal(t, []any{opened[0].ID, opened[0].Fingerprint, diagnosis.Open}, []any{d.ID, d.Fingerprint, d.State})
		}
		last := revisions[len(revisions)-1]
		assert.Equal(t, []diagnosis.Class{step.class, step.openedAs}, []diagnosis.Class{last.Class, last.OpenedAs})
	}
}

func TestTheWorkloadOrItsNamespaceSaysWhoAnswers(t *testing.T) {
	c := newCluster(t, epoch)
	c.engine = engine.New(engine.Config{Labels: []string{"tier", "app"}})
	c.apply("Namespace", "shop", `labels: {team: retail, tier: gold, app: all}, annotations: {rootspan.io/runbook: "https://wiki.example.com/shop"}`, "")
	c.deployment("shop/api", 1, pullFails)
	d := c.report().Diagnoses[0]
	assert.Equal(t, []any{"retail", "https://wiki.example.com/shop", map[string]string{"tier": "gold", "app": "api"}}, []any{d.Team, d.Runbook, d.Labels})

	c.apply("apps/v1/Deployment", "shop/api", `annotations: {rootspan.io/team: checkout, rootspan.io/runbook: "javascript:1"}`, "spec: {replicas: 1}")
	d = c.report().Diagnoses[0]
	assert.Equal(t, []string{"checkout", "https://wiki.example.com/shop"}, []string{d.Team, d.Runbook})
}

func TestAFixThatGrowsIsANewRevision(t *testing.T) {
	c := newCluster(t, epoch)
	c.apply("batch/v1/Job", "shop/seed", "", `spec: {}, status: {failed: 3}`)
	for _, pod := range []string{"shop/seed-0", "shop/seed-1", "shop/seed-2"} {
		c.apply("Pod", pod, "ownerReferences: [{apiVersion: batch/v1, kind: Job, name: seed, controller: true}]",
			"spec: {nodeName: n0, containers: [{name: app}]}, status: {phase: Failed, containerStatuses: [{name: app, state: {terminated: {exitCode: 1, finishedAt: @5s}}}]}")
		c.log(pod, false, `FATAL secrets is forbidden: User "system:serviceaccount:shop:seed" cannot create resource "secrets" in API group "" in the namespace "shop"`)
	}
	opened := c.wait(time.Minute)
	require.Len(t, opened, 1)
	assert.NotContains(t, opened[0].NextSteps[0], "kubectl replace")

	c.apply("batch/v1/Job", "shop/seed", "", `spec: {}, status: {failed: 3, conditions: [{type: Failed, status: "True", reason: BackoffLimitExceeded, lastTransitionTime: @1s}]}`)
	revised := c.wait(10 * time.Second)
	require.Len(t, revised, 1)
	assert.Contains(t, revised[0].NextSteps[0], "kubectl replace")
}

func TestAResolutionSaysWhenTheQuietBegan(t *testing.T) {
	c := newCluster(t, epoch)
	c.apply("example.com/v1/Widget", "a/thing", "", failing("InvalidSpec", "size is odd"))
	require.Len(t, c.wait(4*time.Minute), 1)
	mended := c.now
	c.apply("example.com/v1/Widget", "a/thing", "", `status: {conditions: [{type: Ready, status: "True"}]}`)
	ended := c.wait(5 * time.Minute)
	require.Len(t, ended, 1)
	assert.WithinDuration(t, mended, ended[0].RecoveredAt, 5*time.Second)
	assert.GreaterOrEqual(t, ended[0].ResolvedAt.Sub(ended[0].RecoveredAt), 2*time.Minute)
}
