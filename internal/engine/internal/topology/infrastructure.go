package topology

import (
	"slices"
	"strings"

	"github.com/rootspan/rootspan/internal/engine/internal/finding"
	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/knowledge/rules"
	"github.com/rootspan/rootspan/internal/knowledge/signature"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/observation"
	"github.com/rootspan/rootspan/internal/model/regex"
)

// This file has the edges to the programs that do a job for the whole cluster. Rule files say which those are.

func (g *Graph) controllersOf(e *store.Entry) []Edge {
	if e.BuiltIn() {
		return nil
	}
	return g.providers(ControllerOf(e))
}

// awaited leads to the programs that a finding waits for: the controller of its kind, its volumes' drivers, and those
// that it names.
func (g *Graph) awaited(f *finding.Finding) (edges []Edge) {
	names := slices.Clone(f.Awaits)
	switch {
	case f.Subject == nil:
	case f.Root.Is("Service") && f.Stage != finding.Terminating:
		return g.withRole(rules.LoadBalancer)
	case !f.Subject.BuiltIn():
		edges = g.controllersOf(f.Subject)
	case f.Root.Is("PersistentVolumeClaim") && f.Stage != finding.Terminating:
		names = append(names, f.Subject.Provisioner())
	case f.Stage == finding.Mounting || f.Is(diagnosis.VolumeAttach) || f.Resource == "storage":
		names = append(g.driversOf(f), f.Captured("driver"))
	}
	for _, name := range names {
		name, _, _ = strings.Cut(name, ":")
		if name != "" && !strings.HasPrefix(name, "node.kubernetes.io/") {
			edges = append(slices.Clip(edges), g.providers(Request{Name: name})...)
		}
	}
	return onNodesOf(g, f, edges)
}

func (g *Graph) driversOf(f *finding.Finding) (drivers []string) {
	if f.Pod() == nil {
		return nil
	}
	for _, v := range f.Pod().PodSpec().Volumes {
		if claim := g.Get("PersistentVolumeClaim", f.Root.Namespace, v.Claim(f.Pod().Name())); claim != nil {
			drivers = append(drivers, claim.Provisioner())
			if class := g.Get("StorageClass", "", claim.Get("spec.storageClassName").Str); class != nil {
				drivers = append(drivers, class.Get("provisioner").Str)
			}
			if volume := g.Get("PersistentVolume", "", claim.Get("spec.volumeName").Str); volume != nil {
				drivers = append(drivers, volume.Get("spec.csi.driver").Str)
			}
		} else if v.Kind == "CSI" {
			drivers = append(drivers, v.Source)
		}
	}
	return append(drivers, apiGroup.FindAllString(f.Message, maxEdges)...)
}

// onNodesOf leaves out the agents that fail only on other nodes than those of a finding.
func onNodesOf(g *Graph, f *finding.Finding, edges []Edge) []Edge {
	nodes := f.Nodes()
	if len(nodes) == 0 || f.Stage == finding.Scheduling {
		return edges
	}
	return slices.DeleteFunc(slices.Clone(edges), func(edge Edge) bool {
		return edge.To.Kind == "DaemonSet" && !slices.ContainsFunc(g.On(edge.To), func(agent *finding.Finding) bool {
			failing := g.NodesOf(agent)
			return len(failing) == 0 || slices.ContainsFunc(nodes, func(node string) bool { return failing[node] })
		})
	})
}

// NodesOf is Finding.Nodes as a set.
func (g *Graph) NodesOf(f *finding.Finding) map[string]bool {
	return memo(g, f, func() map[string]bool {
		nodes := map[string]bool{}
		for _, node := range f.Nodes() {
			nodes[node] = true
		}
		return nodes
	})
}

func (g *Graph) networkAgents(f *finding.Finding) []Edge {
	if f.Pod() != nil && f.Pod().PodSpec().HostNetwork {
		return nil
	}
	return onNodesOf(g, f, g.withRole(rules.NetworkAgent))
}

func (g *Graph) serviceProxies(f *finding.Finding) []Edge {
	if f.Is(diagnosis.DNSTimeout, diagnosis.PodNetwork) ||
		IsAPIServer(f.Target) || g.ServiceAt(f.Target, f.Root.Namespace) != nil {
		return onNodesOf(g, f, g.withRole(rules.ServiceProxy))
	}
	return nil
}

// DNSPods returns the pods of the cluster's DNS server, in order. A cache on each node is left out.
func DNSPods(s *store.Store, known *rules.Set) []*store.Entry {
	servesDNS := func(h rules.Holding) bool { return h.Role == rules.DNS && !h.ByName }
	for _, p := range knownPrograms(s, known) {
		if p.Kind != "DaemonSet" && slices.ContainsFunc(p.roles, servesDNS) {
			return slices.SortedFunc(p.Pods, store.Compare)
		}
	}
	return nil
}

// ServiceProxyOf returns the workload that routes calls to Services, or nil where it does not run as pods.
func ServiceProxyOf(s *store.Store, known *rules.Set) *store.Entry {
	isProxy := func(h rules.Holding) bool { return h.Role == rules.ServiceProxy && !h.ByName }
	for _, p := range knownPrograms(s, known) {
		if slices.ContainsFunc(p.roles, isProxy) {
			return p.Entry
		}
	}
	return nil
}

