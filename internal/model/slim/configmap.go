package slim

import (
	"slices"
	"strings"

	"github.com/rootspan/rootspan/internal/model/address"
	"github.com/rootspan/rootspan/internal/model/nested"
)

const (
	maxAddresses = 32
	maxHost      = 63
	// maxConfigBytes keeps out dashboards and bundles, which hold no address that a pod calls.
	maxConfigBytes = 32 << 10
)

// addresses returns the hosts that a ConfigMap's values name, as host or host:port, after they are screened as a variable is.
// The marks of hidden words follow, since one may be that of a Service's name.
func (p *Slimmer) addresses(data tree) (kept []any) {
	var found, hidden []string
	budget := 4 * maxConfigBytes
	for _, key := range sortedKeys(data) {
		value := nested.Text(data, key)
		if budget -= min(len(value), maxConfigBytes); len(value) > maxConfigBytes || budget < 0 || strings.HasPrefix(value, "-----BEGIN") {
			continue
		}
		for _, a := range address.In(key + "=" + p.redactor.Variable(key, value)) {
			if a.Sure {
				found = append(found, a.String())
			} else if a.Assigned && a.Hidden && len(value) <= maxHost {
				hidden = append(hidden, a.String())
			}
		}
	}
	for _, text := range slices.Concat(found, hidden) {
		if len(kept) < maxAddresses && !slices.Contains(kept, any(text)) {
			kept = append(kept, text)
		}
	}
	return kept
}
