package diagnosisprocessor

import (
	"strings"
	"time"

	"go.opentelemetry.io/collector/pdata/plog"
	"go.uber.org/zap"

	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/output/ledger"
	"github.com/rootspan/rootspan/internal/wire"
)

const (
	// poolSettle is how long an input must pause for its backlog to count as read.
	poolSettle = 2 * time.Second
	// relayed follows the pool's name on what a gateway only passes on, so that it is neither passed on again nor
	// taken over.
	relayed = "/relayed"
)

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

// hasPassed reports whether a gateway of the pool made a record or relayed it.
func (p *pool) hasPassed(record plog.LogRecord) bool {
	return strings.TrimSuffix(wire.PoolOf(record), relayed) == p.name
}

// consultPool takes over the diagnoses that others left open in the clusters that are heard here,
// and lets go of those that another gateway has heard from since.
func (p *diagnosisProcessor) consultPool(now time.Time) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.pool.inbox.Read(func(l *ledger.Ledger, _ time.Time) {
		inherited := settledOpen(l, now)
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

// settledOpen returns the open diagnoses by cluster, less those whose resolution may be just behind.
func settledOpen(l *ledger.Ledger, now time.Time) map[string][]ledger.Entry {
	open := map[string][]ledger.Entry{}
	for e := range l.All() {
		if e.Diagnosis.State == diagnosis.Open && now.Sub(e.Heard) > poolSettle {
			open[e.Cluster] = append(open[e.Cluster], e)
		}
	}
	return open
}

// overtook reports whether another gateway has had a cluster since its state was saved here.
func (p *pool) overtook(name string, saved state) (later bool) {
	p.inbox.Read(func(l *ledger.Ledger, _ time.Time) {
		status, reported := l.Status(name)
		later = reported && status.Sender != saved.Sender && status.Sent.After(saved.Saved)
	})
	return later
}

// progress returns the name that the cluster's records bear, and the time of its latest observation.
func (c *cluster) progress() (name string, observed time.Time) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.announcer.name(), c.observed
}

// inherit takes over the open diagnoses that the present engine did not send. Those include what this
// gateway sent earlier, since a cluster may come back before the gateway in between has said anything.
func (c *cluster) inherit(entries []ledger.Entry, now time.Time) {
	var open []diagnosis.Diagnosis
	for _, e := range entries {
		if e.Sender != c.pool.self || e.Sent.Before(c.began) {
			open = append(open, *e.Diagnosis)
		}
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	defer c.containPanic()
	took, doubled := c.engine.Inherit(open, now)
	c.announce(doubled, now)
	if took {
		c.awaitStock(now)
		c.keeper.revised(c)
		c.announcer.resendAt = now
	}
}
