package remedy

import (
	"slices"
	"strings"

	"github.com/rootspan/rootspan/internal/engine/internal/finding"
	"github.com/rootspan/rootspan/internal/engine/internal/patch"
	"github.com/rootspan/rootspan/internal/engine/internal/wiring"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/phrase"
	"github.com/rootspan/rootspan/internal/model/regex"
)

func createAccount(root *finding.Finding) {
	missing := root.Missing
	if root.Stage == finding.Creating && strings.EqualFold(strings.TrimSuffix(missing.Kind, "s"), "ServiceAccount") {
		root.AddFirstFix(
			"Create ServiceAccount "+missing.Name+", if that is the name that is meant. It starts with no permissions",
			phrase.Kubectl(root.Root.Namespace, "create", "serviceaccount", missing.Name))
	}
}

// grantAccess adds a fix that gives a ServiceAccount the one right that it was denied. A program that lists or watches
// a kind needs get, list and watch.
func grantAccess(root *finding.Finding) {
	account, isAccount := strings.CutPrefix(root.Captured("user"), "system:serviceaccount:")
	verb, kind, where := root.Captured("verb"), root.Captured("resource"), root.Captured("where")
	_, name, named := strings.Cut(account, ":")
	isOwnAccount := isAccount && named && name != "default"
	if !root.Is("forbidden.rbac") || !isOwnAccount || strings.HasPrefix(kind, "/") || escalates(root) {
		return
	}
	role, verbs, resource := name+"-"+verb+"-"+kind, verb, strings.TrimSuffix(kind+"."+root.Captured("group"), ".")
	if verb == "list" || verb == "watch" {
		verbs = "get,list,watch"
	}
	if subresource := root.Captured("subresource"); subresource != "" {
		role, resource = role+"-"+subresource, resource+"/"+subresource
	}
	scope := "role"
	if where == "" {
		scope = "clusterrole"
	}
	sentence := "If it is meant to have this access, give it a " + scope + " with " + verbs + " on " + resource
	root.AddFirstFix(sentence, phrase.Chain(
		phrase.Kubectl(where, "create", scope, role, "--verb="+verbs, "--resource="+resource),
		phrase.Kubectl(where, "create", scope+"binding", role, "--"+scope+"="+role, "--serviceaccount="+account)))
}

// escalates reports whether a right leads to other identities or to a node. Any pod can log a refusal, so no command is
// printed for such a right.
func escalates(denied *finding.Finding) bool {
	verb, kind, where := denied.Captured("verb"), denied.Captured("resource"), denied.Captured("where")
	reads := slices.Contains([]string{"get", "list", "watch"}, verb)
	switch {
	case !plainNames.MatchString(kind + denied.Captured("group") + denied.Captured("subresource")):
		return true
	case !reads && !slices.Contains([]string{"create", "update", "patch", "delete"}, verb):
		return true
	case slices.Contains(escalatingSubresources, denied.Captured("subresource")):
		return true
	case where != "" && strings.HasPrefix(denied.Captured("user"), "system:serviceaccount:"+where+":"):
		return !reads && strings.HasPrefix(denied.Captured("group"), "rbac.")
	}
	return !reads || strings.HasPrefix(kind, "secret")
}

var escalatingSubresources = []string{"exec", "attach", "portforward", "proxy", "token", "ephemeralcontainers"}

// plainNames has no wildcard, and no comma, which would start another resource.
var plainNames = regex.New(`^[a-z0-9.-]+$`)

// restartStale advises a restart where a pod's login is refused and its Secret changed after the pod started. Variables
// are read only at the start.
func (a Adviser) restartStale(root *finding.Finding, symptoms []*finding.Finding) {
	for _, f := range append([]*finding.Finding{root}, symptoms...) {
		pod := f.Pod()
		isRefused := root.Is(diagnosis.Unauthorized) && f.Is(diagnosis.Unauthorized) && f.FailsWork
		if !isRefused || pod == nil || pod.Subject() == pod || pod.Restarts() > 0 {
			continue
		}
		for env := range pod.PodSpec().Container(f.Container).Env.All {
			secret := a.Store.Get("Secret", pod.Namespace, env.From.Name)
			fromSecret := env.From.Kind == "Secret" && secret != nil
			if fromSecret && !pod.Created().IsZero() && wiring.LastWritten(secret).After(pod.Created()) {
				sentence := "Restart " + f.Root.Name + ", whose pods still have what Secret " + secret.Name() +
					" held before its last change"
				root.AddFirstFix(sentence, patch.Restart(pod.Subject()))
				return
			}
		}
	}
}
