package topology

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/rootspan/rootspan/internal/engine/internal/finding"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/regex"
)

// Vertex is a kind of thing that many objects depend on, and that has no status in which to show a fault.
type Vertex string

// The vertices.
const (
	Webhook      Vertex = "webhook"
	Quota        Vertex = "quota"
	PodSecurity  Vertex = "Pod Security level"
	PodNetwork   Vertex = "pod network"
	APIServer    Vertex = "API server"
	Resolver     Vertex = "resolver"
	Host         Vertex = "host"
	Credentials  Vertex = "credentials"
	NodeNetwork  Vertex = "node's network"
	Egress       Vertex = "outbound network"
	Node         Vertex = "node"
	NodeLoad     Vertex = "node's load"
	Zone         Vertex = "zone"
	Capacity     Vertex = "node capacity"
	Output       Vertex = "object that they write"
	EmptyService Vertex = "Service that selects nothing"
	Provisioner  Vertex = "storage class"
	Scheduler    Vertex = "kube-scheduler"
	Manager      Vertex = "kube-controller-manager"
)

// vertices has two functions for each kind of vertex: key says which one a finding fails on, if any, and name names the
// one that a group of findings shares.
var vertices = map[Vertex]struct {
	key  func(*Graph, *finding.Finding) string
	name func(*Graph, []*finding.Finding) diagnosis.Ref
}{
	Webhook:      {webhookKey, webhookRef},
	Quota:        {quotaKey, quotaRef},
	PodSecurity:  {podSecurityKey, namespaceRef},
	PodNetwork:   {networkKey, networkRef},
	APIServer:    {apiServerKey, outside(APIServer)},
	Resolver:     {resolverKey, resolverRef},
	Host:         {hostKey, hostRef},
	Credentials:  {credentialsKey, credentialsRef},
	NodeNetwork:  {cutOffKey, nodeRef},
	Egress:       {egressKey, outside(Egress)},
	Node:         {nodeKey, nodeRef},
	Zone:         {zoneKey, zoneRef},
	Capacity:     {capacityKey, capacityRef},
	NodeLoad:     {loadKey, loadedNode},
	Provisioner:  {provisionerKey, classRef},
	Output:       {outputKey, noRef},
	EmptyService: {emptyServiceKey, serviceRef},
	Scheduler:    {schedulerKey, outside(Scheduler)},
	Manager:      {managerKey, outside(Manager)},
}

// FailsOn returns a key that is equal for findings which fail on one vertex of that kind, and empty for the rest.
func (g *Graph) FailsOn(f *finding.Finding, v Vertex) string { return vertices[v].key(g, f) }

// Name returns the object that stands for the vertex of some findings. It is zero where the first finding should be the
// root.
func (g *Graph) Name(v Vertex, group []*finding.Finding) diagnosis.Ref {
	return vertices[v].name(g, group)
}

// External names a root that is no object.
func External(name string) diagnosis.Ref { return diagnosis.Ref{Kind: diagnosis.External, Name: name} }

func outside(v Vertex) func(*Graph, []*finding.Finding) diagnosis.Ref {
	return func(*Graph, []*finding.Finding) diagnosis.Ref { return External(string(v)) }
}

func keyIf(holds bool, parts ...any) string {
	if !holds {
		return ""
	}
	return fmt.Sprintln(parts...)
}

func webhookKey(_ *Graph, f *finding.Finding) string {
	name := cmp.Or(f.Target.Name(), f.Captured("webhook"))
	return keyIf(f.Is(diagnosis.WebhookUnavailable) && name != "", name)
}

func webhookRef(g *Graph, group []*finding.Finding) diagnosis.Ref {
	name := group[0].Captured("webhook")
	configurations := slices.Concat(
		g.InOrder("MutatingWebhookConfiguration", ""), g.InOrder("ValidatingWebhookConfiguration", ""))
	for _, configuration := range configurations {
		if strings.Contains(configuration.Get("webhooks.#.name").Raw, `"`+name+`"`) {
			return configuration.Ref()
		}
	}
	if service := g.ServiceAt(group[0].Target, ""); service != nil {
		return service.Ref()
	}
	if len(group) == 1 {
		return diagnosis.Ref{}
	}
	return External(cmp.Or(group[0].Target.String(), name))
}

func quotaKey(_ *Graph, f *finding.Finding) string {
	return keyIf(f.Cause == diagnosis.QuotaExceeded && f.Captured("quota") != "", f.Root.Namespace, f.Captured("quota"))
}

func quotaRef(_ *Graph, group []*finding.Finding) diagnosis.Ref {
	return diagnosis.Ref{
		APIVersion: "v1", Kind: "ResourceQuota", Namespace: group[0].Root.Namespace, Name: group[0].Captured("quota"),
	}
}

