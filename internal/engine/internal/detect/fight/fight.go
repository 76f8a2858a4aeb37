// Package fight reports fields that writers keep overwriting.
//
// A fight is reversals, not a rate: a write that puts back a value that the
// field had just before. Controllers back off to minutes, so the window is
// long. A field that is defaulted once, or that only ever gets new values, is
// no fight; for the second see package churn.
//
// Where it has seen no writes, it goes by a very high generation or by a deployer that keeps healing. The rule is
// then `high-generation` or `endless-self-heal`.
package fight

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/rootspan/rootspan/internal/engine/internal/detect"
	"github.com/rootspan/rootspan/internal/engine/internal/detect/writer"
	"github.com/rootspan/rootspan/internal/engine/internal/finding"
	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/engine/internal/topology"
	"github.com/rootspan/rootspan/internal/knowledge/rules"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/phrase"
)

const (
	// minReversals applies between controllers. A person gets more, as one may try something, undo it and try again.
	minReversals       = 3
	minPersonReversals = 9
	// minOwnReversals applies to a single writer's name, and to the status, where values are meant to come and go.
	minOwnReversals = 4
)

// Detector reports field fights.
var Detector = &detect.Detector{ID: "field-fight", Run: run}

func run(p *detect.Pass) {
	if !p.Subject.Known {
		return
	}
	uncontested := func(field *store.Field) bool { return !contested(p, field) }
	fields := slices.DeleteFunc(writer.Fields(p, minReversals+1), uncontested)
	if len(fields) == 0 {
		fromSnapshot(p)
		return
	}
	field := fields[0]
	f := finding.New(diagnosis.ReconcileLoop, "is fought over", field.First)
	sides := sidesOf(p, field.Writes)
	writer.Record(p, f, field)
	describe(p, f, field.Path, field.Pointer, sides)
	f.Explain("It was written %d times in %s, about every %s",
		field.Total, phrase.Duration(field.Last().Time.Sub(field.First)), phrase.Duration(writer.Period(field.Writes)))
	if p.Subject.Generation() > int64(2*field.Total+minGeneration) {
		f.Explain("The object is at generation %d, so this began long before it was watched", p.Subject.Generation())
	}
	if len(fields) > 1 {
		pathOf := func(other *store.Field) string { return other.Path }
		f.Explain("Also contested: %s", phrase.ListOf(fields[1:], pathOf))
	}
	if len(names(field.Writes)) == 1 {
		oneName(p, f, sides)
	}
	p.Report(f)
}

// reversals counts the latest writes that put back a recent value, allowing for a side whose value is new each time.
func reversals(writes []store.Write) int {
	returns := func(i int) bool {
		hadValue := func(earlier store.Write) bool { return earlier.From == writes[i].To }
		return i > 0 && slices.ContainsFunc(writes[max(0, i-2):i], hadValue)
	}
	count := 0
	for i := len(writes) - 1; i > 0; i-- {
		answered := (returns(i-1) || i+1 < len(writes) && returns(i+1)) && writes[i].Writer != writes[i-1].Writer
		if !returns(i) && !answered {
			break
		}
		count++
	}
	return count
}

func contested(p *detect.Pass, field *store.Field) bool {
	count := reversals(field.Writes)
	writes := field.Writes[len(field.Writes)-count-1:]
	writers := names(writes)
	person := slices.ContainsFunc(writers, func(name string) bool { return writer.Is(p, name, rules.Person) })
	switch {
	case person && len(writers) == 1:
		return count >= 2*minPersonReversals
	case person:
		return count >= minPersonReversals || count > minOwnReversals && byTheClock(p, writes)
	case field.Path == "spec.replicas" && wakesAndSleeps(p, field.Writes):
		return false
	case field.InStatus():
		known := slices.DeleteFunc(writers, func(name string) bool { return name == "" })
		contestable := len(known) > 1 || strings.HasPrefix(field.Path, "status.loadBalancer")
		return count >= minOwnReversals && contestable && !strings.HasSuffix(field.Path, "Time")
	case len(writers) > 1:
		return count >= minReversals
	case field.Path == "spec.replicas" && (writer.IsAutoscaled(p) || field.Last().Subresource == "scale"):
		return false
	}
	return count >= minOwnReversals
}

