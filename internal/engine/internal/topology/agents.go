package topology

import (
	"cmp"
	"net/netip"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/rootspan/rootspan/internal/engine/internal/finding"
	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/model/address"
	"github.com/rootspan/rootspan/internal/model/observation"
	"github.com/rootspan/rootspan/internal/model/regex"
)

// This file has the edges to what a pod needs beside it, whatever its role: an agent on its node, or another part of
// its installation.

// localAgents leads to the DaemonSets that fail on a finding's nodes, and to which its error points by an address, a
// path or a word.
func (g *Graph) localAgents(f *finding.Finding) (edges []Edge) {
	agents := onNodesOf(g, f, g.failingAgents())
	if len(agents) == 0 {
		return nil
	}
	port, callsItsNode := g.portOnItsNode(f)
	for _, edge := range agents {
		agent := g.On(edge.To)[0]
		spec := podSpec(agent)
		switch {
		case spec == nil:
		case callsItsNode && spec.HostNetwork && listensAt(spec, port), sharesPath(f, spec):
			edges = append(edges, Edge{Basis: Observed, To: edge.To})
		case f.Root.Kind != "DaemonSet" && sharesDirectory(podSpec(f), spec):
			edges = append(edges, Edge{Basis: Declared, To: edge.To})
		case SpeaksOf(f, edge.To), callsItsNode && spec.HostNetwork && isWellElsewhere(edge.To):
			edges = append(edges, Edge{Basis: Guessed, To: edge.To, Backed: true})
		}
	}
	return edges
}

func (g *Graph) failingAgents() []Edge {
	return memo(g, NeedsAgent, func() []Edge { return toSubjects(Guessed, g.byKind["DaemonSet"], nil) })
}

// portOnItsNode finds a call to a link-local address or to the node's own. Where the error names no address, it goes by
// the settings.
func (g *Graph) portOnItsNode(f *finding.Finding) (port string, found bool) {
	called := []address.Address{{Host: f.Target.IP, Port: f.Target.Port}}
	if !f.Target.Known() {
		called = g.configuredAddresses(f)
	}
	node := g.Get("Node", "", f.Pod().NodeName())
	for _, a := range called {
		ip, err := netip.ParseAddr(a.Host)
		isOwn := node != nil && strings.Contains(node.Get("status.addresses").Raw, `"`+a.Host+`"`)
		if err == nil && (ip.IsLinkLocalUnicast() || isOwn) {
			return cmp.Or(a.Port, "80"), true
		}
	}
	return "", false
}

func listensAt(agent *observation.PodSpec, port string) bool {
	isThatPort := func(p observation.Port) bool { return strconv.Itoa(int(p.Number)) == port }
	return slices.ContainsFunc(agent.Containers, func(c observation.Container) bool {
		return slices.ContainsFunc(c.Ports, isThatPort)
	})
}

var (
	filePath = regex.New(`(?:/[\w.-]+){2,}`)
	// commonPath is what many agents mount, and none provides.
	commonPath = regex.New(`^(?:/var)?(?:/run|/lib|/etc|/opt|/log)?` +
		`(?:/kubelet(?:/[\w-]+)?|/containerd|/containers|/pods|/netns|/cni(?:/.*)?)?/?$` +
		`|^/(?:proc|sys|dev|usr|lib)\b`)
)

// sharesPath reports whether an error names a file in a directory of the node that an agent has for itself.
func sharesPath(f *finding.Finding, agent *observation.PodSpec) bool {
	isHostPath := func(v observation.Volume) bool { return v.Kind == "HostPath" }
	if f.Stage == finding.Running && !slices.ContainsFunc(podSpec(f).Volumes, isHostPath) {
		return false
	}
	files := filePath.FindAllString(f.Message, maxEdges)
	return slices.ContainsFunc(agent.Volumes, func(v observation.Volume) bool {
		dir := strings.TrimPrefix(path.Clean(v.Source), "/var") + "/"
		isInDir := func(file string) bool { return strings.HasPrefix(strings.TrimPrefix(file, "/var")+"/", dir) }
		return isHostPath(v) && !commonPath.MatchString(v.Source) && slices.ContainsFunc(files, isInDir)
	})
}

// sharesDirectory is true of a pod that mounts what an agent has for itself under /run, where sockets are.
func sharesDirectory(pod, agent *observation.PodSpec) bool {
	return slices.ContainsFunc(pod.Volumes, func(own observation.Volume) bool {
		mayHoldSocket := own.Kind == "HostPath" && strings.Contains(own.Source, "/run/") &&
			!commonPath.MatchString(own.Source) && !strings.HasSuffix(own.Source, ".lock")
		isSame := func(v observation.Volume) bool { return v.Kind == own.Kind && v.Source == own.Source }
		return mayHoldSocket && slices.ContainsFunc(agent.Volumes, isSame)
	})
}

// otherParts leads to the failing workloads of the same custom owner, or else of the same release.
func (g *Graph) otherParts(f *finding.Finding) (edges []Edge) {
	if owners := g.Owners(f.Subject); len(owners) > 0 && !owners[0].BuiltIn() {
		owned := memo(g, owners[0], func() []Edge { return toSubjects(Declared, g.below[owners[0]], nil) })
		return onNodesOf(g, f, owned)
	}
	release := installation(f.Subject)
	if release == "" {
		return nil
	}
	isOther := func(other *finding.Finding) bool { return other.Subject != f.Subject }
	parts := toSubjects(Declared, g.failingIn(f.Root.Namespace, release), isOther)
	// Most parts of a release do not need one another, so the pod must be waiting, or speak of the part.
	unrelated := func(edge Edge) bool { return !f.Waiting && !SpeaksOf(f, edge.To) }
	return slices.DeleteFunc(onNodesOf(g, f, parts), unrelated)
}

// failingIn returns the strongest findings of one installation.
func (g *Graph) failingIn(namespace, release string) []*finding.Finding {
	type key struct{ installedIn string }
	return memo(g, key{namespace}, func() findingsBy {
		byRelease := findingsBy{}
		for _, f := range g.byNamespace[namespace] {
			if own := installation(f.Subject); len(byRelease[own]) < 4*maxEdges {
				byRelease[own] = append(byRelease[own], f)
			}
		}
		return byRelease
	})[release]
}

func isWellElsewhere(agent *store.Entry) bool {
	_, ready := agent.CountPods()
	return ready > 0
}

func installation(e *store.Entry) string {
	return cmp.Or(Release(e), e.Labels().Get("app.kubernetes.io/part-of"))
}