var resolverAddress = regex.New(`([\d.]+):53\b`)

// resolvers leads to the cluster's DNS. An image is pulled with the node's resolver, and some pods ask for that too.
func (g *Graph) resolvers(f *finding.Finding) []Edge {
	spec := podSpec(f)
	usesNodeDNS := spec != nil && (spec.DNSPolicy == "Default" || spec.HostNetwork && spec.DNSPolicy == "ClusterFirst")
	if f.Stage == finding.Pulling || usesNodeDNS {
		return nil
	}
	edges := onNodesOf(g, f, g.withRole(rules.DNS))
	if asked := resolverAddress.FindStringSubmatch(f.Message); asked != nil {
		if service := g.ServiceAt(signature.Target{IP: asked[1]}, ""); service != nil {
			edges = slices.DeleteFunc(slices.Clone(edges), func(edge Edge) bool { return edge.To.Kind != "DaemonSet" })
			return append(edges, Edge{Basis: Observed, To: service})
		}
	}
	return edges
}

// IsAPIServer reports whether a call went to the cluster's own API server.
func IsAPIServer(t signature.Target) bool {
	return t.Port == "6443" || t.Port == "443" && strings.HasSuffix(t.IP, ".0.1") ||
		strings.HasPrefix(t.Host, "kubernetes.default")
}

func (g *Graph) controlPlane(f *finding.Finding) []Edge {
	isLease := f.Root.Is("Lease")
	lease := func(name string) []Edge { return edgesTo(Declared, g.Get("Lease", "kube-system", name)) }
	leadsToIt := func(edge Edge) bool { return edge.To == f.Subject }
	switch {
	case f.Is("no_controller.scheduler"), f.Stage == finding.Scheduling && f.Message == "" && f.IsVague(),
		isLease && f.Root.Name == "kube-scheduler":
		return slices.Concat(g.withRole(rules.Scheduler), lease("kube-scheduler"))
	case f.Is("no_controller.manager"), isLease,
		store.IsWorkload(f.Root) && f.Relayed && !f.Overdue && len(f.Pods) == 0 && f.Class == diagnosis.Stuck:
		return slices.Concat(g.withRole(rules.ControllerManager), lease("kube-controller-manager"))
	case f.Is(diagnosis.LeaderElectionLost), f.Is(diagnosis.APIUnavailable) && f.Root.Kind != "APIService",
		f.IsCall() && IsAPIServer(f.Target):
		return slices.Concat(g.withRole(rules.APIServer), g.withRole(rules.Datastore))
	case f.IsCall() && f.Target.Port == "2379" && slices.ContainsFunc(g.withRole(rules.APIServer), leadsToIt):
		return g.withRole(rules.Datastore)
	}
	return nil
}

// migrations leads to the failed Jobs of a namespace that have the migration role. Where only a Job's name gives it
// that role, a shared image, release or server backs the guess.
func (g *Graph) migrations(f *finding.Finding) (edges []Edge) {
	servers := g.configured(&finding.Finding{Root: f.Root, Subject: f.Subject, Pods: f.Pods})
	jobs := memo(g, MigratedBy, func() map[string][]Edge {
		byNamespace := map[string][]Edge{}
		for _, edge := range g.withRole(rules.Migration) {
			if known := byNamespace[edge.To.Namespace]; len(known) < maxEdges {
				byNamespace[edge.To.Namespace] = append(known, edge)
			}
		}
		return byNamespace
	})
	hasItsImage := func(c observation.Container) bool { return c.Image == f.Image }
	for _, edge := range jobs[f.Root.Namespace] {
		job := &finding.Finding{Root: edge.To.Ref(), Subject: edge.To}
		sameImage := slices.ContainsFunc(containers(job), hasItsImage)
		theirs := g.configured(job)
		sameServer := slices.ContainsFunc(theirs, func(server Edge) bool {
			return slices.ContainsFunc(servers, func(own Edge) bool { return own.To == server.To })
		})
		edge.Backed = sameImage || sameServer || Release(edge.To) != "" && Release(edge.To) == Release(f.Subject)
		if edge.Backed || len(theirs) == 0 || len(servers) == 0 {
			edges = append(edges, edge)
		}
	}
	return edges
}

// startingServers leads to the StatefulSets of a namespace that are not up yet.
func (g *Graph) startingServers(f *finding.Finding) []Edge {
	type key struct{ startingIn string }
	return memo(g, key{f.Root.Namespace}, func() []Edge {
		return toSubjects(Guessed, g.byNamespace[f.Root.Namespace], func(other *finding.Finding) bool {
			return other.InGracePeriod && other.Class != diagnosis.CrashLoop && other.Root.Kind == "StatefulSet"
		})
	})
}

// tunnels leads to what carries the API server's calls into the cluster.
func (g *Graph) tunnels(*finding.Finding) []Edge { return g.withRole(rules.Tunnel) }
