// Package rbac writes the least roles that allow a set of requests.
package rbac

import (
	"bytes"
	"cmp"
	"maps"
	"slices"
	"strings"

	rbacv1 "k8s.io/api/rbac/v1"
	"sigs.k8s.io/yaml"
)

// Verb is a way of reading. There is none for writing.
type Verb string

// The ways of reading.
const (
	Get    Verb = "get"
	List   Verb = "list"
	Follow Verb = "list watch"
)

// Need is one thing to be read. An empty Namespace means the whole cluster, and an empty Name every object.
type Need struct {
	Group, Resource, Namespace, Name string
	Verb                             Verb
}

// Account is a ServiceAccount.
type Account struct{ Namespace, Name string }

// NameFor returns a name for the roles of these accounts, so that applying them replaces no other account's.
func NameFor(accounts []Account) string {
	names := make([]string, len(accounts))
	for i, account := range accounts {
		names[i] = ":" + account.Namespace + ":" + account.Name
	}
	slices.Sort(names)
	return "rootspan-reader" + strings.Join(names, "")
}

// object is a role or a binding, without the empty fields that the API's types would print.
type object struct {
	APIVersion string              `json:"apiVersion"`
	Kind       string              `json:"kind"`
	Metadata   metadata            `json:"metadata"`
	Rules      []rbacv1.PolicyRule `json:"rules,omitempty"`
	RoleRef    *rbacv1.RoleRef     `json:"roleRef,omitempty"`
	Subjects   []rbacv1.Subject    `json:"subjects,omitempty"`
}

type metadata struct {
	Name      string `json:"name"`
	Namespace string `json:"namespace,omitempty"`
}

// Manifest returns, as YAML, a ClusterRole and a Role for each namespace, with bindings if there are accounts.
func Manifest(name string, needs []Need, accounts []Account) ([]byte, error) {
	byNamespace := map[string][]Need{}
	for _, need := range needs {
		byNamespace[need.Namespace] = append(byNamespace[need.Namespace], need)
	}
	var documents [][]byte
	for _, namespace := range slices.Sorted(maps.Keys(byNamespace)) {
		role := object{
			APIVersion: rbacv1.SchemeGroupVersion.String(), Kind: "Role",
			Metadata: metadata{name, namespace}, Rules: rules(byNamespace[namespace]),
		}
		if namespace == "" {
			role.Kind = "ClusterRole"
		}
		objects := []object{role}
		if len(accounts) > 0 {
			objects = append(objects, bind(role, accounts))
		}
		for _, o := range objects {
			document, err := yaml.Marshal(o)
			if err != nil {
				return nil, err
			}
			documents = append(documents, document)
		}
	}
	return bytes.Join(documents, []byte("---\n")), nil
}

// rules names every resource, so that nothing installed later is readable unasked.
func rules(needs []Need) []rbacv1.PolicyRule {
	slices.SortFunc(needs, func(a, b Need) int {
		return cmp.Or(
			cmp.Compare(a.Group, b.Group), cmp.Compare(b.Verb, a.Verb),
			cmp.Compare(a.Name, b.Name), cmp.Compare(a.Resource, b.Resource),
		)
	})
	var all []rbacv1.PolicyRule
	needs = slices.Compact(needs)
	for i, need := range needs {
		if i == 0 || need.Group != needs[i-1].Group || need.Verb != needs[i-1].Verb || need.Name != needs[i-1].Name {
			all = append(all, rbacv1.PolicyRule{
				APIGroups:     []string{need.Group},
				Verbs:         strings.Fields(string(need.Verb)),
				ResourceNames: strings.Fields(need.Name),
			})
		}
		last := &all[len(all)-1]
		last.Resources = append(last.Resources, need.Resource)
	}
	return all
}

func bind(role object, accounts []Account) object {
	binding := object{
		APIVersion: role.APIVersion, Kind: role.Kind + "Binding", Metadata: role.Metadata,
		RoleRef: &rbacv1.RoleRef{APIGroup: rbacv1.GroupName, Kind: role.Kind, Name: role.Metadata.Name},
	}
	for _, account := range accounts {
		binding.Subjects = append(binding.Subjects, rbacv1.Subject{
			Kind: rbacv1.ServiceAccountKind, Namespace: account.Namespace, Name: account.Name,
		})
	}
	return binding
}
