package blame

import (
	"regexp"
	"slices"
	"strings"

	"github.com/rootspan/rootspan/internal/engine/internal/detect"
	"github.com/rootspan/rootspan/internal/engine/internal/detect/eviction"
	"github.com/rootspan/rootspan/internal/engine/internal/detect/schedule"
	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/knowledge/signature"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/observation"
	"github.com/rootspan/rootspan/internal/model/phrase"
)

var (
	cniName   = regexp.MustCompile(`cni|calico|cilium|flannel|weave|canal|antrea|ovn|multus|kindnet|kube-router|aws-node$|azure-cns|netd|anetd|sdn`)
	cniPlugin = regexp.MustCompile(`plugin type="([\w-]+)"`)
)

// nodesOf returns the nodes of a finding's pods, or the node that it is about.
func nodesOf(f *finding) []string {
	if f.Root.Kind == "Node" {
		return []string{f.Root.Name}
	}
	var nodes []string
	for _, pod := range f.Pods {
		nodes = append(nodes, pod.Pod.Node)
	}
	slices.Sort(nodes)
	return slices.Compact(nodes)
}

// sharesNode is true where an agent fails on one of the nodes, or has no pods to go by.
func sharesNode(agent *finding, nodes []string) bool {
	return len(agent.Pods) == 0 || slices.ContainsFunc(agent.Pods, func(pod *store.Entry) bool {
		_, found := slices.BinarySearch(nodes, pod.Pod.Node)
		return found
	})
}

func isNetworkAgent(e *store.Entry) bool {
	template := e.PodTemplate()
	return e.Kind == "DaemonSet" && (cniName.MatchString(e.Name) || template != nil && template.Spec.HostNetwork &&
		slices.ContainsFunc(template.Spec.Volumes, func(v observation.Volume) bool { return strings.HasSuffix(v.Source, "cni/net.d") }))
}

// networkAgent blames the CNI's pod, or kube-proxy, on the same node.
func networkAgent(g *graph, f *finding) ([]*finding, string) {
	noNetwork := is(f, diagnosis.PodNetwork)
	cannotCall := f.Stage == detect.Running && is(f, diagnosis.DNSTimeout, diagnosis.ConnectTimeout, diagnosis.NetworkUnreachable) && f.Pod() != nil
	if !noNetwork && !cannotCall {
		return nil, ""
	}
	nodes := nodesOf(f)
	return where(g.byKind["DaemonSet"], func(agent *finding) bool {
		proxies := strings.Contains(agent.Root.Name, "kube-proxy") && cannotCall && (is(f, diagnosis.DNSTimeout) || g.ServiceAt(f.Target, f.Root.Namespace) != nil || isAPIServer(f.Target))
		networks := isNetworkAgent(agent.Subject) && (noNetwork || !f.Pod().Pod.Spec.HostNetwork)
		return (proxies || networks) && agent.Stage != detect.Terminating && !is(agent, diagnosis.PodNetwork) && sharesNode(agent, nodes)
	}), "the pod network of its node"
}

func isAPIServer(t signature.Target) bool {
	return t.Port == "6443" || t.Port == "443" && strings.HasSuffix(t.IP, ".0.1") || strings.HasPrefix(t.Host, "kubernetes.default")
}

// lostNode blames the node that a pod is on, or the only ones that it could be on.
func lostNode(g *graph, f *finding) ([]*finding, string) {
	if f.Pod() == nil || len(g.byKind["Node"]) == 0 {
		return nil, ""
	}
	var candidates []*finding
	if f.Stage == detect.Scheduling && is(f, diagnosis.PlacementConstraints, diagnosis.InsufficientResources) {
		return g.onNodes(schedule.Candidates(g.Store, f.Pod())), "a node that it could use"
	}
	if f.Cause == "volume_attach.held" {
		return g.once(diagnosis.NodeNotReady, func() []*finding {
			return strongest(where(g.byKind["Node"], func(node *finding) bool { return is(node, diagnosis.NodeNotReady) }))
		}), "the volume that the node still holds"
	}
	for _, name := range nodesOf(f) {
		onNode := where(g.on(g.Get("Node", "", name)), func(node *finding) bool { return nodeCanCause(node, f) })
		if len(onNode) == 0 {
			return nil, ""
		}
		candidates = append(candidates, onNode...)
	}
	return candidates, "its node"
}

