package diagnosisprocessor

import (
	"time"

	"go.uber.org/zap"

	"github.com/rootspan/rootspan/internal/diagnosis"
	"github.com/rootspan/rootspan/internal/ledger"
	"github.com/rootspan/rootspan/internal/wire"
)

// poolSettle is how long an input must pause for its backlog to count as read.
const poolSettle = 2 * time.Second

// pool is what the gateways that share out the clusters have said. A gateway is not told
// when it gains or loses a cluster, so it goes by who has the later observations of it.
type pool struct {
	inbox      *ledger.Inbox
	name, self string
}

// wants takes the diagnoses of all, this gateway's too, and the heartbeats of the others.
func (p *pool) wants(record wire.Record) bool {
	others := record.Status != nil && !record.Status.HandedOver && record.Sender != p.self
	return record.Pool == p.name && !record.Recorded && (record.Diagnosis != nil || others)
}

// consultPool takes over the diagnoses that others left open in the clusters that are heard here,
// and lets go of those that another gateway has heard from since.
func (p *diagnosisProcessor) consultPool(now time.Time) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.pool.inbox.Read(func(l *ledger.Ledger, _ time.Time) {
		inherited := p.pool.leftOpen(l, now)
		for key, c := range p.clusters {
			if key.recorded {
				continue
			}
			name, observed := c.progress()
			status, reported := l.Status(name)
			if !reported || !status.Status.Observed.After(observed) {
				c.inherit(inherited[name], now)
			} else if now.Sub(c.heard) > poolSettle {
				p.health.logger.Info("Another gateway has the cluster now", zap.String("cluster", name))
				p.handOver(key, c, now)
			}
		}
	})
}

// leftOpen returns, by cluster, the open diagnoses of which another gateway said the last word.
func (p *pool) leftOpen(l *ledger.Ledger, now time.Time) map[string][]diagnosis.Diagnosis {
	open := map[string][]diagnosis.Diagnosis{}
	for e := range l.All() {
		if e.Diagnosis.State == diagnosis.Open && e.Sender != p.self && now.Sub(e.Heard) > poolSettle {
			open[e.Cluster] = append(open[e.Cluster], *e.Diagnosis)
		}
	}
	return open
}

// progress returns the name that the cluster's records bear, and the time of its latest observation.
func (c *cluster) progress() (name string, observed time.Time) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.announcer.name(), c.observed
}

func (c *cluster) inherit(open []diagnosis.Diagnosis, now time.Time) {
	c.mu.Lock()
	defer c.mu.Unlock()
	defer c.containPanic()
	c.announce(c.engine.Inherit(open, now), now)
}
