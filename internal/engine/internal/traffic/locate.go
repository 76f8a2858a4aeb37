package traffic

import (
	"cmp"
	"net"
	"slices"
	"strings"
	"time"

	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/knowledge/signature"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/observation"
)

// locateEvery is how often a program is looked for again among the objects.
const locateEvery = 5 * time.Minute

var apiVersions = map[string]string{
	"Deployment": "apps/v1", "StatefulSet": "apps/v1", "DaemonSet": "apps/v1", "ReplicaSet": "apps/v1",
	"CronJob": "batch/v1", "Job": "batch/v1",
}

// locator finds the object that each program runs as. Its indexes are built when first needed.
type locator struct {
	*store.Store
	table     *Table
	podsByIP  map[string]*store.Entry
	byName    map[string][]*store.Entry
	byService map[string][]name
}

func (t *Table) locator(w *store.Store) *locator { return &locator{Store: w, table: t} }

// Relocate has every program looked for again, as when a dump's objects have come after its spans.
func (t *Table) Relocate() {
	for _, p := range t.programs {
		p.located = time.Time{}
	}
}

func (l *locator) object(n name) observation.Ref {
	p := cmp.Or(l.table.programs[n], &program{})
	if p.located.IsZero() || l.Now.Sub(p.located) > locateEvery {
		found := l.find(n, p.latest)
		// Its last pod may have gone since.
		if found.Kind != diagnosis.External || p.object.Name == "" {
			p.object = found
		}
		p.located = l.Now
	}
	return p.object
}

func (l *locator) find(n name, party observation.Party) observation.Ref {
	if n.Address != "" {
		return l.at(n.Address, n.Namespace)
	}
	named := observation.Ref{APIVersion: apiVersions[n.Kind], Kind: n.Kind, Namespace: n.Namespace, Name: n.Workload}
	e := l.Get(n.Kind, n.Namespace, n.Workload)
	if e == nil {
		e = l.Get("Pod", n.Namespace, party.Pod)
	}
	if e == nil && n.Workload == "" {
		e = cmp.Or(l.podAt(party.IP), l.workloadCalled(n.Namespace, n.Service))
	}
	switch {
	case e != nil:
		return e.Subject().Ref()
	case n.Workload != "" && n.Kind != "":
		return named
	}
	return observation.Ref{Kind: diagnosis.External, Name: cmp.Or(n.Service, observation.Nameless)}
}

// at finds what answers at an address.
func (l *locator) at(address, from string) observation.Ref {
	host, port, err := net.SplitHostPort(address)
	if err != nil {
		host = address
	}
	if service := l.ServiceAt(signature.Target{Host: host, IP: host, Port: port}, from); service != nil {
		return cmp.Or(l.behind(service), service).Ref()
	}
	if pod := l.podAt(host); pod != nil {
		return pod.Subject().Ref()
	}
	// With no Service in sight, a host may still be named after a program that sends spans.
	short, rest, _ := strings.Cut(host, ".")
	namespace, domain, _ := strings.Cut(rest, ".")
	isInCluster := domain == "" || strings.HasPrefix(domain, "svc")
	for _, n := range l.programsCalled(short) {
		if rest == "" && n.Namespace == from || rest != "" && n.Namespace == namespace && isInCluster {
			return l.object(n)
		}
	}
	return observation.Ref{Kind: diagnosis.External, Name: address}
}

// behind returns the one workload that a Service selects.
func (l *locator) behind(service *store.Entry) *store.Entry {
	selector := store.SelectorOf(service.Get("spec.selector"))
	if selector == nil {
		return nil
	}
	return only(slices.DeleteFunc(l.WorkloadsMatching(service.Namespace, selector), (*store.Entry).IsBatch))
}

func only(entries []*store.Entry) *store.Entry {
	if len(entries) != 1 {
		return nil
	}
	return entries[0]
}

func (l *locator) podAt(ip string) *store.Entry {
	if net.ParseIP(ip) == nil {
		return nil
	}
	if l.podsByIP == nil {
		l.podsByIP = map[string]*store.Entry{}
		for _, pod := range l.InOrder("Pod", "") {
			if pod.IsPod() && pod.Phase() == "Running" && !pod.PodSpec().HostNetwork {
				l.podsByIP[pod.IP()] = pod
			}
		}
	}
	return l.podsByIP[ip]
}

// workloadCalled goes by the name of a workload or of its Service, where only one fits.
func (l *locator) workloadCalled(namespace, called string) *store.Entry {
	if l.byName == nil {
		l.byName = map[string][]*store.Entry{}
		for _, kind := range []string{"Deployment", "StatefulSet", "DaemonSet", "Service"} {
			for _, e := range l.InOrder(kind, "") {
				l.byName[e.Name()] = append(l.byName[e.Name()], e)
			}
		}
	}
	var fitting []*store.Entry
	for _, e := range l.byName[called] {
		if e.Is("Service") {
			e = l.behind(e)
		}
		if e != nil && cmp.Or(namespace, e.Namespace) == e.Namespace && !slices.Contains(fitting, e) {
			fitting = append(fitting, e)
		}
	}
	return only(fitting)
}

func (l *locator) programsCalled(called string) []name {
	if l.byService == nil {
		l.byService = map[string][]name{}
		for n := range l.table.programs {
			if n.Address == "" {
				for _, key := range slices.Compact([]string{n.Service, n.Workload}) {
					l.byService[key] = append(l.byService[key], n)
				}
			}
		}
		delete(l.byService, "")
	}
	return slices.SortedFunc(slices.Values(l.byService[called]), compareNames)
}
