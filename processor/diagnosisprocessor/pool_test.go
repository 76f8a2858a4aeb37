package diagnosisprocessor

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/component"
	"go.opentelemetry.io/collector/component/componenttest"

	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/diagnosistest"
	"github.com/rootspan/rootspan/internal/model/observation"
	"github.com/rootspan/rootspan/internal/wire"
	"github.com/rootspan/rootspan/internal/wire/wiretest"
)

func startInPool(t *testing.T) *harness {
	t.Helper()
	config := defaultConfig()
	config.Pool = "gateways"
	return startReal(t, config, componenttest.NewNopHost())
}

// hear gives a gateway records through the topic that the pool shares.
func (h *harness) hear(records []wire.Record) {
	logs, err := wire.EncodeRecords(records)
	require.NoError(h.t, err)
	h.feed(logs)
}

func TestAFaultThatIsFixedWhileItsClusterMovesIsResolved(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		before, after := startInPool(t), startInPool(t)
		before.listNodes("fixed", "lasting")
		said := before.after(time.Minute)
		open := latest(said)
		require.NotEmpty(t, open)
		before.hear(said)
		after.hear(said)
		assert.Empty(t, after.after(time.Minute), "the pool's records are not passed on")

		after.listNodes()
		said = after.after(time.Second)
		before.after(0)
		before.hear(said)
		last := before.after(time.Minute)
		require.Len(t, last, 1, "the gateway that lost the cluster repeats and resolves nothing")
		assert.True(t, last[0].Status.HandedOver)

		after.hear(append(said, last...))
		told := latest(after.after(5 * time.Minute))
		require.Len(t, told, len(open))
		for id := range open {
			assert.Equal(t, diagnosis.Resolved, told[id].State)
		}
		assert.Empty(t, before.after(time.Hour))
	})
}

func TestTheGatewayThatHearsAClusterKeepsIt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		stale, owner := startInPool(t), startInPool(t)
		stale.feed(covered(liveSource(1), observation.Alive, time.Now()))
		stale.after(time.Minute)
		owner.listNodes("a")
		owner.hear(stale.after(time.Minute))
		assert.Len(t, latest(owner.after(2*time.Minute)), 1)
		assert.Len(t, owner.remembered(time.Now()), 1)
	})
}

func TestAnInheritedSlowFightStaysOpenWithoutItsHistory(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		before, after := startInPool(t), startInPool(t)
		said := before.contest(3)
		open := latest(said)
		require.Len(t, open, 1)
		after.hear(said)
		for _, record := range after.contest(5) {
			if d := record.Diagnosis; d != nil {
				require.Equal(t, diagnosis.Open, d.State)
				require.Contains(t, open, d.ID)
			}
		}
		for id := range open {
			assert.Equal(t, diagnosis.Resolved, latest(after.after(20 * time.Minute))[id].State)
		}
	})
}

func TestAnInheritedDiagnosisIsFoldedIntoTheOneThatOpenedMeanwhile(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		before, after := startInPool(t), startInPool(t)
		before.listNodes("a")
		said := before.after(time.Minute)
		after.listNodes("a") // with a later onset, and so another id
		own := latest(after.after(time.Minute))
		after.hear(said)
		told := latest(after.after(time.Minute))
		require.Len(t, told, 2)
		for id := range latest(said) {
			assert.Contains(t, own, told[id].FoldedInto)
		}
	})
}

func TestAClusterThatComesBackAtOnceKeepsItsDiagnoses(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		first, second := startInPool(t), startInPool(t)
		first.listNodes("a")
		said := first.after(time.Minute)
		first.hear(said)
		second.feed(covered(liveSource(1), observation.Alive, time.Now()))
		first.hear(second.after(time.Second))
		first.after(5 * time.Second)
		require.Empty(t, first.remembered(time.Now()))

		first.listNodes()
		told := latest(first.after(5 * time.Minute))
		require.Len(t, told, 1)
		for id := range latest(said) {
			assert.Equal(t, diagnosis.Resolved, told[id].State)
		}
	})
}

func TestSavedStateCountsUnlessAnotherGatewayHasHadTheClusterSince(t *testing.T) {
	for _, overtaken := range []bool{false, true} {
		synctest.Test(t, func(t *testing.T) {
			onDisk := func(files map[string][]byte) (*harness, disk) {
				config, d := defaultConfig(), disk{&ballot{values: files}}
				config.Storage, config.Pool = new(component.MustNewID("file_storage")), "gateways"
				return startReal(t, config, d), d
			}
			killed, store := onDisk(map[string][]byte{})
			killed.listNodes("a")
			said := killed.after(3 * time.Minute)
			restarted, _ := onDisk(store.saved())
			restarted.hear(said[len(said)-1:])
			if overtaken {
				other := startInPool(t)
				other.listNodes()
				restarted.hear(other.after(time.Second))
			}
			restarted.listNodes()
			assert.Equal(t, overtaken, len(latest(restarted.after(5*time.Minute))) == 0)
		})
	}
}

func TestAClusterOfStockReceiversIsJudgedAfterAMove(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		before, after := startInPool(t), startInPool(t)
		before.listNodes("a")
		said := before.after(time.Minute)
		after.hear(said)
		after.feed(gone(wire.NewEncoder(wire.Origin{Cluster: "prod-eu"}), "web"))
		told := latest(after.after(5 * time.Minute))
		require.Len(t, told, 1)
		for id := range latest(said) {
			assert.Equal(t, diagnosis.Resolved, told[id].State)
		}
	})
}

func TestAnAgentsOwnDiagnosisGoesRoundThePoolOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		h := startInPool(t)
		h.feed(wiretest.Diagnoses(t, diagnosistest.CrashLoop(time.Now())))
		passed := h.after(0)
		require.Len(t, latest(passed), 1)
		h.hear(passed)
		h.listNodes()
		assert.Empty(t, latest(h.after(time.Hour)))
	})
}
