package slim

import (
	"maps"
	"strings"
	"time"

	"github.com/rootspan/rootspan/internal/model/nested"
	"github.com/rootspan/rootspan/internal/model/observation"
	"github.com/rootspan/rootspan/internal/model/redact"
)

const maxBodyBytes = 48 << 10

// limits bound one attempt at pruning a tree.
type limits struct{ depth, items, text int }

// attempts are tried in turn until the body fits.
var attempts = []limits{{14, 256, 2048}, {7, 32, 1024}, {4, 12, 512}, {2, 8, 256}}

// unread fields are bulky or move with every heartbeat, and no detector reads them.
var unread = map[string]bool{
	"lastHeartbeatTime": true, "lastProbeTime": true, "openAPIV3Schema": true, "managedFields": true,
	lastAppliedKey: true,
}

func (p *Slimmer) body(ref observation.Ref, obj tree) observation.Body {
	rest := without(obj, "apiVersion", "kind", "metadata")
	if ref.BuiltIn() {
		rest = slimBuiltIn(ref.Kind, rest)
		if ref.Kind == "ConfigMap" {
			if found, calls := p.addresses(nested.Map(obj, "data")); found != nil || calls != nil {
				rest["addresses"], rest["calls"] = found, calls
			}
		}
	}
	if len(rest) == 0 {
		return ""
	}
	buffer := takeBuffer()
	defer buffers.Put(buffer)
	for _, bounds := range attempts {
		*buffer = p.appendPruned((*buffer)[:0], redact.Root(purposeOf(ref)), rest, bounds)
		if len(*buffer) <= maxBodyBytes {
			return observation.Body(*buffer)
		}
	}
	return ""
}

func purposeOf(ref observation.Ref) redact.Purpose {
	if ref.BuiltIn() {
		return redact.BuiltIn
	}
	return redact.Custom
}

// appendPruned writes a tree within bounds, screening each value by its place.
func (p *Slimmer) appendPruned(into []byte, place redact.Place, node any, bounds limits) []byte {
	switch node := node.(type) {
	case string:
		return appendText(into, cut(p.redactor.Value(place, node), bounds.text))
	case []any:
		return closed(p.appendItems(append(into, '['), place, node, bounds), ']')
	case tree:
		return closed(p.appendFields(append(into, '{'), place, node, bounds), '}')
	case bool, nil:
		return appendValue(into, node)
	}
	if place.Secret() {
		return appendText(into, redact.Mask)
	}
	return appendValue(into, node)
}

func (l limits) inner() limits { return limits{l.depth - 1, l.items, l.text} }

func (p *Slimmer) appendFields(into []byte, place redact.Place, node tree, bounds limits) []byte {
	if bounds.depth == 0 {
		return into
	}
	room, siblings := max(bounds.items, 64), siblingsIn(node)
	for _, key := range appendSortedKeys(make([]string, 0, fewKeys), node) {
		if room == 0 || unread[key] || node[key] == nil || place.Hides(key) {
			continue
		}
		room--
		if into = append(appendText(into, key), ':'); key == "caBundle" {
			into = appendText(into, cut(nested.Text(node, key), 32))
		} else {
			into = p.appendPruned(into, place.Field(key, siblings), node[key], bounds.inner())
		}
		into = append(into, ',')
	}
	return into
}

func (p *Slimmer) appendItems(into []byte, place redact.Place, list []any, bounds limits) []byte {
	if bounds.depth == 0 {
		return into
	}
	items := p.redactor.Items(place)
	for _, item := range list[:min(len(list), bounds.items)] {
		switch item := item.(type) {
		case string:
			into = appendText(into, cut(items.Next(item), bounds.text))
		case tree, []any, bool, nil:
			into = p.appendPruned(into, place, item, bounds.inner())
		default:
			if items.HidesNumber(jsonOf(item)) {
				item = redact.Mask
			}
			into = appendValue(into, item)
		}
		into = append(into, ',')
	}
	return into
}

func siblingsIn(node tree) redact.Siblings {
	return redact.SiblingsOf(func(yield func(string, string) bool) {
		for name, value := range node {
			if text, _ := value.(string); !yield(name, text) {
				return
			}
		}
	})
}

func slimBuiltIn(kind string, rest tree) tree {
	switch kind {
	case "Secret":
		return tree{"type": rest["type"], "keys": keysOf(rest, "data", "stringData")}
	case "ConfigMap":
		// The Corefile says which domain the cluster's names are under.
		return tree{"keys": keysOf(rest, "data", "binaryData"), "corefile": nested.Child(rest, "data", "Corefile")}
	case "EndpointSlice", "Endpoints":
		return countEndpoints(rest)
	case "ControllerRevision":
		return tree{"revision": rest["revision"]}
	case "CustomResourceDefinition":
		return tree{
			"spec":         without(nested.Map(rest, "spec"), "versions", "validation"),
			"printsStatus": printsStatus(rest),
		}
	case "Lease":
		spec := without(nested.Map(rest, "spec"), "renewTime")
		if renewed := nested.Time(rest["spec"], "renewTime"); !renewed.IsZero() {
			spec["renewTime"] = renewed.Truncate(time.Minute).Format(time.RFC3339)
		}
		return tree{"spec": spec}
	case "Role", "ClusterRole", "FlowSchema", "PriorityLevelConfiguration", "CertificateSigningRequest":
		return nil
	}
	if spec := nested.Map(rest, "spec"); spec != nil {
		rest["spec"] = without(spec, "template", "jobTemplate", "volumeClaimTemplates")
	}
	if status := nested.Map(rest, "status"); status != nil {
		rest["status"] = without(status,
			"conditions", "images", "daemonEndpoints", "runtimeHandlers", "features", "volumesInUse", "volumesAttached")
	}
	return rest
}

// printsStatus reports whether a CRD's table has a column for readiness, which only a controller can fill.
func printsStatus(crd tree) bool {
	for _, version := range nested.List(crd, "spec", "versions") {
		for _, column := range nested.List(version, "additionalPrinterColumns") {
			path := nested.Text(column, "jsonPath")
			showsReadiness := strings.Contains(path, "Ready") || strings.HasSuffix(path, ".phase")
			if strings.HasPrefix(path, ".status.") && showsReadiness {
				return true
			}
		}
	}
	return false
}

func keysOf(obj tree, fields ...string) []any {
	keys := []any{}
	for _, field := range fields {
		for _, key := range sortedKeys(nested.Map(obj, field)) {
			keys = append(keys, key)
		}
	}
	return keys
}

func countEndpoints(obj tree) tree {
	ready, unready := 0, 0
	for _, endpoint := range nested.List(obj, "endpoints") {
		if nested.Child(endpoint, "conditions", "ready") == false {
			unready++
		} else {
			ready++
		}
	}
	for _, subset := range nested.List(obj, "subsets") {
		ready += len(nested.List(subset, "addresses"))
		unready += len(nested.List(subset, "notReadyAddresses"))
	}
	return tree{"ready": ready, "unready": unready}
}

func without(node tree, keys ...string) tree {
	rest := make(tree, len(node))
	maps.Copy(rest, node)
	for _, key := range keys {
		delete(rest, key)
	}
	return rest
}
