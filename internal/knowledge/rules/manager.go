package rules

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rootspan/rootspan/internal/knowledge/signature"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/observation"
)

// ManagerType says why a field manager writes.
type ManagerType string

// The types of field manager.
const (
	// Person is a tool that a person or a pipeline runs.
	Person ManagerType = "person"
	// GitOps restores what a repository says.
	GitOps ManagerType = "gitops"
	// Scaler takes workloads to zero and back, as often as work comes.
	Scaler ManagerType = "scaler"
	// Restarter restarts pods when their configuration changes.
	Restarter ManagerType = "restarter"
)

// Manager is an entry under "managers": what is known of a name in managedFields.
type Manager struct {
	ID          string      `yaml:"id" need:"true" doc:"The rule's name. The id of a built-in rule replaces that rule."`
	Names       Names       `yaml:"names" need:"true" doc:"Its names in managedFields, in any letter case. They may hold *."`
	Type        ManagerType `yaml:"type" need:"true" enum:"person gitops scaler restarter controller" doc:"Why it writes. A manager that no rule names is a controller."`
	Title       string      `yaml:"title" doc:"What a diagnosis calls it."`
	Marks       Names       `yaml:"marks" doc:"For a GitOps tool: the labels or annotations in which it puts the name of what deploys an object."`
	IgnoreFix   string      `yaml:"ignore_fix" doc:"How to make it leave a field alone. It may use {group}, {kind}, {namespace}, {name} and {pointer}."`
	RollbackFix string      `yaml:"rollback_fix" doc:"For a tool that undoes its own failed upgrades: what to do when it keeps doing so."`
	Matches     Names       `yaml:"matches" need:"true" doc:"Names for which this rule must win."`
	Ignores     Names       `yaml:"ignores" doc:"Near misses for which it must not."`

	place  Place
	byUser bool
}

var plainController = &Manager{Type: "controller"}

// Manager returns the first rule for a field manager's name. Without one, it is a plain controller.
func (s *Set) Manager(name string) *Manager {
	name = strings.ToLower(name)
	for _, m := range s.managers {
		if m.Names.fit(name) {
			return m
		}
	}
	return plainController
}

// DeployerOf returns the GitOps tool that has marked or applied an object, if any, and the name of what deploys it
// where a mark gives one.
func (s *Set) DeployerOf(o *observation.Object) (tool *Manager, source string) {
	for _, m := range s.managers {
		for _, key := range m.Marks {
			if mark := cmp.Or(o.Annotations.Get(key), o.Labels.Get(key)); mark != "" {
				source, _, _ = strings.Cut(mark, ":")
				return m, source
			}
		}
	}
	for _, writer := range o.Managers {
		if m := s.Manager(writer.Name); m.Type == GitOps {
			return m, ""
		}
	}
	return nil, ""
}

// Action is one of the rule's fixes as a next step on a field, which is given as a JSON pointer.
func (m *Manager) Action(fix string, ref observation.Ref, pointer string) diagnosis.Action {
	values := map[string]string{"group": ref.Group(), "kind": ref.Kind, "name": ref.Name, "pointer": pointer}
	return signature.WithGroups(values).Action(diagnosis.Fix, fix, ref.Namespace)
}

func readManager(c *checker, byUser bool) *Manager {
	m := &Manager{place: c.place(), byUser: byUser}
	c.decode(m)
	checkEnum[Manager](c, "Type", string(m.Type))
	if len(m.Names) == 0 {
		c.failf("names", "no names; give what `kubectl get --show-managed-fields` shows as manager")
	}
	for i, name := range m.Names {
		m.Names[i] = strings.ToLower(name)
	}
	c.checkPlaceholders("ignore_fix", m.IgnoreFix, "group", "pointer")
	c.checkPlaceholders("rollback_fix", m.RollbackFix, "group", "pointer")
	if len(m.Matches) == 0 {
		c.failf("matches", `no examples; add a manager's name under "matches"`)
	}
	return m
}

// test asks the whole set, since a rule that fits and is always outranked is no use.
func (m *Manager) test(all *Set) (mistakes Mistakes) {
	for i, name := range slices.Concat(m.Matches, m.Ignores) {
		switch wins, must := all.Manager(name) == m, i < len(m.Matches); {
		case must && !wins:
			mistakes = append(mistakes, Mistake{
				m.place, m.ID, name + " fits none of its names, or an earlier rule has it",
			})
		case wins && !must:
			mistakes = append(mistakes, Mistake{m.place, m.ID, name + " fits its names, which it should not"})
		}
	}
	return mistakes
}
