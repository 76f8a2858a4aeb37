package blame

import (
	"slices"
	"strings"

	"github.com/rootspan/rootspan/internal/engine/internal/detect/churn"
	"github.com/rootspan/rootspan/internal/engine/internal/detect/clientwait"
	"github.com/rootspan/rootspan/internal/engine/internal/detect/writer"
	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
)

// deployed blames what a GitOps object deploys, where it only reports their health.
func deployed(g *graph, f *finding) ([]*finding, string) {
	if f.Subject == nil || !slices.Contains([]string{"Application", "Kustomization", "HelmRelease"}, f.Root.Kind) {
		return nil, ""
	}
	return where(g.marked(writer.MarksLeftBy(f.Subject)), func(other *finding) bool {
		return passesOn(f, other) && (isLoop(other) || f.Rule != churn.SelfHeal) &&
			slices.ContainsFunc(append(g.Owners(other.Subject), other.Subject), func(e *store.Entry) bool { return writer.Manages(f.Subject, e) })
	}), "what it deploys"
}

// marked returns the findings whose subject, or an owner of it, bears one of the marks.
func (g *graph) marked(marks []string) (found []*finding) {
	if g.byMark == nil {
		g.byMark = map[string][]*finding{}
		for _, f := range where(g.findings, func(f *finding) bool { return f.Subject != nil }) {
			for _, e := range append(g.Owners(f.Subject), f.Subject) {
				for _, mark := range writer.Marks(e) {
					g.byMark[mark] = append(g.byMark[mark], f)
				}
			}
		}
	}
	for _, mark := range marks {
		found = append(found, g.byMark[mark]...)
	}
	slices.SortStableFunc(found, byStrength)
	return slices.Compact(found)
}

// installer joins a client's failure to what it was waiting for: its release, its namespace, or failing that anything.
func installer(g *graph, f *finding) ([]*finding, string) {
	if f.Rule != clientwait.Rule {
		return nil, ""
	}
	all := where(g.findings, func(other *finding) bool {
		return other.Subject != nil && other.Severity != diagnosis.Info && passesOn(f, other)
	})
	for _, fits := range []func(*finding) bool{
		func(other *finding) bool {
			return f.Release != "" && (writer.Release(other.Subject) == f.Release || strings.HasPrefix(other.Root.Name, f.Release))
		},
		func(other *finding) bool { return f.Scope != "" && other.Root.Namespace == f.Scope },
		func(other *finding) bool {
			return f.Scope == "" && f.Release == "" && !other.InGracePeriod && g.Get(f.Root.Kind, f.Root.Namespace, f.Root.Name) == nil
		},
	} {
		if causes := where(all, fits); len(causes) > 0 {
			return causes, "what it was waiting for"
		}
	}
	return nil, ""
}
