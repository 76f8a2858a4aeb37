package diagnosisprocessor

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/component"
	"go.opentelemetry.io/collector/component/componenttest"
	"go.opentelemetry.io/collector/consumer"
	"go.opentelemetry.io/collector/consumer/consumererror"
	"go.opentelemetry.io/collector/processor/processortest"

	"github.com/rootspan/rootspan/internal/leader"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/diagnosistest"
	"github.com/rootspan/rootspan/internal/model/observation"
	"github.com/rootspan/rootspan/internal/wire"
	"github.com/rootspan/rootspan/processor/diagnosisprocessor/internal/metadata"
)

var episodesKey = stateKey(episodesPart, "prod-eu")

// ballot is an election that a test decides, and the host that runs it.
type ballot struct {
	component.StartFunc
	component.ShutdownFunc
	leader.Election

	term    context.Context
	depose  context.CancelFunc
	delay   time.Duration
	mu      sync.Mutex
	values  map[string][]byte
	failure error
}

func (b *ballot) GetExtensions() map[component.ID]component.Component {
	return map[component.ID]component.Component{component.MustNewID("rootspan_leader"): b}
}

func (b *ballot) Term() context.Context { return b.term }

func (b *ballot) Get(_ context.Context, key string) ([]byte, error) { return b.saved()[key], nil }

func (b *ballot) Set(ctx context.Context, key string, value []byte) error {
	select {
	case <-time.After(b.delay):
	case <-ctx.Done():
		return ctx.Err()
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.failure == nil {
		b.values[key] = value
	}
	return b.failure
}

func (b *ballot) Delete(_ context.Context, key string) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	delete(b.values, key)
	return nil
}

func (b *ballot) saved() map[string][]byte {
	b.mu.Lock()
	defer b.mu.Unlock()
	return maps.Clone(b.values)
}

func (b *ballot) failWith(err error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.failure = err
}

// lead starts a processor with a real engine, whose every save takes as long as delay.
func lead(t *testing.T, inherited map[string][]byte, delay time.Duration) (*harness, *ballot) {
	t.Helper()
	b := &ballot{values: inherited, delay: delay}
	b.term, b.depose = context.WithCancel(context.Background())
	config := defaultConfig()
	config.Leader = new(component.MustNewID("rootspan_leader"))
	return startReal(t, config, b), b
}

func startReal(t *testing.T, config *Config, host component.Host) *harness {
	t.Helper()
	h := &harness{t: t}
	next, err := consumer.NewLogs(h.receive)
	require.NoError(t, err)
	h.diagnosisProcessor, err = newProcessor(processortest.NewNopSettings(metadata.Type), config, next)
	require.NoError(t, err)
	require.NoError(t, h.Start(t.Context(), host))
	t.Cleanup(func() { assert.NoError(t, h.Shutdown(context.Background())) })
	return h
}

// listNodes sends a whole cluster, of nodes that have been down for an hour.
func (h *harness) listNodes(names ...string) {
	now := time.Now()
	all := []observation.Observation{{Time: now, Coverage: &observation.Coverage{Status: observation.Listing, Kind: "Node"}}}
	for _, name := range names {
		all = append(all, observation.Observation{Time: now, State: &observation.Object{
			Ref: observation.Ref{APIVersion: "v1", Kind: "Node", Name: name}, Created: now.Add(-48 * time.Hour),
			Conditions: []observation.Condition{{Type: "Ready", Status: "False", Reason: "KubeletNotReady", Since: now.Add(-time.Hour)}},
		}})
	}
	h.feed(liveSource(1).Encode(append(all,
		observation.Observation{Time: now, Coverage: &observation.Coverage{Status: observation.Listed, Kind: "Node"}},
		observation.Observation{Time: now, Coverage: &observation.Coverage{Status: observation.Synced}})))
}

func latest(records []wire.Record) map[string]diagnosis.Diagnosis {
	byID := map[string]diagnosis.Diagnosis{}
	for _, record := range records {
		if record.Diagnosis != nil {
			byID[record.Diagnosis.ID] = *record.Diagnosis
		}
	}
	return byID
}

func TestSuccessorKeepsTheIDAndResolvesWhatWasFixed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		first, store := lead(t, map[string][]byte{}, saveWait/2)
		first.listNodes("a")
		for began := time.Now(); len(latest(first.after(10*time.Millisecond))) == 0; {
			require.Less(t, time.Since(began), time.Minute)
		}
		// This is what a kill leaves in the moment that the opening goes out.
		left := store.saved()

		for want, nodes := range map[diagnosis.State][]string{diagnosis.Open: {"a"}, diagnosis.Resolved: nil} {
			second, _ := lead(t, maps.Clone(left), 0)
			second.listNodes(nodes...)
			told := latest(second.after(5 * time.Minute))
			require.Len(t, told, 1)
			for id := range latest(first.after(time.Minute)) {
				assert.Equal(t, want, told[id].State)
			}
		}
	})
}

