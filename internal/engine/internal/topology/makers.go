package topology

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/rootspan/rootspan/internal/engine/internal/finding"
	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/knowledge/rules"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/regex"
)

func (g *Graph) makersOfMissing(f *finding.Finding) (edges []Edge) {
	missing := cmp.Or(f.Missing, g.missingService(f))
	if missing.Name == "" {
		return nil
	}
	lacksIt := func(other *finding.Finding) bool { return other.Missing == missing }
	for _, maker := range g.makers(missing) {
		lacksItToo := slices.ContainsFunc(g.On(maker.To), lacksIt)
		if maker.To == f.Subject || lacksItToo {
			continue
		}
		edges = append(edges, maker)
		if len(g.On(maker.To)) == 0 {
			for _, controller := range g.controllersOf(maker.To) {
				// That the controller is down is the second sign for the maker, but not for the controller.
				controller.Via = missing
				if controller.Basis != Guessed && maker.Basis == Guessed {
					controller.Basis, controller.Backed = Guessed, maker.Backed
				}
				edges = append(edges, controller)
			}
		}
	}
	return edges
}

// missingService is the Service that a name within the cluster would be, where that name does not resolve.
func (g *Graph) missingService(f *finding.Finding) diagnosis.Ref {
	if !f.Is(diagnosis.DNSNotFound) || f.Target.Host == "" {
		return diagnosis.Ref{}
	}
	if g.IsOutside(f.Target, f.Root.Namespace) || g.ServiceAt(f.Target, f.Root.Namespace) != nil {
		return diagnosis.Ref{}
	}
	labels := append(strings.Split(f.Target.Host, "."), f.Root.Namespace)
	return diagnosis.Ref{Kind: "Service", Namespace: labels[1], Name: labels[0]}
}

// makersOfRead leads to what should keep up to date a Secret or ConfigMap that exists.
func (g *Graph) makersOfRead(f *finding.Finding) (edges []Edge) {
	refs := configurationOf(f)
	if f.Stage == finding.Pulling && f.Pod() != nil {
		refs = nil
		for _, name := range f.Pod().PodSpec().PullSecrets {
			refs = append(refs, diagnosis.Ref{Kind: "Secret", Namespace: f.Root.Namespace, Name: name})
		}
	}
	for _, ref := range refs {
		for _, maker := range g.makers(ref) {
			if maker.Basis == Guessed || len(g.On(maker.To)) == 0 {
				continue
			}
			// A certificate that is out of date does not explain a refused password.
			if !f.Is(diagnosis.Unauthorized) || !g.rules.KindHasRole(maker.To.Ref(), rules.CertificateIssuer) {
				edges = append(edges, maker)
			}
		}
	}
	return edges
}

// makers returns what makes an object, by the evidence of its namespace's Jobs and custom objects, and of what deploys
// it.
func (g *Graph) makers(made diagnosis.Ref) []Edge {
	byName := func(name string) []Edge { return g.makersOf(made.Namespace, name) }
	edges := slices.Concat(byName(made.Kind+"/"+made.Name), byName(made.Name),
		g.makersOf("", made.Name), g.listers(made))
	for i, c := range made.Name {
		if c == '-' {
			edges = append(edges, byName(made.Name[:i+1])...)
		}
	}
	// Some operators put the name of what ordered it, and its kind, between dots.
	if parts := strings.Split(made.Name, "."); len(parts) > 2 {
		isOtherKind := func(edge Edge) bool { return !slices.Contains(parts, strings.ToLower(edge.To.Kind)) }
		for _, part := range parts {
			edges = append(edges, slices.DeleteFunc(byName(part), isOtherKind)...)
		}
	}
	for i := range edges {
		edges[i].Via = made
	}
	return edges
}

// output is a field that says where to put something, as opposed to where to read it.
var output = regex.New(`(?i)target|write|output|destination|export|generate`)

// writesSecret is how a Job's command or variables name a Secret or a ConfigMap that it does not mount.
var writesSecret = regex.New(`(?i:secret|configmap|cert)[\w-]*(?: generic| tls| [a-z]+-registry)?` +
	`[ =/]["']?([a-z0-9][a-z0-9.-]*)`)