func podSecurityKey(_ *Graph, f *finding.Finding) string {
	return keyIf(f.Is("admission_denied.pod_security") && f.Stage == finding.Creating, f.Root.Namespace)
}

func namespaceRef(_ *Graph, group []*finding.Finding) diagnosis.Ref {
	return diagnosis.Ref{APIVersion: "v1", Kind: "Namespace", Name: group[0].Root.Namespace}
}

func apiServerKey(_ *Graph, f *finding.Finding) string {
	return keyIf(f.Is(diagnosis.LeaderElectionLost) || f.Rule == "etcd-unavailable")
}

// schedulerKey and managerKey are for a managed cluster, which shows neither a pod nor a Lease of those programs.
func schedulerKey(_ *Graph, f *finding.Finding) string {
	waitsForDefault := f.Is("no_controller.scheduler") && f.Pod() != nil &&
		cmp.Or(f.Pod().PodSpec().Scheduler, "default-scheduler") == "default-scheduler"
	return keyIf(waitsForDefault, f.InGracePeriod)
}

func managerKey(_ *Graph, f *finding.Finding) string {
	return keyIf(f.Is("no_controller.manager") && !f.Root.Is("Lease"), f.InGracePeriod)
}

// provisionerKey is equal for the claims of one class that its provisioner fails to serve for one cause.
func provisionerKey(_ *Graph, f *finding.Finding) string {
	isClaim := f.Root.Is("PersistentVolumeClaim") && f.Subject != nil
	if !isClaim || f.Message == "" || f.Is(diagnosis.MissingReference, diagnosis.InvalidSpec) {
		return ""
	}
	return keyIf(f.Stage != finding.Terminating, f.Subject.Get("spec.storageClassName").Str, f.Cause, f.InGracePeriod)
}

func classRef(g *Graph, group []*finding.Finding) diagnosis.Ref {
	if class := g.Get("StorageClass", "", group[0].Subject.Get("spec.storageClassName").Str); class != nil {
		return class.Ref()
	}
	return diagnosis.Ref{}
}

// outputKey is equal for the loops of objects that each make the same other one, and so undo one another.
func outputKey(g *Graph, f *finding.Finding) string {
	if !f.IsLoop() || f.Subject == nil {
		return ""
	}
	for _, made := range g.rules.For(f.Root).Referents(f.Subject.Object()) {
		if made.Creates {
			return fmt.Sprintln(f.Root.Namespace, made.Kind, made.Name)
		}
	}
	return ""
}

func noRef(*Graph, []*finding.Finding) diagnosis.Ref { return diagnosis.Ref{} }

var holdsCredential = regex.New(`(?i)pass|pwd|token|key|secret|dsn|ur[il]`)

// credentialsKey is equal for workloads that are refused with the credentials of one Secret, and for the objects of one
// provider, whatever their kinds.
func credentialsKey(_ *Graph, f *finding.Finding) string {
	switch {
	case f.Subject == nil || f.Match == nil:
	case f.Pod() != nil && f.Is(diagnosis.Unauthorized):
		for env := range f.Pod().PodSpec().Container(f.Container).Env.All {
			source := env.From
			if source.Kind == "Secret" && (source.Key == "" || holdsCredential.MatchString(env.Name)) {
				return fmt.Sprintln(f.Root.Namespace, source.Name, f.Match.Key(), f.InGracePeriod)
			}
		}
	case !f.Subject.BuiltIn() && f.Is(diagnosis.Unauthorized, diagnosis.RateLimited):
		// A provider has a group for each service, such as s3.aws.example.com.
		_, provider, _ := strings.Cut(f.Root.Group(), ".")
		return keyIf(strings.Count(provider, ".") >= 2, provider, providerConfig(f), f.Match.Key(), f.InGracePeriod)
	}
	return ""
}

func providerConfig(f *finding.Finding) string {
	return f.Subject.Get("spec.providerConfigRef.name").Str
}

func credentialsRef(g *Graph, group []*finding.Finding) diagnosis.Ref {
	first := group[0]
	_, provider, _ := strings.Cut(first.Root.Group(), ".")
	config := g.Find(diagnosis.Ref{
		APIVersion: provider + "/v1", Kind: "ProviderConfig",
		Namespace: first.Root.Namespace, Name: providerConfig(first),
	})
	if config == nil || OfOneKind(group) {
		return diagnosis.Ref{}
	}
	return config.Ref()
}

// OfOneKind reports whether all the findings are on objects of one kind.
func OfOneKind(group []*finding.Finding) bool {
	return !slices.ContainsFunc(group, func(f *finding.Finding) bool { return f.Root.Kind != group[0].Root.Kind })
}
