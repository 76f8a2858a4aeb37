package remedy

import (
	"strings"

	"github.com/rootspan/rootspan/internal/engine/internal/finding"
	"github.com/rootspan/rootspan/internal/engine/internal/patch"
	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/engine/internal/wiring"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/phrase"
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
	if !root.Is("forbidden.rbac") || !isAccount || !named || name == "default" || strings.HasPrefix(kind, "/") {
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

// restartStale is for a login that is refused to a pod which has read its Secret before that last changed. Variables are read only at a start.
func (a Adviser) restartStale(root *finding.Finding, symptoms []*finding.Finding) {
	for _, f := range append([]*finding.Finding{root}, symptoms...) {
		pod := f.Pod()
		if !root.Is(diagnosis.Unauthorized) || !f.Is(diagnosis.Unauthorized) || pod == nil || !f.FailsWork || pod.Subject() == pod || store.Restarts(pod.Object) > 0 {
			continue
		}
		for _, env := range pod.Pod.Spec.Container(f.Container).Env {
			secret := a.Store.Get("Secret", pod.Namespace, env.Source().Name)
			if env.Source().Kind == "Secret" && secret != nil && !pod.Created.IsZero() && wiring.LastWritten(secret).After(pod.Created) {
				root.AddFirstFix("Restart "+f.Root.Name+", whose pods still have what Secret "+secret.Name+" held before its last change",
					patch.Restart(pod.Subject()))
				return
			}
		}
	}
}
