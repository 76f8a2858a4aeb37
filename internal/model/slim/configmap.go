package slim

import (
	"slices"
	"strings"

	"github.com/rootspan/rootspan/internal/model/address"
	"github.com/rootspan/rootspan/internal/model/nested"
	"github.com/rootspan/rootspan/internal/model/redact"
)

const (
	maxAddresses = 32
	maxHost      = 63
	// maxConfigBytes keeps out dashboards and bundles, which hold no address that a pod calls.
	maxConfigBytes = 32 << 10
)

// addresses returns the hosts that a ConfigMap's values name, after they are screened as a variable is.
// A single word could as well be a login, so it is kept as its mark, which is enough to find a Service by.
// calls holds the addresses that the screened values plainly give, with their keys and ports.
func (p *Slimmer) addresses(data tree) (kept, calls []any) {
	var found, hidden []string
	var settings []address.Setting
	budget := 4 * maxConfigBytes
	for _, key := range sortedKeys(data) {
		value := nested.Text(data, key)
		budget -= min(len(value), maxConfigBytes)
		if len(value) > maxConfigBytes || budget < 0 || strings.HasPrefix(value, "-----BEGIN") {
			continue
		}
		screened := p.redactor.Variable(key, value)
		settings = append(settings, address.Setting{Key: key, Value: screened})
		if host := hiddenHost(value, screened); host != "" {
			found = append(found, host)
		}
		for _, a := range address.In(key + "=" + screened) {
			switch {
			case a.Sure && strings.Contains(a.Host, "."):
				found = append(found, a.Host)
			case a.Sure:
				found = append(found, redact.Mark(a.Host))
			case a.Assigned && a.Hidden && len(value) <= maxHost:
				hidden = append(hidden, a.Host)
			}
		}
	}
	for _, text := range slices.Concat(found, hidden) {
		if len(kept) < maxAddresses && !slices.Contains(kept, any(text)) {
			kept = append(kept, text)
		}
	}
	for _, call := range address.Calls(settings) {
		stored := tree{"in": call.Key, "address": call.String()}
		hasAddress := func(s address.Setting) bool {
			return s.Key == call.Key && strings.Contains(s.Value, call.String())
		}
		if !slices.ContainsFunc(settings, hasAddress) {
			stored["apart"] = true
		}
		isJustHost := func(s address.Setting) bool { return s.Key == call.Key && s.Value == call.Host }
		if slices.ContainsFunc(settings, isJustHost) {
			stored["alone"] = true
		}
		calls = append(calls, stored)
	}
	return kept, calls
}

// hiddenHost finds the first host of a connection string, if that was hidden for its unknown form.
// Only a name under svc is kept as it is. A short one is kept as its mark, which is enough to find a Service by.
func hiddenHost(value, screened string) string {
	if len(value) > maxSetting || !strings.Contains(screened, redact.Mask+"~") {
		return ""
	}
	for _, a := range address.In(value) {
		switch name, _, isService := strings.Cut(a.Host, ".svc"); {
		case !a.Sure || a.Host == "tcp":
			continue
		case strings.Contains(screened, a.Host):
		case isService:
			return name + ".svc"
		case !strings.Contains(name, ".") && a.Port == "": // with a port it may be a login
			return redact.Mark(name)
		}
		break
	}
	return ""
}
