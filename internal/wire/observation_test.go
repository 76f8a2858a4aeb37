package wire

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/pdata/plog"

	"github.com/rootspan/rootspan/internal/model/observation"
)

var (
	noon = time.Date(2026, 3, 2, 12, 0, 0, 0, time.UTC)
	pod  = observation.Ref{APIVersion: "v1", Kind: "Pod", Namespace: "shop", Name: "api-7d9c6b5f4-x2x9q"}
)

func podState() observation.Observation {
	return observation.Observation{Time: noon, State: &observation.Object{
		Ref: pod, UID: "0b6c1f0e-6c0a-4f43-9d0e-3a1c5b7d9e11", Created: noon.Add(-time.Hour),
		Labels: observation.PairsOf(map[string]string{"app": "api", "pod-template-hash": "7d9c6b5f4", "team": "checkout"}),
		Owners: []observation.Ref{{APIVersion: "apps/v1", Kind: "ReplicaSet", Namespace: "shop", Name: "api-7d9c6b5f4"}},
		Conditions: []observation.Condition{
			{Type: "Ready", Status: "False", Reason: "ContainersNotReady", Since: noon},
			{Type: "PodScheduled", Status: "True", Since: noon},
		},
		Pod: &observation.Pod{
			Node: "node-1", Scheduled: true, IP: "10.0.0.7", Phase: "Running",
			Spec: &observation.PodSpec{Hash: 1<<63 + 5, Containers: []observation.Container{{
				Name: "server", Image: "registry.example.com/shop/api:1.4.2", Command: []string{"/api", "--port=8080"},
				Env: observation.EnvOf(
					observation.EnvVar{Name: "DB", Value: "db:5432"},
					observation.EnvVar{Name: "TOKEN", From: observation.EnvSource{Kind: "Secret", Name: "api", Key: "token"}},
				),
				Requests: map[string]string{"cpu": "100m", "memory": "128Mi"},
				Liveness: &observation.Probe{Protocol: "http", Port: "8080", Path: "/healthz", Period: 10, Failures: 3},
			}}},
			Statuses: []observation.ContainerStatus{{
				Name: "server", Restarts: 4, Waiting: "CrashLoopBackOff",
				Last: &observation.Run{Started: noon.Add(-time.Minute), Finished: noon, ExitCode: 1},
			}},
		},
	}}
}

func recordsOf(logs plog.Logs) plog.LogRecordSlice {
	return logs.ResourceLogs().At(0).ScopeLogs().At(0).LogRecords()
}

func TestObservationsSurviveOTLPAndReadWell(t *testing.T) {
	widget := observation.Ref{APIVersion: "example.com/v1", Kind: "Widget", Name: "w"}
	for body, o := range map[string]observation.Observation{
		"Pod/shop/api-7d9c6b5f4-x2x9q Running, server in CrashLoopBackOff, server restarts: 4": podState(),
		"Widget/w Ready=False": {State: &observation.Object{
			Ref: widget, Body: `{"spec":{"url":"a<b>&\"é"}}`, Conditions: []observation.Condition{{Type: "Ready", Status: "False"}},
		}},
		"Widget/w was deleted": {Time: noon, Gone: &observation.Gone{Ref: widget, UID: "u"}},
		`Widget/w: argocd changed spec.url from "a" to nothing, and 2 more`: {Change: &observation.Change{
			Object: widget, Omitted: 2, Fields: []observation.FieldChange{{Path: "spec.url", From: `"a"`, Writer: "argocd"}},
		}},
		"Widget/w: Failed: no": {Event: &observation.Event{Object: widget, Warning: true, Reason: "Failed", Message: "no", Last: noon}},
		"one\n\x1b[31mtwo":     {Log: &observation.Log{Client: true, Text: "one\n\x1b[31mtwo"}},
		"forbidden pods/log: grant it": {Coverage: &observation.Coverage{
			Status: observation.Forbidden, Subject: "pods/log", Text: "grant it", ValidFor: time.Minute,
		}},
	} {
		data, err := (&plog.ProtoMarshaler{}).MarshalLogs(NewEncoder(Origin{}).Encode([]observation.Observation{o}))
		require.NoError(t, err)
		logs, err := (&plog.ProtoUnmarshaler{}).UnmarshalLogs(data)
		require.NoError(t, err)

		record := recordsOf(logs).At(0)
		assert.Equal(t, body, record.Body().Str())
		assert.True(t, IsObservation(record))
		decoded, err := DecodeObservation(record)
		require.NoError(t, err)
		assert.Equal(t, o, decoded)

		detach(&o)
		standard, err := json.Marshal(o)
		require.NoError(t, err)
		assert.JSONEq(t, string(standard), getStr(record.Attributes(), attrObservationJSON), "must match encoding/json")
	}
}

