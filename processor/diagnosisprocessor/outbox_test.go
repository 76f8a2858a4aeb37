package diagnosisprocessor

import (
	"context"
	"errors"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/consumer"
	"go.opentelemetry.io/collector/consumer/consumererror"
	"go.opentelemetry.io/collector/pdata/plog"
	"go.opentelemetry.io/otel/metric/noop"
	"go.uber.org/zap"

	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/diagnosistest"
	"github.com/rootspan/rootspan/internal/output/ledger"
)

func TestOneDeadExporterHoldsUpNoOther(t *testing.T) {
	for name, dead := range map[string]func(context.Context) error{
		"its queue is full": func(context.Context) error { return errors.New("sending queue is full") },
		"it blocks":         func(ctx context.Context) error { <-ctx.Done(); return ctx.Err() },
	} {
		run(t, defaultConfig(), func(t *testing.T, h *harness) {
			pager := ledger.NewInbox(zap.NewNop(), noop.Int64Counter{})
			paged := func() (open []ledger.Entry) {
				pager.Read(func(l *ledger.Ledger, now time.Time) { open = l.Open(now) })
				return open
			}
			var err error
			h.outbox.next, err = consumer.NewLogs(func(ctx context.Context, logs plog.Logs) error {
				defer pager.Take(ctx, logs)
				return dead(ctx)
			})
			require.NoError(t, err)
			h.feed(gone(liveSource(1), "a"))
			d := diagnosistest.CrashLoop(time.Now())
			for d.Revision = range 3 * maxBatch {
				h.engines[0].say(d)
			}
			h.after(10 * time.Minute)
			require.Len(t, paged(), 1, name)

			h.engines[0].say(diagnosistest.Resolved(d, time.Now()))
			h.after(sendTimeout + time.Second)
			for range 3 * 60 {
				require.Empty(t, paged(), "%s: the retries of old revisions must not open it again", name)
				h.after(time.Minute)
			}

			h.engines[0].say(diagnosistest.Fight(time.Now()))
			h.after(sendTimeout + time.Second)
			assert.Len(t, paged(), 1, name)
		})
	}
}

func TestAnOutageLosesNoRevisionAndPilesUpNoRepeats(t *testing.T) {
	run(t, defaultConfig(), func(t *testing.T, h *harness) {
		h.failWith(errors.New("the queue is full"))
		h.feed(gone(liveSource(1), "a"))
		d := diagnosistest.CrashLoop(time.Now())
		h.engines[0].say(d)
		h.after(time.Hour)
		h.engines[0].say(diagnosistest.Resolved(d, time.Now()))
		h.after(time.Hour)

		h.failWith(nil)
		records := h.after(lastRetry)
		assert.Equal(t, []int{1, 2}, revisions(records))
		assert.WithinDuration(t, time.Now(), records[0].Sent, lastRetry)
	})
}

func TestWhatIsRefusedForGoodBlocksNothing(t *testing.T) {
	run(t, defaultConfig(), func(t *testing.T, h *harness) {
		h.failWith(consumererror.NewPermanent(errors.New("too large")))
		h.feed(gone(liveSource(1), "a"))
		h.engines[0].say(diagnosistest.CrashLoop(time.Now()))
		h.after(time.Second)
		h.failWith(nil)
		assert.Empty(t, h.after(20*time.Second))
	})
}

func TestTheOutboxDropsItsOldestWhenFull(t *testing.T) {
	run(t, defaultConfig(), func(t *testing.T, h *harness) {
		h.failWith(errors.New("down"))
		d := diagnosis.Diagnosis{ID: diagnosistest.Fight(time.Now()).ID}
		for d.Revision = range maxPending + 5 {
			h.outbox.add(diagnosisRecords([]diagnosis.Diagnosis{d}))
		}
		h.after(time.Second)
		h.failWith(nil)
		sent := revisions(h.after(lastRetry))
		require.Len(t, sent, maxPending)
		assert.Equal(t, 5, sent[0])
	})
}
