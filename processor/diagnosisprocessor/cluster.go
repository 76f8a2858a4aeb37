package diagnosisprocessor

import (
	"context"
	"fmt"
	"maps"
	"sync"
	"time"

	"go.opentelemetry.io/collector/client"
	"go.uber.org/zap"

	"github.com/rootspan/rootspan/internal/engine"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/observation"
	"github.com/rootspan/rootspan/internal/wire"
)

// judge is what the processor asks of an engine.
type judge interface {
	Observe(seen observation.Observation)
	Advance(now time.Time) []diagnosis.Diagnosis
	Busy() bool
	Due() time.Time
	Replay(seen observation.Observation) []diagnosis.Diagnosis
	Report(now time.Time) (diagnosis.Report, error)
	TakeChanges() []diagnosis.Change
	Open() []diagnosis.Diagnosis
	Gaps() []diagnosis.Gap
	Stats() engine.Stats
	AwaitSync()
	SaveEpisodes(limit int) ([]byte, error)
	SaveHistory() ([]byte, error)
	Restore(data []byte) error
	Inherit(open []diagnosis.Diagnosis, now time.Time) (took bool, doubled []diagnosis.Diagnosis)
}

const (
	// maxSources leaves room for an agent on each of 5,000 nodes and for their replacements.
	maxSources = 20000
	// forgetSourceAfter lets go of the agents of nodes that are gone.
	forgetSourceAfter = time.Hour
	// speakFor is how long a gateway with no pool goes on reporting on a silent cluster. The cluster's Kafka
	// partition may have moved to another gateway.
	speakFor = 5 * time.Minute
)

// cluster is one engine with its sources.
type cluster struct {
	origin wire.Origin // of the first observation
	heard  time.Time   // guarded by the processor's lock
	health *health
	keeper *keeper
	pool   *pool // nil without one
	began  time.Time
	// term is the time as leader that it belongs to.
	term context.Context
	// newEngine is the one place where an engine begins.
	newEngine func() judge
	// unfinished tells the processor that the engine has work left.
	unfinished chan<- struct{}

	mu         sync.Mutex
	engine     judge // nil once a recording has ended
	announcer  *announcer
	alarm      *time.Timer // for work that the engine has put off
	streams    map[string]*stream
	connectors map[string]*connector
	listener   wire.Listener // nil unless this is a gateway
	tally      tally
	seen       diagnosis.Seen
	listing    bool
	synced     bool
	// judged is set once the engine has been through its first lists.
	judged  bool
	dropped map[string]int64
	// observed is the time of the latest heartbeat or list, on its source's clock. arrived is when anything last came.
	observed, arrived      time.Time
	viaKafka, hasHeartbeat bool
	// assumeSynced is when a source that never says Synced is taken to have sent its state.
	assumeSynced time.Time
}

func newCluster(origin wire.Origin, newEngine func() judge, health *health, announcer *announcer) *cluster {
	return &cluster{
		origin: origin, health: health, newEngine: newEngine,
		engine: newEngine(), announcer: announcer, streams: map[string]*stream{}, connectors: map[string]*connector{},
	}
}

// take observes a batch from one source, and announces what follows from it. It
// fails once for each source after an engine was replaced, which makes a receiver list everything again.
func (c *cluster) take(ctx context.Context, origin wire.Origin, batch []numbered, now time.Time) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.announcer.learnNames(origin)
	c.arrived, c.viaKafka = now, len(client.FromContext(ctx).Metadata.Get("kafka.partition")) > 0
	c.judgeBatch(ctx, origin, batch, now)
	c.tellListener(ctx, origin, batch)
	var failure error
	if source, known := c.streams[origin.Source]; known {
		failure, source.untold = source.untold, nil
	}
	return failure
}

// tellListener passes on which logs have come from agents, so that the gateway reads only the rest.
func (c *cluster) tellListener(ctx context.Context, origin wire.Origin, batch []numbered) {
	if own := wire.ListenerIn(ctx); own != nil {
		c.listener = own
		own.Attach()
		return
	}
	for _, record := range batch {
		if c.listener != nil && record.Log != nil {
			c.listener.Heard(origin.Source, record.Log)
		}
	}
}

func (c *cluster) judgeBatch(ctx context.Context, origin wire.Origin, batch []numbered, now time.Time) {
	defer c.containPanic()
	source, known := c.streams[origin.Source]
	if !known {
		if len(c.streams) >= maxSources {
			c.health.observations(ctx, outcomeRefused, len(batch))
			return
		}
		source = &stream{source: origin.Source, deliver: c.observe, holed: c.awaitSync, tally: &c.tally, heard: now}
		c.streams[origin.Source] = source
	}
	for _, record := range batch {
		source.take(origin.Epoch, record, now)
		if origin.Source == "" { // a stock receiver, whose records bear the times of their objects
			c.observed = now.UTC()
		} else if record.Coverage != nil {
			c.observed = record.Time.UTC()
		}
	}
	// A busy engine gets its slices from resume, so that a batch does not wait for one of its own.
	if !c.origin.Recorded && !c.engine.Busy() {
		c.advance(now)
	}
	c.health.count(ctx, &c.tally)
}

