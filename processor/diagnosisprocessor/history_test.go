package diagnosisprocessor

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/component"
	"go.opentelemetry.io/collector/extension/xextension/storage"

	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/observation"
	"github.com/rootspan/rootspan/internal/wire"
)

// disk is a storage extension, its one client, and the host that runs it.
type disk struct{ *ballot }

func (d disk) GetExtensions() map[component.ID]component.Component {
	return map[component.ID]component.Component{component.MustNewID("file_storage"): d}
}

func (d disk) GetClient(context.Context, component.Kind, component.ID, string) (storage.Client, error) {
	return d, nil
}

func (disk) Batch(context.Context, ...*storage.Operation) error { panic("not used") }
func (disk) Close(context.Context) error                        { return nil }

func startOnDisk(t *testing.T, files map[string][]byte) (*harness, disk) {
	t.Helper()
	config, d := defaultConfig(), disk{&ballot{values: files}}
	config.Storage, config.ForgetAfter = new(component.MustNewID("file_storage")), 20*time.Minute
	return startReal(t, config, d), d
}

// contest lists a ConfigMap, has two writers take turns at it, and returns what was said.
func (h *harness) contest(rounds int) (said []wire.Record) {
	source, ref := liveSource(1), observation.Ref{APIVersion: "v1", Kind: "ConfigMap", Namespace: "shop", Name: "flags"}
	h.feed(source.Encode([]observation.Observation{{Time: time.Now(), State: &observation.Object{Ref: ref}}}), covered(source, observation.Synced, time.Now()))
	for range rounds {
		for _, write := range []observation.FieldChange{{From: `"a"`, To: `"b"`, Writer: "red"}, {From: `"b"`, To: `"a"`, Writer: "green"}} {
			write.Path = "data.mode"
			h.feed(source.Encode([]observation.Observation{{Time: time.Now(), Change: &observation.Change{Object: ref, Fields: []observation.FieldChange{write}}}}))
			said = append(said, h.after(5*time.Minute)...)
		}
	}
	return said
}

func TestSlowFightIsCountedAcrossKills(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		first, store := startOnDisk(t, map[string][]byte{})
		require.Empty(t, latest(first.contest(1)), "one round is no fight")
		for range 2 {
			first, store = startOnDisk(t, store.saved())
			for _, d := range latest(first.contest(1)) {
				assert.Equal(t, diagnosis.FieldFight, d.Cause)
				return
			}
		}
		t.Error("three rounds were not seen as a fight")
	})
}

func TestForgottenClusterLeavesNoState(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		h, store := startOnDisk(t, map[string][]byte{})
		h.listNodes("a")
		h.after(time.Minute)
		require.Len(t, store.saved(), 2)
		h.after(h.config.ForgetAfter)
		assert.Empty(t, store.saved())
	})
}

func TestANewLeaderKeepsASlowFightOpenUntilItStops(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		first, store := lead(t, map[string][]byte{}, 0)
		open := latest(first.contest(3))
		require.Len(t, open, 1)

		second, _ := lead(t, store.saved(), 0)
		for _, record := range second.contest(3) {
			if d := record.Diagnosis; d != nil {
				require.Equal(t, diagnosis.Open, d.State)
				require.Contains(t, open, d.ID)
			}
		}

		third, _ := lead(t, store.saved(), 0)
		third.contest(0)
		for id := range open {
			assert.Equal(t, diagnosis.Resolved, latest(third.after(3 * time.Minute))[id].State, "its history shows that it stopped long ago")
		}
	})
}