func TestRecordsAreNumberedAcrossBatches(t *testing.T) {
	origin := Origin{Cluster: "prod", Source: "node-1", Epoch: 7, Recorded: true}
	encoder := NewEncoder(origin)
	encoder.Encode([]observation.Observation{podState(), podState()})
	logs := encoder.Encode([]observation.Observation{podState()})

	resource := logs.ResourceLogs().At(0)
	assert.Equal(t, origin, OriginOf(resource.Resource(), resource.ScopeLogs().At(0).Scope()))
	assert.Equal(t, map[string]any{AttrService: "rootspan", AttrCluster: "prod"}, resource.Resource().Attributes().AsRaw())
	assert.EqualValues(t, 3, SequenceOf(recordsOf(logs).At(0)))
	assert.Equal(t, pod.Name, getStr(recordsOf(logs).At(0).Attributes(), "k8s.pod.name"))
}

func TestWhatCannotBeEncodedBecomesAGap(t *testing.T) {
	broken := observation.Observation{State: &observation.Object{Ref: pod, Body: `{"spec":`}}
	decoded, err := DecodeObservation(recordsOf(NewEncoder(Origin{}).Encode([]observation.Observation{broken})).At(0))
	require.NoError(t, err)
	require.NotNil(t, decoded.Coverage)
	assert.Equal(t, observation.Unreadable, decoded.Coverage.Status)
	assert.Equal(t, pod.String(), decoded.Coverage.Subject)
}

func TestDamagedObservationsAreRefused(t *testing.T) {
	for _, text := range []string{
		"", "{", "null", "{}", `{"state":7}`, `{"gone":{},"log":{}}`, `{"state":{"pod":{}}}`, `{"state":{"template":{}}}`, strings.Repeat("[", 100_000),
	} {
		record := plog.NewLogRecord()
		record.Attributes().PutStr(attrObservationJSON, text)
		_, err := DecodeObservation(record)
		assert.ErrorContains(t, err, "attribute rootspan.observation.", "%.20s", text)
	}
}

func TestOnlyEqualSpecsAreShared(t *testing.T) {
	other := podState()
	other.State.Pod.Spec = &observation.PodSpec{Hash: 7, ServiceAccount: "other"}
	var decoder Decoder
	var specs []*observation.PodSpec
	for _, record := range recordsOf(NewEncoder(Origin{}).Encode([]observation.Observation{podState(), podState(), other})).All() {
		decoded, err := decoder.Decode(record)
		require.NoError(t, err)
		specs = append(specs, decoded.State.Pod.Spec)
	}
	assert.Same(t, specs[0], specs[1])
	assert.Equal(t, other.State.Pod.Spec, specs[2])
}

func BenchmarkObservationRoundTrip(b *testing.B) {
	const batchSize = 100
	var decoder Decoder
	encoder, batch := NewEncoder(Origin{Cluster: "prod"}), slices.Repeat([]observation.Observation{podState()}, batchSize)
	for b.Loop() {
		for _, record := range recordsOf(encoder.Encode(batch)).All() {
			if _, err := decoder.Decode(record); err != nil {
				b.Fatal(err)
			}
		}
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*batchSize), "ns/pod")
}
