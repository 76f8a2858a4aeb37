package topology

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"github.com/rootspan/rootspan/internal/engine/internal/finding"
	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/knowledge/logread"
	"github.com/rootspan/rootspan/internal/knowledge/signature"
	"github.com/rootspan/rootspan/internal/model/address"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/observation"
	"github.com/rootspan/rootspan/internal/model/redact"
)

// configuredAddresses returns what may be a host in the variables, command and ConfigMaps of a container, or in the
// spec of a custom object. The sure ones come first.
func (g *Graph) configuredAddresses(f *finding.Finding) []address.Address {
	type key struct {
		subject   *store.Entry
		spec      *observation.PodSpec
		container string
	}
	return memo(g, key{f.Subject, podSpec(f), f.Container}, func() []address.Address {
		found := g.readAddresses(f)
		slices.SortStableFunc(found, func(a, b address.Address) int { return finding.FalseFirst(!a.Sure, !b.Sure) })
		return found
	})
}

func (g *Graph) readAddresses(f *finding.Finding) (found []address.Address) {
	if f.Subject != nil && !f.Subject.BuiltIn() {
		return address.In(f.Subject.Get("spec").Raw)
	}
	for _, c := range containers(f) {
		// A last argument that is one word is a whole value, as a variable's is.
		last := len(c.Command) - 1
		if last > 0 && !strings.HasPrefix(c.Command[last-1], "-") && !strings.ContainsAny(c.Command[last], " =") {
			found = append(found, address.In("argument="+c.Command[last])...)
		}
		found = append(found, address.In(strings.Join(c.Settings(), " "))...)
	}
	for _, source := range ofKind(Reads, g.read(f)) {
		for _, text := range source.To.Get("addresses").Array() {
			found = append(found, address.In("//"+text.Str)...)
		}
	}
	return found
}

// servicesAt returns the Services that an address may mean. A redacted value may mean those whose names have the same
// mark. A mark holds a length and one byte of a hash, so another word seldom shares it.
func (g *Graph) servicesAt(a address.Address, from string) []*store.Entry {
	if a.Hidden {
		return store.Derive(g.Store, "Services by mark", from, []string{"Service"}, func() map[string][]*store.Entry {
			byMark := map[string][]*store.Entry{}
			for _, service := range g.InOrder("Service", from) {
				byMark[redact.Mark(service.Name())] = append(byMark[redact.Mark(service.Name())], service)
			}
			return byMark
		})[a.Host]
	}
	if service := g.ServiceAt(signature.Target{Host: a.Host, IP: a.Host}, from); service != nil {
		return []*store.Entry{service}
	}
	if !a.Sure || !strings.Contains(a.Host, ".") {
		return nil
	}
	return servicesOf(g.routes()[a.Host])
}

// configured leads to the Services that something is set up to call, unless its error shows that the call went
// elsewhere.
func (g *Graph) configured(f *finding.Finding) (edges []Edge) {
	if wentElsewhere(f) {
		return nil
	}
	lastLines := sync.OnceValue(func() string { return g.lastLines(f) })
	for _, a := range g.configuredAddresses(f) {
		for _, service := range g.servicesAt(a, f.Root.Namespace) {
			// A bare IP address may be that of a pod which is gone, or that of a host outside, so the port must fit.
			onPort := offers(service, f.Target.Port) && (a.Sure || a.Hidden && a.Assigned)
			missedIt := f.Target.Known() && !f.Target.Local() && !onPort
			if missedIt || slices.ContainsFunc(edges, func(edge Edge) bool { return edge.To == service }) {
				continue
			}
			edge := Edge{Basis: Guessed, To: service, Backed: a.Assigned || offers(service, a.Port)}
			calledItsPod := onPort && !f.Target.Local() && service.Get("spec.clusterIP").Str == "None"
			if calledItsPod || logread.Names(f.Message, service.Name()) ||
				logread.Names(lastLines(), service.Name()) || logread.Names(lastLines(), a.Host) {
				edge.Basis = Observed
			} else if a.Sure {
				edge.Basis = Declared
			}
			edges = append(edges, edge)
		}
	}
	if len(edges) == 0 && f.Pod() != nil && !f.Target.Known() {
		return g.serversBeside(f)
	}
	return edges[:min(len(edges), maxEdges)]
}

// wentElsewhere reports whether a failed call cannot have gone to a configured Service. That is so for a call to a
// named host, for a pull, which the node makes, and for a call to the pod itself with no proxy beside it.
func wentElsewhere(f *finding.Finding) bool {
	if f.Target.Local() {
		return podSpec(f) == nil || len(podSpec(f).Containers) < 2
	}
	return f.Target.Host != "" || f.Stage == finding.Pulling
}

func offers(service *store.Entry, port string) bool {
	ports := service.Get("[spec.ports.#.port,spec.ports.#.targetPort]|@flatten").Array()
	return slices.ContainsFunc(ports, func(own gjson.Result) bool { return own.String() == port })
}

// lastLines returns the end of a log, and the failed calls just before it.
func (g *Graph) lastLines(f *finding.Finding) string {
	const last, recent = 2, 2048
	if f.Pod() == nil {
		return ""
	}
	log := cmp.Or(g.LogOf(f.Pod(), f.Container, f.Class == diagnosis.CrashLoop), g.LogOf(f.Pod(), f.Container, false))
	if log == nil {
		return ""
	}
	lines := strings.Split(strings.TrimSpace(log.Text[max(0, len(log.Text)-recent):]), "\n")
	end := max(0, len(lines)-last)
	failed := slices.DeleteFunc(slices.Clone(lines[:end]), func(line string) bool {
		return f.Topic == signature.Itself || !signature.QuotesFailedCall(line)
	})
	return strings.Join(append(failed, lines[end:]...), "\n")
}

// serversBeside leads to the stateful workloads that a client shares a Secret, a release or an owner with, since an
// address in a Secret is never seen.
func (g *Graph) serversBeside(f *finding.Finding) (edges []Edge) {
	ties := func(f *finding.Finding) (ties []string) {
		for _, ref := range configurationOf(&finding.Finding{Root: f.Root, Pods: f.Pods, Subject: f.Subject}) {
			if ref.Kind == "Secret" {
				ties = append(ties, ref.String())
			}
		}
		if release := Release(f.Subject); release != "" {
			ties = append(ties, release)
		}
		for _, owner := range g.Owners(f.Subject) {
			ties = append(ties, owner.String())
		}
		return ties
	}
	isClaim := func(v observation.Volume) bool { return v.Claim("") != "" }
	type key struct{ serversIn string }
	servers := memo(g, key{f.Root.Namespace}, func() map[string][]*finding.Finding {
		byTie := map[string][]*finding.Finding{}
		for _, server := range g.byNamespace[f.Root.Namespace] {
			spec := podSpec(server)
			if spec != nil && (server.Root.Kind == "StatefulSet" || slices.ContainsFunc(spec.Volumes, isClaim)) {
				for _, tie := range ties(server) {
					byTie[tie] = append(byTie[tie], server)
				}
			}
		}
		return byTie
	})
	for _, tie := range ties(f) {
		edges = append(edges, toSubjects(Guessed, servers[tie], nil)...)
	}
	for i := range edges {
		edges[i].Backed = f.IsCall() || f.Topic == signature.Dependency
	}
	return edges
}
