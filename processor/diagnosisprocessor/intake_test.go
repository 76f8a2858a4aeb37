package diagnosisprocessor

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/consumer/consumererror"
	"go.opentelemetry.io/collector/pdata/plog"

	"github.com/rootspan/rootspan/internal/model/diagnosistest"
	"github.com/rootspan/rootspan/internal/model/observation"
	"github.com/rootspan/rootspan/internal/wire"
	"github.com/rootspan/rootspan/internal/wire/wiretest"
)

func liveSource(epoch int64) *wire.Encoder {
	return wire.NewEncoder(wire.Origin{Cluster: "prod-eu", Source: "agent", Epoch: epoch})
}

func TestRepeatedAndReorderedObservationsArriveOnceInOrder(t *testing.T) {
	run(t, defaultConfig(), func(t *testing.T, h *harness) {
		source := liveSource(1)
		a, b, c := gone(source, "a"), gone(source, "b"), gone(source, "c")
		h.feed(c, a, c, a, b, b)
		h.after(time.Minute)
		assert.Equal(t, []string{"a", "b", "c"}, h.engines[0].story())
	})
}

func TestLostObservationsAreAGapUntilTheNextSync(t *testing.T) {
	run(t, defaultConfig(), func(t *testing.T, h *harness) {
		source := liveSource(1)
		a, late, c := gone(source, "a"), gone(source, "late"), gone(source, "c")
		h.feed(a, c)
		h.after(reorderWait + time.Second)
		h.feed(late, covered(source, observation.Synced, time.Now()))
		assert.Equal(t, []string{"a", "history_lost", "c", "synced", "restored"}, h.engines[0].story())
	})
}

func TestOnlyAWholePassCountsAfterJoiningHalfway(t *testing.T) {
	run(t, defaultConfig(), func(t *testing.T, h *harness) {
		source := liveSource(1)
		pass := func() (batches []plog.Logs) {
			began := time.Now()
			for _, c := range []observation.Coverage{
				{Status: observation.Listing, Kind: "Pod"}, {Status: observation.Listed, Kind: "Pod"}, {Status: observation.Synced, Since: began},
			} {
				batches = append(batches, source.Encode([]observation.Observation{{Time: time.Now(), Coverage: &c}}))
				time.Sleep(time.Millisecond)
			}
			return batches
		}
		h.feed(pass()[1:]...)
		h.after(reorderWait + time.Second)
		assert.Equal(t, []string{"history_lost"}, h.engines[0].story())
		h.feed(pass()...)
		assert.Equal(t, []string{"history_lost", "listing", "listed", "synced", "restored"}, h.engines[0].story())
	})
}

func TestALossStaysAGapWhileItIsNotMadeGood(t *testing.T) {
	run(t, defaultConfig(), func(t *testing.T, h *harness) {
		source := liveSource(1)
		h.feed(gone(source, "a"))
		gone(source, "lost")
		for range 6 {
			h.feed(gone(source, "b"))
			h.after(remindEvery / 2)
		}
		assert.Contains(t, h.engines[0].story()[5:], "history_lost")
	})
}

func TestAFloodBehindAMissingObservationIsNotHeld(t *testing.T) {
	run(t, defaultConfig(), func(t *testing.T, h *harness) {
		source := liveSource(1)
		gone(source, "lost")
		for range maxEarly + 1 {
			h.feed(gone(source, "pod"))
		}
		assert.Len(t, h.engines[0].story(), 1+maxEarly+1)
	})
}

func TestARestartedSourceLosesHistoryAndItsStragglersAreIgnored(t *testing.T) {
	run(t, defaultConfig(), func(t *testing.T, h *harness) {
		before, after := liveSource(2), liveSource(3)
		h.feed(gone(before, "a"), gone(after, "b"), gone(before, "straggler"))
		h.after(staleEpochFor)
		h.feed(gone(liveSource(1), "clock set back"))
		assert.Equal(t, []string{"a", "history_lost", "b", "history_lost", "clock set back"}, h.engines[0].story())
	})
}

