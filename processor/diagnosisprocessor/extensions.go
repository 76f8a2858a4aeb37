package diagnosisprocessor

import (
	"context"
	"fmt"
	"time"

	"go.opentelemetry.io/collector/component"
	"go.opentelemetry.io/collector/extension/xextension/storage"
	"go.uber.org/zap"

	"github.com/rootspan/rootspan/internal/engine"
	"github.com/rootspan/rootspan/internal/leader"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
)

func (p *diagnosisProcessor) findExtensions(ctx context.Context, host component.Host) (err error) {
	if id := p.config.Storage; id != nil {
		extension, ok := host.GetExtensions()[*id].(storage.Extension)
		if !ok {
			return fmt.Errorf("storage: %q is not a running storage extension; list it under service::extensions", id)
		}
		p.openStorage(ctx, extension)
	}
	if id := p.config.Leader; id != nil {
		// A copy on disk could be older than another leader's, and would bring back what that one resolved.
		if p.election, err = leader.Find(host, *id); err == nil {
			p.keeper.episodes = p.election
		}
	}
	return err
}

// openStorage passes over a file that is damaged. Diagnosing with no memory at all is still better than not starting.
func (p *diagnosisProcessor) openStorage(ctx context.Context, extension storage.Extension) {
	for _, name := range []string{"", "spare"} {
		client, err := extension.GetClient(ctx, component.KindProcessor, p.id, name)
		if err == nil {
			p.keeper.episodes, p.keeper.history = client, client
			return
		}
		p.health.logger.Warn("Cannot open the storage, so starting without what it holds", zap.String("name", name),
			zap.Error(err))
	}
}

// term ends when this collector stops leading.
func (p *diagnosisProcessor) term() context.Context {
	if p.election == nil {
		return context.Background()
	}
	return p.election.Term()
}

// stepDown leaves a cluster's open diagnoses to the next leader. Only an outage
// is closed: it could not be handed over, and the Lease was just read.
func (p *diagnosisProcessor) stepDown(key clusterKey, c *cluster, now time.Time) {
	c.closeOutage(now)
	p.handOver(key, c, now)
}

func (c *cluster) closeOutage(now time.Time) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.engine == nil {
		return
	}
	for _, d := range c.engine.Open() {
		if d.Rule == engine.OutageRule {
			d.State, d.Revision, d.Resolution = diagnosis.Resolved, d.Revision+1, "The API server answers again."
			d.ResolvedAt, d.UpdatedAt = now.UTC(), now.UTC()
			c.announcer.revise([]diagnosis.Diagnosis{d}, now)
		}
	}
}

// handOver lets go of a cluster that another collector has, and resolves nothing.
func (p *diagnosisProcessor) handOver(key clusterKey, c *cluster, now time.Time) {
	delete(p.clusters, key)
	delete(p.adapters, key.name)
	p.keeper.release(c)
	c.mu.Lock()
	defer c.mu.Unlock()
	if !key.recorded {
		c.announcer.handOver(now)
	}
}
