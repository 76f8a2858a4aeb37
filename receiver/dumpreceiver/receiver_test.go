package dumpreceiver

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/component"
	"go.opentelemetry.io/collector/component/componentstatus"
	"go.opentelemetry.io/collector/component/componenttest"
	"go.opentelemetry.io/collector/confmap"
	"go.opentelemetry.io/collector/consumer"
	"go.opentelemetry.io/collector/consumer/consumertest"
	"go.opentelemetry.io/collector/pdata/plog"
	"go.opentelemetry.io/collector/receiver/receivertest"

	"github.com/rootspan/rootspan/internal/ingest/dump"
	"github.com/rootspan/rootspan/internal/model/observation"
	"github.com/rootspan/rootspan/internal/wire"
	"github.com/rootspan/rootspan/receiver/dumpreceiver/internal/metadata"
)

const patience = 30 * time.Second

type statusHost struct {
	component.Host
	events chan *componentstatus.Event
}

func (h statusHost) Report(event *componentstatus.Event) { h.events <- event }

func start(t *testing.T, settings map[string]any, next consumer.Logs) (statusHost, error) {
	t.Helper()
	config := &Config{}
	require.NoError(t, confmap.NewFromStringMap(settings).Unmarshal(config))
	r, err := NewFactory().CreateLogs(t.Context(), receivertest.NewNopSettings(metadata.Type), config, next)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, r.Shutdown(context.Background())) })
	host := statusHost{componenttest.NewNopHost(), make(chan *componentstatus.Event, 1)}
	return host, r.Start(t.Context(), host)
}

func TestEmitsTheInputAsRecordedThoughThePipelineRefusesAtFirst(t *testing.T) {
	sink := new(consumertest.LogsSink)
	var calls atomic.Int32
	next, err := consumer.NewLogs(func(ctx context.Context, logs plog.Logs) error {
		if calls.Add(1) == 1 {
			return errors.New("memory limit")
		}
		return sink.ConsumeLogs(ctx, logs)
	})
	require.NoError(t, err)
	_, err = start(t, map[string]any{"paths": []any{"testdata/pods.txt"}, "now": "2026-03-02T12:00:00Z", "cluster_name": "prod"}, next)
	require.NoError(t, err)
	require.Eventually(t, func() bool { return sink.LogRecordCount() == 3 }, patience, 10*time.Millisecond)

	resource := sink.AllLogs()[0].ResourceLogs().At(0)
	scope := resource.ScopeLogs().At(0)
	origin := wire.OriginOf(resource.Resource(), scope.Scope())
	assert.Equal(t, "prod", origin.Cluster)
	assert.True(t, origin.Recorded)

	noon := time.Date(2026, 3, 2, 12, 0, 0, 0, time.UTC)
	pod, err := wire.DecodeObservation(scope.LogRecords().At(0))
	require.NoError(t, err)
	assert.Equal(t, "Pod/shop/api-7d9c6b5f4d-x2x9q", pod.State.String())
	assert.Equal(t, noon.Add(-13*time.Minute), pod.State.Created)
	listed, err := wire.DecodeObservation(scope.LogRecords().At(1))
	require.NoError(t, err)
	assert.Equal(t, observation.Listed, listed.Coverage.Status)
	end, err := wire.DecodeObservation(scope.LogRecords().At(2))
	require.NoError(t, err)
	assert.Equal(t, observation.Observation{Time: noon, Coverage: &observation.Coverage{Status: observation.End, DefaultAssumed: true}}, end)
}

func TestAMissingPathStopsTheStart(t *testing.T) {
	_, err := start(t, map[string]any{"paths": []any{"testdata/absent"}}, consumertest.NewNop())
	require.ErrorContains(t, err, "testdata/absent")
}

func TestInputThatIsNotUnderstoodIsAnErrorStatus(t *testing.T) {
	path := filepath.Join(t.TempDir(), "notes.txt")
	require.NoError(t, os.WriteFile(path, []byte("It is all broken.\n"), 0o600))
	sink := new(consumertest.LogsSink)
	host, err := start(t, map[string]any{"paths": []any{path}}, sink)
	require.NoError(t, err)
	select {
	case event := <-host.events:
		require.ErrorIs(t, event.Err(), dump.ErrNothingUnderstood)
	case <-time.After(patience):
		t.Fatal("no status was reported")
	}
	require.Equal(t, 2, sink.LogRecordCount())
	gap, err := wire.DecodeObservation(sink.AllLogs()[0].ResourceLogs().At(0).ScopeLogs().At(0).LogRecords().At(0))
	require.NoError(t, err)
	assert.Equal(t, observation.Unreadable, gap.Coverage.Status)
	assert.Contains(t, gap.Coverage.Text, "notes.txt")
}

func TestValidate(t *testing.T) {
	require.NoError(t, (&Config{Paths: []string{"-"}}).Validate())
	err := (&Config{Redact: []string{"("}}).Validate()
	require.ErrorContains(t, err, "paths is empty")
	require.ErrorContains(t, err, `redact: redaction pattern "("`)
}