func TestADamagedObservationIsAGap(t *testing.T) {
	run(t, defaultConfig(), func(t *testing.T, h *harness) {
		source := liveSource(1)
		cut := gone(source, "a")
		firstRecord(cut).Attributes().PutStr("rootspan.observation.json", `{"gone":`)
		h.feed(cut, gone(source, "b"))
		assert.Equal(t, []string{"history_lost", "b"}, h.engines[0].story())
	})
}

func TestClustersStayApartAndAreBounded(t *testing.T) {
	config := defaultConfig()
	config.MaxClusters = 2
	run(t, config, func(t *testing.T, h *harness) {
		in := func(cluster string) plog.Logs { return gone(wire.NewEncoder(wire.Origin{Cluster: cluster}), cluster) }
		h.feed(in("eu"), in("us"))
		assert.Equal(t, []string{"eu"}, h.engines[0].story())
		assert.Equal(t, []string{"us"}, h.engines[1].story())

		err := h.ConsumeLogs(t.Context(), in("asia"))
		require.ErrorContains(t, err, "max_clusters")
		assert.True(t, consumererror.IsPermanent(err))

		h.after(config.ForgetAfter + time.Second)
		h.feed(in("asia"))
	})
}

func TestOnlyDiagnosesPassUnlessObservationsAreKept(t *testing.T) {
	for keep, want := range map[bool]int{false: 2, true: 4} {
		config := defaultConfig()
		config.KeepObservations = keep
		run(t, config, func(t *testing.T, h *harness) {
			foreign := plog.NewLogs()
			foreign.ResourceLogs().AppendEmpty().ScopeLogs().AppendEmpty().LogRecords().AppendEmpty().Body().SetStr("hello")
			h.feed(gone(liveSource(1), "a"), foreign, wiretest.Diagnoses(t, diagnosistest.Fight(time.Now())))
			assert.Equal(t, want, h.sink.LogRecordCount())
		})
	}
}

func TestOwnPatternsHideTextFromTheEngineAndFromKeptRecords(t *testing.T) {
	config := defaultConfig()
	config.Redact, config.KeepObservations = []string{`cust-\d+.?`}, true
	run(t, config, func(t *testing.T, h *harness) {
		ref := observation.Ref{Kind: "Widget", Name: "w"}
		h.feed(liveSource(1).Encode([]observation.Observation{
			{Log: &observation.Log{Text: "no account cust-42"}},
			{Event: &observation.Event{Object: ref, Message: "cust-42 failed"}},
			{State: &observation.Object{Ref: ref, Labels: observation.PairsOf(map[string]string{"a": "cust-42"}), Body: `{"spec":{"a":"cust-42","b":1}}`}},
		}))
		for _, logs := range []plog.Logs{h.sink.AllLogs()[0], liveSource(1).Encode(h.engines[0].seen)} {
			text, err := (&plog.JSONMarshaler{}).MarshalLogs(logs)
			require.NoError(t, err)
			assert.NotContains(t, string(text), "cust-42")
			assert.Contains(t, string(text), "no account")
		}
		assert.EqualValues(t, 1, h.engines[0].seen[2].State.Get("spec.b").Int())
	})
}

func TestAnEngineThatPanicsIsReplacedAndTheLossIsAGap(t *testing.T) {
	run(t, defaultConfig(), func(t *testing.T, h *harness) {
		source := liveSource(1)
		a, poison := gone(source, "a"), gone(source, "poison")
		h.feed(a)
		assert.True(t, consumererror.IsPermanent(h.ConsumeLogs(t.Context(), poison)), "a receiver answers that with a fresh list")
		h.feed(poison, gone(source, "b"))
		require.Len(t, h.engines, 2)
		assert.Equal(t, []string{"history_lost", "b"}, h.engines[1].story())
	})
}
