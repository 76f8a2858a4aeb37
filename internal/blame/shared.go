package blame

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/rootspan/rootspan/internal/detect"
	"github.com/rootspan/rootspan/internal/detect/podstart"
	"github.com/rootspan/rootspan/internal/diagnosis"
	"github.com/rootspan/rootspan/internal/phrase"
	"github.com/rootspan/rootspan/internal/world"
)

// A sharing finds the roots that have one cause, which is no finding of its own.
type sharing struct {
	// key is equal for findings that may share the cause, and empty for the rest.
	key func(*graph, *finding) string
	// root names the cause, and says through what it acts. A zero Ref makes the first of the group the root.
	root    func(*graph, []*finding) (diagnosis.Ref, string)
	atLeast int
}

var sharings = []sharing{
	{switchedOffKey, switchedOffRoot, 1},
	{webhookKey, webhookRoot, 1},
	{quotaKey, quotaRoot, 2},
	{networkKey, networkRoot, 2},
	{apiServerKey, apiServerRoot, 2},
	{resolverKey, resolverRoot, 2},
	{targetKey, targetRoot, 2},
	{accountKey, accountRoot, 2},
	{cutOffKey, cutOffRoot, 2},
	{egressKey, egressRoot, 3},
	{podSecurityKey, podSecurityRoot, 2},
	{missingAPIKey, func(*graph, []*finding) (diagnosis.Ref, string) { return diagnosis.Ref{}, sameFault }, 2},
	{nodeKey, nodeRoot, 2},
	{zoneKey, zoneRoot, 2},
	{workloadsKey, func(*graph, []*finding) (diagnosis.Ref, string) { return diagnosis.Ref{}, sameFault }, 2},
	{siblingKey, func(*graph, []*finding) (diagnosis.Ref, string) { return diagnosis.Ref{}, sameFault }, 2},
	// A fingerprint is a root and a class, so two of those cannot stand apart.
	{func(_ *graph, f *finding) string { return fmt.Sprint(f.Root, f.Class) }, func(*graph, []*finding) (diagnosis.Ref, string) { return diagnosis.Ref{}, "" }, 2},
}

func (g *graph) groupShared() {
	for _, s := range sharings {
		groups := map[string][]*finding{}
		for _, f := range g.roots() {
			if key := s.key(g, f); key != "" && !f.Aside {
				groups[key] = append(groups[key], f)
			}
		}
		for _, key := range slices.Sorted(maps.Keys(groups)) {
			if group := groups[key]; len(group) >= s.atLeast && !crowd(group) {
				g.unite(s, group)
			}
		}
	}
}

func (g *graph) unite(s sharing, group []*finding) {
	ref, through := s.root(g, group)
	root := group[0]
	if ref.Name != "" {
		root = g.standIn(ref, group)
	}
	for _, f := range group {
		if f != root {
			g.edges[f] = edge{cause: root, through: through}
		}
	}
}

// standIn makes the finding for a shared cause, in the words of its first victim.
func (g *graph) standIn(ref diagnosis.Ref, group []*finding) *finding {
	root := *group[0]
	root.Root, root.Subject, root.Pods, root.Trigger = ref, g.Find(ref), nil, nil
	root.Facts, root.Headline = maps.Clone(root.Facts), ""
	root.Scope = cmp.Or(root.Scope, group[0].Root.Namespace)
	root.Symptom = "holds up " + phrase.Object(group[0].Root)
	root.Explanation = phrase.Sentences(phrase.Object(group[0].Root)+" "+group[0].Symptom, root.Explanation)
	if len(group) > 1 {
		root.Symptom = fmt.Sprintf("makes %d %s fail", len(group), phrase.Plural(commonKind(group)))
		root.Explanation = phrase.Sentences(fmt.Sprintf("%d objects fail in the same way, so the fault is not theirs", len(group)), root.Explanation)
		root.Evidence = slices.Concat(root.Evidence, group[1].Evidence[max(0, len(group[1].Evidence)-1):])
	}
	if ref.Kind == diagnosis.External && is(&root, diagnosis.NodeNotReady) {
		root.Why = "its nodes have all stopped reporting"
	}
	if root.Subject != nil && atZero(root.Subject) {
		tellSwitchedOff(&root)
	}
	tellNetwork(&root, group)
	if ref.Name == apiServer {
		root.Because(diagnosis.APIUnavailable, diagnosis.Medium, "it is too slow or out of reach, so leaders lose their leases")
		root.NextSteps = nil
	}
	g.findings = append(g.findings, &root)
	return &root
}