// filledNode blames the workload that used up what a node is short of.
func filledNode(g *graph, f *finding) ([]*finding, string) {
	if f.Root.Kind != "Node" || !is(f, diagnosis.Evicted) {
		return nil, ""
	}
	resource := map[any]string{"MemoryPressure": "memory", "DiskPressure": "ephemeral-storage"}[f.Facts["condition"]]
	fillers := g.once(eviction.FillsNode, func() []*finding {
		return where(g.findings, func(other *finding) bool { return other.Cause == eviction.FillsNode })
	})
	return where(fillers, func(filler *finding) bool {
		return filler.Facts["resource"] == resource && filler.Facts["node"] == f.Root.Name
	}), "the " + resource + " that it uses"
}

// onNodes goes by the identity of the list, which pods with the same rules share.
func (g *graph) onNodes(nodes []*store.Entry) []*finding {
	if len(nodes) == 0 {
		return nil
	}
	return g.once(&nodes[0], func() (found []*finding) {
		for _, node := range nodes {
			found = append(found, g.on(node)...)
		}
		return strongest(found)
	})
}

func nodeCanCause(node, f *finding) bool {
	switch {
	case is(node, diagnosis.NodeNotReady):
		return f.Class != diagnosis.CrashLoop || f.IsVague() || f.IsCall() || is(f, diagnosis.LivenessProbe)
	case is(node, diagnosis.PodNetwork):
		return is(f, diagnosis.PodNetwork, diagnosis.NoProgress) || f.Stage == detect.Terminating
	}
	return f.Cause == diagnosis.Evicted || is(f, diagnosis.DiskFull) && f.Stage != detect.Running
}

// controlPlane blames the scheduler, the controller manager, the API server or etcd.
func controlPlane(g *graph, f *finding) ([]*finding, string) {
	var parts []string
	switch {
	case f.Cause == "no_controller.scheduler":
		parts = []string{"kube-scheduler"}
	case f.Cause == "no_controller.manager" || f.Rule == "workload" && f.Relayed && !f.Overdue:
		parts = []string{"kube-controller-manager"}
	case f.Root.Kind == "Lease":
		parts = []string{f.Root.Name}
	case is(f, diagnosis.LeaderElectionLost) || is(f, diagnosis.APIUnavailable) && f.Root.Kind != "APIService" || f.IsCall() && isAPIServer(f.Target):
		parts = []string{"kube-apiserver", "etcd"}
	case f.IsCall() && f.Target.Port == "2379" && strings.HasPrefix(f.Root.Name, "kube-apiserver"):
		parts = []string{"etcd"}
	default:
		return nil, ""
	}
	return where(g.inSpace["kube-system"], func(part *finding) bool {
		return slices.ContainsFunc(parts, func(name string) bool { return strings.HasPrefix(part.Root.Name, name) })
	}), "the control plane"
}

func servesDNS(e *store.Entry) bool {
	if template := e.PodTemplate(); template != nil && template.Labels["k8s-app"] == "kube-dns" {
		return true
	}
	return store.IsWorkload(e.Ref) && slices.Contains([]string{"coredns", "kube-dns", "dns-default", "node-local-dns", "nodelocaldns", "rke2-coredns-rke2-coredns"}, e.Name)
}

// clusterDNS blames the DNS server. An image is pulled with the node's resolver, so not for that.
func clusterDNS(g *graph, f *finding) ([]*finding, string) {
	if !is(f, diagnosis.DNSTimeout, diagnosis.DNSNotFound) || f.Stage == detect.Pulling || f.Facts["network_policy"] != nil {
		return nil, ""
	}
	if pod := f.Pod(); pod != nil && (pod.Pod.Spec.DNSPolicy == "Default" || pod.Pod.Spec.HostNetwork && pod.Pod.Spec.DNSPolicy == "ClusterFirst") {
		return nil, ""
	}
	// "No such host" is an answer. Only runtimes that say so of any failure leave it open.
	answered := is(f, diagnosis.DNSNotFound) && (strings.Contains(f.Message, "no such host") || strings.Contains(f.Message, "ENOTFOUND") || strings.Contains(f.Message, "not known"))
	return where(slices.Concat(g.inSpace["kube-system"], g.inSpace["openshift-dns"]), func(server *finding) bool {
		return servesDNS(server.Subject) && !answered && (is(f, diagnosis.DNSTimeout) || server.Severity == diagnosis.Critical)
	}), "cluster DNS"
}

