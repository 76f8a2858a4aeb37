package engine_test

import (
	"net/netip"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/rootspan/rootspan/internal/model/observation"
	"github.com/rootspan/rootspan/test/truth"
)

var (
	// movable is a timestamp, an IP address or a domain.
	movable = regexp.MustCompile(`\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d|\b\d+\.\d+\.\d+\.\d+\b|[a-z0-9][a-z0-9-]*(\.[a-z0-9-]+)+`)
	// calledHost is a domain that something connects to.
	calledHost = regexp.MustCompile(`(?:://|lookup )([a-z0-9.-]+\.[a-z]+)\b|([a-z0-9.-]+\.[a-z]+):\d\d`)
	// notOutside matches hosts of the cluster itself, and files of source code.
	notOutside = regexp.MustCompile(`\.(svc|local|default|kube-system|go|py|js|rb|java|c|cc|php|rs|conf|cfg)$|(kubernetes|k8s)\.io$`)
)

// merged returns one cluster in which both cases happen, with the truth of both.
func merged(first, second incidentCase) incidentCase {
	second = movedAway(second, first)
	firsts, seconds := fitted(first, second), fitted(second, first)
	// An object whose name Kubernetes fixes exists once. The first case has it, unless the second is about it.
	seconds = withoutObjectsOf(seconds, firsts, second)
	firsts = withoutObjectsOf(firsts, seconds, incidentCase{})
	both := first
	both.Diagnoses, both.Allow = slices.Concat(first.Diagnoses, second.Diagnoses), slices.Concat(first.Allow, second.Allow)
	both.observations = slices.Concat(firsts, seconds)
	// What has no time is the snapshot, and comes last.
	slices.SortStableFunc(both.observations, func(a, b observation.Observation) int {
		if a.Time.IsZero() || b.Time.IsZero() {
			return b.Time.Compare(a.Time)
		}
		return a.Time.Compare(b.Time)
	})
	both.observations = append(both.observations, first.observations[len(first.observations)-1])
	return both
}

// movedAway gives a case other names, addresses and outside hosts than another has, and that one's time.
func movedAway(c, other incidentCase) incidentCase {
	r, shift := newRenamer(c), other.Now.Sub(c.Now)
	taken, api, otherAPI := outsideHosts(other), apiAddress(c), apiAddress(other)
	move := func(found string) string {
		const layout = "2006-01-02T15:04:05"
		if at, err := time.Parse(layout, found); err == nil && at.Unix() > 0 {
			return at.Add(shift).Format(layout)
		}
		switch ip, err := netip.ParseAddr(found); {
		case found == api && otherAPI != "":
			return otherAPI
		case err == nil:
			return movedAddress(ip).String()
		case taken[found]:
			return "other-" + found
		}
		return found
	}
	text := func(field, text string) string {
		if text = r.text(field, text); field == "apiVersion" || !strings.ContainsAny(text, ".:") {
			return text
		}
		return movable.ReplaceAllStringFunc(text, move)
	}
	c.observations = rewriter{text: text, shift: shift, salt: draw(c.name)}.observations(c.observations)
	c.Case = rewrittenTruth(c.Case, text)
	return c
}

// movedAddress keeps an address private or public, and within its subnet's moved range.
func movedAddress(ip netip.Addr) netip.Addr {
	b := ip.As4()
	switch {
	case !ip.IsGlobalUnicast():
	case b[0] == 10:
		b[1] ^= 64
	case b[0] == 172:
		b[1] ^= 8
	default:
		b[2] ^= 128
	}
	return netip.AddrFrom4(b)
}

func apiAddress(c incidentCase) string {
	for _, o := range c.observations {
		if o.State != nil && o.State.String() == "Service/default/kubernetes" {
			return o.State.Get("spec.clusterIP").Str
		}
	}
	return ""
}

// outsideHosts returns the registries of a case, and the hosts that its programs call.
func outsideHosts(c incidentCase) map[string]bool {
	hosts := map[string]bool{}
	eachText(c.observations, func(field, text string) {
		if registry, _, _ := strings.Cut(text, "/"); field == "image" {
			hosts[registry] = true
		}
		if strings.Contains(text, ".") && strings.ContainsAny(text, ": ") {
			for _, found := range calledHost.FindAllStringSubmatch(text, -1) {
				hosts[found[1]+found[2]] = !notOutside.MatchString(found[1] + found[2])
			}
		}
	})
	return hosts
}

