package diagnosisprocessor

import (
	"context"
	"errors"
	"time"

	"go.opentelemetry.io/collector/consumer/consumererror"
	"go.opentelemetry.io/collector/pdata/plog"
	"go.uber.org/zap"

	"github.com/rootspan/rootspan/internal/ingest/contrib"
	"github.com/rootspan/rootspan/internal/leader"
	"github.com/rootspan/rootspan/internal/wire"
)

// ConsumeLogs judges the records. After an error the sender may send them all
// again, since observations that were already taken are passed over.
func (p *diagnosisProcessor) ConsumeLogs(ctx context.Context, logs plog.Logs) error {
	if p.term().Err() != nil {
		return leader.ErrStandby
	}
	if p.pool != nil {
		p.pool.inbox.TakeIf(ctx, logs, p.pool.wants)
	}
	onward := plog.NewLogs()
	var refusals []error
	for _, resource := range logs.ResourceLogs().All() {
		for _, scope := range resource.ScopeLogs().All() {
			kept := plog.NewLogRecordSlice()
			if err := p.consumeScope(ctx, resource, scope, kept); err != nil {
				p.health.observations(ctx, outcomeRefused, scope.LogRecords().Len())
				refusals = append(refusals, err)
			}
			appendScope(onward, resource, scope, kept)
		}
	}
	if onward.ResourceLogs().Len() > 0 {
		if err := p.next.ConsumeLogs(ctx, onward); err != nil {
			return err
		}
	}
	if len(refusals) > 0 {
		return consumererror.NewPermanent(errors.Join(refusals...))
	}
	return nil
}

// consumeScope judges the records of one scope, and copies to kept those that go on.
func (p *diagnosisProcessor) consumeScope(
	ctx context.Context, resource plog.ResourceLogs, scope plog.ScopeLogs, kept plog.LogRecordSlice,
) error {
	if err := wire.CheckVersion(scope.Scope()); err != nil {
		return err
	}
	batch := make([]numbered, 0, scope.LogRecords().Len())
	originals := wire.OriginalsIn(ctx)
	for _, record := range scope.LogRecords().All() {
		switch {
		case wire.IsObservation(record):
			batch = append(batch, p.decode(record, originals, kept))
		case wire.IsRecord(record) && p.pool != nil && p.pool.hasPassed(record):
			// A gateway of the pool has sent it to the backends.
		case wire.IsRecord(record):
			// An agent that judges by itself sends diagnoses through its gateway.
			onward := kept.AppendEmpty()
			record.CopyTo(onward)
			if p.pool != nil {
				wire.SetPool(onward, p.config.Pool+relayed)
			}
		default:
			batch = p.appendForeign(ctx, batch, resource, record)
			if p.config.KeepObservations {
				record.CopyTo(kept.AppendEmpty())
			}
		}
	}
	if len(batch) == 0 {
		return nil
	}
	origin, now := wire.OriginOf(resource.Resource(), scope.Scope()), time.Now()
	if origin.Application {
		c, err := p.clusterFor(origin.Cluster)
		if err == nil {
			c.takeApplication(ctx, origin, batch, now)
		}
		return err
	}
	c, err := p.clusterOf(origin, now)
	if err != nil {
		return err
	}
	return c.take(ctx, origin, batch, now)
}

func (p *diagnosisProcessor) decode(
	record plog.LogRecord, originals *wire.Originals, kept plog.LogRecordSlice,
) numbered {
	sequence := wire.SequenceOf(record)
	var err error
	seen, intact := originals.Of(record, sequence)
	switch {
	case len(p.config.Redact) > 0:
		seen, err = wire.DecodeObservation(record) // Redaction writes, so nothing may be shared.
	case !intact:
		seen, err = p.decoder.Decode(record)
	}
	if err != nil {
		p.health.logger.Warn("Cannot read an observation", zap.Int64("sequence", sequence), zap.Error(err))
		return numbered{sequence: sequence, damaged: true}
	}
	if len(p.config.Redact) > 0 {
		redactObservation(p.redactor, &seen)
	}
	if p.config.KeepObservations {
		onward := kept.AppendEmpty()
		record.CopyTo(onward)
		if len(p.config.Redact) > 0 {
			wire.EncodeObservation(onward, seen, sequence)
		}
	}
	return numbered{sequence: sequence, Observation: seen}
}

// appendForeign adopts a record that no rootspan receiver wrote, if it is understood.
func (p *diagnosisProcessor) appendForeign(
	ctx context.Context, batch []numbered, resource plog.ResourceLogs, record plog.LogRecord,
) []numbered {
	adopted, understood := p.adapterOf(wire.ClusterOf(resource.Resource())).Observe(resource.Resource(), record)
	if !understood {
		p.health.observations(ctx, outcomeForeign, 1)
	}
	for _, seen := range adopted {
		batch = append(batch, numbered{Observation: seen})
	}
	return batch
}

// adapterOf returns the reader of a cluster's stock records. Past the limit on
// clusters it is not kept, and what it reads is refused with its cluster.
func (p *diagnosisProcessor) adapterOf(cluster string) *contrib.Adapter {
	p.mu.Lock()
	defer p.mu.Unlock()
	adapter, known := p.adapters[cluster]
	if !known {
		if adapter = contrib.New(p.redactor); len(p.adapters) < p.config.MaxClusters {
			p.adapters[cluster] = adapter
		}
	}
	return adapter
}

// appendScope moves records into logs, under a copy of the resource and scope that they came with.
func appendScope(logs plog.Logs, resource plog.ResourceLogs, scope plog.ScopeLogs, records plog.LogRecordSlice) {
	if records.Len() == 0 {
		return
	}
	toResource := logs.ResourceLogs().AppendEmpty()
	resource.Resource().CopyTo(toResource.Resource())
	toResource.SetSchemaUrl(resource.SchemaUrl())
	toScope := toResource.ScopeLogs().AppendEmpty()
	scope.Scope().CopyTo(toScope.Scope())
	toScope.SetSchemaUrl(scope.SchemaUrl())
	records.MoveAndAppendTo(toScope.LogRecords())
}
