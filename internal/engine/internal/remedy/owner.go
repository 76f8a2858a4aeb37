package remedy

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rootspan/rootspan/internal/engine/internal/finding"
	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/engine/internal/wiring"
	"github.com/rootspan/rootspan/internal/knowledge/rules"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/observation"
	"github.com/rootspan/rootspan/internal/model/phrase"
	"github.com/rootspan/rootspan/internal/model/regex"
)

// place says where the first change to an object belongs, if something would undo one that is made in the cluster.
func (a Adviser) place(root *finding.Finding, symptoms []*finding.Finding) {
	for i, fix := range root.Fixes {
		e := a.changedBy(fix, root, symptoms)
		if e == nil {
			continue
		}
		var where string
		release, isReleased := rules.ReleaseOf(e.Object())
		switch tool, source := a.Rules.DeployerOf(e.Object()); {
		case len(e.Owners()) > 0 && !e.Owners()[0].BuiltIn():
			where = "Make this change in " + phrase.Object(e.Owners()[0]) +
				", whose controller would undo one in " + phrase.Object(e.Ref())
		case tool != nil:
			where = "Make this change in Git, in the source of " + cmp.Or(source, e.Name()) +
				", since " + cmp.Or(tool.Title, "its GitOps tool") + " undoes one in the cluster"
		case isReleased:
			placeInRelease(root, i, e, release)
			return
		default:
			return
		}
		for j := range root.Fixes {
			if a.changedBy(root.Fixes[j], root, symptoms) == e {
				root.Fixes[j].Command = nil
			}
		}
		root.Fixes[i].Text = phrase.Sentences(fix.Text, where)
		return
	}
}

// placeInRelease advises a rollback only where the last write was an upgrade, since a rollback would keep a later edit
// by hand.
func placeInRelease(root *finding.Finding, i int, e *store.Entry, release rules.Release) {
	fix := &root.Fixes[i]
	upgraded := slices.ContainsFunc(e.Managers(), func(m observation.Manager) bool {
		return m.Name == release.Manager && m.Time.Equal(wiring.LastWritten(e))
	})
	if upgraded && strings.Contains(phrase.CommandLine(fix.Command), " rollout undo ") {
		fix.Command = release.Rollback
		fix.Text = phrase.Sentences(fix.Text, "This takes back the whole last upgrade of "+release.Title)
		return
	}
	note := "Make the same change in the values of " + release.Title + ", or its next upgrade undoes it"
	root.Fixes = slices.Insert(root.Fixes, i+1, diagnosis.NewAction(diagnosis.Fix, note, nil))
}

var restartsOnly = regex.New(`^kubectl (?:-n \S+ )?rollout restart `)

// changedBy returns the object that a fix patches or opens in an editor, or nil.
func (a Adviser) changedBy(fix diagnosis.Action, root *finding.Finding, symptoms []*finding.Finding) *store.Entry {
	line := phrase.CommandLine(fix.Command) + " "
	edits := fix.Changes() || slices.Contains(fix.Command, "edit")
	if !edits || slices.Contains(fix.Command, "expose") || restartsOnly.MatchString(line) {
		return nil
	}
	candidates := []diagnosis.Ref{root.WrongSetting, root.Root, root.Policy}
	if root.Trigger != nil {
		candidates = append(candidates, root.Trigger.Object)
	}
	if len(symptoms) > 0 {
		candidates = append(candidates, symptoms[0].Root)
	}
	// The commands after the first only restart the pods.
	line, _, _ = strings.Cut(line, "&&")
	for _, ref := range candidates {
		if ref.Name != "" && strings.Contains(line, " "+phrase.Resource(ref)+"/"+ref.Name+" ") {
			if e := a.Store.Find(ref); e != nil && e.Known {
				return e
			}
		}
	}
	return nil
}
