package diagnosisprocessor

import (
	"cmp"
	"container/list"
	"context"
	"sync"
	"time"

	"go.opentelemetry.io/collector/component"
	"go.opentelemetry.io/collector/component/componentstatus"
	"go.opentelemetry.io/collector/consumer"
	"go.opentelemetry.io/collector/consumer/consumererror"
	"go.uber.org/zap"

	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/wire"
)

const (
	maxPending = 10000
	// maxBatch keeps a request of large diagnoses under Kafka's 1 MB.
	maxBatch = 32

	firstRetry = 200 * time.Millisecond
	lastRetry  = 15 * time.Second

	// sendTimeout is for an exporter that blocks. While one is failing, a new record waits only hurriedTimeout for it.
	sendTimeout    = 10 * time.Second
	hurriedTimeout = 250 * time.Millisecond
)

// outbox offers each record at once, and again for as long as it is refused. A pipeline refuses when any one
// of its exporters does, so new records do not wait behind refused ones: the other exporters may be paging someone.
// A record replaces an earlier copy of itself, so resends do not pile up in an outage.
type outbox struct {
	next   consumer.Logs
	health *health
	wake   chan struct{}
	// saved gives a channel that is closed once the state behind the latest records is safe.
	saved func() <-chan struct{}

	mu             sync.Mutex
	fresh, refused list.List // of *pending
	index          map[recordKey]*pending
}

type recordKey struct {
	cluster, id, reason, subject string
	revision                     int
	change                       *diagnosis.Change
}

func keyOf(record wire.Record) recordKey {
	key := recordKey{cluster: record.Cluster, change: record.Change}
	if d := record.Diagnosis; d != nil {
		key.id, key.revision = d.ID, d.Revision
	} else if gap := record.Gap; gap != nil {
		key.reason, key.subject = gap.Reason, gap.Subject
	}
	return key
}

type pending struct {
	record wire.Record
	added  time.Time
	saved  <-chan struct{}
	queue  *list.List
	place  *list.Element
}

func pendingIn(element *list.Element) *pending {
	p, _ := element.Value.(*pending)
	return p
}

func newOutbox(next consumer.Logs, health *health, saved func() <-chan struct{}) *outbox {
	return &outbox{saved: saved, next: next, health: health, wake: make(chan struct{}, 1),
		index: map[recordKey]*pending{}}
}

func (o *outbox) add(records []wire.Record) {
	saved, now := o.saved(), time.Now()
	o.mu.Lock()
	defer o.mu.Unlock()
	for _, record := range records {
		if earlier, ok := o.index[keyOf(record)]; ok {
			o.remove(earlier)
		}
		o.push(&o.fresh, &pending{record: record, added: now, saved: saved})
	}
	for len(o.index) > maxPending {
		oldest := o.refused.Front()
		if oldest == nil {
			oldest = o.fresh.Front()
		}
		o.remove(pendingIn(oldest))
		o.health.records(context.Background(), outcomeDropped, 1)
	}
	o.health.metrics.RootspanRecordsPending.Record(context.Background(), int64(len(o.index)))
	select {
	case o.wake <- struct{}{}:
	default:
	}
}

func (o *outbox) push(queue *list.List, p *pending) {
	p.queue, p.place = queue, queue.PushBack(p)
	o.index[keyOf(p.record)] = p
}

// remove is false for a record that was replaced or dropped while being sent.
func (o *outbox) remove(p *pending) bool {
	key := keyOf(p.record)
	if o.index[key] != p {
		return false
	}
	delete(o.index, key)
	p.queue.Remove(p.place)
	return true
}

func (o *outbox) run(ctx context.Context, host component.Host) {
	var retry <-chan time.Time // nil while nothing is refused
	for wait := firstRetry; ; {
		var err error
		select {
		case <-ctx.Done():
			return
		case <-o.wake:
			if err = o.offerFresh(ctx); retry != nil || err == nil {
				continue
			}
		case <-retry:
			err = o.offer(ctx, &o.refused, sendTimeout)
		}
		switch {
		case ctx.Err() != nil:
		case err != nil:
			componentstatus.ReportStatus(host, componentstatus.NewRecoverableErrorEvent(err))
			o.health.logger.Warn("Cannot send diagnoses; will retry", zap.Duration("wait", wait), zap.Error(err))
			retry, wait = time.After(wait), min(2*wait, lastRetry)
		case o.length(&o.refused) > 0:
			retry = time.After(0)
		default:
			componentstatus.ReportStatus(host, componentstatus.NewEvent(componentstatus.StatusOK))
			retry, wait = nil, firstRetry
		}
	}
}

// offerFresh gives every new record its first try, and returns the last refusal.
func (o *outbox) offerFresh(ctx context.Context) (refusal error) {
	for o.length(&o.fresh) > 0 && ctx.Err() == nil {
		timeout := sendTimeout
		if o.length(&o.refused) > 0 {
			timeout = hurriedTimeout
		}
		if err := o.offer(ctx, &o.fresh, timeout); err != nil {
			refusal = err
		}
	}
	return refusal
}

// flush makes one last try at all that waits.
func (o *outbox) flush(ctx context.Context) error {
	var err error
	for err == nil && o.length(&o.refused) > 0 {
		err = o.offer(ctx, &o.refused, sendTimeout)
	}
	return cmp.Or(o.offerFresh(ctx), err, ctx.Err())
}

func (o *outbox) length(queue *list.List) int {
	o.mu.Lock()
	defer o.mu.Unlock()
	return queue.Len()
}

// offer sends the batch at the front of a queue.
func (o *outbox) offer(ctx context.Context, queue *list.List, timeout time.Duration) error {
	batch := o.front(queue)
	if len(batch) == 0 {
		return nil
	}
	select {
	case <-batch[len(batch)-1].saved:
	case <-ctx.Done():
		return ctx.Err()
	}
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	err := o.send(ctx, batch)
	o.mu.Lock()
	defer o.mu.Unlock()
	for _, p := range batch {
		if err == nil {
			o.remove(p)
		} else if queue == &o.fresh && o.remove(p) {
			o.push(&o.refused, p)
		}
	}
	o.health.metrics.RootspanRecordsPending.Record(ctx, int64(len(o.index)))
	return err
}

func (o *outbox) front(queue *list.List) (batch []*pending) {
	o.mu.Lock()
	defer o.mu.Unlock()
	for element := queue.Front(); element != nil && len(batch) < maxBatch; element = element.Next() {
		batch = append(batch, pendingIn(element))
	}
	return batch
}

// send returns only the errors that another try might cure.
func (o *outbox) send(ctx context.Context, batch []*pending) error {
	records, now := make([]wire.Record, len(batch)), time.Now()
	for i, p := range batch {
		// A record that has waited must not bring back what has ended since.
		records[i] = p.record
		records[i].Sent, records[i].ValidFor = now, max(0, p.record.ValidFor-now.Sub(p.added))
	}
	logs, err := wire.EncodeRecords(records)
	count := logs.LogRecordCount()
	if err != nil {
		o.health.logger.Error("Dropping a diagnosis", zap.Error(err))
		o.health.records(ctx, outcomeDropped, len(records)-count)
	}
	switch err := o.next.ConsumeLogs(ctx, logs); {
	case err == nil:
		o.health.records(ctx, outcomeSent, count)
	case consumererror.IsPermanent(err):
		o.health.logger.Error("Dropping diagnoses that were refused for good", zap.Error(err))
		o.health.records(ctx, outcomeDropped, count)
	default:
		o.health.records(ctx, outcomeRetried, count)
		return err
	}
	return nil
}
