package store

import (
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/rootspan/rootspan/internal/knowledge/signature"
	"github.com/rootspan/rootspan/internal/model/observation"
)

// ServiceAt returns the Service that a call from a namespace went to, or nil.
func (w *Store) ServiceAt(target signature.Target, from string) *Entry {
	w.readers.read(topic{kind: "Service"})
	if e := w.serviceByIP[target.IP]; e != nil && target.IP != "" {
		return e
	}
	inCluster, _, _ := strings.Cut(target.Host, ".svc")
	labels := strings.Split(inCluster, ".")
	// The forms are service, service.namespace, pod.service and pod.service.namespace.
	var candidates [][2]string
	switch len(labels) {
	case 1:
		candidates = [][2]string{{from, labels[0]}}
	case 2:
		candidates = [][2]string{{labels[1], labels[0]}, {from, labels[1]}}
	case 3:
		candidates = [][2]string{{labels[2], labels[1]}}
	}
	for _, c := range candidates {
		service := observation.Ref{APIVersion: "v1", Kind: "Service", Namespace: c[0], Name: c[1]}
		if e := w.Find(service); e != nil && e.Known {
			return e
		}
	}
	return nil
}

// LoadBalancers returns the Services of that type in order, without a look at the others.
func (w *Store) LoadBalancers() []*Entry {
	w.readers.read(topic{kind: "Service"})
	return sorted(w.balancers)
}

// Endpoints counts a Service's endpoints, where its slices were seen.
func (e *Entry) Endpoints() (ready, unready int64, seen bool) {
	for _, kind := range []string{"EndpointSlice", "Endpoints"} {
		for _, slice := range e.Children(kind) {
			ready += slice.Get("ready").Int()
			unready += slice.Get("unready").Int()
			seen = true
		}
		if seen {
			break
		}
	}
	return ready, unready, seen
}

// Selector is a label selector. A nil one selects everything.
type Selector []observation.Requirement

// SelectorOf reads a selector with matchLabels and matchExpressions, or a plain map.
func SelectorOf(field gjson.Result) Selector {
	labels, expressions := field.Get("matchLabels"), field.Get("matchExpressions")
	if !labels.Exists() && !expressions.Exists() {
		labels = field
	}
	var s Selector
	pairs := labels.Map()
	for _, key := range slices.Sorted(maps.Keys(pairs)) {
		s = append(s, observation.Requirement{Key: key, Operator: "In", Values: []string{pairs[key].String()}})
	}
	for _, e := range expressions.Array() {
		r := observation.Requirement{Key: e.Get("key").Str, Operator: e.Get("operator").Str}
		for _, value := range e.Get("values").Array() {
			r.Values = append(r.Values, value.String())
		}
		s = append(s, r)
	}
	return s
}

// Matches reports whether labels meet every requirement.
func (s Selector) Matches(labels observation.Pairs) bool {
	for i := range s {
		if !meets(labels, &s[i]) {
			return false
		}
	}
	return true
}

// Unmet returns the requirements that labels do not meet.
func (s Selector) Unmet(labels observation.Pairs) Selector {
	var unmet Selector
	for _, r := range s {
		if !meets(labels, &r) {
			unmet = append(unmet, r)
		}
	}
	return unmet
}

func meets(labels observation.Pairs, r *observation.Requirement) bool {
	value, present := labels.Lookup(r.Key)
	switch r.Operator {
	case "In":
		return present && slices.Contains(r.Values, value)
	case "NotIn":
		return !present || !slices.Contains(r.Values, value)
	case "DoesNotExist":
		return !present
	}
	return present
}

// String is the selector as kubectl takes it.
func (s Selector) String() string {
	parts := make([]string, len(s))
	for i, r := range s {
		switch {
		case r.Operator == "In" && len(r.Values) == 1:
			parts[i] = r.Key + "=" + r.Values[0]
		case r.Operator == "Exists":
			parts[i] = r.Key
		case r.Operator == "DoesNotExist":
			parts[i] = "!" + r.Key
		default:
			parts[i] = r.Key + " " + strings.ToLower(r.Operator) + " (" + strings.Join(r.Values, ",") + ")"
		}
	}
	return strings.Join(parts, ",")
}

// Serves reports whether a Service selects the pods of a subject.
func (e *Entry) Serves(subject *Entry) bool {
	if e.Namespace != subject.Namespace {
		return false
	}
	selector := SelectorOf(e.Get("spec.selector"))
	if selector == nil {
		return false
	}
	if subject.Template() != nil && selector.Matches(subject.Template().Labels) {
		return true
	}
	for pod := range subject.Pods {
		if selector.Matches(pod.Labels()) {
			return true
		}
	}
	return false
}