func commonKind(group []*finding) string {
	if !slices.ContainsFunc(group, func(f *finding) bool { return f.Root.Kind != group[0].Root.Kind }) {
		return group[0].Root.Kind
	}
	if !slices.ContainsFunc(group, func(f *finding) bool { return !world.IsWorkload(f.Root) }) {
		return "workload"
	}
	return "object"
}

func external(name string) diagnosis.Ref { return diagnosis.Ref{Kind: diagnosis.External, Name: name} }

func captured(f *finding, name string) string {
	if f.Match == nil {
		return ""
	}
	return f.Match.Group(name)
}

func webhookKey(_ *graph, f *finding) string {
	if !is(f, diagnosis.WebhookUnavailable) {
		return ""
	}
	return cmp.Or(f.Target.Name(), captured(f, "webhook"))
}

func webhookRoot(g *graph, findings []*finding) (diagnosis.Ref, string) {
	name := captured(findings[0], "webhook")
	through := "webhook " + name
	for _, configuration := range slices.Concat(g.All("MutatingWebhookConfiguration", ""), g.All("ValidatingWebhookConfiguration", "")) {
		if strings.Contains(configuration.Get("webhooks.#.name").Raw, `"`+name+`"`) {
			return configuration.Ref, through
		}
	}
	if service := g.ServiceAt(findings[0].Target, ""); service != nil {
		return service.Ref, through
	}
	if len(findings) == 1 {
		return diagnosis.Ref{}, through
	}
	return external(cmp.Or(findings[0].Target.String(), name)), through
}

func quotaKey(_ *graph, f *finding) string {
	if f.Cause != diagnosis.QuotaExceeded || captured(f, "quota") == "" {
		return ""
	}
	return f.Root.Namespace + "/" + captured(f, "quota")
}

func quotaRoot(_ *graph, findings []*finding) (diagnosis.Ref, string) {
	return diagnosis.Ref{APIVersion: "v1", Kind: "ResourceQuota", Namespace: findings[0].Root.Namespace, Name: captured(findings[0], "quota")}, "the quota"
}

func podSecurityKey(_ *graph, f *finding) string {
	if f.Cause != "admission_denied.pod_security" || f.Stage != detect.Creating {
		return ""
	}
	return f.Root.Namespace
}

func podSecurityRoot(_ *graph, findings []*finding) (diagnosis.Ref, string) {
	return diagnosis.Ref{APIVersion: "v1", Kind: "Namespace", Name: findings[0].Root.Namespace}, "its Pod Security level"
}

// missingAPIKey is equal for objects of any kind that need the same kind, which one CRD would give them.
func missingAPIKey(_ *graph, f *finding) string {
	if !is(f, diagnosis.APIMissing) || f.Subject == nil || captured(f, "api") == "" {
		return ""
	}
	return fmt.Sprint(f.Why, f.Waiting)
}

func networkKey(_ *graph, f *finding) string {
	if is(f, diagnosis.PodNetwork) && f.Root.Kind != "Node" {
		return string(f.Cause)
	}
	return ""
}

func networkRoot(g *graph, findings []*finding) (diagnosis.Ref, string) {
	const through = "the pod network"
	if node, one := g.onlyNode(findings); one {
		return node, through
	}
	agents := slices.DeleteFunc(g.All("DaemonSet", ""), func(e *world.Entry) bool { return !isNetworkAgent(e) })
	if plugin := cniPlugin.FindStringSubmatch(findings[0].Said); plugin != nil {
		words := world.Telling(plugin[1])
		slices.SortStableFunc(agents, func(a, b *world.Entry) int { return world.Likeness(b, words) - world.Likeness(a, words) })
	}
	if len(agents) > 0 {
		return agents[0].Ref, through
	}
	return external("pod network"), through
}

// onlyNode returns the one node that all the findings' pods are on, in a cluster that has others.
func (g *graph) onlyNode(findings []*finding) (diagnosis.Ref, bool) {
	var nodes []string
	for _, f := range findings {
		if len(f.Pods) == 0 {
			return diagnosis.Ref{}, false
		}
		nodes = append(nodes, nodesOf(f)...)
	}
	nodes = slices.Compact(nodes)
	return diagnosis.Ref{APIVersion: "v1", Kind: "Node", Name: nodes[0]}, len(nodes) == 1 && nodes[0] != "" && len(g.InOrder("Node", "")) > 1
}

