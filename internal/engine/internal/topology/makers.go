package topology

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/rootspan/rootspan/internal/engine/internal/finding"
	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/knowledge/rules"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
)

func (g *Graph) makersOfMissing(f *finding.Finding) (edges []Edge) {
	if f.Missing.Name == "" {
		return nil
	}
	for _, maker := range g.makers(f.Missing) {
		lacksItToo := slices.ContainsFunc(g.On(maker.To), func(other *finding.Finding) bool { return other.Missing == f.Missing })
		if maker.To == f.Subject || lacksItToo {
			continue
		}
		if edges = append(edges, maker); len(g.On(maker.To)) == 0 {
			for _, controller := range g.controllersOf(maker.To) {
				edges = append(edges, Edge{Basis: weaker(maker.Basis, controller.Basis), To: controller.To, Via: f.Missing})
			}
		}
	}
	return edges
}

func weaker(a, b Basis) Basis {
	if a == Guessed || b == Guessed {
		return Guessed
	}
	return Declared
}

// makersOfRead leads to what should keep up to date a Secret or ConfigMap that exists.
func (g *Graph) makersOfRead(f *finding.Finding) (edges []Edge) {
	for _, ref := range configurationOf(f) {
		for _, maker := range g.makers(ref) {
			if maker.Basis != Guessed && !maker.To.BuiltIn() && len(g.On(maker.To)) > 0 {
				edges = append(edges, maker)
			}
		}
	}
	return edges
}

// makers returns what makes an object, by the evidence of its namespace's Jobs and custom objects, and of what deploys it.
func (g *Graph) makers(made diagnosis.Ref) []Edge {
	type key struct{ makersIn string }
	byName := memo(g, key{made.Namespace}, func() map[string][]Edge { return g.makersIn(made.Namespace) })
	edges := slices.Concat(byName[made.Kind+"/"+made.Name], byName[made.Name], g.listers(made))
	// An operator names what it makes after the object that orders it.
	for i, c := range made.Name {
		if c == '-' {
			edges = append(edges, byName[made.Name[:i+1]]...)
		}
	}
	for i := range edges {
		edges[i].Via = made
	}
	return edges
}

// output is a field that says where to put something, as opposed to where to read it.
var output = regexp.MustCompile(`(?i)target|write|output|destination|export|generate`)

// makersIn lists the makers by Kind/name, by name alone, and by a prefix that ends in a dash.
func (g *Graph) makersIn(namespace string) map[string][]Edge {
	byName := map[string][]Edge{}
	add := func(name string, basis Basis, e *store.Entry) {
		if len(byName[name]) < maxEdges {
			byName[name] = append(byName[name], Edge{Basis: basis, To: e})
		}
	}
	for _, kind := range g.Kinds() {
		for _, e := range g.InOrder(kind, cmp.Or(namespace, "-")) {
			if e.BuiltIn() {
				break
			}
			g.madeBy(e, func(name string, basis Basis) { add(name, basis, e) })
		}
	}
	for _, f := range g.byNamespace[namespace] {
		if !f.Subject.IsBatch() {
			continue
		}
		for _, c := range containers(&finding.Finding{Subject: f.Subject}) {
			for _, name := range nameLike.FindAllString(strings.Join(c.Settings(), " "), 256) {
				add(name, Declared, f.Subject)
			}
		}
	}
	return byName
}

func (g *Graph) madeBy(e *store.Entry, makes func(name string, basis Basis)) {
	reads := map[string]bool{}
	for _, named := range g.rules.For(e.Ref).Referents(e.Object) {
		if reads[named.Name] = !named.Creates; named.Creates {
			makes(named.Kind+"/"+named.Name, Declared)
		}
	}
	makesSecrets := g.rules.KindHasRole(e.Ref, rules.SecretStore) || g.rules.KindHasRole(e.Ref, rules.CertificateIssuer)
	if makesSecrets {
		makes("Secret/"+e.Name, Declared)
	}
	eachText(e.Get("spec"), "", func(path, name string) {
		if !reads[name] && (output.MatchString(path) || makesSecrets && strings.HasSuffix(path, ".secretName")) && !strings.Contains(path, scaleTarget) {
			makes(name, Declared)
		}
	})
	// What owns workloads is an operator's object, which is likely to make more.
	basis := Guessed
	if len(g.below[e]) > 0 {
		basis = Declared
	}
	makes(e.Name, Guessed)
	makes(e.Name+"-", basis)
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
