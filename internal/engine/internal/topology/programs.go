package topology

import (
	"path"
	"slices"
	"strings"

	"github.com/rootspan/rootspan/internal/engine/internal/finding"
	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/knowledge/logread"
	"github.com/rootspan/rootspan/internal/knowledge/rules"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/observation"
	"github.com/rootspan/rootspan/internal/model/phrase"
)

// program is a workload that has a role, or that runs on every node.
type program struct {
	*store.Entry
	roles []rules.Holding
	// settings holds its commands, variables and host paths, and binaries the last parts of its images and commands.
	settings              string
	binaries              []string
	imageWords, nameWords []string
}

func newProgram(known *rules.Set, e *store.Entry) *program {
	template := e.PodTemplate()
	p := &program{Entry: e, roles: known.RolesOf(e.Ref(), template)}
	if len(p.roles) == 0 && e.Kind != "DaemonSet" {
		return nil
	}
	p.nameWords = phrase.Words(e.Namespace + " " + e.Name())
	if template == nil {
		return p
	}
	var settings []string
	for _, c := range template.Spec.Containers {
		settings = append(settings, c.Settings()...)
		if !c.Init {
			p.imageWords = append(p.imageWords, phrase.Words(c.Repository())...)
			executable := append(slices.Clone(c.Command), "")[0]
			p.binaries = append(p.binaries, path.Base(c.Repository()), path.Base(executable))
		}
	}
	for _, v := range template.Spec.Volumes {
		if v.Kind == "HostPath" {
			settings = append(settings, v.Source)
		}
	}
	p.settings = strings.Join(settings, " ")
	return p
}

// reading is what was worked out from a workload's template. For most workloads its program is nil.
type reading struct {
	template *observation.Template
	program  *program
}

type readings map[*store.Entry]reading

func readingsOf(s *store.Store) *readings {
	return store.Derive(s, "readings", "", nil, func() *readings { return &readings{} })
}

// of reads a template only if it differs from the one that was read last.
func (all readings) of(known *rules.Set, e *store.Entry) reading {
	r, read := all[e]
	if !read || e.Template() == nil || !store.SameTemplate(r.template, e.Template()) {
		r.program = newProgram(known, e)
	}
	return reading{e.Template(), r.program}
}

// ReadAhead reads a workload's template as it changes, so that the first fault does not wait for those of a whole
// cluster.
func ReadAhead(s *store.Store, known *rules.Set, e *store.Entry) {
	if e.Kind != "Deployment" && e.Kind != "StatefulSet" && e.Kind != "DaemonSet" {
		return
	}
	if all := *readingsOf(s); e.Known && e.Template() != nil {
		all[e] = all.of(known, e)
	} else {
		delete(all, e)
	}
}

// knownPrograms is kept until a workload's template changes.
func knownPrograms(s *store.Store, known *rules.Set) []*program {
	return store.Derive(s, "programs", "", []string{store.Templates}, func() (programs []*program) {
		kept := readingsOf(s)
		current := make(readings, len(*kept))
		all := slices.Concat(s.InOrder("Deployment", ""), s.InOrder("StatefulSet", ""), s.InOrder("DaemonSet", ""))
		for _, e := range all {
			r := kept.of(known, e)
			current[e] = r
			if r.program != nil {
				programs = append(programs, r.program)
			}
		}
		*kept = current
		return programs
	})
}

// programs returns the known programs, and the failing objects that are not among them: static pods, Jobs, machines,
// and workloads of which only pods were seen.
func (g *Graph) programs() []*program {
	return memo(g, "programs", func() []*program {
		programs, seen := slices.Clone(knownPrograms(g.Store, g.rules)), map[*store.Entry]bool{}
		for _, f := range g.findings {
			if e := f.Subject; !seen[e] && (!e.Known || e.Template() == nil || e.IsBatch()) {
				if p := newProgram(g.rules, e); p != nil {
					programs = append(programs, p)
				}
			}
			seen[f.Subject] = true
		}
		return programs
	})
}

// withRole leads to every program that has a role.
func (g *Graph) withRole(role rules.Role) []Edge {
	return memo(g, role, func() (edges []Edge) {
		for _, p := range g.programs() {
			held := slices.DeleteFunc(slices.Clone(p.roles), func(h rules.Holding) bool { return h.Role != role })
			if slices.ContainsFunc(held, func(h rules.Holding) bool { return !h.ByName }) {
				edges = append(edges, Edge{Basis: Declared, To: p.Entry})
			} else if len(held) > 0 {
				edges = append(edges, Edge{Basis: Guessed, To: p.Entry})
			}
		}
		return slices.Clip(edges)
	})
}

