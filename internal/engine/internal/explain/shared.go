package explain

import (
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"github.com/rootspan/rootspan/internal/engine/internal/blame"
	"github.com/rootspan/rootspan/internal/engine/internal/finding"
	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/engine/internal/topology"
	"github.com/rootspan/rootspan/internal/engine/internal/wiring"
	"github.com/rootspan/rootspan/internal/knowledge/signature"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/observation"
	"github.com/rootspan/rootspan/internal/model/redact"
	"github.com/rootspan/rootspan/internal/model/regex"
)

// shared names what is at fault where other clusters know it by the same name. It reads typed fields alone.
// In doubt it names nothing, since joining two faults hides one of them.
func shared(w *store.Store, v blame.Verdict) string {
	f := v.Members[0]
	if v.StandIn != nil {
		passesOn := []blame.Grouping{
			vertex(topology.Host), vertex(topology.Webhook), blame.SameFault, blame.LikeTheRest,
		}
		if !slices.Contains(passesOn, v.StandIn.Grouping) || f.Root.Is("Node") || f.Root.Is("ConfigMap") {
			return ""
		}
		// Of a host's callers, some may know only its address.
		victims := v.StandIn.Victims
		f = victims[max(0, slices.IndexFunc(victims, func(f *finding.Finding) bool { return f.Target.Host != "" }))]
	}
	switch {
	case f.IsGuess(), f.Policy.Name != "":
		return ""
	case f.Stage == finding.Pulling:
		return sharedPull(w, f)
	case isOfTheOtherEnd(f):
		if end, beyond := wiring.Beyond(w, f.Target, f.Root.Namespace); beyond && isOutside(w, end) {
			return "host " + strings.ToLower(end.Name())
		}
	case f.Image != "" && crashesByItself(f):
		if registry, image := observation.FullImage(f.Image); isOutsideRegistry(w, registry) {
			return "image " + image
		}
	}
	return ""
}

func sharedPull(w *store.Store, f *finding.Finding) string {
	registry, image := observation.FullImage(f.Image)
	lacksSecret := f.Pod() != nil && f.Pod().Event("FailedToRetrieveImagePullSecret") != nil
	switch {
	case f.Image == "", !isOutsideRegistry(w, registry):
	case f.Is("image_not_found.never_pull", "image_not_found.short_name",
		"rate_limited.kubelet", "response_timeout.pull"): // these are faults of the node
	case f.Is(diagnosis.ImageAuth) && lacksSecret:
	case f.Is(diagnosis.ImageNotFound, diagnosis.WrongArchitecture, "version_mismatch.image", "image_auth.or_absent"):
		return "image " + image
	// The error may name a token server or a store of layers, so the name is taken from the image. A local mirror's
	// fault is not the registry's.
	case f.Is(diagnosis.ImageAuth),
		isOfTheOtherEnd(f) && (f.Target.Name() == hostOf(registry) || isOutside(w, f.Target)):
		return "registry " + registry
	}
	return ""
}

// isOfTheOtherEnd is false where the caller's own resolver, routes or credentials fail.
func isOfTheOtherEnd(f *finding.Finding) bool {
	return f.Is(diagnosis.DNSNotFound, diagnosis.ConnectTimeout, diagnosis.ConnectionRefused, diagnosis.ResponseTimeout,
		diagnosis.TLSError, diagnosis.RateLimited, diagnosis.WebhookUnavailable)
}

func hostOf(registry string) string { return (&url.URL{Host: registry}).Hostname() }

// isOutsideRegistry takes even a name of two labels for a domain, since a node's resolver knows no Services.
func isOutsideRegistry(w *store.Store, registry string) bool {
	host := hostOf(registry)
	if _, err := netip.ParseAddr(host); err == nil {
		return wiring.IsPublic(host)
	}
	return isFullName(host) && w.ServiceAt(signature.Target{Host: host}, "") == nil
}

var (
	// localName has the zones that each cluster or network has for itself.
	localName = regex.New(`\.svc(\.|$)|\.(local|localhost|localdomain|internal|arpa)$`)
	// likeAService matches service.namespace, with or without the name of a StatefulSet's pod before it. Many top-level
	// domains could also be the name of a namespace.
	likeAService = regex.New(`^([^.]+-\d+\.)?[^.]+\.[^.]+$`)
	commonDomain = regex.New(`\.(com|net|org|io)$`)
)

func isFullName(host string) bool {
	return strings.Contains(host, ".") && !localName.MatchString(host) && !strings.Contains(host, redact.Mask)
}

// isOutside reports whether a target's name means the same in every cluster.
func isOutside(w *store.Store, target signature.Target) bool {
	host := strings.ToLower(target.Host)
	if host == "" {
		return wiring.IsPublic(target.IP)
	}
	last := host[strings.LastIndex(host, ".")+1:]
	inNamespace := strings.Count(host, ".") <= 2 && (w.Get("Namespace", "", last) != nil || w.Excludes(last))
	mayBeService := (inNamespace || likeAService.MatchString(host)) &&
		!commonDomain.MatchString(host) && !wiring.IsPublic(target.IP)
	return isFullName(host) && !mayBeService
}
