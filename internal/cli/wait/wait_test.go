package wait_test

import (
	"context"
	"fmt"
	"regexp"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"github.com/rootspan/rootspan/internal/cli/wait"
	"github.com/rootspan/rootspan/internal/engine"
	"github.com/rootspan/rootspan/internal/model/observation"
	"github.com/rootspan/rootspan/internal/model/slim"
)

const timeout = 2 * time.Minute

// object is YAML in which @5m is the time five minutes before it is seen.
func object(kind, name, metadata, rest string) string {
	i := strings.LastIndex(kind, "/")
	return fmt.Sprintf(`{apiVersion: %s, kind: %s, metadata: {namespace: shop, name: %s, generation: 2, %s}, %s}`, kind[:i], kind[i+1:], name, metadata, rest)
}

func widget(rest string) string {
	return object("example.com/v1/Widget", "a", "creationTimestamp: @0s", rest)
}

func workload(kind, spec, status string) string {
	return object("apps/v1/"+kind, "a", `annotations: {deployment.kubernetes.io/revision: "2"}`, fmt.Sprintf(`spec: {replicas: 2, %s}, status: {%s}`, spec, status))
}

// failing is a Deployment at revision 2 with a pod of some revision and age, whose container is in that state.
func failing(revision int, age, container string) []string {
	owner := "ownerReferences: [{apiVersion: apps/v1, kind: %s, name: %s, controller: true}], "
	return []string{
		workload("Deployment", "", "observedGeneration: 2, replicas: 2, updatedReplicas: 1"),
		object("apps/v1/ReplicaSet", "a-1", fmt.Sprintf(owner+`annotations: {deployment.kubernetes.io/revision: "%d"}`, "Deployment", "a", revision), "spec: {}"),
		object("v1/Pod", "a-1-x", fmt.Sprintf(owner, "ReplicaSet", "a-1")+"creationTimestamp: @"+age,
			`spec: {nodeName: n1, containers: [{name: app, image: "app:9"}]}, status: {phase: Pending, containerStatuses: [{name: app, `+container+`}]}`),
	}
}

const (
	noImage = `state: {waiting: {reason: ErrImagePull, message: 'failed to pull and unpack image "app:9": failed to resolve reference "app:9": app:9: not found'}}`
	killed  = `restartCount: 5, state: {waiting: {reason: CrashLoopBackOff}}, lastState: {terminated: {exitCode: 137, reason: OOMKilled, startedAt: @2s, finishedAt: @1s}}`
)

type scenario struct {
	// first is there from the start, and its first object is waited for. later comes after a minute.
	first, later []string
	whole, slow  bool

	want wait.Outcome
	// from is the least that the wait must take, and says is in its diagnosis or its note.
	from time.Duration
	says string
}

