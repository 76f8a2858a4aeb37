package engine_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"github.com/rootspan/rootspan/internal/engine"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/observation"
	"github.com/rootspan/rootspan/internal/model/slim"
	"github.com/rootspan/rootspan/test/truth"
)

var epoch = time.Date(2026, 3, 2, 12, 0, 0, 0, time.UTC)

// cluster plays a cluster on a virtual clock. In its YAML, @5m is the time five minutes ago.
type cluster struct {
	t         *testing.T
	now       time.Time
	slimmer   *slim.Slimmer
	engine    *engine.Engine
	observed  []observation.Observation
	revisions []diagnosis.Diagnosis
	events    int
}

func newCluster(t *testing.T, now time.Time) *cluster {
	return &cluster{t: t, now: now, slimmer: slim.New(nil), engine: engine.New(engine.Config{Cluster: "test"})}
}

var ago = regexp.MustCompile(`@\d+[smh]`)

func (c *cluster) observe(observations ...observation.Observation) {
	c.observed = append(c.observed, observations...)
	for _, o := range observations {
		c.engine.Observe(o)
	}
}

// apply observes an object: its apiVersion/Kind, its namespace/name, more metadata, and its other fields.
func (c *cluster) apply(kind, name, metadata, rest string) {
	c.t.Helper()
	ref := refOf(kind, name)
	if !strings.Contains(metadata, "creationTimestamp") {
		metadata += ", creationTimestamp: @3h"
	}
	text := fmt.Sprintf("{apiVersion: %s, kind: %s, metadata: {name: %s, namespace: %q, %s}, %s}", ref.APIVersion, ref.Kind, ref.Name, ref.Namespace, strings.TrimPrefix(metadata, ","), rest)
	text = ago.ReplaceAllStringFunc(text, func(found string) string {
		age, _ := time.ParseDuration(found[1:])
		return `"` + c.now.Add(-age).Format(time.RFC3339) + `"`
	})
	var obj map[string]any
	require.NoError(c.t, yaml.Unmarshal([]byte(text), &obj), text)
	c.observe(c.slimmer.Object(c.now, obj)...)
}

func refOf(kind, name string) diagnosis.Ref {
	ref := diagnosis.Ref{APIVersion: "v1", Kind: kind, Name: name}
	if i := strings.LastIndex(kind, "/"); i >= 0 {
		ref.APIVersion, ref.Kind = kind[:i], kind[i+1:]
	}
	if namespace, short, found := strings.Cut(name, "/"); found {
		ref.Namespace, ref.Name = namespace, short
	}
	return ref
}

func (c *cluster) remove(kind, name string) {
	c.observe(c.slimmer.Deleted(c.now, refOf(kind, name), "")...)
}

// The statuses of a pod whose container is called app.
const running = `phase: Running, conditions: [{type: Ready, status: "True", lastTransitionTime: @1h}], containerStatuses: [{name: app, ready: true, state: {running: {startedAt: @1h}}}]`

func notReady(since, container string) string {
	return fmt.Sprintf(`phase: Running, conditions: [{type: Ready, status: "False", lastTransitionTime: %s}], containerStatuses: [{name: app, %s}]`, since, container)
}

func crashing(restarts, code int, reason string) string {
	return notReady("@2s", fmt.Sprintf(`restartCount: %d, state: {waiting: {reason: CrashLoopBackOff}}, lastState: {terminated: {exitCode: %d, reason: %s, startedAt: @4s, finishedAt: @2s}}`, restarts, code, reason))
}

func waiting(reason, message string) string {
	return strings.Replace(notReady("@30m", fmt.Sprintf(`state: {waiting: {reason: %s, message: %q}}`, reason, message)), "Running", "Pending", 1)
}

func unschedulable(message string) string {
	return fmt.Sprintf(`phase: Pending, conditions: [{type: PodScheduled, status: "False", message: %q}]`, message)
}

// options adjusts a workload's pods.
type options struct{ node, container, spec, metadata string }

func (c *cluster) workload(kind, name string, replicas int, status string, o options) {
	c.t.Helper()
	short := refOf("", name).Name
	ready := 0
	if status == running {
		ready = replicas
	}
	c.apply("apps/v1/"+kind, name, "", fmt.Sprintf(`spec: {replicas: %d, template: {metadata: {labels: {app: %s}}, spec: {%s}}}, status: {replicas: %d, readyReplicas: %d}`,
		replicas, short, podSpec(short, o), replicas, ready))
	for i := range replicas {
		c.pod(kind, name, i, status, o)
	}
}

func podSpec(name string, o options) string {
	return fmt.Sprintf(`containers: [{name: app, image: "registry.example.com/%s:1", %s}], %s`, name, o.container, o.spec)
}

