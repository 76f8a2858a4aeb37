package wire

import (
	"context"
	"sync/atomic"

	"go.opentelemetry.io/collector/pdata/plog"

	"github.com/rootspan/rootspan/internal/model/observation"
)

type originalsKey struct{}

// Originals are the observations that a batch of records was made from. Where
// receiver and processor share a process, they spare the processor decoding
// the records, and let both hold one copy of every name and spec.
type Originals struct {
	first int64 // sequence number
	items []original
}

type original struct {
	seen       observation.Observation
	text, spec string
}

// WithOriginals offers the observations that Encode made into logs to whoever
// consumes them under the returned context. Call withdraw once that is done,
// since an export queue may keep the context.
func WithOriginals(
	ctx context.Context, logs plog.Logs, observations []observation.Observation,
) (_ context.Context, withdraw func()) {
	records := logs.ResourceLogs().At(0).ScopeLogs().At(0).LogRecords()
	originals := &Originals{items: make([]original, len(observations))}
	for i, record := range records.All() {
		if i == 0 {
			originals.first = SequenceOf(record)
		}
		attrs := record.Attributes()
		originals.items[i] = original{
			observations[i], getStr(attrs, attrObservationJSON), getStr(attrs, attrPodSpecJSON),
		}
	}
	offer := new(atomic.Pointer[Originals])
	offer.Store(originals)
	return context.WithValue(ctx, originalsKey{}, offer), func() { offer.Store(nil) }
}

// OriginalsIn returns what is on offer in a context, or nil.
func OriginalsIn(ctx context.Context) *Originals {
	if offer, ok := ctx.Value(originalsKey{}).(*atomic.Pointer[Originals]); ok {
		return offer.Load()
	}
	return nil
}

// Of returns the observation behind a record, unless something on the way rewrote the record.
func (o *Originals) Of(record plog.LogRecord, sequence int64) (observation.Observation, bool) {
	if o == nil || sequence < o.first || sequence-o.first >= int64(len(o.items)) {
		return observation.Observation{}, false
	}
	item, attrs := &o.items[sequence-o.first], record.Attributes()
	// A log's text is the record's body, which other processors are likely to edit.
	intact := item.seen.Log == nil &&
		item.text == getStr(attrs, attrObservationJSON) && item.spec == getStr(attrs, attrPodSpecJSON)
	return item.seen, intact
}
