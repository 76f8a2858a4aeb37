package wiring

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/observation"
	"github.com/rootspan/rootspan/internal/model/phrase"
	"github.com/rootspan/rootspan/internal/model/regex"
)

// The causes of a Service's port that leads to no listener.
const (
	WrongTargetPort diagnosis.Cause = "no_endpoints.target_port"
	WrongProtocol   diagnosis.Cause = "no_endpoints.protocol"
)

// Misfit is a Service's port that does not seem to fit one of its ready pods.
type Misfit struct {
	Cause          diagnosis.Cause
	Why, Seen, Fix string
	// Field and Value are what to set in the Service's port, where that is known.
	Field string
	Value any
	Port  Port
	// Proven marks one that holds though no call was seen to fail.
	Proven bool
}

// besideTheWork matches the name of a port that a program has for its operators. Its main port may be undeclared.
var besideTheWork = regex.New(`(?i)health|metric|admin|manage|mgmt|monitor|status|probe|prom|debug|telemetry|read|live`)

// Forward checks one of a Service's ports against a ready pod.
func Forward(w *store.Store, service *store.Entry, port Port, pod *store.Entry) (Misfit, bool) {
	spec := pod.PodSpec()
	if !ShowsTargets(service) {
		return Misfit{}, false
	}
	if KnowsPort(spec, port.Target) {
		return protocol(w, service, port, pod)
	}
	if pod.Partial() && len(spec.Containers) == 0 {
		return Misfit{}, false
	}
	m := Misfit{
		Cause: WrongTargetPort, Port: port, Why: "its targetPort " + port.Target + " is no port of its pods",
		Seen: "Pod " + pod.Name() + " is ready and declares " + cmp.Or(Declared(spec), "no port"),
		Fix:  "Set targetPort to the port that the program listens on",
	}
	if only := slices.Compact(slices.Sorted(slices.Values(workingPorts(spec)))); len(only) == 1 {
		m.set("targetPort", port.Target, only[0])
	}
	if IsName(port.Target) {
		isUnnamed := func(own observation.Port) bool { return own.Name == "" }
		m.Proven = !pod.Partial() || Declared(spec) != "" && !slices.ContainsFunc(declared(spec), isUnnamed)
		return m, true
	}
	var heard []string
	for _, c := range spec.Containers {
		for _, listener := range Listeners(w, pod, c.Name) {
			heard = append(heard, listener.Port)
		}
		if slices.Contains(heard, port.Target) || IsSetUpWith(c, port.Target) {
			return Misfit{}, false
		}
	}
	if meant := unserved(w, service, port, pod); meant != "" {
		m.Why, m.Proven = m.Why+", which listen on "+meant, true
	}
	return m, true
}

func (m *Misfit) set(field, from, to string) {
	m.Field, m.Value = field, phrase.PortValue(to)
	m.Fix = fmt.Sprintf("Change %s of its port %s from %s to %s", field, m.Port.Number, from, to)
}

// NotTCP is the misfit of a port that is called over TCP, and has another protocol.
func NotTCP(port Port, pod *store.Entry) Misfit {
	m := Misfit{
		Cause: WrongProtocol, Why: "its port " + port.Number + " is " + port.Protocol + ", and it is called over TCP",
		Seen: "Pod " + pod.Name() + " is ready", Port: port, Proven: true,
	}
	m.set("protocol", port.Protocol, "TCP")
	return m
}

// workingPorts returns the ports that a pod declares for its work or, with none declared, those that it is probed on.
func workingPorts(spec *observation.PodSpec) (numbers []string) {
	if len(declared(spec)) == 0 {
		return Probed(spec)
	}
	for _, own := range declared(spec) {
		if !besideTheWork.MatchString(own.Name) {
			numbers = append(numbers, strconv.Itoa(int(own.Number)))
		}
	}
	return numbers
}