func (c *cluster) pod(kind, owner string, i int, status string, o options) {
	c.t.Helper()
	short := refOf("", owner).Name
	if o.node == "" && !strings.Contains(status, "PodScheduled") {
		o.node = fmt.Sprint("n", i%2)
	}
	c.apply("Pod", fmt.Sprintf("%s-%d", owner, i), fmt.Sprintf(`generateName: %s-, labels: {app: %s}, ownerReferences: [{apiVersion: apps/v1, kind: %s, name: %s, controller: true}] %s`, short, short, kind, short, o.metadata),
		fmt.Sprintf(`spec: {nodeName: %q, %s}, status: {%s}`, o.node, podSpec(short, o), status))
}

func (c *cluster) deployment(name string, replicas int, status string) {
	c.t.Helper()
	c.workload("Deployment", name, replicas, status, options{})
}

func (c *cluster) service(name, ip string) {
	c.t.Helper()
	c.apply("Service", name, "", fmt.Sprintf(`spec: {clusterIP: %s, selector: {app: %s}, ports: [{port: 5432}]}`, ip, refOf("", name).Name))
}

func (c *cluster) node(name, labels, spec, ready string) {
	c.t.Helper()
	c.apply("Node", name, "labels: {"+labels+"}", fmt.Sprintf(`spec: {%s}, status: {allocatable: {cpu: "2"}, conditions: [{type: Ready, status: %q, lastTransitionTime: @30m}]}`, spec, ready))
}

func (c *cluster) event(kind, name, reason, message string, count int) {
	c.events++
	c.observe(observation.Observation{Time: c.now, Event: &observation.Event{
		Name: fmt.Sprint("e", c.events), Object: refOf(kind, name), Warning: !strings.Contains(reason, "Succe") && reason != "Killing",
		Reason: reason, Message: message, First: c.now.Add(-25 * time.Minute), Last: c.now, Count: count,
	}})
}

func (c *cluster) log(pod string, previous bool, text string) {
	c.observe(observation.Observation{Time: c.now, Log: &observation.Log{Object: refOf("Pod", pod), Container: "app", Previous: previous, Text: text}})
}

// crashes makes a Deployment that crash-loops with a log.
func (c *cluster) crashes(name, log string) {
	c.t.Helper()
	c.deployment(name, 1, crashing(9, 1, "Error"))
	c.log(name+"-0", true, log)
}

func (c *cluster) cover(status observation.CoverageStatus, kinds ...string) {
	for _, kind := range kinds {
		c.observe(observation.Observation{Time: c.now, Coverage: &observation.Coverage{Status: status, APIVersion: refOf(kind, "").APIVersion, Kind: refOf(kind, "").Kind}})
	}
}

// wait lets time pass in ticks, and returns the revisions that it brought.
func (c *cluster) wait(d time.Duration) []diagnosis.Diagnosis {
	before := len(c.revisions)
	for end := c.now.Add(d); c.now.Before(end); {
		c.revisions = append(c.revisions, c.engine.Advance(c.now)...)
		c.now = c.now.Add(min(2*time.Second, end.Sub(c.now)))
	}
	return c.revisions[before:]
}

func (c *cluster) report() diagnosis.Report {
	c.t.Helper()
	report, err := c.engine.Report(c.now)
	require.NoError(c.t, err)
	return report
}

// expect checks the one diagnosis of a scenario: "class cause Kind/namespace/name", then words that it must say, or after "+" its symptoms.
func (c *cluster) expect(verdict string, more ...string) {
	c.t.Helper()
	parts := strings.Fields(verdict)
	want := truth.Fault{Class: parts[:1], Cause: parts[1:2], Root: parts[2:]}
	for _, item := range more {
		if symptom, found := strings.CutPrefix(item, "+"); found {
			want.Symptoms = append(want.Symptoms, symptom)
		} else {
			want.Mentions = append(want.Mentions, item)
		}
	}
	check(c.t, c.report(), []truth.Fault{want}, nil)
}

func (c *cluster) expectSilence() {
	c.t.Helper()
	check(c.t, c.report(), nil, nil)
}

func scenarios(t *testing.T, all map[string]func(*cluster)) {
	t.Helper()
	for name, play := range all {
		t.Run(name, func(t *testing.T) {
			c := newCluster(t, epoch)
			c.node("n0", "disk: hdd", "", "True")
			c.node("n1", "disk: hdd", "", "True")
			c.cover(observation.Listed, "Pod", "Service", "apps/v1/Deployment", "storage.k8s.io/v1/StorageClass")
			play(c)
		})
	}
}

func (c *cluster) logOf(pod, container, text string) {
	c.observe(observation.Observation{Time: c.now, Log: &observation.Log{Object: refOf("Pod", pod), Container: container, Text: text}})
}
