package slim

import (
	"encoding/json"

	"github.com/cespare/xxhash/v2"
	gojson "github.com/goccy/go-json"
	corev1 "k8s.io/api/core/v1"

	"github.com/rootspan/rootspan/internal/model/observation"
)

func (p *Slimmer) template(node any) *observation.Template {
	if raw, unparsed := node.(json.RawMessage); unparsed {
		if template, err := p.unparsedTemplate(raw); err == nil {
			return template
		}
	}
	fields := parsed(node)
	if fields == nil {
		return nil
	}
	typed := decode[corev1.PodTemplateSpec](fields)
	return &observation.Template{Labels: observation.PairsOf(typed.Labels), Spec: p.podSpec(&typed.Spec)}
}

// unparsedTemplate decodes a spec once for all the status updates of a workload and of its ReplicaSet.
func (p *Slimmer) unparsedTemplate(raw []byte) (*observation.Template, error) {
	var parts struct {
		Metadata struct{ Labels observation.Pairs }
		Spec     json.RawMessage
	}
	if err := gojson.Unmarshal(raw, &parts); err != nil {
		return nil, err
	}
	key := xxhash.Sum64(parts.Spec)
	p.mu.Lock()
	spec := p.siblings.Get(key)
	p.mu.Unlock()
	if spec == nil {
		var typed corev1.PodSpec
		if err := gojson.Unmarshal(parts.Spec, &typed); err != nil {
			return nil, err
		}
		spec = remember(p, p.siblings, key, p.podSpec(&typed))
	}
	return &observation.Template{Labels: parts.Metadata.Labels, Spec: spec}, nil
}
