package slim

import (
	"reflect"
	"time"
	"unique"

	"github.com/cespare/xxhash/v2"
	corev1 "k8s.io/api/core/v1"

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
	clear(p.families)
	clear(p.maps)
	for _, specs := range []observation.SharedSpecs{p.specs, p.siblings, p.containers} {
		specs.Sweep()
	}
}

// word returns the one copy of a short text that many objects have, such as a reason.
func word[T ~string](text T) string { return unique.Make(string(text)).Value() }

// share returns the one copy of requests or limits, since many objects have the same and a map is large.
func (p *Slimmer) share(pairs map[string]string) map[string]string {
	return remember(p, p.maps, observation.HashPairs(pairs), pairs)
}

// shareSpec returns the one copy of a spec. A new one takes what it can from a container of the same name.
func (p *Slimmer) shareSpec(spec *observation.PodSpec, in *corev1.PodSpec) *observation.PodSpec {
	p.mu.Lock()
	defer p.mu.Unlock()
	if known := p.specs.Share(spec.Hash, spec); known != spec {
		return known
	}
	for i := range spec.Containers {
		c := &spec.Containers[i]
		like := p.containers.Share(xxhash.Sum64String(c.Name), spec).Container(c.Name)
		adopt(&c.Name, like.Name)
		adopt(&c.Image, like.Image)
		adopt(&c.Command, like.Command)
		adopt(&c.Ports, like.Ports)
		adopt(&c.Mounts, like.Mounts)
		adopt(&c.Security, like.Security)
		adopt(&c.Liveness, like.Liveness)
		adopt(&c.Readiness, like.Readiness)
		adopt(&c.Startup, like.Startup)
	}
	for i := range in.InitContainers {
		p.containers.Share(environmentKey(&in.InitContainers[i], i), spec)
	}
	for i := range in.Containers {
		p.containers.Share(environmentKey(&in.Containers[i], len(in.InitContainers)+i), spec)
	}
	return spec
}

// adopt replaces a value with the other one if they are equal, so that only one copy stays in memory.
func adopt[T any](own *T, other T) {
	if reflect.DeepEqual(own, &other) {
		*own = other
	}
}