func (c *cluster) advance(now time.Time) {
	if !c.assumeSynced.IsZero() && now.After(c.assumeSynced) {
		c.assumeSynced = time.Time{}
		c.observe(observation.Observation{Time: now, Coverage: &observation.Coverage{Status: observation.Synced}})
	}
	c.announcer.tellChanges(c.engine.TakeChanges())
	c.announce(c.engine.Advance(now), now)
	if c.engine.Busy() {
		c.askForSlice()
		return
	}
	c.judged = c.synced
	if due := c.engine.Due(); !due.IsZero() {
		if c.alarm != nil {
			c.alarm.Stop()
		}
		c.alarm = time.AfterFunc(time.Until(due), c.askForSlice)
	}
}

func (c *cluster) askForSlice() {
	select {
	case c.unfinished <- struct{}{}:
	default: // it has been told
	}
}

// resume does the next slice of the engine's work, if any is left or has fallen due.
func (c *cluster) resume(now time.Time) {
	c.mu.Lock()
	defer c.mu.Unlock()
	defer c.containPanic()
	if c.origin.Recorded {
		return
	}
	if due := c.engine.Due(); c.engine.Busy() || !due.IsZero() && !now.Before(due) {
		c.advance(now)
	}
}

func (c *cluster) announce(revisions []diagnosis.Diagnosis, now time.Time) {
	if len(revisions) > 0 {
		c.keeper.revised(c)
		c.announcer.revise(revisions, now)
	}
}

// awaitSync keeps an engine that joined a stream halfway from judging a part of the cluster.
func (c *cluster) awaitSync() {
	if !c.origin.Recorded {
		c.listing = true
		c.engine.AwaitSync()
	}
}

func (c *cluster) observe(seen observation.Observation) {
	switch {
	case c.engine == nil:
	case c.origin.Recorded:
		c.replay(seen)
	default:
		c.engine.Observe(seen)
		c.note(seen)
	}
}

func (c *cluster) note(seen observation.Observation) {
	switch {
	case seen.Event != nil:
		c.seen.Events++
	case seen.Log != nil:
		c.seen.Logs++
	case seen.Coverage != nil:
		c.hasHeartbeat = c.hasHeartbeat || seen.Coverage.ValidFor > 0
		c.listing = c.listing || seen.Coverage.Status == observation.Listing
		c.synced = c.synced || seen.Coverage.Status == observation.Synced
	}
}

// basis is what the status rests on. That is nothing while the engine waits for
// the first lists or judges them, when having no diagnosis does not mean that all is well.
func (c *cluster) basis() diagnosis.Seen {
	if c.listing && !c.judged {
		return diagnosis.Seen{}
	}
	return c.seen
}

// replay announces only the outcome, since nobody should be paged for each step of the past.
func (c *cluster) replay(seen observation.Observation) {
	c.engine.Replay(seen)
	if seen.Coverage == nil || seen.Coverage.Status != observation.End {
		return
	}
	report, err := c.engine.Report(seen.Time)
	report.Now = seen.Time
	c.announcer.conclude(report, err, time.Now())
	c.engine = nil
}

// tick fires what is due, and returns the engine's health.
func (c *cluster) tick(ctx context.Context, now time.Time) engine.Stats {
	c.mu.Lock()
	defer c.mu.Unlock()
	defer c.containPanic()
	for name, source := range c.streams {
		source.tick(now)
		if !c.origin.Recorded && now.Sub(source.heard) > forgetSourceAfter {
			delete(c.streams, name)
		}
	}
	maps.DeleteFunc(c.connectors, func(_ string, known *connector) bool {
		return now.Sub(known.heard) > forgetSourceAfter
	})
	c.health.count(ctx, &c.tally)
	if c.engine == nil {
		c.announcer.repeatConclusion(now)
		return engine.Stats{}
	}
	stats := c.engine.Stats()
	c.health.engineDrops(ctx, c.dropped, stats.Dropped)
	c.dropped = maps.Clone(stats.Dropped)
	if !c.origin.Recorded {
		c.seen.Objects = stats.Objects
		c.advance(now)
		if !c.mayHaveMoved(now) {
			c.announcer.keepUp(c.engine, c.basis(), c.observed, now)
		}
	}
	return stats
}

// mayHaveMoved is true once the heartbeats in a Kafka partition have stopped, with no pool to say who has it now.
func (c *cluster) mayHaveMoved(now time.Time) bool {
	return c.viaKafka && c.hasHeartbeat && c.pool == nil && now.Sub(c.arrived) >= speakFor
}

// containPanic keeps one cluster's input from taking down a gateway of many.
// The engine that failed is not trusted again: a recording ends with the
// error, and a live cluster starts over with a gap until its sources resync.
func (c *cluster) containPanic() {
	cause := recover()
	if cause == nil {
		return
	}
	c.health.logger.Error("An engine failed", zap.String("cluster", c.origin.Cluster), zap.Any("cause", cause),
		zap.Stack("stack"))
	failure := fmt.Errorf("rootspan failed (%v); please report the stack in the collector's log", cause)
	if c.origin.Recorded {
		c.engine = nil
		c.announcer.conclude(diagnosis.Report{}, failure, time.Now())
		return
	}
	c.engine, c.dropped, c.synced, c.judged = c.newEngine(), nil, false, false
	c.restoreEpisodes(time.Now(), func(state) bool { return false })
	for _, source := range c.streams {
		source.early = nil
		if source.next > 0 { // one without numbers cannot list again
			source.untold = failure
		}
		source.reportLoss("All were forgotten when " + failure.Error() + ".")
	}
}
