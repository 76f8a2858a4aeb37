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
	if missing := root.Missing; root.Stage == finding.Creating && strings.EqualFold(strings.TrimSuffix(missing.Kind, "s"), "ServiceAccount") {
		root.AddFirstFix("Create ServiceAccount "+missing.Name+", if that is the name that is meant. It starts with no permissions",
			phrase.Kubectl(root.Root.Namespace, "create", "serviceaccount", missing.Name))
	}
}

// grantAccess gives a ServiceAccount the one right that it was denied. A program that reads a kind needs all three verbs for it.
func grantAccess(root *finding.Finding) {
	account, isAccount := strings.CutPrefix(root.Captured("user"), "system:serviceaccount:")
	verb, kind, where := root.Captured("verb"), root.Captured("resource"), root.Captured("where")
	_, name, named := strings.Cut(account, ":")
	if !root.Is("forbidden.rbac") || !isAccount || !named || name == "default" || strings.HasPrefix(kind, "/") || escalates(root) {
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
	root.AddFirstFix("If it is meant to have this access, give it a "+scope+" with "+verbs+" on "+resource, phrase.Chain(
		phrase.Kubectl(where, "create", scope, role, "--verb="+verbs, "--resource="+resource),
		phrase.Kubectl(where, "create", scope+"binding", role, "--"+scope+"="+role, "--serviceaccount="+account)))
}

// escalates reports whether a right leads to other identities or to a node. Any pod can log a refusal, so no command is printed for such a right.
func escalates(denied *finding.Finding) bool {
	verb, kind, where := denied.Captured("verb"), denied.Captured("resource"), denied.Captured("where")
	reads := slices.Contains([]string{"get", "list", "watch"}, verb)
	switch {
	case !plainNames.MatchString(kind + denied.Captured("group") + denied.Captured("subresource")):
		return true
	case !reads && !slices.Contains([]string{"create", "update", "patch", "delete"}, verb):
		return true
	case slices.Contains([]string{"exec", "attach", "portforward", "proxy", "token", "ephemeralcontainers"}, denied.Captured("subresource")):
		return true
	case where != "" && strings.HasPrefix(denied.Captured("user"), "system:serviceaccount:"+where+":"):
		return !reads && strings.HasPrefix(denied.Captured("group"), "rbac.")
	}
	return !reads || strings.HasPrefix(kind, "secret")
}

// plainNames has no wildcard, and no comma, which would start another resource.
var plainNames = regex.New(`^[a-z0-9.-]+$`)

// restartStale is for a login that is refused to a pod which has read its Secret before that last changed. Variables are read only at a start.
func (a Adviser) restartStale(root *finding.Finding, symptoms []*finding.Finding) {
	for _, f := range append([]*finding.Finding{root}, symptoms...) {
		pod := f.Pod()
		if !root.Is(diagnosis.Unauthorized) || !f.Is(diagnosis.Unauthorized) || pod == nil || !f.FailsWork || pod.Subject() == pod || pod.Restarts() > 0 {
			continue
		}
		for env := range pod.PodSpec().Container(f.Container).Env.All {
			secret := a.Store.Get("Secret", pod.Namespace, env.From.Name)
			if env.From.Kind == "Secret" && secret != nil && !pod.Created().IsZero() && wiring.LastWritten(secret).After(pod.Created()) {
				root.AddFirstFix("Restart "+f.Root.Name+", whose pods still have what Secret "+secret.Name()+" held before its last change",
					patch.Restart(pod.Subject()))
				return
			}
		}
	}
}
