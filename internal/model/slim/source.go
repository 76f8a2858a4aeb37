package slim

import (
	"encoding/json"
	"strings"

	"github.com/rootspan/rootspan/internal/model/nested"
	"github.com/rootspan/rootspan/internal/model/observation"
)

const (
	maxSnapshotBytes = 96 << 10
	maxComparedText  = 4096

	endpointsTriggerKey = "endpoints.kubernetes.io/last-change-trigger-time"
)

// bookkeeping annotations follow from other writes, or are meant to be rewritten all the time.
var bookkeeping = []string{
	lastAppliedKey, endpointsTriggerKey, "control-plane.alpha.kubernetes.io/leader", revisionKey,
	"deprecated.daemonset.template.generation", "autoscaling.alpha.kubernetes.io/conditions",
	"autoscaling.alpha.kubernetes.io/current-metrics", "kapp.k14s.io/original", "banzaicloud.com/last-applied",
	"objectset.rio.cattle.io/applied",
}

// source is the part of an object in which writes are followed.
type source struct {
	fields  tree
	managed []any
}

func sourceOf(ref observation.Ref, obj tree) source {
	fields := without(obj, "apiVersion", "kind")
	if ref.BuiltIn() {
		switch ref.Kind {
		case "Lease", "Endpoints", "EndpointSlice", "ReplicaSet", "ControllerRevision", "Job":
			return source{}
		case "Service", "Ingress": // two controllers can claim one address
		case "Secret":
			fields["data"], fields["stringData"] = standIns(obj, "data"), standIns(obj, "stringData")
		default:
			delete(fields, "status")
		}
	}
	meta := nested.Map(obj, "metadata")
	fields["metadata"] = tree{
		"labels": meta["labels"], "annotations": without(nested.Map(meta, "annotations"), bookkeeping...),
		"finalizers": meta["finalizers"], "ownerReferences": meta["ownerReferences"],
	}
	return source{fields: fields, managed: nested.List(meta, "managedFields")}
}

func standIns(secret tree, field string) tree {
	hidden := tree{}
	for key := range nested.Map(secret, field) {
		value := nested.Text(secret, field, key)
		if field == "data" {
			value = decoded(value)
		}
		hidden[key] = standIn(value)
	}
	return hidden
}

// encode appends bounded JSON in which any write still shows: what does not fit gets a stand-in.
func (s source) encode(into []byte) []byte {
	if s.fields == nil {
		return nil
	}
	for _, depth := range []int{32, 6, 3} {
		if into = appendCondensed(into[:0], s.fields, depth); len(into) <= maxSnapshotBytes {
			return into
		}
	}
	return appendCondensed(into[:0], s.fields, 1)
}

func appendCondensed(into []byte, node any, depth int) []byte {
	switch value := node.(type) {
	case string:
		if len(value) > maxComparedText {
			value = standIn(value)
		}
		return appendText(into, value)
	case json.RawMessage:
		if len(value) <= maxComparedText { // so nothing in it needs a stand-in
			return append(into, value...)
		}
		return appendCondensed(into, parse(value), depth)
	case []any:
		if depth == 0 {
			return appendText(into, standIn(string(encode(node))))
		}
		into = append(into, '[')
		for _, item := range value {
			into = append(appendCondensed(into, item, depth-1), ',')
		}
		return closed(into, ']')
	case tree:
		if depth == 0 {
			return appendText(into, standIn(string(encode(node))))
		}
		into = append(into, '{')
		for _, key := range appendSortedKeys(make([]string, 0, fewKeys), value) {
			if value[key] != nil && !strings.HasSuffix(key, "HeartbeatTime") {
				into = append(appendCondensed(append(appendText(into, key), ':'), value[key], depth-1), ',')
			}
		}
		return closed(into, '}')
	}
	return appendValue(into, node)
}
