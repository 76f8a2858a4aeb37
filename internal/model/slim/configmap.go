package slim

import (
	"slices"
	"strings"

	"github.com/rootspan/rootspan/internal/model/address"
	"github.com/rootspan/rootspan/internal/model/nested"
)

const (
	maxAddresses = 32
	// maxConfigBytes keeps out dashboards and bundles, which hold no address that a pod calls.
	maxConfigBytes = 32 << 10
)

// addresses returns the hosts that a ConfigMap's values name, as host or host:port, after they are screened as a variable is.
func (p *Slimmer) addresses(data tree) (found []any) {
	budget := 4 * maxConfigBytes
	for _, key := range sortedKeys(data) {
		value := nested.Text(data, key)
		if budget -= min(len(value), maxConfigBytes); len(value) > maxConfigBytes || budget < 0 || strings.HasPrefix(value, "-----BEGIN") {
			continue
		}
		for _, a := range address.In(key + "=" + p.redactor.Variable(key, value)) {
			if a.Sure && len(found) < maxAddresses && !slices.Contains(found, any(a.String())) {
				found = append(found, a.String())
			}
		}
	}
	return found
}
