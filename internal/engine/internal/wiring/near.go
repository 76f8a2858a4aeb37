package wiring

import (
	"slices"
	"strings"
	"time"

	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/phrase"
	"github.com/rootspan/rootspan/internal/model/regex"
)

// Meant is what an address that leads nowhere was likely meant for.
type Meant struct {
	// Entry is a Service, or a workload of that very name which has no Service.
	*store.Entry
	// Plain marks one that leaves little doubt, even where no call was seen to fail.
	Plain bool
}

// Hint is the near miss in words, such as "there is cart". It is empty where there is none.
func (m Meant) Hint(absent diagnosis.Ref) string {
	switch {
	case m.Entry == nil:
		return ""
	case m.Kind != "Service":
		return "; " + phrase.Object(m.Ref()) + " runs without one"
	case m.Namespace != absent.Namespace:
		return "; there is " + m.Name() + " in namespace " + m.Namespace
	}
	return "; there is " + m.Name()
}

// fillers are the words that people add to a Service's name, or leave out.
var fillers = regex.New(`service|server|svc|srv|address|addr|hostname|host|endpoint|url|uri|[^a-z0-9]|s$`)

func stem(name string) string {
	return strings.TrimSuffix(fillers.ReplaceAllString(strings.ToLower(name), ""), "s")
}

// Near finds what a caller's address was meant for, where there is no such Service. The others are all of the caller's
// addresses.
func Near(w *store.Store, caller *store.Entry, call Call, others []Call) Meant {
	absent, _ := ServiceName(w, call.Host, caller.Namespace)
	// A Service that the caller already knows by its right name was not meant, and neither was the caller's own.
	isFree := func(service *store.Entry) bool {
		return !service.Serves(caller) && !slices.ContainsFunc(others, func(other Call) bool {
			known, _ := ServiceOf(w, other, caller.Namespace)
			return known == service
		})
	}
	if former := calledBefore(w, caller, call); former != nil {
		return Meant{former, true}
	}
	here, edits := w.Names("Service", absent.Namespace), min(2, len(absent.Name)/4)
	indexByStem := func() *phrase.Index[*store.Entry] {
		stemOf := func(e *store.Entry) string { return stem(e.Name()) }
		return phrase.NewIndex(w.InOrder("Service", absent.Namespace), stemOf)
	}
	byStem := store.Derive(w, "Services by stem", absent.Namespace, []string{"Service"}, indexByStem)
	alike := slices.Concat(byStem.Named(stem(absent.Name)), here.Near(absent.Name, edits))
	// That a Service is named like the key shows little, unless it has the port too.
	if call.Port != "" {
		alike = append(alike, byStem.Named(stem(call.Key))...)
	}
	if own := w.Get("Service", caller.Namespace, absent.Name); own != nil {
		alike = append(alike, own)
	}
	for _, service := range alike {
		fitsPort := call.Port == "" || HasPort(service, call.Port)
		if isFree(service) && fitsPort && !differInFigures(service.Name(), absent.Name) {
			return Meant{service, true}
		}
	}
	for _, kind := range []string{"Deployment", "StatefulSet"} {
		workload := w.Get(kind, absent.Namespace, absent.Name)
		if workload != nil && workload != caller && workload.Template() != nil {
			_, ready := workload.CountPods()
			return Meant{workload, ready > 0 && (call.Port == "" || KnowsPort(workload.Template().Spec, call.Port))}
		}
	}
	faint := slices.Concat(alike, w.Names("Service", "").Named(absent.Name),
		here.Near(absent.Name, 2), here.Containing(absent.Name), here.PartsOf(absent.Name))
	if len(faint) > 0 {
		return Meant{Entry: faint[0]}
	}
	return Meant{}
}

// differInFigures is true of the members of a series, such as shard-1 and shard-2.
func differInFigures(a, b string) bool {
	const figures = "0123456789"
	stemA, stemB := strings.TrimRight(a, figures), strings.TrimRight(b, figures)
	return a != b && stemA == stemB && stemA != a && stemB != b
}

// calledBefore returns the Service that the same setting named in the caller's last revision, if that is still there.
func calledBefore(w *store.Store, caller *store.Entry, call Call) *store.Entry {
	if former, found := Former(w, caller, call); found {
		service, _ := ServiceOf(w, former, caller.Namespace)
		return service
	}
	return nil
}

// Former returns what the same setting held in the caller's other kept revision, where that differs.
func Former(w *store.Store, caller *store.Entry, call Call) (Call, bool) {
	isOtherSetting := func(old Call) bool { return old.Key != call.Key || old.Container != call.Container }
	for _, revision := range caller.Revisions() {
		calls := slices.DeleteFunc(Calls(w, caller.Namespace, revision.Template().Spec), isOtherSetting)
		isSame := func(old Call) bool { return old.Host == call.Host && (old.Port == call.Port || old.Port == "") }
		if len(calls) > 0 && !slices.ContainsFunc(calls, isSame) {
			return calls[0], true
		}
	}
	return Call{}, false
}

// PortMoved reports whether it is the Service that was changed, where a caller has a port that it lacks.
// Without a time of that change, a caller that was running before the trouble began is taken to be unchanged.
func PortMoved(w *store.Store, service, caller *store.Entry, call Call, callerIsNew bool) bool {
	if former, found := Former(w, caller, call); found && former.Host == call.Host && HasPort(service, former.Port) {
		return false
	}
	var started time.Time
	for pod := range caller.Pods {
		if pod.Created().After(started) {
			started = pod.Created()
		}
	}
	if call.Source != nil && LastWritten(call.Source).After(LastWritten(service)) {
		return false
	}
	if len(service.Managers()) > 0 {
		return LastWritten(service).Sub(service.Created()) > time.Minute && LastWritten(service).After(started)
	}
	return !callerIsNew && slices.ContainsFunc(Ports(service), func(port Port) bool {
		return port.Target == call.Port || IsName(port.Target) || port.Target != port.Number
	})
}
