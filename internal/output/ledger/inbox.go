package ledger

import (
	"context"
	"slices"
	"sync"
	"time"

	"go.opentelemetry.io/collector/pdata/plog"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/metric"
	"go.uber.org/zap"

	"github.com/rootspan/rootspan/internal/wire"
)

// Inbox is the ledger of a Collector component: it takes logs, counts what it
// has to pass over, and is safe for concurrent use.
type Inbox struct {
	logger  *zap.Logger
	skipped metric.Int64Counter

	mu      sync.Mutex
	ledger  *Ledger
	expired time.Time
}

// Arrival is a record with what it did to the ledger.
type Arrival struct {
	wire.Record
	Outcome Outcome
}

// NewInbox returns an empty inbox, which adds damaged and dropped records to skipped.
func NewInbox(logger *zap.Logger, skipped metric.Int64Counter) *Inbox {
	return &Inbox{logger: logger, skipped: skipped, ledger: Empty()}
}

// Take applies the processor's records among the logs, and returns them in order.
func (in *Inbox) Take(ctx context.Context, logs plog.Logs) []Arrival {
	return in.TakeIf(ctx, logs, func(wire.Record) bool { return true })
}

// TakeIf is Take for only the records that are wanted.
func (in *Inbox) TakeIf(ctx context.Context, logs plog.Logs, wanted func(wire.Record) bool) []Arrival {
	records, damaged := wire.DecodeRecords(logs)
	records = slices.DeleteFunc(records, func(record wire.Record) bool { return !wanted(record) })
	for _, err := range damaged {
		in.logger.Warn("Cannot read a record", zap.Error(err))
		in.skip(ctx, "damaged")
	}
	arrivals := make([]Arrival, len(records))
	in.Read(func(l *Ledger, now time.Time) {
		for i, record := range records {
			arrivals[i] = Arrival{record, l.Apply(record, now)}
			if arrivals[i].Outcome == Dropped {
				in.skip(ctx, "dropped")
			}
		}
	})
	return arrivals
}

func (in *Inbox) skip(ctx context.Context, outcome string) {
	in.skipped.Add(ctx, 1, metric.WithAttributes(attribute.String("outcome", outcome)))
}

// Read lends the ledger to a function, with the present time.
func (in *Inbox) Read(read func(l *Ledger, now time.Time)) {
	in.mu.Lock()
	defer in.mu.Unlock()
	now := time.Now()
	if now.Sub(in.expired) > time.Minute {
		in.ledger.Expire(now)
		in.expired = now
	}
	read(in.ledger, now)
}