func resolverKey(_ *graph, f *finding) string {
	if !is(f, diagnosis.DNSTimeout) {
		return ""
	}
	if policy, blocked := f.Facts["network_policy"].(string); blocked {
		return f.Root.Namespace + "/" + policy
	}
	return fmt.Sprint("on the node: ", f.Stage == detect.Pulling)
}

func resolverRoot(g *graph, findings []*finding) (diagnosis.Ref, string) {
	const through = "name lookups"
	if policy, blocked := g.policyOf(findings); blocked {
		return policy, through
	}
	if node, one := g.onlyNode(findings); one {
		return node, through
	}
	if findings[0].Stage == detect.Pulling {
		return external("the nodes' DNS resolver"), through
	}
	for _, e := range g.All("Deployment", "kube-system") {
		if servesDNS(e) {
			return e.Ref, through
		}
	}
	return external("cluster DNS"), through
}

// policyOf returns the NetworkPolicy that the first finding's evidence holds, if it blocks them all.
func (g *graph) policyOf(findings []*finding) (diagnosis.Ref, bool) {
	name := findings[0].Facts["network_policy"]
	for _, evidence := range findings[0].Evidence {
		if evidence.Object.Name == name && evidence.Object.Kind == "NetworkPolicy" {
			return evidence.Object, !slices.ContainsFunc(findings, func(f *finding) bool { return f.Facts["network_policy"] != name })
		}
	}
	return diagnosis.Ref{}, false
}

func targetKey(g *graph, f *finding) string {
	shares := f.IsCall() || f.Cause == podstart.FileServer || is(f, diagnosis.TLSError, diagnosis.RateLimited) || f.Stage == detect.Pulling && f.Cause == diagnosis.ImageAuth
	if user := captured(f, "user"); user != "" && is(f, diagnosis.Unauthorized) && f.Target.Known() && !f.Target.Local() {
		return user + "@" + hostKey(g, f)
	}
	if f.IsCall() && !f.Target.Known() && f.Stage == detect.Running && f.Pod() != nil {
		f = cmp.Or(g.callerOfSameHost(f), f)
	}
	if !shares || !f.Target.Known() || f.Target.Local() {
		return ""
	}
	return hostKey(g, f)
}

// callerOfSameHost finds a finding that names the host which this one is only set up to call.
func (g *graph) callerOfSameHost(f *finding) *finding {
	if g.callers == nil {
		g.callers = map[string]*finding{}
		for _, other := range slices.Backward(g.findings) {
			if other.IsCall() && strings.Contains(other.Target.Host, ".") {
				g.callers[other.Target.Host] = other
			}
		}
	}
	for _, host := range configuredHosts(f) {
		if other := g.callers[host]; other != nil {
			return other
		}
	}
	return nil
}

func hostKey(g *graph, f *finding) string {
	// Two clients may call one Service by different names, and one name may be a different Service in each namespace.
	if service := g.ServiceAt(f.Target, f.Root.Namespace); service != nil {
		return fmt.Sprint(service.Ref, f.IsCall())
	}
	if f.Target.Host != "" && !strings.Contains(f.Target.Host, ".") {
		return f.Root.Namespace + "/" + f.Target.Host
	}
	return fmt.Sprint(g.aliasOf(f), f.IsCall())
}

// aliasOf gives a finding that knows only an address the name that another knows for it.
func (g *graph) aliasOf(f *finding) string {
	return cmp.Or(f.Target.Host, g.hostAt[f.Target.IP], f.Target.Name())
}

func targetRoot(g *graph, findings []*finding) (diagnosis.Ref, string) {
	first := findings[0]
	if i := slices.IndexFunc(findings, func(f *finding) bool { return f.Target.Host != "" && f.Target.Port != "" }); i >= 0 {
		first = findings[i]
	}
	through := "calls to " + first.Target.String()
	service := g.ServiceAt(first.Target, first.Root.Namespace)
	if policy, blocked := g.policyOf(findings); blocked {
		return policy, through
	}
	if node, one := g.onlyNode(findings); one && (isAPIServer(first.Target) || service != nil) && is(first, diagnosis.ConnectTimeout, diagnosis.NetworkUnreachable) {
		return node, through
	}
	switch {
	case service != nil && service.Name != "kubernetes":
		return service.Ref, through
	case commonKind(findings) == first.Root.Kind && !first.Root.BuiltIn():
		return diagnosis.Ref{}, through // objects of one controller are siblings
	case first.Stage == detect.Pulling:
		return external(first.Target.Name()), "pulls from " + first.Target.Name()
	}
	return external(first.Target.String()), through
}

