package diagnosisprocessor

import (
	"context"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/component/componenttest"
	"go.opentelemetry.io/collector/consumer"
	"go.opentelemetry.io/collector/consumer/consumertest"
	"go.opentelemetry.io/collector/pdata/plog"
	"go.opentelemetry.io/collector/processor/processortest"

	"github.com/rootspan/rootspan/internal/engine"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/observation"
	"github.com/rootspan/rootspan/internal/wire"
	"github.com/rootspan/rootspan/processor/diagnosisprocessor/internal/metadata"
)

// scriptedEngine notes what it is given and says what a test tells it to.
type scriptedEngine struct {
	judge // what it lacks is for tests with a real engine

	mu        sync.Mutex
	seen      []observation.Observation
	replayed  int
	revisions []diagnosis.Diagnosis
	open      []diagnosis.Diagnosis
	gaps      []diagnosis.Gap
	changes   []diagnosis.Change
	failure   error
	// slices is how many calls of Advance it needs before it says anything.
	slices int
}

func (e *scriptedEngine) Observe(seen observation.Observation) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if seen.Gone != nil && seen.Gone.Name == "poison" {
		panic("a bug")
	}
	e.seen = append(e.seen, seen)
}

func (e *scriptedEngine) Replay(observation.Observation) []diagnosis.Diagnosis {
	e.replayed++
	return e.Open()
}

func (e *scriptedEngine) Advance(time.Time) (revisions []diagnosis.Diagnosis) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.slices = max(0, e.slices-1); e.slices == 0 {
		revisions, e.revisions = e.revisions, nil
	}
	return revisions
}

func (e *scriptedEngine) TakeChanges() (changes []diagnosis.Change) {
	e.mu.Lock()
	defer e.mu.Unlock()
	changes, e.changes = e.changes, nil
	return changes
}

func (e *scriptedEngine) Report(time.Time) (diagnosis.Report, error) {
	return diagnosis.Report{Diagnoses: e.Open()}, e.failure
}

func (e *scriptedEngine) Open() []diagnosis.Diagnosis {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.open
}

func (e *scriptedEngine) Gaps() []diagnosis.Gap {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.gaps
}

func (*scriptedEngine) AwaitSync() {}

func (*scriptedEngine) Due() time.Time { return time.Time{} }

func (e *scriptedEngine) Busy() bool {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.slices > 0
}

func (*scriptedEngine) Inherit([]diagnosis.Diagnosis, time.Time) (bool, []diagnosis.Diagnosis) {
	return false, nil
}

func (*scriptedEngine) Stats() engine.Stats { return engine.Stats{Objects: 42} }

func (e *scriptedEngine) say(d diagnosis.Diagnosis, gaps ...diagnosis.Gap) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.revisions, e.open, e.gaps = append(e.revisions, d), nil, gaps
	if d.State == diagnosis.Open {
		e.open = []diagnosis.Diagnosis{d}
	}
}

// story lists what was observed, by name or by coverage status.
func (e *scriptedEngine) story() (story []string) {
	e.mu.Lock()
	defer e.mu.Unlock()
	for _, seen := range e.seen {
		switch {
		case seen.Coverage != nil:
			story = append(story, string(seen.Coverage.Status))
		case seen.Traffic != nil:
			story = append(story, seen.Traffic.Party.Service)
		default:
			story = append(story, seen.Gone.Name)
		}
	}
	return story
}

// harness runs a processor on a virtual clock.
type harness struct {
	*diagnosisProcessor
	t       *testing.T
	engines []*scriptedEngine
	sink    consumertest.LogsSink

	mu      sync.Mutex
	failure error
}

func run(t *testing.T, config *Config, test func(t *testing.T, h *harness)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		h := &harness{t: t}
		next, err := consumer.NewLogs(h.receive)
		require.NoError(t, err)
		h.diagnosisProcessor, err = newProcessor(processortest.NewNopSettings(metadata.Type), config, next)
		require.NoError(t, err)
		h.newEngine = func(engine.Config) judge {
			h.engines = append(h.engines, &scriptedEngine{})
			return h.engines[len(h.engines)-1]
		}
		require.NoError(t, h.Start(t.Context(), componenttest.NewNopHost()))
		defer func() { require.NoError(t, h.Shutdown(t.Context())) }()
		test(t, h)
	})
}

func (h *harness) receive(ctx context.Context, logs plog.Logs) error {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.failure != nil {
		return h.failure
	}
	return h.sink.ConsumeLogs(ctx, logs)
}

func (h *harness) failWith(err error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.failure = err
}

func (h *harness) feed(batches ...plog.Logs) {
	for _, logs := range batches {
		require.NoError(h.t, h.ConsumeLogs(h.t.Context(), logs))
	}
}

// after lets time pass, and returns the records sent since it was last called.
func (h *harness) after(d time.Duration) (records []wire.Record) {
	time.Sleep(d)
	synctest.Wait()
	for _, logs := range h.sink.AllLogs() {
		decoded, damaged := wire.DecodeRecords(logs)
		require.Empty(h.t, damaged)
		records = append(records, decoded...)
	}
	h.sink.Reset()
	return records
}

func revisions(records []wire.Record) (numbers []int) {
	for _, record := range records {
		if record.Diagnosis != nil {
			numbers = append(numbers, record.Diagnosis.Revision)
		}
	}
	return numbers
}

func gone(encoder *wire.Encoder, name string) plog.Logs {
	return encoder.Encode([]observation.Observation{{Gone: &observation.Gone{Ref: observation.Ref{Kind: "Pod", Name: name}}}})
}

func covered(encoder *wire.Encoder, status observation.CoverageStatus, at time.Time) plog.Logs {
	return encoder.Encode([]observation.Observation{{Time: at, Coverage: &observation.Coverage{Status: status}}})
}

func firstRecord(logs plog.Logs) plog.LogRecord {
	return logs.ResourceLogs().At(0).ScopeLogs().At(0).LogRecords().At(0)
}
