package slim

import (
	"reflect"
	"time"

	"github.com/cespare/xxhash/v2"

	"github.com/rootspan/rootspan/internal/model/observation"
)

func remember[V any](p *Slimmer, table interface{ Share(uint64, V) V }, key uint64, value V) V {
	p.mu.Lock()
	defer p.mu.Unlock()
	return table.Share(key, value)
}

func (p *Slimmer) sweep(now time.Time) {
	if !p.sweeps.Due(now) {
		return
	}
	clear(p.texts)
	clear(p.families)
	clear(p.maps)
	for _, specs := range []observation.SharedSpecs{p.specs, p.siblings, p.environments} {
		specs.Sweep()
	}
}

// share returns the one copy of labels or the like, since many objects have the same and a map is large.
func (p *Slimmer) share(pairs map[string]string) map[string]string {
	if len(pairs) == 0 {
		return nil
	}
	hash := observation.HashPairs(pairs)
	p.mu.Lock()
	defer p.mu.Unlock()
	if known, found := p.maps[hash]; found {
		return known
	}
	text := func(text string) string { return p.texts.Share(xxhash.Sum64String(text), text) }
	own := make(map[string]string, len(pairs))
	for key, value := range pairs {
		own[text(key)] = text(value)
	}
	return p.maps.Share(hash, own)
}

// shareSpec returns the one copy of a spec. A new one takes its variables, which are most
// of it, from another that has the same: the last revision, or a pod with the same sidecar.
func (p *Slimmer) shareSpec(spec *observation.PodSpec) *observation.PodSpec {
	p.mu.Lock()
	defer p.mu.Unlock()
	if known := p.specs.Share(spec.Hash, spec); known != spec {
		return known
	}
	for i := range spec.Containers {
		c := &spec.Containers[i]
		if len(c.Env) == 0 {
			continue
		}
		var h hasher
		for _, v := range c.Env {
			h.texts(v.Name, v.Value, v.Source().Name)
		}
		if like := p.environments.Share(uint64(h), spec).Container(c.Name); reflect.DeepEqual(like.Env, c.Env) {
			c.Env = like.Env
		}
	}
	return spec
}