func nodeKey(g *graph, f *finding) string {
	ofNode := is(f, diagnosis.OSLimit) || f.Cause == diagnosis.Evicted || f.Cause == "volume_attach.no_driver" ||
		f.Stage != detect.Running && is(f, diagnosis.DiskFull, diagnosis.NoProgress)
	if node, one := g.onlyNode([]*finding{f}); ofNode && one && !f.Waiting {
		return node.Name + string(f.Cause)
	}
	return ""
}

func nodeRoot(g *graph, findings []*finding) (diagnosis.Ref, string) {
	node, _ := g.onlyNode(findings)
	return node, "its node"
}

const zoneLabel = "topology.kubernetes.io/zone"

func zoneKey(_ *graph, f *finding) string {
	if f.Root.Kind != "Node" || !is(f, diagnosis.NodeNotReady) || f.Subject == nil {
		return ""
	}
	return f.Subject.Labels[zoneLabel]
}

func zoneRoot(g *graph, findings []*finding) (diagnosis.Ref, string) {
	zone := findings[0].Subject.Labels[zoneLabel]
	if slices.ContainsFunc(g.InOrder("Node", ""), func(n *world.Entry) bool { return n.Labels[zoneLabel] == zone && n.Condition("Ready").True() }) {
		return diagnosis.Ref{}, sameFault
	}
	return external(zone), "its zone"
}

const apiServer = "API server"

func apiServerKey(_ *graph, f *finding) string {
	if is(f, diagnosis.LeaderElectionLost) || f.Rule == "etcd-unavailable" {
		return apiServer
	}
	return ""
}

func apiServerRoot(*graph, []*finding) (diagnosis.Ref, string) {
	return external(apiServer), "calls to the API server"
}

// workloadsKey is equal for workloads that one change would mend: they lack the same image, room or toleration, or run one image into one error.
func workloadsKey(_ *graph, f *finding) string {
	if f.Pod() == nil || f.Alone || f.Confidence != diagnosis.High {
		return ""
	}
	image, _ := f.Facts["image"].(string)
	switch {
	case f.Stage == detect.Pulling && image != "":
		return fmt.Sprint(f.Cause, image, f.Waiting)
	case f.Stage == detect.Scheduling && is(f, diagnosis.InsufficientResources):
		return fmt.Sprint(f.Cause, f.Facts["resource"], f.Waiting, f.Pod().Pod.Spec.NodeSelector, f.Pod().Pod.Spec.NodeAffinity)
	case f.Stage == detect.Scheduling && (strings.HasPrefix(f.Why, "it does not tolerate") || strings.HasPrefix(f.Why, "no node has")):
		return fmt.Sprint(f.Why, f.Waiting)
	case f.Class == diagnosis.CrashLoop && f.Match != nil && image != "" && !f.IsCall() && !is(f, diagnosis.OutOfMemory, diagnosis.DiskFull):
		return fmt.Sprint(f.Root.Namespace, image, f.Why, f.Waiting)
	}
	return ""
}

var figures = regexp.MustCompile(`\d+`)

// siblingKey is equal for objects of one kind that fail in the same words, and for workloads that lack one object.
func siblingKey(_ *graph, f *finding) string {
	switch {
	case f.Subject == nil:
		return ""
	case is(f, diagnosis.MissingReference) && len(f.Needs) > 0:
		return fmt.Sprint(f.Needs[len(f.Needs)-1], f.Why)
	case f.Subject.Pod != nil && f.Subject.Parent() != nil:
		return fmt.Sprint(f.Subject.Parent().Ref, f.Cause)
	case world.IsWorkload(f.Root) || f.Subject.Pod != nil || f.Root.Kind == "Service" || isLoop(f) && f.Fight == nil && !is(f, diagnosis.ExternalUpdateLoop):
		return ""
	}
	scope := f.Root.Namespace
	if f.Match != nil && !is(f, diagnosis.MissingReference, diagnosis.InvalidSpec) && !f.Derived || is(f, diagnosis.Finalizer, diagnosis.NoController) {
		scope = "" // one controller's trouble shows in every namespace
	}
	words := f.Why
	if f.Match != nil && (f.Derived || is(f, diagnosis.InvalidSpec, diagnosis.AdmissionDenied)) {
		words = f.Said
	}
	return fmt.Sprint(f.Root.Kind, scope, f.Cause, f.Waiting, figures.ReplaceAllString(strings.ReplaceAll(words, f.Root.Name, ""), ""))
}