// byTheClock is true where a person's tool writes at so even a pace that it must be a scheduled job.
func byTheClock(p *detect.Pass, writes []store.Write) bool {
	byProgram := func(w store.Write) bool { return !writer.Is(p, w.Writer, rules.Person) }
	own := slices.DeleteFunc(slices.Clone(writes), byProgram)
	period := writer.Period(own)
	for i := 1; i < len(own); i++ {
		if (own[i].Time.Sub(own[i-1].Time) - period).Abs() > period/10 {
			return false
		}
	}
	return len(own) > 2 && period >= time.Minute
}

// wakesAndSleeps reports whether one program scales a workload to zero and back at a slow pace,
// with no other writer than an autoscaler.
func wakesAndSleeps(p *detect.Pass, writes []store.Write) bool {
	others := slices.DeleteFunc(names(writes), func(name string) bool { return name == "kube-controller-manager" })
	if len(others) != 1 || others[0] == "" {
		return false
	}
	if writer.Is(p, others[0], rules.Person) || writer.Is(p, others[0], rules.GitOps) {
		return false
	}
	does := func(fits func(store.Write) bool) bool {
		return slices.ContainsFunc(writes, func(w store.Write) bool { return w.Writer == others[0] && fits(w) })
	}
	sleeps := does(func(w store.Write) bool { return w.To == "0" })
	wakes := does(func(w store.Write) bool { return w.From == "0" })
	return sleeps && wakes && (writer.Period(writes) > time.Minute || writer.Is(p, others[0], rules.Scaler))
}

func names(writes []store.Write) (found []string) {
	for _, w := range writes {
		if !slices.Contains(found, w.Writer) {
			found = append(found, w.Writer)
		}
	}
	return found
}

// sidesOf returns each side's latest write, in an order that does not depend on who wrote last.
func sidesOf(p *detect.Pass, writes []store.Write) []store.Write {
	writes = writes[len(writes)-reversals(writes)-1:]
	byValue := len(names(writes)) == 1
	var sides []store.Write
	for _, w := range slices.Backward(writes) {
		sameSide := func(s store.Write) bool { return s.Writer == w.Writer && (!byValue || s.To == w.To) }
		if len(sides) < 4 && !slices.ContainsFunc(sides, sameSide) {
			sides = append(sides, w)
		}
	}
	slices.SortFunc(sides, func(a, b store.Write) int {
		order := func(w store.Write) string {
			return fmt.Sprint(!writer.Is(p, w.Writer, rules.GitOps), w.Writer == "", w.Writer, w.To)
		}
		return strings.Compare(order(a), order(b))
	})
	return sides
}

// describe names the field, the sides and why they differ, and gives the fix.
func describe(p *detect.Pass, f *finding.Finding, path, pointer string, sides []store.Write) {
	f.Fight = &diagnosis.Fight{Path: path, Difference: difference(path, sides[0], sides[1])}
	var who, acts []string
	for i, side := range sides {
		name := writer.Name(p.Store, p.Rules, p.Subject, side)
		act := "sets it to " + writer.ShownAgainst(side.To, sides[(i+1)%len(sides)].To)
		if side.To == "" {
			act = "removes it"
		} else if sides[0].Reordered {
			act = "writes the items in its own order"
		}
		f.Fight.Sides = append(f.Fight.Sides, diagnosis.Side{Writer: name, Value: side.To})
		who, acts = append(who, name), append(acts, name+" "+act)
	}
	f.Because(diagnosis.FieldFight, finding.Counted, "%s keep overwriting %s", phrase.List(who), path)
	f.Facts["writers"] = strings.Join(who, ", ")
	f.Explain("On %s, %s", path, phrase.List(acts))
	if f.Fight.Difference != "" {
		f.Explain("The difference is %s", f.Fight.Difference)
	}
	unnamed := func(s store.Write) bool { return s.Writer == "" }
	if i := slices.IndexFunc(sides, unnamed); i >= 0 && len(names(sides)) > 1 {
		inferWriter(p, f, sides[i], writer.Is(p, sides[0].Writer, rules.GitOps))
	}
	advise(p, f, path, pointer, sides)
}