func TestRun(t *testing.T) {
	const done = "observedGeneration: 2, replicas: 2, updatedReplicas: 2, availableReplicas: 2"
	for name, s := range map[string]scenario{
		"a rollout ends when no old replica is left": {
			first: []string{workload("Deployment", "", strings.Replace(done, " replicas: 2", " replicas: 3", 1))}, later: []string{workload("Deployment", "", done)}, from: time.Minute},
		"new replicas that are not ready are what holds it up": {
			first: []string{workload("Deployment", "", "observedGeneration: 2, replicas: 3, updatedReplicas: 2, readyReplicas: 2, availableReplicas: 2")}, want: wait.TimedOut, says: "new replicas are not ready"},
		"and old ones only once the new are ready": {
			first: []string{workload("Deployment", "", "observedGeneration: 2, replicas: 3, updatedReplicas: 2, readyReplicas: 3, availableReplicas: 3")}, want: wait.TimedOut, says: "old replicas still run beside"},
		"a status of the last spec is not enough": {
			first: []string{workload("Deployment", "", strings.Replace(done, "Generation: 2", "Generation: 1", 1))}, want: wait.TimedOut, says: "latest spec"},
		"a partition holds its replicas back": {
			first: []string{workload("StatefulSet", "updateStrategy: {rollingUpdate: {partition: 1}}", strings.Replace(done, "updatedReplicas: 2", "updatedReplicas: 1", 1))}},
		"a DaemonSet counts nodes": {
			first: []string{workload("DaemonSet", "", "observedGeneration: 2, desiredNumberScheduled: 3, updatedNumberScheduled: 3, numberReady: 2, numberAvailable: 2")}, want: wait.TimedOut, says: "2 of 3"},
		"a failed Job ends it": {
			first: []string{object("batch/v1/Job", "a", "", `status: {conditions: [{type: Failed, status: "True", reason: BackoffLimitExceeded}]}`)}, want: wait.Hopeless, says: "has failed"},

		"an absent image ends it":                     {first: failing(2, "5s", noImage), want: wait.Hopeless, says: "app:9"},
		"unless that is switched off":                 {first: failing(2, "5s", noImage), slow: true, want: wait.TimedOut, says: "app:9"},
		"or the pod is of the template before":        {first: failing(1, "5s", noImage), want: wait.TimedOut, says: "up to date"},
		"or it has not been tried since":              {first: failing(2, "1h", noImage), want: wait.TimedOut, says: "app:9"},
		"an old crash counts once it has shown again": {first: failing(2, "1h", killed), later: failing(2, "1h", killed), want: wait.Hopeless, from: time.Minute, says: "memory"},

		"a condition of the last spec is not enough": {
			first: []string{widget(`status: {conditions: [{type: Ready, status: "True", observedGeneration: 1}]}`)},
			later: []string{widget(`status: {conditions: [{type: Ready, status: "True", observedGeneration: 2}]}`)}, from: time.Minute},
		"nor does it end the wait": {
			first: []string{widget(`status: {observedGeneration: 1, conditions: [{type: Stalled, status: "True"}]}`)},
			later: []string{widget(`status: {observedGeneration: 2, conditions: [{type: Stalled, status: "True"}]}`)}, want: wait.Hopeless, from: time.Minute, says: "Stalled"},
		"an error that may heal is waited out": {
			first: []string{widget(`status: {conditions: [{type: Ready, status: "False", reason: InvalidCertificateRef}]}`)},
			later: []string{widget(`status: {conditions: [{type: Ready, status: "True"}]}`)}, from: time.Minute},
		"a kind with no status is given a moment": {first: []string{widget("spec: {}")}, from: 10 * time.Second},
		"and all the time if others have one": {
			first: []string{widget("spec: {}"), object("example.com/v1/Widget", "b", "", "status: {phase: Ready}")}, want: wait.TimedOut, says: "not reconciled"},
		"an unreadable status passes with a note": {first: []string{widget("status: {stage: Parked}")}, says: "no convention or rule"},
		"so does a suspended object":              {first: []string{widget("spec: {suspend: true}")}, says: "spec.suspend"},
		"and one that a rule knows to be set aside": {
			first: []string{object("pkg.crossplane.io/v1/ProviderRevision", "a", "", "spec: {desiredState: Inactive}")}, says: "Inactive"},
		"but not a canary at a pause": {
			first: []string{object("argoproj.io/v1alpha1/Rollout", "a", "", "status: {phase: Paused}")}, want: wait.TimedOut, says: "Paused"},
		"nor an Application that is out of sync": {
			first: []string{object("argoproj.io/v1alpha1/Application", "a", "", "status: {health: {status: Healthy}, sync: {status: OutOfSync}}")}, want: wait.TimedOut, says: "OutOfSync"},

		"a namespace leaves out what lies around": {whole: true, first: []string{
			workload("Deployment", "", done),
			object("batch/v1/Job", "old", "", `status: {conditions: [{type: Failed, status: "True", lastTransitionTime: @3h}]}`),
			object("v1/PersistentVolumeClaim", "spare", "", "spec: {storageClassName: late}, status: {phase: Pending}"),
			"{apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: late}, volumeBindingMode: WaitForFirstConsumer}",
		}},
		"and not a claim that should bind": {whole: true, want: wait.TimedOut, says: "data", first: []string{
			workload("Deployment", "", done), object("v1/PersistentVolumeClaim", "data", "", "status: {phase: Pending}"),
		}},
		"an empty one is waited for": {whole: true, later: []string{workload("Deployment", "", done)}, from: time.Minute},
	} {
		t.Run(name, func(t *testing.T) { synctest.Test(t, s.play) })
	}
}

