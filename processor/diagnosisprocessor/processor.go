package diagnosisprocessor

import (
	"context"
	"crypto/rand"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"go.opentelemetry.io/collector/component"
	"go.opentelemetry.io/collector/consumer"
	"go.opentelemetry.io/collector/processor"
	"go.uber.org/zap"

	"github.com/rootspan/rootspan/internal/engine"
	"github.com/rootspan/rootspan/internal/ingest/contrib"
	"github.com/rootspan/rootspan/internal/leader"
	"github.com/rootspan/rootspan/internal/model/redact"
	"github.com/rootspan/rootspan/internal/output/ledger"
	"github.com/rootspan/rootspan/internal/wire"
)

const (
	// tickInterval is the most that a timer of an engine fires late.
	tickInterval = 250 * time.Millisecond
	// sliceGap is left to observations between two slices of an engine's work.
	sliceGap = time.Millisecond
)

type diagnosisProcessor struct {
	id        component.ID
	config    *Config
	next      consumer.Logs
	redactor  *redact.Redactor
	decoder   wire.Decoder
	health    *health
	outbox    *outbox
	ruleFiles *ruleFiles
	keeper    *keeper
	sender    string
	pool      *pool           // nil without one
	election  leader.Election // nil without one
	newEngine func(engine.Config) judge
	// unfinished has a signal while an engine has work left.
	unfinished chan struct{}

	mu       sync.Mutex
	clusters map[clusterKey]*cluster
	adapters map[string]*contrib.Adapter // by cluster

	stop    context.CancelFunc
	running sync.WaitGroup
}

// clusterKey names an engine. All live sources of a cluster share one, while
// each recording has its own, since it runs on its own clock.
type clusterKey struct {
	name      string
	recorded  bool
	recording string
}

func newProcessor(settings processor.Settings, config *Config, next consumer.Logs) (*diagnosisProcessor, error) {
	redactor, err := redact.New(config.Redact)
	if err != nil {
		return nil, fmt.Errorf("redact: %w", err)
	}
	health, err := newHealth(settings.TelemetrySettings)
	if err != nil {
		return nil, err
	}
	ruleFiles, keeper := newRuleFiles(config.RuleFiles, settings.Logger), newKeeper(settings.Logger)
	p := &diagnosisProcessor{
		sender:    rand.Text(),
		id:        settings.ID,
		keeper:    keeper,
		config:    config,
		next:      next,
		redactor:  redactor,
		health:    health,
		outbox:    newOutbox(next, health, keeper.saved),
		ruleFiles: ruleFiles,
		newEngine: ruleFiles.newEngine,
		clusters:  map[clusterKey]*cluster{},
		adapters:  map[string]*contrib.Adapter{},
		stop:      func() {},

		unfinished: make(chan struct{}, 1),
	}
	if config.Pool != "" {
		p.pool = &pool{
			inbox: ledger.NewInbox(settings.Logger, health.metrics.RootspanObservations), name: config.Pool,
			self: p.sender,
		}
	}
	return p, nil
}

func (*diagnosisProcessor) Capabilities() consumer.Capabilities { return consumer.Capabilities{} }

func (p *diagnosisProcessor) Start(ctx context.Context, host component.Host) error {
	if err := p.ruleFiles.load(); err != nil {
		return err
	}
	if err := p.findExtensions(ctx, host); err != nil {
		return err
	}
	ctx, p.stop = context.WithCancel(context.WithoutCancel(ctx))
	p.running.Go(func() { p.ruleFiles.keepCurrent(ctx) })
	p.running.Go(func() { p.keeper.run(ctx) })
	p.running.Go(func() { p.outbox.run(ctx, host) })
	p.running.Go(func() { p.keepTime(ctx) })
	return nil
}

// Shutdown saves the state, and makes one last try at what waits. It resolves nothing.
func (p *diagnosisProcessor) Shutdown(ctx context.Context) error {
	p.stop()
	p.running.Wait()
	p.keeper.close(ctx)
	if err := p.outbox.flush(ctx); err != nil {
		p.health.logger.Warn("Shutting down with diagnoses unsent", zap.Error(err))
	}
	p.health.metrics.Shutdown()
	return nil
}

func (p *diagnosisProcessor) keepTime(ctx context.Context) {
	ticker := time.NewTicker(tickInterval)
	defer ticker.Stop()
	var nextSlice <-chan time.Time
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
			p.tick(ctx, time.Now())
		case <-p.unfinished:
			nextSlice = time.After(sliceGap)
		case <-nextSlice:
			for _, c := range p.remembered(time.Now()) {
				c.resume(time.Now())
			}
		}
	}
}

func (p *diagnosisProcessor) tick(ctx context.Context, now time.Time) {
	if p.pool != nil {
		p.consultPool(now)
	}
	var objects, muted int
	for _, c := range p.remembered(now) {
		stats := c.tick(ctx, now)
		objects, muted = objects+stats.Objects, muted+stats.Muted
	}
	p.health.metrics.RootspanEngineObjects.Record(ctx, int64(objects))
	p.health.metrics.RootspanEngineMuted.Record(ctx, int64(muted))
}

// remembered lets go of the clusters that fell silent or have another leader, and returns the rest.
func (p *diagnosisProcessor) remembered(now time.Time) []*cluster {
	p.mu.Lock()
	defer p.mu.Unlock()
	for key, c := range p.clusters {
		if c.term.Err() != nil {
			p.stepDown(key, c, now)
		} else if !key.recorded && now.Sub(c.heard) > p.config.ForgetAfter {
			p.health.logger.Warn("Forgetting a silent cluster", zap.String("cluster", key.name),
				zap.Time("last_heard", c.heard))
			delete(p.clusters, key)
			delete(p.adapters, key.name)
			p.keeper.forget(c)
		}
	}
	return slices.Collect(maps.Values(p.clusters))
}

func (p *diagnosisProcessor) clusterOf(origin wire.Origin, now time.Time) (*cluster, error) {
	key := clusterKey{name: origin.Cluster, recorded: origin.Recorded}
	if origin.Recorded {
		key.recording = origin.Source
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	c, known := p.clusters[key]
	if known && c.term.Err() != nil {
		p.stepDown(key, c, now)
		known = false
	}
	if !known && len(p.clusters) >= p.config.MaxClusters {
		return nil, fmt.Errorf("cluster %q is one more than max_clusters (%d); raise it or add a gateway",
			origin.Cluster, p.config.MaxClusters)
	}
	if !known || origin.Recorded && origin.Epoch > c.origin.Epoch {
		newEngine := func() judge { return p.newEngine(p.config.engineConfig(origin.Cluster)) }
		c = newCluster(origin, newEngine, p.health, &announcer{
			origin: origin, interval: p.config.ResendInterval, outbox: p.outbox, sender: p.sender, pool: p.config.Pool,
			sendChanges: p.config.SendChanges,
		})
		c.term, c.keeper, c.pool, c.began, c.unfinished = p.term(), p.keeper, p.pool, now, p.unfinished
		c.restore(now)
		p.clusters[key] = c
	}
	c.heard = now
	return c, nil
}
