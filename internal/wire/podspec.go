package wire

import (
	"sync"

	json "github.com/goccy/go-json"

	"github.com/rootspan/rootspan/internal/model/observation"
)

// A spec is the larger part of a pod, and the same in all its updates and
// siblings. So it has an attribute of its own, and each side remembers it.
const (
	maxSpecs     = 1024
	maxSpecBytes = 8 << 10
)

// remember makes room by forgetting any one entry.
func remember[K comparable, V any](cache map[K]V, key K, value V) {
	if len(cache) >= maxSpecs {
		for old := range cache {
			delete(cache, old)
			break
		}
	}
	cache[key] = value
}

// specEncoder holds JSON by the hash of its spec.
type specEncoder map[uint64]string

func (e specEncoder) encode(spec *observation.PodSpec) string {
	if text, ok := e[spec.Hash]; ok {
		return text
	}
	text, _ := marshal(spec) // It holds nothing that lacks a JSON form.
	if spec.Hash != 0 && len(text) <= maxSpecBytes {
		remember(e, spec.Hash, text)
	}
	return text
}

// specDecoder goes by the text, since one sender's hash must not speak for another's spec.
type specDecoder struct {
	mu    sync.Mutex
	specs map[string]*observation.PodSpec
}

func (d *specDecoder) decode(text string) (*observation.PodSpec, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if spec, ok := d.specs[text]; ok {
		return spec, nil
	}
	spec := new(observation.PodSpec)
	if err := json.Unmarshal([]byte(text), spec); err != nil {
		return nil, err
	}
	if d.specs == nil {
		d.specs = map[string]*observation.PodSpec{}
	}
	if len(text) <= maxSpecBytes {
		remember(d.specs, text, spec)
	}
	return spec, nil
}