// aggregatedAPI blames the APIService of a group that does not answer.
func aggregatedAPI(g *graph, f *finding) ([]*finding, string) {
	metrics := f.Root.Kind == "HorizontalPodAutoscaler" && strings.Contains(f.Message, "metric")
	if f.Root.Kind == "APIService" || !metrics && !is(f, diagnosis.APIUnavailable, diagnosis.APIMissing) {
		return nil, ""
	}
	return where(g.byKind["APIService"], func(api *finding) bool {
		_, group, _ := strings.Cut(api.Root.Name, ".")
		return strings.Contains(f.Message, group) || is(f, diagnosis.APIUnavailable) && f.Match != nil && f.Match.ID == "aggregated-api-down" && f.Match.Group("group") == ""
	}), "the aggregated API"
}

// storageDriver blames the CSI driver's pod on the node, or its controller.
func storageDriver(g *graph, f *finding) ([]*finding, string) {
	if !is(f, diagnosis.VolumeAttach) || f.Pod() == nil || f.Cause == "volume_attach.held" {
		return nil, ""
	}
	driver := ""
	if f.Match != nil {
		driver = f.Match.Group("driver")
	}
	for _, v := range f.Pod().Pod.Spec.Volumes {
		if claim := g.Get("PersistentVolumeClaim", f.Root.Namespace, v.Claim(f.Pod().Name)); claim != nil {
			driver += " " + claim.Annotations["volume.kubernetes.io/storage-provisioner"]
			if volume := g.Get("PersistentVolume", "", claim.Get("spec.volumeName").Str); volume != nil {
				driver += " " + volume.Get("spec.csi.driver").Str
			}
		} else if v.Kind == "CSI" {
			driver += " " + v.Source
		}
	}
	words, nodes := store.DistinctiveWords(driver), nodesOf(f)
	agents := g.once("drivers of "+strings.Join(words, " "), func() []*finding {
		return where(slices.Concat(g.byKind["DaemonSet"], g.byKind["Deployment"]), func(agent *finding) bool {
			fits := store.Likeness(agent.Subject, words) >= min(2, len(words)) && len(words) > 0 || len(words) == 0 && strings.Contains(agent.Root.Name, "csi")
			return fits && !is(agent, diagnosis.VolumeAttach)
		})
	})
	return where(agents, func(agent *finding) bool { return agent.Root.Kind == "Deployment" || sharesNode(agent, nodes) }), "its volume's driver"
}

// noNodes blames machines that never became nodes.
func noNodes(g *graph, f *finding) ([]*finding, string) {
	quotesScheduler := f.Relayed && strings.Contains(f.Message, "nodes are available")
	if !quotesScheduler && (f.Stage != detect.Scheduling || !is(f, diagnosis.InsufficientResources, diagnosis.PlacementConstraints)) {
		return nil, ""
	}
	return g.once("node makers", g.nodeMakers), "the nodes that were never made"
}

func (g *graph) nodeMakers() []*finding {
	var machines []*finding
	for _, kind := range []string{"Machine", "NodeClaim", "MachinePool", "NodePool", "EC2NodeClass", "BareMetalHost"} {
		machines = append(machines, where(g.byKind[kind], func(m *finding) bool {
			return m.Stage != detect.Terminating && !m.Subject.Get("status.nodeRef").Exists()
		})...)
	}
	autoscalers := where(g.byKind["Deployment"], func(d *finding) bool {
		if d.Severity != diagnosis.Critical || d.Stage == detect.Scheduling {
			return false
		}
		words := phrase.Words(d.Root.Name)
		return slices.Contains(words, "karpenter") || slices.Contains(words, "cluster") && slices.Contains(words, "autoscaler")
	})
	return strongest(append(machines, autoscalers...))
}
