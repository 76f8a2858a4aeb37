package slim_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"github.com/rootspan/rootspan/internal/model/observation"
	"github.com/rootspan/rootspan/internal/model/redact"
	"github.com/rootspan/rootspan/internal/model/slim"
)

func observe(t *testing.T, p *slim.Slimmer, text string) []observation.Observation {
	t.Helper()
	var obj map[string]any
	require.NoError(t, yaml.Unmarshal([]byte(text), &obj))
	return p.Object(time.Time{}, obj)
}

func widget(managed, spec string) string {
	return fmt.Sprintf(`{apiVersion: example.com/v1, kind: Widget, metadata: {name: a, managedFields: [%s]}, spec: %s}`, managed, spec)
}

func changed(t *testing.T, before, after string) []observation.FieldChange {
	t.Helper()
	p := slim.New(nil)
	observe(t, p, before)
	seen := observe(t, p, after)
	require.NotEmpty(t, seen)
	require.NotNil(t, seen[len(seen)-1].Change)
	return seen[len(seen)-1].Change.Fields
}

func TestTheWriterIsTheFieldsOwnerThoughTimesTie(t *testing.T) {
	const managed = `{manager: other, time: "2026-01-01T00:00:00Z", fieldsV1: {"f:spec": {"f:parts": {'k:{"name":"a"}': {"f:size": {}}}}}},
		{manager: ours, time: "2026-01-01T00:00:00Z", fieldsV1: {"f:spec": {"f:parts": {'k:{"name":"b"}': {"f:size": {}}}}}}`
	fields := changed(t, widget(managed, `{parts: [{name: a, size: 1}, {name: b, size: 1}]}`), widget(managed, `{parts: [{name: a, size: 1}, {name: b, size: 2}]}`))
	assert.Equal(t, []observation.FieldChange{{Path: "spec.parts[name=b].size", Pointer: "/spec/parts/1/size", From: "1", To: "2", Screened: true, Writer: "ours"}}, fields)
}

func TestARemovalHasAWriterOnlyIfItsTimeMoved(t *testing.T) {
	at := func(second int) string { return fmt.Sprintf(`{manager: ours, time: "2026-01-01T00:00:0%dZ"}`, second) }
	assert.Empty(t, changed(t, widget(at(1), `{a: 1, b: 2}`), widget(at(1), `{a: 1}`))[0].Writer)
	assert.Equal(t, "ours", changed(t, widget(at(1), `{a: 1, b: 2}`), widget(at(2), `{a: 1}`))[0].Writer)
}

func TestAReorderedListIsOneChange(t *testing.T) {
	fields := changed(t, widget("", `{rules: [{port: 1}, {port: 2}]}`), widget("", `{rules: [{port: 2}, {port: 1}]}`))
	require.Len(t, fields, 1)
	assert.True(t, fields[0].Reordered)
}

func TestSecretValuesStayHiddenAndUnequal(t *testing.T) {
	env := func(value string) string { return widget("", `{env: [{name: DB_PASSWORD, value: `+value+`}]}`) }
	field := changed(t, env("hunter2-one"), env("hunter2-two"))[0]
	assert.NotEqual(t, field.From, field.To)
	assert.NotContains(t, field.From+field.To, "hunter2")

	secret := observe(t, slim.New(nil), `{apiVersion: v1, kind: Secret, data: {url: aHVudGVyMg==},
		metadata: {name: a, generation: 50, annotations: {kubectl.kubernetes.io/last-applied-configuration: '{"data":{"url":"aHVudGVyMw=="}}'}}}`)
	printed, err := json.Marshal(secret)
	require.NoError(t, err)
	assert.Contains(t, string(printed), `"keys":["url"]`)
	assert.NotContains(t, string(printed), "aHVudGVy")
}

func TestAHeartbeatIsNoObservation(t *testing.T) {
	p := slim.New(nil)
	node := `{apiVersion: v1, kind: Node, metadata: {name: a}, status: {conditions: [{type: Ready, status: "True", lastHeartbeatTime: "2026-01-01T00:00:0%dZ"}]}}`
	assert.Len(t, observe(t, p, fmt.Sprintf(node, 1)), 1)
	assert.Empty(t, observe(t, p, fmt.Sprintf(node, 2)))
}

func TestAHugeObjectGivesBoundedObservations(t *testing.T) {
	huge := func(fill string) string {
		var fields []string
		for i := range 3000 {
			fields = append(fields, fmt.Sprintf("k%d: %s", i, strings.Repeat(fill, 300)))
		}
		return widget("", "{"+strings.Join(fields, ", ")+"}")
	}
	p := slim.New(nil)
	observe(t, p, huge("a"))
	seen := observe(t, p, huge("b"))
	printed, err := json.Marshal(seen)
	require.NoError(t, err)
	assert.NotEmpty(t, seen[len(seen)-1].Change.Fields)
	assert.Less(t, len(printed), 64<<10)
}

func TestEventsOfBothRecorders(t *testing.T) {
	old := observe(t, slim.New(nil), `{apiVersion: v1, kind: Event, metadata: {name: e}, involvedObject: {kind: Pod, name: p, fieldPath: "spec.containers{app}"},
		type: Warning, message: m, count: 7, firstTimestamp: "2026-01-01T00:00:00Z", lastTimestamp: "2026-01-01T00:09:00Z"}`)
	current := observe(t, slim.New(nil), `{apiVersion: events.k8s.io/v1, kind: Event, metadata: {name: e}, regarding: {kind: Pod, name: p, fieldPath: "spec.containers{app}"},
		type: Warning, note: m, eventTime: "2026-01-01T00:00:00.000000Z", series: {count: 7, lastObservedTime: "2026-01-01T00:09:00.000000Z"}}`)
	assert.Equal(t, old, current)
	assert.Equal(t, "app", old[0].Event.Container)
	assert.Equal(t, 9*time.Minute, old[0].Event.Last.Sub(old[0].Event.First))
}

func TestAnUnreadableFieldCostsOnlyItself(t *testing.T) {
	pod := observe(t, slim.New(nil), `{apiVersion: v1, kind: Pod, metadata: {name: a, creationTimestamp: yesterday}, status: {phase: Running}}`)[0].State
	assert.Equal(t, "a", pod.Name)
	assert.Equal(t, "Running", pod.Pod.Phase)
}

func TestAValueIsHiddenIfEitherOfItsTargetsIsACredential(t *testing.T) {
	secret := widget("", `{patches: [{op: add, path: /stringData/password, value: maple.syrup.io}]}`)
	open := widget("", `{patches: [{op: add, path: /spec/host, value: db.example.com}]}`)
	assert.NotContains(t, fmt.Sprint(changed(t, secret, open), changed(t, open, secret)), "maple")
	assert.NotContains(t, string(observe(t, slim.New(nil), secret)[0].State.Body), "maple")
	assert.Contains(t, string(observe(t, slim.New(nil), open)[0].State.Body), "db.example.com")
}

func TestValuesThatShareAMarkAreNumberedApart(t *testing.T) {
	first, second := "word1000", ""
	for i := 1001; redact.Mark(second) != redact.Mark(first); i++ {
		second = fmt.Sprint("word", i)
	}
	a, b := widget("", "{password: "+first+"}"), widget("", "{password: "+second+"}")
	there, back := changed(t, a, b)[0], changed(t, b, a)[0]
	assert.Equal(t, []string{there.From, there.To}, []string{back.To, back.From})
	assert.Equal(t, `"(hidden value 1, 8 characters)" "(hidden value 2, 8 characters)"`, new(redact.Numbers).Replace(there.From+" "+there.To))
}