// Request asks for a program by a name. Nothing in the API ties such a name to a workload.
type Request struct {
	// Name is an API group, a driver, a field manager, or a finalizer, taint or device with its domain.
	Name string
	// Kind goes with an API group, and Writer is the program that was seen to act for that name.
	Kind, Writer string
}

// ControllerOf asks for the controller of a custom object.
func ControllerOf(e *store.Entry) Request {
	r := Request{Name: e.Group(), Kind: e.Kind}
	for _, event := range e.Events() {
		r.Writer = event.Reporter
	}
	for _, m := range e.Managers() {
		if m.Subresource == "status" {
			r.Writer = m.Name
		}
	}
	return r
}

// Providers leads to the workloads that best fit a request.
func Providers(s *store.Store, known *rules.Set, r Request) []Edge {
	return bestFit(knownPrograms(s, known), r)
}

func (g *Graph) providers(r Request) []Edge {
	return memo(g, r, func() []Edge {
		// An operator that cannot even start may name its API group in its error.
		edges := toSubjects(Observed, g.byKind["Deployment"], func(f *finding.Finding) bool {
			return r.Kind != "" && f.Is(diagnosis.Forbidden) && logread.Names(f.Message, r.Name)
		})
		return slices.Clip(append(edges, bestFit(g.programs(), r)...))
	})
}

// The ways in which a program can fit a request, the surest last. The first two gain points for each word that fits.
const (
	fitsByName = 100 * (iota + 1)
	fitsByImage
	fitsByWriter
	fitsBySpec
)

func bestFit(programs []*program, r Request) (edges []Edge) {
	domain, _, _ := strings.Cut(r.Name, "/")
	words := DistinctiveWords(domain)
	if len(words) == 0 { // such as example.com/nfs
		words = DistinctiveWords(r.Name)
	}
	best, needed := 1, max(1, (len(words)+1)/2)
	words = DistinctiveWords(append(words, r.Kind)...)
	for _, p := range programs {
		fit := p.fit(r, domain, words, needed)
		if fit > best {
			best, edges = fit, nil
		}
		if fit == best {
			basis := Declared
			if fit == fitsByWriter {
				basis = Observed
			} else if fit < fitsByImage {
				basis = Guessed
			}
			edges = append(edges, Edge{Kind: ServedBy, Basis: basis, To: p.Entry})
		}
	}
	// A driver's agent spells its name, and its controller may only share the agent's image.
	if best == fitsBySpec && r.Kind == "" {
		for _, p := range programs {
			fit := p.fit(r, domain, words, needed)
			if p.Namespace == edges[0].To.Namespace && fit >= fitsByImage && fit < fitsBySpec {
				edges = append(edges, Edge{Kind: ServedBy, Basis: Declared, To: p.Entry})
			}
		}
	}
	return edges
}

func (p *program) fit(r Request, domain string, words []string, needed int) int {
	servesOthers, hasRole := false, 0
	for _, h := range p.roles {
		if !h.ByName && (h.Provides(r.Name) || h.Provides(domain) || h.Provides(r.Kind+"."+domain)) {
			return fitsBySpec
		}
		servesOthers = servesOthers || len(h.Serves) > 0
		if !h.ByName {
			hasRole = 1
		}
	}
	// Many controllers share a domain, so a setting must spell the whole name, and one with a dot.
	switch inImage, inName := count(words, p.imageWords), count(words, p.nameWords); {
	case strings.Contains(r.Name, ".") && r.Kind == "" && logread.Names(p.settings, r.Name):
		return fitsBySpec
	case len(DistinctiveWords(r.Writer)) > 0 && slices.Contains(p.binaries, r.Writer):
		return fitsByWriter
	case servesOthers:
	case inImage >= needed:
		return fitsByImage + 2*inImage + hasRole
	case inName >= needed:
		return fitsByName + 2*inName + hasRole
	}
	return 0
}

// count returns how many of the words are among others. It allows for a plural or a suffix: widget matches widgets and
// widgetd.
func count(words, among []string) (found int) {
	for _, word := range words {
		if slices.ContainsFunc(among, func(own string) bool {
			return own == word || len(own) >= 4 && strings.HasPrefix(word, own) ||
				len(word) >= 5 && strings.HasPrefix(own, word)
		}) {
			found++
		}
	}
	return found
}

// commonWords are in too many names to tell one program from another.
var commonWords = strings.Fields(`k8s sigs io com org dev net sh x kubernetes kube controller controllers manager
	operator main system api csi node storage apps app server services service core config cluster default
	finalizer finalizers resources resource v1 go http client example`)

// DistinctiveWords returns the words of some names that can identify a program.
func DistinctiveWords(names ...string) (words []string) {
	for _, word := range phrase.Words(strings.Join(names, " ")) {
		if !slices.Contains(commonWords, word) && !slices.Contains(words, word) {
			words = append(words, word)
		}
	}
	return words
}
