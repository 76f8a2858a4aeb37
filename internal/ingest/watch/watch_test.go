package watch

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rootspan/rootspan/internal/model/observation"
	"github.com/rootspan/rootspan/test/controlplane"
)

const (
	configMap = `{apiVersion: v1, kind: ConfigMap, metadata: {namespace: %s, name: %s}, data: {url: %q}}`
	pod       = `{apiVersion: v1, kind: Pod, metadata: {namespace: %s, name: %s}, spec: {nodeName: %q, restartPolicy: %s, containers: [{name: main, image: %s}]}}`
	oldEvent  = `{apiVersion: v1, kind: Event, metadata: {namespace: %[1]s, name: %[2]s}, reason: %[3]s, type: Warning, count: 7,
		involvedObject: {kind: Pod, namespace: %[1]s, name: web}, source: {component: kubelet},
		firstTimestamp: "2026-01-01T10:00:00Z", lastTimestamp: "2026-01-01T10:05:00Z"}`
)

func TestListsThenFollowsWritesAndDeletions(t *testing.T) {
	t.Parallel()
	ns := cluster.Namespace(t, "follow")
	cluster.Apply(t, configMap, ns, "settings", "a")
	cluster.Apply(t, configMap, cluster.Namespace(t, "follow-not"), "elsewhere", "a")
	cluster.Apply(t, `{apiVersion: v1, kind: Secret, metadata: {namespace: %s, name: key}}`, ns)
	s := run(t, cluster.Config, Options{Namespaces: []string{ns}})

	assert.Regexp(t, `^v1\.\d+`, s.next("alive").Coverage.ServerVersion)
	s.next("listing ConfigMap in follow")
	s.next("state ConfigMap/follow/settings")
	s.next("listed ConfigMap in follow")
	settings := cluster.Apply(t, configMap, ns, "settings", "b")
	change := s.next("change ConfigMap/follow/settings").Change
	require.Len(t, change.Fields, 1)
	assert.Equal(t, "kubectl", change.Fields[0].Writer)
	cluster.Delete(t, settings)
	s.next("gone ConfigMap/follow/settings")

	web := cluster.Apply(t, pod, ns, "web", "", "Always", "web")
	assert.Equal(t, "v1", s.next("state Pod/follow/web").State.APIVersion)
	cluster.Delete(t, web)
	s.next("gone Pod/follow/web")

	s.find("listed Node")
	s.find("state Namespace/follow")
	s.find("synced")
	all := strings.Join(s.labels(), "\n")
	for _, unwanted := range []string{"follow-not", "Secret", "ClusterRole", "forbidden"} {
		assert.NotContains(t, all, unwanted)
	}
}

func TestListsLongerThanAPageAreWhole(t *testing.T) {
	t.Parallel()
	ns := cluster.Namespace(t, "pages")
	for i := range pageSize + 1 {
		cluster.Apply(t, configMap, ns, fmt.Sprint("c", i), "a")
	}
	s := &stream{t: t}
	require.NoError(t, newWatcher(t, cluster.Config, Options{Namespaces: []string{ns}, Kinds: []string{"cm"}}).Once(t.Context(), 0, s.sink))

	states := slices.DeleteFunc(s.labels(), func(label string) bool { return !strings.HasPrefix(label, "state ") })
	assert.Len(t, states, pageSize+1)
	s.next("listed ConfigMap in pages")
	s.next("synced")
}

func TestSecretsAreOptInAndHaveNoValues(t *testing.T) {
	t.Parallel()
	ns := cluster.Namespace(t, "secrets")
	const secret = `{apiVersion: v1, kind: Secret, metadata: {namespace: %s, name: key}, stringData: {word: %s}}`
	cluster.Apply(t, secret, ns, "marzipan1")
	s := run(t, cluster.Config, Options{Namespaces: []string{ns}, Kinds: []string{"secrets"}, Secrets: true})
	s.next("synced")
	cluster.Apply(t, secret, ns, "marzipan2")

	text, err := json.Marshal([]observation.Observation{s.find("state Secret/secrets/key"), s.next("change Secret/secrets/key")})
	require.NoError(t, err)
	assert.NotRegexp(t, "marzipan|bWFyemlw", string(text))
}

func TestEventsOfBothRecordersComeOnce(t *testing.T) {
	t.Parallel()
	ns := cluster.Namespace(t, "events")
	cluster.Apply(t, oldEvent, ns, "old", "BackOff")
	s := run(t, cluster.Config, Options{Namespaces: []string{ns}, Kinds: []string{"events"}})
	old := s.next("event BackOff").Event
	s.next("synced")
	cluster.Apply(t, `{apiVersion: events.k8s.io/v1, kind: Event, metadata: {namespace: %[1]s, name: new}, type: Warning,
		reason: FailedScheduling, action: Scheduling, note: no room, regarding: {kind: Pod, namespace: %[1]s, name: web},
		reportingController: default-scheduler, reportingInstance: one, eventTime: "2026-01-01T10:00:00.000000Z",
		series: {count: 7, lastObservedTime: "2026-01-01T10:05:00.000000Z"}}`, ns)

	for _, event := range []*observation.Event{old, s.next("event FailedScheduling").Event} {
		assert.Equal(t, "Pod/events/web", event.Object.String())
		assert.Equal(t, 7, event.Count)
		assert.Equal(t, 5*time.Minute, event.Last.Sub(event.First))
	}
	assert.Equal(t, 1, strings.Count(strings.Join(s.labels(), "\n"), "event BackOff"))
}

