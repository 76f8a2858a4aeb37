// Package wiring checks the two ends of a call against each other: the address
// in a pod's settings, the Service behind it, that Service's pods, and the
// network policies in between. It says what does not fit, and judges nothing.
package wiring

import (
	"net/netip"
	"slices"
	"strings"
	"time"

	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/knowledge/signature"
	"github.com/rootspan/rootspan/internal/model/address"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/observation"
	"github.com/rootspan/rootspan/internal/model/redact"
)

// Call is an address that a container is set up to connect to.
type Call struct {
	address.Call
	Container string
	// Source is the ConfigMap that holds it, if the pod's spec does not.
	Source *store.Entry
	// Apart marks one in a ConfigMap whose port is not written right after its host, and HostAlone one whose key holds
	// nothing but the host.
	Apart, HostAlone bool
	// OwnNames marks one of a pod that may resolve names without the cluster's Services.
	OwnNames bool
}

// Place says where the address is written.
func (c Call) Place() string {
	switch {
	case c.Source != nil:
		return "key " + c.Key + " of ConfigMap " + c.Source.Name()
	case strings.HasPrefix(c.Key, "-"):
		return "argument " + c.Key
	}
	return "variable " + c.Key
}

// Target is the address as an error would give it.
func (c Call) Target() signature.Target {
	if _, err := netip.ParseAddr(c.Host); err == nil {
		return signature.Target{IP: c.Host, Port: c.Port}
	}
	return signature.Target{Host: c.Host, Port: c.Port}
}

// Calls returns the addresses in the variables, flags and ConfigMaps of the containers that keep running.
func Calls(w *store.Store, namespace string, spec *observation.PodSpec) (calls []Call) {
	for i := range spec.Containers {
		c := &spec.Containers[i]
		if c.Init && !c.Sidecar {
			continue
		}
		for _, call := range address.Calls(settingsOf(c)) {
			calls = append(calls, Call{Call: call, Container: c.Name})
		}
		calls = append(calls, fromConfigMaps(w, namespace, spec, c)...)
	}
	for i := range calls {
		calls[i].OwnNames = spec.OwnNames
	}
	return calls
}

func settingsOf(c *observation.Container) (settings []address.Setting) {
	for env := range c.Env.All {
		if env.Value != "" {
			settings = append(settings, address.Setting{Key: env.Name, Value: env.Value})
		}
	}
	for i, word := range c.Command {
		flag, value, joined := strings.Cut(word, "=")
		if !joined && i+1 < len(c.Command) {
			value = c.Command[i+1]
		}
		// What follows -c or -e is a program, which may call anything or nothing.
		if strings.HasPrefix(flag, "-") && !strings.ContainsAny(value, " \n") {
			settings = append(settings, address.Setting{Key: flag, Value: value})
		}
	}
	return settings
}

func fromConfigMaps(
	w *store.Store, namespace string, spec *observation.PodSpec, c *observation.Container,
) (calls []Call) {
	read := func(name string, takes func(key string) bool, later []string) {
		source := w.Get("ConfigMap", namespace, name)
		if source == nil {
			return
		}
		for _, stored := range source.Get("calls").Array() {
			host, port, _ := strings.Cut(stored.Get("address").Str, ":")
			if key := stored.Get("in").Str; takes(key) && !strings.Contains(host, redact.Mask) {
				if slices.ContainsFunc(later, func(other string) bool { return address.IsPortOf(other, key) }) {
					port = ""
				}
				calls = append(calls, Call{
					Call: address.Call{Key: key, Host: host, Port: port}, Container: c.Name,
					Source: source, Apart: stored.Get("apart").Bool(), HostAlone: stored.Get("alone").Bool(),
				})
			}
		}
	}
	i := -1
	for env := range c.Env.All {
		i++
		if from := env.From; from.Kind == "ConfigMap" {
			later := overriding(w, namespace, c.Env.List(), i)
			takes := func(key string) bool { return key == from.Key || from.Key == "" && !slices.Contains(later, key) }
			read(from.Name, takes, later)
		}
	}
	for _, v := range spec.Volumes {
		for _, mount := range c.Mounts {
			if v.Kind == "ConfigMap" && mount.Volume == v.Name {
				read(v.Source, mountedKeys(v, mount), nil)
			}
		}
	}
	return calls
}

// mountedKeys returns a test for the keys of a ConfigMap that a mount may show to its container.
func mountedKeys(v observation.Volume, mount observation.Mount) func(key string) bool {
	return func(key string) bool { return len(v.Files) > 0 || mount.SubPath == "" || mount.SubPath == key }
}

// overriding returns the variables that win over those from one of a container's sources: its own, and those of later
// sources.
func overriding(w *store.Store, namespace string, variables []observation.EnvVar, source int) (names []string) {
	for i, env := range variables {
		switch from := env.From; {
		case from.Name == variables[source].From.Name:
		case env.Name != "":
			names = append(names, env.Name)
		case i > source:
			if later := w.Get(from.Kind, namespace, from.Name); later != nil {
				for _, key := range later.Get("keys").Array() {
					names = append(names, key.Str)
				}
			}
		}
	}
	return names
}

// ServiceName returns the Service that a host would be, where its form is that of a name in the cluster.
func ServiceName(w *store.Store, host, from string) (ref diagnosis.Ref, inCluster bool) {
	short, domain, qualified := strings.Cut(host, ".svc")
	labels := strings.Split(short, ".")
	ref = diagnosis.Ref{APIVersion: "v1", Kind: "Service", Namespace: from, Name: labels[0]}
	if strings.HasPrefix(domain, ".clusterset.") { // a Service of several clusters
		return ref, false
	}
	if len(labels) == 1 {
		return ref, host != "" && host != "localhost"
	}
	ref.Namespace = labels[1]
	if len(labels) != 2 {
		return ref, false
	}
	return ref, qualified || ref.Namespace == from || w.Excludes(ref.Namespace) ||
		w.Get("Namespace", "", ref.Namespace) != nil
}

// ServiceOf returns the Service that a call goes to, or nil. With absent, there is known to be none.
func ServiceOf(w *store.Store, call Call, from string) (service *store.Entry, absent bool) {
	ref, inCluster := ServiceName(w, call.Host, from)
	if !inCluster {
		return nil, false
	}
	if service = w.Get("Service", ref.Namespace, ref.Name); service != nil {
		return service, false
	}
	// The name may be a pod's, under a headless Service.
	headless := w.Get("Service", from, ref.Namespace)
	if headless != nil && !strings.Contains(call.Host, ".svc") && strings.Contains(call.Host, ".") {
		return nil, false
	}
	noNamespace := w.Listed("Namespace", "") && w.Get("Namespace", "", ref.Namespace) == nil
	return nil, !call.OwnNames && (noNamespace || w.Listed("Service", ref.Namespace))
}

// LastWritten is when an object was made, or its spec last changed, as far as that shows.
func LastWritten(e *store.Entry) time.Time {
	at := e.SpecWritten()
	if e.Created().After(at) {
		at = e.Created()
	}
	for _, field := range e.History().Fields {
		if !field.InStatus() && field.Last().Time.After(at) {
			at = field.Last().Time
		}
	}
	return at
}