// unserved returns the pod's one port, where it is seen to work and no Service leads to it.
func unserved(w *store.Store, service *store.Entry, port Port, pod *store.Entry) string {
	spec := pod.PodSpec()
	working := workingPorts(spec)
	undeclared := slices.ContainsFunc(spec.Containers, func(c observation.Container) bool {
		return len(c.Ports) == 0 && (!c.Init || c.Sidecar)
	})
	// A webhook's server is seldom declared.
	mayBeWebhook := strings.HasSuffix(port.Number, "443")
	if len(working) != 1 || undeclared || mayBeWebhook || besideTheWork.MatchString(port.Name) {
		return ""
	}
	meant := working[0]
	heard := slices.ContainsFunc(spec.Containers, func(c observation.Container) bool {
		return slices.ContainsFunc(Listeners(w, pod, c.Name), func(l Listener) bool { return l.Port == meant })
	})
	targetsIt := func(p Port) bool { return NumberOf(spec, p.Target) == meant }
	leadsThere := func(other *store.Entry) bool {
		return Forwards(other) && slices.ContainsFunc(Ports(other), targetsIt) && other.Serves(pod.Subject())
	}
	works := heard || slices.Contains(Probed(spec), meant)
	if !works || slices.ContainsFunc(w.InOrder("Service", service.Namespace), leadsThere) {
		return ""
	}
	return meant
}

func protocol(w *store.Store, service *store.Entry, port Port, pod *store.Entry) (Misfit, bool) {
	spec := pod.PodSpec()
	number := NumberOf(spec, port.Target)
	var protocols []string
	for _, own := range declared(spec) {
		if strconv.Itoa(int(own.Number)) == number && own.Protocol != "" {
			protocols = append(protocols, own.Protocol)
		}
	}
	if len(protocols) == 0 || slices.Contains(protocols, port.Protocol) {
		return Misfit{}, false
	}
	// A program may take both protocols on one port, and declare one.
	isTwin := func(twin Port) bool { return NumberOf(spec, twin.Target) == number && twin.Protocol == protocols[0] }
	hasTwin := func(other *store.Entry) bool {
		return (other == service || Forwards(other) && other.Serves(pod.Subject())) &&
			slices.ContainsFunc(Ports(other), isTwin)
	}
	if slices.ContainsFunc(w.InOrder("Service", service.Namespace), hasTwin) {
		return Misfit{}, false
	}
	m := Misfit{
		Cause: WrongProtocol, Port: port,
		Why:  fmt.Sprintf("its port %s is %s, and its pods take %s there", port.Number, port.Protocol, protocols[0]),
		Seen: fmt.Sprintf("Pod %s is ready and declares %s/%s", pod.Name(), number, protocols[0]),
	}
	// TCP is the default of a declaration, so it needs a second sign.
	isProbed := number != "53" && slices.Contains(Probed(spec), number)
	m.Proven = protocols[0] != "TCP" || IsName(port.Target) || isProbed || overTCP.MatchString(port.Name)
	m.set("protocol", port.Protocol, protocols[0])
	return m, true
}

var overTCP = regex.New(`^(?:grpc|https?|http2|tcp)\b`)

// EnoughBackends is how many of a Service's ready pods are looked at.
const EnoughBackends = 16

// Workloads returns those whose pods a Service selects.
func Workloads(w *store.Store, service *store.Entry) []*store.Entry {
	if selector := store.SelectorOf(service.Get("spec.selector")); selector != nil {
		return w.WorkloadsMatching(service.Namespace, selector)
	}
	return nil
}

// Backends returns a Service's first few pods that are ready.
func Backends(w *store.Store, service *store.Entry) (ready []*store.Entry) {
	selector := store.SelectorOf(service.Get("spec.selector"))
	if selector == nil {
		return nil
	}
	for pod := range w.Selected(service.Namespace, selector) {
		if store.IsReady(pod) && pod.Deleting().IsZero() {
			ready = append(ready, pod)
			if len(ready) == EnoughBackends {
				break
			}
		}
	}
	return ready
}

// ReadySince is when a pod got ready. The output of kubectl describe does not say, so there the last failed probe is
// used.
func ReadySince(pod *store.Entry) time.Time {
	if since := pod.ReadySince(); !since.IsZero() {
		return since
	}
	if failure := pod.Event("Unhealthy"); failure != nil && failure.Last.After(pod.Created()) {
		return failure.Last
	}
	return pod.Created()
}