func TestCRDComesGoesAndReturns(t *testing.T) {
	t.Parallel()
	ns := cluster.Namespace(t, "late")
	s := run(t, cluster.Config, Options{Kinds: []string{"crd", "*.late.example.com"}})
	s.next("synced")
	for range 2 {
		crd := cluster.Define(t, "late.example.com", "Widget")
		cluster.Apply(t, `{apiVersion: late.example.com/v1, kind: Widget, metadata: {namespace: %s, name: w}}`, ns)
		s.next("state Widget/late/w")
		cluster.Delete(t, crd)
		s.next("gone Widget/late/w")
		s.next("removed Widget")
	}
}

func TestNodeFilterAsksForNothingElse(t *testing.T) {
	t.Parallel()
	ns := cluster.Namespace(t, "agent")
	cluster.Apply(t, pod, ns, "here", "agent-1", "Always", "web")
	cluster.Apply(t, pod, ns, "there", "agent-2", "Always", "web")
	var traffic tap
	s := run(t, traffic.config(), Options{Node: "agent-1"})

	s.next("state Pod/agent/here")
	assert.Equal(t, "agent-1", s.next("listed Pod").Coverage.Node)
	s.next("synced")
	assert.NotContains(t, s.labels(), "state Pod/agent/there")
	traffic.mu.Lock()
	defer traffic.mu.Unlock()
	assert.Subset(t, []string{"/version?", "/readyz?", "/api/v1/pods?spec.nodeName=agent-1"}, traffic.requests)
}

func TestResendLeavesAGatewayTimeToJudge(t *testing.T) {
	const interval, hold = 2 * time.Minute, 20 * time.Second
	for _, listing := range []time.Duration{0, time.Second, 25 * time.Second} {
		assert.Less(t, listing+pauseBeforeResend(interval, listing)+listing+hold, interval)
	}
	assert.Equal(t, 40*time.Second, pauseBeforeResend(interval, time.Hour), "a slow server is not listed without pause")
}

func TestResendRepeatsStateAndSynced(t *testing.T) {
	t.Parallel()
	ns := cluster.Namespace(t, "resend")
	cluster.Apply(t, configMap, ns, "settings", "a")
	s := run(t, cluster.Config, Options{Namespaces: []string{ns}, Kinds: []string{"cm"}, ResendInterval: 100 * time.Millisecond})
	for range 3 {
		s.next("state ConfigMap/resend/settings")
		s.next("synced")
	}
	assert.NotContains(t, s.labels(), "history_lost observations")
}

func TestLogsComeFromTheRunThatDied(t *testing.T) {
	t.Parallel()
	node, err := cluster.StartNode(t.Context(), "logs")
	require.NoError(t, err)
	t.Cleanup(node.Stop)
	node.Play("dies", controlplane.Script{ExitCode: 1, Log: "starting\n", LastWords: "fatal: postgres://app:marzipan@db/shop refused\n"})
	ns := cluster.Namespace(t, "logs")
	allow(t, "no-logs", ns, "pods")
	options := Options{Namespaces: []string{ns}, Kinds: []string{"pods"}}
	s, denied := run(t, cluster.Config, options), run(t, as("no-logs"), options)
	cluster.Apply(t, pod, ns, "server", "logs", "Always", "dies")
	cluster.Apply(t, pod, ns, "job", "logs", "Never", "dies")

	for _, name := range []string{"server", "job"} {
		log := s.find("log Pod/logs/" + name).Log
		assert.Contains(t, log.Text, "fatal: postgres://")
		assert.NotContains(t, log.Text, "marzipan")
	}
	assert.Contains(t, denied.next("forbidden pods/log").Coverage.Text, `resources: ["pods/log"], verbs: [get]`)

	options.NoLogs = true
	off := &stream{t: t}
	require.NoError(t, newWatcher(t, cluster.Config, options).Once(t.Context(), 0, off.sink))
	assert.Contains(t, off.labels(), "skipped pods/log")
	assert.NotContains(t, off.labels(), "log Pod/logs/job")
}

func TestMisspeltNamesAreNotTakenForHealth(t *testing.T) {
	t.Parallel()
	s := &stream{t: t}
	err := newWatcher(t, cluster.Config, Options{Namespaces: []string{"shpo"}, Kinds: []string{"pods", "depolyments"}}).Once(t.Context(), 0, s.sink)
	require.ErrorContains(t, err, `there is no namespace "shpo"`)
	assert.Contains(t, s.labels(), "unavailable kind depolyments")
}

func TestClusterUID(t *testing.T) {
	t.Parallel()
	uid, err := newWatcher(t, cluster.Config, Options{}).ClusterUID(t.Context())
	require.NoError(t, err)
	assert.Len(t, uid, 36)
	_, err = newWatcher(t, as("nobody"), Options{}).ClusterUID(t.Context())
	assert.ErrorIs(t, err, ErrClusterUIDDenied)
}
