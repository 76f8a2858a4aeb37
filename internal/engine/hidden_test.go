package engine_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rootspan/rootspan/internal/engine"
	"github.com/rootspan/rootspan/internal/ingest/recording"
	"github.com/rootspan/rootspan/internal/model/observation"
	"github.com/rootspan/rootspan/internal/model/slim"
)

func TestASlightDifferenceBetweenHiddenValuesIsSeen(t *testing.T) {
	for _, c := range []struct{ kind, path, a, b, difference string }{
		{"example.com/v1/Widget", "spec.password", "swordfish", "swordfish/", "only a trailing slash"},
		{"example.com/v1/Widget", "spec.password", "swordfish", "SwordFish", "only the letter case"},
		{"example.com/v1/Widget", "spec.password", `"sword fish"`, "swordfish", "only white space"},
		{"example.com/v1/Widget", "spec.password", "739104", `"739104"`, "only a number against a string"},
		{"Secret", "data.url", "c3dvcmRmaXNo", "c3dvcmRmaXNoCg==", "only white space"},
		{"Secret", "data.url", "c3dvcmRmaXNo", "U1dPUkRGSVNI", "only the letter case"},
	} {
		cluster := newCluster(t, epoch)
		cluster.take(c.kind, c.path, 3, 5*time.Second, turn{"east", c.a}, turn{"west", c.b})
		diagnoses := cluster.report().Diagnoses
		require.Len(t, diagnoses, 1)
		assert.Equal(t, c.difference, diagnoses[0].Fight.Difference)
		assert.NotRegexp(t, `(?i)fish|739104|c3dv`, fmt.Sprintf("%+v %+v", diagnoses, diagnoses[0].Fight))
	}
}

func TestHiddenValuesAreEqualAcrossProcesses(t *testing.T) {
	c := newCluster(t, epoch)
	east, west := turn{"east", "swordfish"}, turn{"west", "barracuda"}
	c.take("example.com/v1/Widget", "spec.password", 1, 5*time.Second, east, west, east)
	c.slimmer = slim.New(nil)
	c.take("example.com/v1/Widget", "spec.password", 1, 5*time.Second, east, west, east)
	diagnoses := c.report().Diagnoses
	require.Len(t, diagnoses, 1)
	assert.NotContains(t, fmt.Sprint(diagnoses), "hidden value 3")
}

func TestAnOutsideResourceDiffersByAHiddenValue(t *testing.T) {
	for _, states := range []string{
		`spec: {forProvider: {about: a short note, motto: swordfish}}, status: {atProvider: {about: a short note, motto: swordfish/}}`,
		// A status keeps its sentences and a spec does not, which is no difference.
		`spec: {about: a short note, motto: swordfish}, status: {about: a short note, motto: swordfish/}`,
	} {
		c := newCluster(t, epoch)
		c.apply("db.example.com/v1/Instance", "a/thing", "", states)
		c.observe(observation.Observation{Time: c.now, Event: &observation.Event{
			Object: refOf("db.example.com/v1/Instance", "a/thing"), Reason: "UpdatedExternalResource", First: c.now.Add(-time.Hour), Last: c.now, Count: 60,
		}})
		diagnoses := c.report().Diagnoses
		require.Len(t, diagnoses, 1)
		assert.Contains(t, diagnoses[0].Explanation, `motto as "(hidden value 1, 9 characters)" and the provider reports "(hidden value 1, 9 characters)/"`)
		assert.Equal(t, "only a trailing slash", diagnoses[0].Fight.Difference)
		assert.NotContains(t, asJSON(t, diagnoses), "swordfish")
	}
}