// makerIndex lists makers by Kind/name, by name alone, and by a prefix that ends in a dash.
type makerIndex map[string][]Edge

func (x makerIndex) add(name string, edge Edge) {
	if len(x[name]) < maxEdges {
		x[name] = append(x[name], edge)
	}
}

// makersOf returns the makers of a name, in a list that the caller may change. What custom objects make is cached from
// round to round.
func (g *Graph) makersOf(namespace, name string) []Edge {
	edges := slices.Clone(store.OfCustom(g.Store, "makers", namespace, func(custom []*store.Entry) makerIndex {
		index := makerIndex{}
		for _, e := range custom {
			g.madeBy(e, index.add)
		}
		return index
	})[name])
	for i, edge := range edges {
		edges[i].Backed = edge.Backed && !g.isAccessory(edge.To)
	}
	type key struct{ makersIn string }
	edges = append(edges, memo(g, key{namespace}, func() makerIndex { return g.failingMakers(namespace) })[name]...)
	return edges[:min(len(edges), maxEdges)]
}

// isAccessory is true of an object that is named after a workload, and so only goes with that.
func (g *Graph) isAccessory(e *store.Entry) bool {
	return slices.ContainsFunc([]string{"Deployment", "StatefulSet"}, func(kind string) bool {
		namesake := g.Get(kind, e.Namespace, e.Name())
		return namesake != nil && namesake.Parent() != e
	})
}

func (g *Graph) failingMakers(namespace string) makerIndex {
	byName := makerIndex{}
	add := byName.add
	for _, f := range g.byNamespace[namespace] {
		// An init container may fail at making the Secret that is named after its workload.
		if !f.Subject.IsBatch() {
			if c := containers(f); f.Container != "" && len(c) == 1 && c[0].Init && f.Class == diagnosis.CrashLoop {
				namesSecret := strings.Contains(strings.ToLower(f.Message), "secret")
				add("Secret/"+f.Root.Name, Edge{Basis: Guessed, To: f.Subject, Backed: namesSecret})
			}
			continue
		}
		for _, c := range containers(&finding.Finding{Subject: f.Subject}) {
			settings := strings.Join(c.Settings(), " ")
			for _, found := range writesSecret.FindAllStringSubmatch(settings, maxEdges) {
				add(found[1], Edge{Basis: Declared, To: f.Subject})
			}
			// A Job that only reads one has it among its volumes and variables' sources, and need not spell its name.
			for _, name := range nameLike.FindAllString(settings, 256) {
				add("Secret/"+name, Edge{Basis: Guessed, To: f.Subject, Backed: true})
				add("ConfigMap/"+name, Edge{Basis: Guessed, To: f.Subject, Backed: true})
			}
		}
	}
	return byName
}

func (g *Graph) madeBy(e *store.Entry, makes func(name string, edge Edge)) {
	declared := Edge{Basis: Declared, To: e}
	reads := map[string]bool{}
	for _, named := range g.rules.For(e.Ref()).Referents(e.Object()) {
		reads[named.Name] = !named.Creates
		if named.Creates {
			makes(named.Kind+"/"+named.Name, declared)
		}
	}
	makesSecrets := g.rules.KindHasRole(e.Ref(), rules.SecretStore) ||
		g.rules.KindHasRole(e.Ref(), rules.CertificateIssuer)
	if makesSecrets {
		makes("Secret/"+e.Name(), declared)
	}
	eachText(e.Get("spec"), "", func(path, name string) {
		if reads[name] || strings.Contains(path, scaleTarget) {
			return
		}
		if output.MatchString(path) || makesSecrets && strings.HasSuffix(path, ".secretName") {
			makes(name, declared)
		}
	})
	// An operator names what it makes after the object that orders it.
	guess := Edge{Basis: Guessed, To: e, Backed: !makesSecrets && !IsDeployer(g.rules, e.Ref())}
	makes(e.Name(), guess)
	makes(e.Name()+"-", guess)
}

func eachText(node gjson.Result, path string, visit func(path, text string)) {
	if node.Type == gjson.String {
		visit(path, node.Str)
	} else if node.IsObject() || node.IsArray() {
		node.ForEach(func(key, value gjson.Result) bool {
			eachText(value, path+"."+key.Str, visit)
			return true
		})
	}
}