func rewrittenTruth(c truth.Case, text func(field, text string) string) truth.Case {
	each := func(all []string, edit func(string) string) (edited []string) {
		for _, item := range all {
			edited = append(edited, edit(item))
		}
		return edited
	}
	object := func(pattern string) string {
		kind, rest, _ := strings.Cut(pattern, "/")
		return kind + "/" + strings.Join(each(strings.Split(rest, "/"), func(name string) string {
			return strings.Join(each(strings.Split(name, "*"), func(part string) string { return text("name", part) }), "*")
		}), "/")
	}
	c.Allow, c.Diagnoses = each(c.Allow, object), slices.Clone(c.Diagnoses)
	for i, f := range c.Diagnoses {
		// Mentions are left out, since a part of a name cannot be renamed.
		c.Diagnoses[i] = truth.Fault{Root: each(f.Root, object), Class: f.Class, Cause: f.Cause, Symptoms: each(f.Symptoms, object)}
	}
	return c
}

// fitted returns the observations of a case without its end, and without the claims to have seen
// all of a kind that would make the other case's objects absent.
func fitted(c, other incidentCase) (kept []observation.Observation) {
	own, others := scopesOf(c), scopesOf(other)
	for _, o := range c.observations[:len(c.observations)-1] {
		cover := o.Coverage
		switch {
		case cover == nil:
		case cover.Status == observation.Listing, cover.Status == observation.Removed, cover.Status == observation.Synced:
			continue
		case cover.Status != observation.Listed, others.lists(cover.Kind, cover.Namespace):
		case cover.Namespace != "" && others.namespaces[cover.Namespace], cover.Namespace == "" && others.refersTo(cover.Kind):
			continue
		case cover.Namespace == "" && own.namespaced[cover.Kind]:
			kept = append(kept, own.listedApartFrom(others, o)...)
			continue
		}
		kept = append(kept, o)
	}
	return kept
}

// scopes says where a case has objects, and of which kinds it has them all.
type scopes struct{ namespaces, namespaced, listed map[string]bool }

func scopesOf(c incidentCase) scopes {
	s := scopes{map[string]bool{}, map[string]bool{}, map[string]bool{}}
	for _, o := range c.observations {
		if o.State != nil && o.State.Namespace != "" {
			s.namespaces[o.State.Namespace], s.namespaced[o.State.Kind] = true, true
		}
		if o.Coverage != nil && o.Coverage.Status == observation.Listed {
			s.listed[o.Coverage.Kind+"/"+o.Coverage.Namespace] = true
		}
	}
	return s
}

func (s scopes) lists(kind, namespace string) bool {
	return s.listed[kind+"/"] || s.listed[kind+"/"+namespace]
}

// refersTo reports whether it has objects that name those of a kind without a namespace.
func (s scopes) refersTo(kind string) bool {
	by := map[string]string{"Node": "Pod", "StorageClass": "PersistentVolumeClaim", "PersistentVolume": "PersistentVolumeClaim", "IngressClass": "Ingress"}
	return s.namespaced[by[kind]] || kind == "Namespace"
}

// listedApartFrom narrows a list of all namespaces to those that the other case has no part in.
func (s scopes) listedApartFrom(other scopes, o observation.Observation) (narrowed []observation.Observation) {
	for namespace := range s.namespaces {
		if cover := *o.Coverage; !other.namespaces[namespace] {
			cover.Namespace = namespace
			narrowed = append(narrowed, observation.Observation{Time: o.Time, Coverage: &cover})
		}
	}
	return narrowed
}

// withoutObjectsOf drops the states of objects that the others have too, but for those that a case is about.
func withoutObjectsOf(observations, others []observation.Observation, c incidentCase) []observation.Observation {
	taken := map[string]bool{}
	for _, o := range others {
		if o.State != nil && !isAbout(c, o.State.Ref) {
			taken[o.State.String()] = true
		}
	}
	return slices.DeleteFunc(observations, func(o observation.Observation) bool {
		return o.State != nil && taken[o.State.String()] || o.Change != nil && taken[o.Change.Object.String()]
	})
}

func isAbout(c incidentCase, ref observation.Ref) bool {
	return slices.ContainsFunc(c.Diagnoses, func(f truth.Fault) bool { return truth.Among(ref, f.Root) || truth.Among(ref, f.Symptoms) })
}