// unscreenedFight is a fight as a recording of format version 1 may hold it, with the values in the clear.
func unscreenedFight() (lines []string) {
	const ref = `"apiVersion":"example.com/v1","kind":"Widget","namespace":"a","name":"thing"`
	lines = append(lines, `{"time":"2026-03-02T11:59:00Z","state":{`+ref+`,"body":{"spec":{"password":{"value":"swordfish"}}}}}`,
		`{"time":"2026-03-02T11:59:00Z","state":{"apiVersion":"v1","kind":"Pod","namespace":"a","name":"p","pod":{"spec":{"containers":[`+
			`{"name":"app","command":["tool","swordfish"],"env":[{"name":"API_KEYS","value":"swordfish"}]}]}}}}`)
	values := []string{`"\"swordfish\""`, `"…swordfish, cut short… #0a1b2c"`}
	for i := range 6 {
		lines = append(lines, fmt.Sprintf(`{"time":"2026-03-02T11:59:%d0Z","change":{"object":{%s},"fields":[{"path":"spec.password.value","from":%s,"to":%s,"writer":"operator-%d"}]}}`,
			i, ref, values[i%2], values[1-i%2], i%2))
	}
	return lines
}

func TestAnUnscreenedRecordingIsScreenedAsItIsRead(t *testing.T) {
	c := newCluster(t, epoch)
	for _, line := range unscreenedFight() {
		o, err := recording.Decode([]byte(line))
		require.NoError(t, err)
		assert.NotContains(t, asJSON(t, o), "swordfish")
		c.observe(o)
	}
	assert.Contains(t, asJSON(t, c.report()), "operator-0 and operator-1 keep overwriting")
}

func TestChangesFromASourceThatDoesNotScreenAreScreened(t *testing.T) {
	c := newCluster(t, epoch)
	for _, line := range unscreenedFight() {
		var o observation.Observation
		require.NoError(t, json.Unmarshal([]byte(line), &o))
		c.observe(o)
	}
	printed := asJSON(t, c.report())
	assert.Contains(t, printed, "operator-0 and operator-1 keep overwriting")
	assert.NotContains(t, printed, "swordfish")
}

func TestACommandFromASourceThatDoesNotScreenIsScreened(t *testing.T) {
	source, c := newCluster(t, epoch), newCluster(t, epoch)
	source.workload("Deployment", "a/app", 1, crashing(9, 0, "Completed"), options{container: "command: [tool, serve]"})
	for _, o := range source.observed {
		var unscreened observation.Observation
		require.NoError(t, json.Unmarshal([]byte(strings.ReplaceAll(asJSON(t, o), `"serve"`, `"swordfish"`)), &unscreened))
		c.observe(unscreened)
	}
	assert.Contains(t, asJSON(t, c.report()), "tool (hidden value 1, 9 characters)")
}

func TestUnscreenedStateIsScreenedAsItIsRestored(t *testing.T) {
	const ref = `{"apiVersion":"example.com/v1","kind":"Widget","namespace":"a","name":"thing"}`
	saved := strings.ReplaceAll(`{"version":1,
		"episodes":[{"diagnosis":{"id":"0123","fingerprint":"45","state":"open","class":"reconcile_loop","root":REF,"title":"fought over",
			"explanation":"east sets it to swordfish","next_steps":["set it to swordfish"],"evidence":[{"text":"swordfish"}],"timeline":[{"text":"swordfish"}],
			"fight":{"path":"spec.conf","sides":[{"writer":"east","value":"\"port 1\\nrequirepass swordfish\""},{"writer":"west","value":"(hidden value 2)"}]}}}],
		"world":{"histories":[{"ref":REF,"history":{"fields":[{"path":"spec.conf","total":2,"writes":[{"from":"\"30s\"","to":"\"swordfish\" (value 1)"}]}]}}]}}`, "REF", ref)
	e := engine.New(engine.Config{Cluster: "test"})
	require.NoError(t, e.Restore([]byte(saved)))
	require.Len(t, e.Open(), 1)
	assert.Equal(t, `"port 1\nrequirepass (hidden value 1, 9 characters)"`, e.Open()[0].Fight.Sides[0].Value)
	history, err := e.SaveHistory()
	require.NoError(t, err)
	episodes, err := e.SaveEpisodes(1 << 20)
	require.NoError(t, err)
	assert.Contains(t, string(history), "30s")
	assert.NotContains(t, string(history)+string(episodes), "swordfish")
}

func asJSON(t *testing.T, value any) string {
	t.Helper()
	text, err := json.Marshal(value)
	require.NoError(t, err)
	return string(text)
}
