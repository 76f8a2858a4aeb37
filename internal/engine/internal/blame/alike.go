package blame

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/rootspan/rootspan/internal/engine/internal/finding"
	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/regex"
)

// oneRepairKey is equal for findings that one change would mend: they lack the same kind, object, image, room or
// toleration, or run one image into one error.
func oneRepairKey(f *finding.Finding) string {
	var key []any
	switch {
	case f.Subject == nil:
	case f.Is(diagnosis.APIMissing) && f.Captured("api") != "":
		key = []any{f.Match.Key()}
	case f.Is(diagnosis.MissingReference) && f.Missing.Name != "":
		return fmt.Sprintln(f.Missing, f.Cause, f.Captured("key"))
	case f.Pod() == nil || f.Isolated || !f.IsSure():
	case f.Stage == finding.Pulling && f.Image != "":
		key = []any{f.Cause, f.Image}
	case f.Stage == finding.Scheduling && f.Is(diagnosis.InsufficientResources):
		key = []any{f.Cause, f.Resource, f.Pod().PodSpec().NodeSelector, f.Pod().PodSpec().NodeAffinity}
	case f.Stage == finding.Scheduling && f.Constraint != "":
		key = []any{f.Constraint}
	case f.Class == diagnosis.CrashLoop && f.Match != nil && f.Image != "" &&
		!f.IsCall() && !f.Is(diagnosis.OutOfMemory, diagnosis.DiskFull):
		key = []any{f.Root.Namespace, f.Image, f.Match.Key()}
	}
	if key == nil {
		return ""
	}
	return fmt.Sprintln(key, f.InGracePeriod)
}

// siblingKey is equal for the children of one owner that fail alike, and for objects of one kind that fail in the same
// words.
func (t *trial) siblingKey(f *finding.Finding) string {
	if f.Subject == nil {
		return ""
	}
	owners, runsPods := t.Owners(f.Subject), store.IsWorkload(f.Root) || f.Subject.IsPod()
	switch {
	case f.Subject.IsPod() && len(owners) > 0:
		return fmt.Sprintln(owners[0].Ref(), f.Cause)
	case runsPods && len(owners) > 0:
		return fmt.Sprintln(owners[len(owners)-1].Ref(), f.Cause, f.Stage, f.InGracePeriod, errorKey(f))
	case f.Root.Kind == "Job" && f.Pod() != nil && !f.IsCall():
		// These are the runs of one task, which something other than a CronJob starts.
		command := f.Pod().PodSpec().Container(f.Container).Command
		return fmt.Sprintln(f.Root.Namespace, f.Image, command, f.Cause, f.InGracePeriod, errorKey(f))
	case runsPods && f.Class == diagnosis.CrashLoop && f.Message != "" && f.Image != "" && (f.IsVague() || f.ByWords):
		return fmt.Sprintln(f.Root.Namespace, f.Image, f.InGracePeriod, errorKey(f))
	case runsPods || f.Root.Is("Service") || f.IsLoop() && f.Fight == nil && !f.Is(diagnosis.ExternalUpdateLoop):
		return ""
	}
	scope := f.Root.Namespace
	ofController := f.Match != nil && !f.Is(diagnosis.MissingReference, diagnosis.InvalidSpec) && !f.Relayed
	if ofController || f.Is(diagnosis.Finalizer, diagnosis.NoController) {
		scope = "" // one controller's trouble shows in every namespace
	}
	return fmt.Sprintln(f.Root.Kind, scope, f.Cause, f.InGracePeriod, errorKey(f))
}

var figures = regex.New(`[0-9a-f]*\d[0-9a-f-]*`)

// errorKey is equal for errors that differ only in figures and in the object's own name.
func errorKey(f *finding.Finding) string {
	words := f.Message
	if f.Match != nil && !f.Relayed && !f.Is(diagnosis.InvalidSpec, diagnosis.AdmissionDenied) {
		words = f.Match.Key()
	}
	if f.Fight != nil {
		for _, side := range f.Fight.Sides {
			words += " " + side.Writer
		}
	}
	return fmt.Sprint(figures.ReplaceAllString(withoutName(words, f.Root.Name), ""), f.Field, f.Awaits, f.Resource)
}

// withoutName removes a name from a text, except where it is only part of a word, as "at" is of "status". Unlike
// logread.Names it removes "web" from "web-tls", since siblings name what they make after themselves.
func withoutName(text, name string) string {
	isLetter := func(i int) bool { return 0 <= i && i < len(text) && unicode.IsLetter(rune(text[i])) }
	var rest strings.Builder
	for i := 0; i < len(text); i++ {
		if name != "" && strings.HasPrefix(text[i:], name) && !isLetter(i-1) && !isLetter(i+len(name)) {
			i += len(name) - 1
		} else {
			rest.WriteByte(text[i])
		}
	}
	return rest.String()
}

// templateOf returns the custom object of which all in a group are copies, so that mending it replaces them.
func (t *trial) templateOf(group []*finding.Finding) *store.Entry {
	first := group[0].Subject
	owners := t.Owners(first)
	if len(owners) == 0 {
		return nil
	}
	owner := owners[0]
	isTemplate := owner.Known && !owner.BuiltIn() && !first.BuiltIn() && strings.HasPrefix(owner.Kind, first.Kind)
	hasOtherParent := func(f *finding.Finding) bool { return f.Subject.Parent() != first.Parent() }
	if !isTemplate || len(t.On(owner)) > 0 || slices.ContainsFunc(group, hasOtherParent) {
		return nil
	}
	return owner
}