func TestStoreThatFailsHoldsNothingUpAndIsTriedAgain(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		h, store := lead(t, map[string][]byte{}, 5*time.Second)
		store.failWith(errors.New("etcd is down"))
		h.listNodes("a")
		assert.Len(t, latest(h.after(time.Minute)), 1)
		store.failWith(nil)
		h.after(time.Minute)
		assert.NotEmpty(t, store.saved()[episodesKey])
	})
}

func TestUnusableStateIsSetAside(t *testing.T) {
	whole, err := state{Engine: []byte(`{"version": 1}`)}.encode()
	require.NoError(t, err)
	newer, err := state{Engine: []byte(`{"version": 2}`)}.encode()
	require.NoError(t, err)
	flipped := append([]byte{}, whole...)
	flipped[len(flipped)-6]++
	for _, data := range [][]byte{[]byte("text"), whole[:len(whole)-3], flipped, newer} {
		synctest.Test(t, func(t *testing.T) {
			h, store := lead(t, map[string][]byte{episodesKey: data}, 0)
			h.listNodes("a")
			assert.Len(t, latest(h.after(time.Minute)), 1)
			assert.Equal(t, data, store.saved()[episodesKey+".damaged"])
		})
	}
}

func TestThousandsOfEpisodesFitAConfigMap(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		h, store := lead(t, map[string][]byte{}, 0)
		c, err := h.clusterOf(wire.Origin{Cluster: "prod-eu", Source: "receiver"}, time.Now())
		require.NoError(t, err)
		episodes := []byte(`{"version": 1, "episodes": [`)
		for i := range 3000 {
			noise := func(n int) string { return fmt.Sprintf("%.16x", sha256.Sum256(fmt.Append(nil, i, n))) }
			episodes = fmt.Appendf(episodes, `{"diagnosis": {"id": %q, "fingerprint": %q, "explanation": "`, noise(0), noise(1))
			for n := range 16 {
				episodes = append(episodes, noise(2+n)...)
			}
			episodes = append(episodes, `"}},`...)
		}
		require.NoError(t, c.engine.Restore(append(episodes[:len(episodes)-1], "]}"...)))
		h.keeper.revised(c)
		synctest.Wait()
		require.Less(t, len(store.saved()[episodesKey]), maxEpisodeBytes)

		second, _ := lead(t, store.saved(), 0)
		second.feed(covered(liveSource(1), observation.Alive, time.Now()))
		assert.Len(t, latest(second.after(time.Second)), 3000)
	})
}

func TestDeposedLeaderClosesItsOutageAndFallsSilent(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		h, election := lead(t, map[string][]byte{}, 0)
		h.listNodes("a")
		h.feed(covered(wire.NewEncoder(wire.Origin{Cluster: "prod-eu"}), observation.Unreachable, time.Now()))
		require.Len(t, latest(h.after(90*time.Second)), 2)

		election.depose()
		last := latest(h.after(time.Second))
		require.Len(t, last, 1)
		for _, d := range last {
			assert.Equal(t, diagnosis.APIUnavailable, d.Cause)
			assert.Equal(t, diagnosis.Resolved, d.State)
		}
		assert.Empty(t, h.after(time.Hour))
		err := h.ConsumeLogs(t.Context(), gone(liveSource(1), "a"))
		require.Error(t, err)
		assert.False(t, consumererror.IsPermanent(err), "the sender should try again, and reach the leader")
	})
}

func TestExtensionThatDoesNotRunFailsTheStart(t *testing.T) {
	for want, config := range map[string]*Config{
		"storage extension":         {Storage: new(component.MustNewID("file_storage"))},
		"rootspan_leader extension": {Leader: new(component.MustNewID("rootspan_leader"))},
	} {
		p, err := newProcessor(processortest.NewNopSettings(metadata.Type), config, nil)
		require.NoError(t, err)
		assert.ErrorContains(t, p.Start(t.Context(), componenttest.NewNopHost()), want)
	}
}

func TestASuccessorSendsTheResolutionsThatWentWithTheQueue(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		first, store := lead(t, map[string][]byte{}, 0)
		first.listNodes("a")
		first.after(time.Minute)
		second, store := lead(t, store.saved(), 0)
		second.listNodes()
		second.after(3 * time.Hour)

		third, _ := lead(t, store.saved(), 0)
		third.listNodes()
		told := latest(third.after(time.Second))
		require.Len(t, told, 1)
		for _, d := range told {
			assert.Equal(t, diagnosis.Resolved, d.State)
		}
	})
}

func TestResolutionsThatWereSavedUnscreenedAreNotSentAsTheyAre(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const password = "Winter4sun"
		d := diagnosistest.Resolved(diagnosistest.Fight(time.Now()), time.Now())
		d.Explanation = `red sets it to "` + password + `"`
		old, err := state{Engine: []byte(`{"version": 1}`), Resolved: []diagnosis.Diagnosis{d}}.encode()
		require.NoError(t, err)
		h, store := lead(t, map[string][]byte{episodesKey: old}, 0)
		h.listNodes()
		told := latest(h.after(time.Second))
		require.Contains(t, told, d.ID)
		saved, err := decodeState(store.saved()[episodesKey])
		require.NoError(t, err)
		assert.NotContains(t, fmt.Sprint(told, saved.Resolved), password)
	})
}
