package dump

import (
	"cmp"
	"maps"
	"slices"

	"github.com/rootspan/rootspan/internal/model/observation"
)

// listings works out which kinds the input holds whole. The engine calls an
// object missing only for those, so in doubt a kind is left out.
type listings struct {
	byFile   map[string][]scope
	requests []*request
	// unmatched has the namespaces in which a Service may select pods by labels that are not shown.
	unmatched map[string]bool
	// namespaces has every namespace that a view is in.
	namespaces map[string]bool
}

// scope is a kind in a namespace, or in the whole cluster.
type scope struct{ apiVersion, kind, namespace string }

// census counts the objects of one list, or of one run of documents.
type census struct {
	scopes     map[scope]bool
	namespaces map[string]bool
	kinds      map[string]bool
	objects    int
	// doubtful says that objects may be lacking: the list is damaged, filtered or one page.
	doubtful bool
}

// witnesses are objects that every whole list of their kind holds. People add
// single objects of these kinds to a dump, so the kind alone proves nothing.
var witnesses = map[string]string{
	"ConfigMap": "kube-root-ca.crt", "ServiceAccount": "default", "Namespace": "kube-system",
}

// handPicked are kinds that people add to a dump singly, and that have no witness.
var handPicked = []string{
	"Secret", "Role", "RoleBinding", "ClusterRole", "ClusterRoleBinding",
	"Lease", "CustomResourceDefinition", "APIService",
}

func (c *census) add(ref observation.Ref) {
	if ref.Kind == "Event" {
		return
	}
	if c.scopes == nil {
		c.scopes, c.namespaces, c.kinds = map[scope]bool{}, map[string]bool{}, map[string]bool{}
	}
	c.objects++
	c.kinds[ref.Kind] = true
	if ref.Namespace != "" {
		c.namespaces[ref.Namespace] = true
	}
	in := scope{ref.APIVersion, ref.Kind, ref.Namespace}
	c.scopes[in] = c.scopes[in] || witnesses[ref.Kind] == ref.Name
}

// minDumpKinds tells a dump of many kinds from a few objects pasted together.
const minDumpKinds = 4

// whole returns the scopes that the census holds whole. A typed list comes from
// one request, while a plain List or a run of documents may be picked by hand.
func (c *census) whole(isList, typed bool) []scope {
	mixed := len(c.kinds) > 1
	if c.doubtful || !typed && c.objects < 2 || !isList && len(c.kinds) < minDumpKinds {
		return nil
	}
	var whole []scope
	for in, witnessed := range c.scopes {
		switch {
		case typed || witnessed:
			whole = append(whole, in)
		case witnesses[in.kind] != "" || mixed && slices.Contains(handPicked, in.kind):
		case in.namespace == "":
			whole = append(whole, in)
		default:
			whole = append(whole, scope{in.apiVersion, in.kind, everyNamespace})
		}
	}
	return c.spread(whole)
}

const everyNamespace = "*"

// spread extends a kind to each namespace that the census has objects in.
func (c *census) spread(scopes []scope) []scope {
	slices.SortFunc(scopes, compareScopes)
	var spread []scope
	for _, in := range slices.Compact(scopes) {
		if in.namespace != everyNamespace {
			spread = append(spread, in)
			continue
		}
		for namespace := range c.namespaces {
			spread = append(spread, scope{in.apiVersion, in.kind, namespace})
		}
	}
	return spread
}

func compareScopes(a, b scope) int {
	return cmp.Or(
		cmp.Compare(a.kind, b.kind),
		cmp.Compare(a.apiVersion, b.apiVersion),
		cmp.Compare(a.namespace, b.namespace),
	)
}

func (l *listings) add(file string, scopes ...scope) {
	if len(scopes) == 0 {
		return
	}
	if l.byFile == nil {
		l.byFile = map[string][]scope{}
	}
	l.byFile[file] = append(l.byFile[file], scopes...)
}

// distrust forgets which kinds a file seemed to hold whole.
func (l *listings) distrust(file string) {
	delete(l.byFile, file)
	l.requests = slices.DeleteFunc(l.requests, func(r *request) bool { return r.file.at.name == file })
}

// outdate forgets what the commands so far in a file have listed.
func (l *listings) outdate(file *scroll) {
	l.requests = slices.DeleteFunc(l.requests, func(r *request) bool { return r.file == file })
}

// requested returns what commands listed whole, except for pods whose labels a selector needs and cannot see.
func (l *listings) requested() []scope {
	var scopes []scope
	for _, r := range l.requests {
		for _, in := range r.whole() {
			if in.kind != "Pod" || in.namespace != "" || len(l.unmatched) == 0 {
				scopes = append(scopes, in)
				continue
			}
			for namespace := range l.namespaces {
				scopes = append(scopes, scope{in.apiVersion, in.kind, namespace})
			}
		}
	}
	return slices.DeleteFunc(scopes, func(in scope) bool { return in.kind == "Pod" && l.unmatched[in.namespace] })
}

func (l *listings) coverage() []observation.Coverage {
	scopes := append(slices.Concat(slices.Collect(maps.Values(l.byFile))...), l.requested()...)
	slices.SortFunc(scopes, compareScopes)
	var all []observation.Coverage
	for _, in := range slices.Compact(scopes) {
		all = append(all, observation.Coverage{
			Status: observation.Listed, APIVersion: in.apiVersion, Kind: in.kind, Namespace: in.namespace,
		})
	}
	return all
}
