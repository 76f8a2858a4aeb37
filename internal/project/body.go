package project

import (
	"maps"
	"strings"
	"time"

	"github.com/rootspan/rootspan/internal/nested"
	"github.com/rootspan/rootspan/internal/observation"
)

const maxBodyBytes = 48 << 10

// limits bound one attempt at pruning a tree.
type limits struct{ depth, items, text int }

// attempts are tried in turn until the body fits.
var attempts = []limits{{14, 256, 2048}, {7, 32, 1024}, {4, 12, 512}, {2, 8, 256}}

// unread fields are bulky or move with every heartbeat, and no detector reads them.
var unread = map[string]bool{
	"lastHeartbeatTime": true, "lastProbeTime": true, "openAPIV3Schema": true, "managedFields": true, lastAppliedKey: true,
}

func (p *Projector) body(ref observation.Ref, obj tree) observation.Body {
	rest := without(obj, "apiVersion", "kind", "metadata")
	if ref.BuiltIn() {
		rest = slimBuiltIn(ref.Kind, rest)
	}
	if len(rest) == 0 {
		return ""
	}
	for _, bounds := range attempts {
		if data := encode(p.prune("", rest, bounds)); len(data) <= maxBodyBytes {
			return observation.Body(data)
		}
	}
	return ""
}

// prune copies a tree within bounds, redacting each text by the name of its field.
func (p *Projector) prune(name string, node any, bounds limits) any {
	inner := limits{bounds.depth - 1, bounds.items, bounds.text}
	switch node := node.(type) {
	case string:
		if name == "caBundle" {
			return cut(node, 32)
		}
		return cut(p.redactor.Value(name, node), bounds.text)
	case []any:
		kept := []any{}
		for i := 0; i < len(node) && i < bounds.items && bounds.depth > 0; i++ {
			kept = append(kept, p.prune(name, node[i], inner))
		}
		return p.redactArguments(name, kept)
	case tree:
		kept := tree{}
		for _, key := range sortedKeys(node) {
			if len(kept) < max(bounds.items, 64) && bounds.depth > 0 && !unread[key] && node[key] != nil {
				kept[key] = p.prune(fieldName(node, key), node[key], inner)
			}
		}
		return kept
	}
	return node
}

// redactArguments catches a secret that follows its flag as an item of its own.
func (p *Projector) redactArguments(name string, items []any) []any {
	if name != "args" && name != "command" && name != "extraArgs" {
		return items
	}
	words := make([]string, len(items))
	for i, item := range items {
		words[i] = nested.Text(item)
	}
	for i, word := range p.redactor.Args(words) {
		if _, isText := items[i].(string); isText {
			items[i] = word
		}
	}
	return items
}

// fieldName is the name that says whether a value is secret: in a name and value pair, the pair's.
func fieldName(parent tree, key string) string {
	if name := nested.Text(parent, "name"); key == "value" && name != "" {
		return name
	}
	return key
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
		return tree{"spec": without(nested.Map(rest, "spec"), "versions", "validation"), "printsStatus": printsStatus(rest)}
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
		rest["status"] = without(status, "conditions", "images", "daemonEndpoints", "runtimeHandlers", "features", "volumesInUse", "volumesAttached")
	}
	return rest
}

// printsStatus reports whether a CRD's table has a column for readiness, which only a controller can fill.
func printsStatus(crd tree) bool {
	for _, version := range nested.List(crd, "spec", "versions") {
		for _, column := range nested.List(version, "additionalPrinterColumns") {
			if path := nested.Text(column, "jsonPath"); strings.HasPrefix(path, ".status.") && (strings.Contains(path, "Ready") || strings.HasSuffix(path, ".phase")) {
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