// inferWriter says what can be known of a side that managedFields does not name.
func inferWriter(p *detect.Pass, f *finding.Finding, side store.Write, gitOpsNamed bool) {
	f.Doubt(finding.PartlySeen)
	f.NotSeen = append(f.NotSeen, "the name of one writer; the API server's audit log has it")
	if side.To == "" {
		f.Explain("A write that only removes a field leaves no trace in managedFields")
	} else if len(p.Subject.Managers()) == 0 {
		f.Explain("The input holds no managedFields, which would name the other writer")
	}
	if owner := p.Subject.Parent(); owner != nil {
		f.Explain("The likeliest writer is the controller of its owner, %s", phrase.Object(owner.Ref()))
		if events := owner.Events(); len(events) > 0 && strings.Contains(events[0].Message, p.Subject.Name()) {
			f.AddEvent(events[0])
		}
		f.AddFix("Put the field into the template of "+phrase.Object(owner.Ref())+", "+
			"or tell its controller to preserve it", nil)
	} else if sources := p.Deployers(); len(sources) > 0 && !gitOpsNamed {
		f.Explain("The likeliest writer is %s, which deploys it", phrase.Object(sources[0].Ref()))
	}
	if hooks := writer.MutatingWebhooks(p.Store, p.Subject.Ref()); len(hooks) > 0 {
		f.Explain("It also passes through the mutating webhook %s, which never appears as a writer", phrase.List(hooks))
	}
}

// oneName tells two programs under one manager's name from one program that disagrees with itself.
func oneName(p *detect.Pass, f *finding.Finding, sides []store.Write) {
	name := sides[0].Writer
	f.Doubt(finding.PartlySeen)
	if name == "" {
		f.Why = f.Fight.Path + " keeps going back and forth"
		f.NotSeen = append(f.NotSeen,
			"managedFields, which name the writers; kubectl hides them without --show-managed-fields")
		return
	}
	f.Why = fmt.Sprintf("two writers named %s keep overwriting %s", name, f.Fight.Path)
	f.Fixes = nil
	copies, _ := p.Providers(topology.Request{Name: name, Writer: name})
	switch sources, manager := p.Deployers(), p.Rules.Manager(name); {
	case manager.Type == rules.GitOps && len(sources) > 1:
		f.Doubts = nil
		f.Explain("Both %s and %s deploy it", phrase.Object(sources[0].Ref()), phrase.Object(sources[1].Ref()))
		f.AddFix("Remove it from one of the two", nil)
	case manager.RollbackFix != "":
		f.Because(diagnosis.HotLoop, finding.Inferred,
			"%s keeps upgrading it and rolling it back, over %s", cmp.Or(manager.Title, name), f.Fight.Path)
		f.Fixes = append(f.Fixes, manager.Action(manager.RollbackFix, p.Subject.Ref(), ""))
	case len(copies) > 1:
		objectName := func(e *store.Entry) string { return phrase.Object(e.Ref()) }
		f.Explain("Both sides write as %s, and %s fit that name", name, phrase.ListOf(copies, objectName))
		f.AddFix("Remove one copy of the controller, or give each its own namespaces", nil)
	case sides[0].Reordered:
		f.Because(diagnosis.HotLoop, finding.Inferred, "%s keeps reordering %s", name, f.Fight.Path)
		f.AddFix("Make the controller sort the list before it writes", nil)
	default:
		f.Explain("Both sides write as %s: two copies of one controller, or one that serves two owners", name)
		f.AddFix("Look for a second copy of the controller, or a second object that manages this one",
			phrase.Kubectl("", "get", "deployments", "-A"))
	}
}