var ago = regexp.MustCompile(`@\d+[smh]`)

func observe(t *testing.T, objects []string) (seen []observation.Observation) {
	for _, text := range objects {
		var parsed map[string]any
		require.NoError(t, yaml.Unmarshal([]byte(ago.ReplaceAllStringFunc(text, func(found string) string {
			age, _ := time.ParseDuration(found[1:])
			return time.Now().Add(-age).Format(`"` + time.RFC3339 + `"`)
		})), &parsed), text)
		seen = append(seen, slim.New(nil).Listed(time.Now(), parsed)...)
	}
	return seen
}

func (s scenario) play(t *testing.T) {
	first := append(observe(t, s.first), observation.Observation{Coverage: &observation.Coverage{Status: observation.Synced}})
	config := wait.Config{Engine: engine.New(engine.Config{}), Timeout: timeout, StableFor: time.Second, FailFast: !s.slow}
	if s.whole {
		config.Namespaces = []string{"shop"}
	} else {
		config.Objects = []observation.Ref{first[0].State.Ref}
	}
	config.Watch = func(ctx context.Context, sink wait.Sink) {
		assert.NoError(t, sink(ctx, first))
		select {
		case <-time.After(time.Minute):
			assert.NoError(t, sink(ctx, observe(t, s.later)))
		case <-ctx.Done():
		}
	}
	result, err := wait.Run(t.Context(), config)
	require.NoError(t, err)
	require.Equal(t, s.want, result.Outcome, "%+v", result.Objects)
	if s.want == wait.TimedOut {
		s.from = timeout
	}
	assert.InDelta(t, (s.from + 3*time.Second).Seconds(), result.Waited.Seconds(), 3)
	if s.want == wait.Ready {
		assert.Empty(t, result.Report.Diagnoses)
		assert.Contains(t, result.Objects[0].Text, s.says)
		return
	}
	require.Len(t, result.Report.Diagnoses, 1)
	assert.True(t, result.Report.Diagnoses[0].Pages())
	assert.Contains(t, result.Report.Diagnoses[0].Title, s.says)
}

func TestAnAbsentObjectIsToldOfANearName(t *testing.T) {
	for name, want := range map[string]string{
		"apii": "it does not exist (the closest is api)", "web": "it does not exist", "db": "it does not exist",
	} {
		e := engine.New(engine.Config{})
		for _, seen := range observe(t, []string{object("apps/v1/Deployment", "api", "", "spec: {}"), object("apps/v1/Deployment", "mq", "", "spec: {}")}) {
			e.Observe(seen)
		}
		e.Observe(observation.Observation{Coverage: &observation.Coverage{Status: observation.Listed, APIVersion: "apps/v1", Kind: "Deployment"}})
		p := e.Progress(observation.Ref{APIVersion: "apps/v1", Kind: "Deployment", Namespace: "shop", Name: name})
		assert.Equal(t, want, p.Text)
		d := e.ReportOverdue(time.Now(), []engine.Progress{p}, timeout).Diagnoses[0]
		assert.Contains(t, d.Title, want)
		assert.Equal(t, "If the name is right and something is still to create it, raise --timeout.", d.NextSteps[len(d.NextSteps)-1])
	}
}
