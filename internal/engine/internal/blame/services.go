package blame

import (
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/rootspan/rootspan/internal/engine/internal/detect"
	"github.com/rootspan/rootspan/internal/engine/internal/detect/podstart"
	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/knowledge/signature"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
)

// startUp is how long clients may crash while what they call is starting for the first time.
const startUp = 4 * time.Minute

// behind returns what keeps a Service from serving: its own finding, its pods', or their node's.
func (g *graph) behind(service *store.Entry) []*finding {
	if service == nil {
		return nil
	}
	if known, asked := g.backends[service]; asked {
		return known
	}
	found := append(where(g.bySubject[service], func(f *finding) bool { return is(f, diagnosis.NoEndpoints) }), where(g.servedBy(service), stopsServing)...)
	slices.SortStableFunc(found, byStrength)
	g.backends[service] = found
	return found
}

// servedBy returns the findings on the workloads and pods that a Service selects.
func (g *graph) servedBy(service *store.Entry) []*finding {
	selector := store.SelectorOf(service.Get("spec.selector"))
	if selector == nil {
		return nil
	}
	index := g.byLabel[service.Namespace]
	if index == nil {
		index = &store.ByLabel[*finding]{}
		for _, f := range g.inSpace[service.Namespace] {
			if f.Subject.Template != nil {
				index.Add(f, f.Subject.Template.Labels)
			}
			for pod := range f.Subject.Pods {
				index.Add(f, pod.Labels)
			}
		}
		g.byLabel[service.Namespace] = index
	}
	return where(index.Candidates(selector), func(f *finding) bool { return service.Serves(f.Subject) })
}

// stopsServing is false for a rollout that is stuck while the old pods serve.
func stopsServing(f *finding) bool {
	total, ready := f.Subject.CountPods()
	return f.Severity == diagnosis.Critical && (f.Stage != detect.Creating || ready == 0) || ready == 0 || f.Class == diagnosis.ReconcileLoop && ready < total ||
		f.Root.Kind == "StatefulSet" && f.Stage != detect.Creating
}

func through(service *store.Entry) string {
	if service == nil {
		return ""
	}
	return "Service " + service.Namespace + "/" + service.Name
}

// calledService blames the pods behind the Service that a call, a webhook or an APIService leads to.
func calledService(g *graph, f *finding) ([]*finding, string) {
	var service *store.Entry
	switch {
	case f.Root.Kind == "APIService" && f.Subject != nil:
		service = g.Get("Service", f.Subject.Get("spec.service.namespace").Str, f.Subject.Get("spec.service.name").Str)
		if service == nil {
			return g.namedLike(f.Subject.Get("spec.service.namespace").Str, f.Subject.Get("spec.service.name").Str), "its backend"
		}
		// One pod that is replaced all the time is enough to make it flicker.
		return append(where(g.servedBy(service), func(other *finding) bool { return other.Class == diagnosis.ReconcileLoop }), g.behind(service)...), through(service)
	case f.Cause == podstart.FileServer, f.Stage == detect.Pulling && is(f, diagnosis.ConnectionRefused, diagnosis.ConnectTimeout):
		// The node makes this call, so only a Service that is seen counts.
		service = g.ServiceAt(f.Target, f.Root.Namespace)
		return g.behind(service), through(service)
	case f.IsCall() && !is(f, diagnosis.DNSTimeout) && f.Stage != detect.Pulling, f.Target.Known() && (is(f, diagnosis.WebhookUnavailable, diagnosis.Finalizer)):
		service = g.ServiceAt(f.Target, f.Root.Namespace)
	default:
		return nil, ""
	}
	if service != nil {
		return g.behind(service), through(service)
	}
	// With no Service in sight, a pod's address or a host named like a workload still leads somewhere.
	name, rest, _ := strings.Cut(f.Target.Host, ".")
	namespace, _, _ := strings.Cut(rest, ".")
	if rest == "" {
		namespace = f.Root.Namespace
	}
	if g.Listed("Service", namespace) {
		name = ""
	}
	return append(g.namedLike(namespace, name), where(g.inSpace[f.Root.Namespace], func(other *finding) bool {
		return f.Target.IP != "" && slices.ContainsFunc(other.Pods, func(pod *store.Entry) bool { return pod.Pod.IP == f.Target.IP && !pod.Pod.Spec.HostNetwork })
	})...), f.Target.String()
}

func (g *graph) namedLike(namespace, service string) []*finding {
	return where(g.inSpace[namespace], func(f *finding) bool {
		return service != "" && store.IsWorkload(f.Root) && (strings.HasPrefix(service, f.Root.Name) || strings.HasPrefix(f.Root.Name, service)) && stopsServing(f)
	})
}

var (
	hostLike = regexp.MustCompile(`[a-z][a-z0-9-]*(?:\.[a-z0-9-]+)*`)
	// ofAServer marks a line that no rule fits, and that is about something which the program depends on.
	ofAServer = regexp.MustCompile(`(?i)waiting for|(?:not|never) (?:yet |become )?(?:available|ready|reachable|up\b)|unavailable|unreachable|\bconnect(?:ion|ing)?\b.*(?:fail|error|lost|closed)|(?:fail|error|unable|could not|cannot).*(?:\bconnect|\bping\b|\breach\b)`)
)

// configuredHosts returns what looks like a host in a finding's error, and in its container's command and environment.
func configuredHosts(f *finding) []string {
	c := f.Pod().Pod.Spec.Container(f.Container)
	settings := append([]string{f.Message}, c.Command...)
	for _, env := range c.Env {
		settings = append(settings, env.Value)
	}
	return hostLike.FindAllString(strings.Join(settings, " "), 256)
}

// configuredService blames a Service that the container is set up to call, where its error names no target.
func configuredService(g *graph, f *finding) ([]*finding, string) {
	untargeted := f.IsCall() && !f.Target.Known() || f.IsVague() && (f.LogUnread || f.Class != diagnosis.CrashLoop) ||
		is(f, diagnosis.ReadinessProbe, diagnosis.LivenessProbe) && strings.Contains(f.Explanation, "statuscode: 5") ||
		(f.IsVague() || is(f, diagnosis.Panic, diagnosis.ReadinessProbe, diagnosis.LivenessProbe)) && ofAServer.MatchString(f.Message)
	if f.Stage != detect.Running || f.Pod() == nil || !untargeted {
		return nil, ""
	}
	for _, host := range configuredHosts(f) {
		service := g.ServiceAt(signature.Target{Host: host}, f.Root.Namespace)
		if causes := where(g.behind(service), func(other *finding) bool { return other.Subject != f.Subject }); len(causes) > 0 {
			return causes, through(service) + ", which it is set up to call"
		}
	}
	return nil, ""
}

// stillStarting gives a new client the benefit of the doubt while a server that was made with it is not up yet.
func stillStarting(g *graph, f *finding) ([]*finding, string) {
	if f.Class != diagnosis.CrashLoop || f.Pod() == nil || !f.LogUnread && !f.IsCall() || f.Target.Known() || g.Now.Sub(f.Pod().Created) > startUp {
		return nil, ""
	}
	return where(g.inSpace[f.Root.Namespace], func(other *finding) bool {
		return other.InGracePeriod && other.Class != diagnosis.CrashLoop && other.Subject != f.Subject && other.Root.Kind == "StatefulSet"
	}), "a server that is still starting"
}
