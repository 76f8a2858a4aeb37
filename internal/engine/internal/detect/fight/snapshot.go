package fight

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/rootspan/rootspan/internal/engine/internal/detect"
	"github.com/rootspan/rootspan/internal/engine/internal/detect/writer"
	"github.com/rootspan/rootspan/internal/engine/internal/finding"
	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/knowledge/rules"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/observation"
	"github.com/rootspan/rootspan/internal/model/phrase"
)

const (
	minGeneration = 100
	// slowestLead is the longest mean time between generations that is still too fast for a person's work.
	slowestLead = 12 * time.Minute
	// minHeals is how often a deployer must have put the same revision back.
	minHeals = 5
)

// fromSnapshot reports what can be told of a fight whose writes were not seen:
// a generation too high for the object's age.
func fromSnapshot(p *detect.Pass) {
	s := p.Subject
	if deploys := p.Rules.For(s.Ref()).Deploys(); deploys.SyncSucceeded != "" {
		unseenWrites(p, deploys)
		return
	}
	if s.Generation() < minGeneration || p.Age(s.Created()) == 0 || !generationIsSpec(p) {
		return
	}
	period := p.Age(s.Created()) / time.Duration(s.Generation())
	sources, theirManager := listingAsDrifted(p)
	corroborated := len(s.Drift()) > 0 && (len(sources) > 0 || writer.Is(p, applier(p), rules.GitOps))
	slowest := slowestLead
	if corroborated && len(sources) > 0 {
		slowest *= 6
	}
	if period > slowest || !stillWritten(p, period) {
		return
	}
	f := finding.New(diagnosis.ReconcileLoop, "seems to be fought over", s.Created())
	f.Rule, f.Facts["generation"] = "high-generation", int(s.Generation())
	f.AddEvidence(diagnosis.FromStatus, s.Ref(), time.Time{},
		"generation %d, created %s ago", s.Generation(), phrase.Duration(p.Age(s.Created())))
	f.Explain("It is at generation %d after %s, which is a change of spec about every %s",
		s.Generation(), phrase.Duration(p.Age(s.Created())), phrase.Duration(period))
	writers, undone := recentWriters(p, period), scaledBack(p)
	switch {
	case len(s.Drift()) > 0:
		drift := s.Drift()[0]
		applied := store.Write{
			Writer: cmp.Or(applier(p), theirManager, "kubectl apply"), To: drift.From, Reordered: drift.Reordered,
		}
		drifted := store.Write{Writer: drift.Writer, From: drift.From, To: drift.To, Difference: drift.Difference}
		describe(p, f, drift.Path, drift.Pointer, []store.Write{applied, drifted})
		f.AddEvidence(diagnosis.FromStatus, s.Ref(), time.Time{}, "%s was last applied as %s and is now %s", drift.Path,
			writer.ShownAgainst(drift.From, drift.To), writer.ShownAgainst(drift.To, drift.From))
	case undone != nil:
		f.Because(diagnosis.FieldFight, finding.Guessed, "its replicas are set up and down again")
		f.Explain("Its controller has reported %s %d times", phrase.Quote(undone.Message), undone.Count)
		f.AddEvent(undone)
		corroborated = true
	case len(writers) > 1:
		f.Because(diagnosis.FieldFight, finding.Guessed, "%s have both just written its spec", phrase.List(writers))
	default:
		f.Symptom = "seems to be rewritten without end"
		f.Because(diagnosis.HotLoop, finding.Guessed, "generation %d is far too high for its age", s.Generation())
		f.Explain("Its spec was last written by %s", cmp.Or(phrase.List(writers), "a writer that was not seen"))
		if tool, _ := p.Rules.DeployerOf(s.Object()); tool != nil {
			f.Explain("%s deploys it, and puts back what Git says whenever another writer changes a field",
				cmp.Or(tool.Title, "A GitOps tool"))
		}
	}
	if f.Basis, f.Doubts = finding.Guessed, nil; corroborated {
		f.Basis = finding.Inferred
	} else if len(sources) == 0 && (period > slowestLead/3 || s.Generation() < 3*minGeneration) {
		f.Severity = diagnosis.Info
	}
	for _, app := range sources {
		f.Explain("%s lists it as OutOfSync", phrase.Object(app.Ref()))
		f.AddEvidence(diagnosis.FromStatus, app.Ref(), time.Time{}, "%s is OutOfSync", phrase.Object(s.Ref()))
	}
	f.NotSeen = append(f.NotSeen, "the writes themselves, so this is a lead and no proof")
	f.AddInspection("To prove it, watch the writes and their writers", writer.Watch(s.Ref()))
	p.Report(f)
}

// scaledBack returns the event of one ReplicaSet being scaled down time after time, which no rollout does.
func scaledBack(p *detect.Pass) *store.Event {
	for _, event := range p.Subject.Events() {
		repeats := event.Count >= 2*minHeals && strings.HasPrefix(event.Message, "Scaled down")
		if repeats && p.Within(event.Last, slowestLead) {
			return event
		}
	}
	return nil
}

// generationIsSpec is false where something other than a change of spec is expected to raise the generation.
func generationIsSpec(p *detect.Pass) bool {
	s := p.Subject
	if s.BuiltIn() {
		ofReplicas := func(d observation.FieldChange) bool { return d.Path == "spec.replicas" }
		replicasDrift := slices.ContainsFunc(s.Drift(), ofReplicas)
		scales := func(m observation.Manager) bool { return m.Subresource == "scale" }
		hasScaler := writer.IsAutoscaled(p) || slices.ContainsFunc(s.Managers(), scales)
		if s.Kind == "Lease" || s.Kind == "HorizontalPodAutoscaler" {
			return false
		}
		return !hasScaler || replicasDrift && writer.Is(p, applier(p), rules.GitOps)
	}
	if p.Rules.For(s.Ref()).HasBusySpec() {
		return false
	}
	// Without a status subresource, every write of the status counts too.
	writesStatus := func(m observation.Manager) bool { return m.Subresource == "status" }
	if slices.ContainsFunc(s.Managers(), writesStatus) || len(s.Drift()) > 0 {
		return true
	}
	observed := s.Get("status.observedGeneration").Int() > 0 ||
		s.Get("status.conditions.0.observedGeneration").Int() == s.Generation()
	return len(s.Managers()) == 0 && observed
}

// stillWritten is false once the managers' times, or a watch, show that the writes have stopped.
func stillWritten(p *detect.Pass, period time.Duration) bool {
	s := p.Subject
	watched := s.WatchedSince()
	for _, field := range s.History().Fields {
		if len(field.Writes) > minReversals && !field.InStatus() {
			return false // the writes were seen, and judged as such
		} else if !field.InStatus() {
			watched = detect.Later(watched, field.Last().Time)
		}
	}
	if !watched.IsZero() && p.Outlasted(watched, max(3*period, slowestLead)) {
		return false
	}
	return len(s.Managers()) == 0 || len(recentWriters(p, period)) > 0
}

func recentWriters(p *detect.Pass, period time.Duration) []string {
	return names(slices.DeleteFunc(managerWrites(p.Subject), func(w store.Write) bool {
		return w.Subresource == "status" || w.Time.IsZero() || !p.Within(w.Time, max(3*period, slowestLead))
	}))
}

// managerWrites returns the last write of each manager in managedFields.
func managerWrites(e *store.Entry) (writes []store.Write) {
	for _, m := range e.Managers() {
		writes = append(writes, store.Write{Time: m.Time, Writer: m.Name, Subresource: m.Subresource})
	}
	return writes
}

// applier is the manager that applies manifests to the subject, a GitOps tool first.
func applier(p *detect.Pass) string {
	name := ""
	for _, m := range p.Subject.Managers() {
		if writer.Is(p, m.Name, rules.GitOps) || writer.Is(p, m.Name, rules.Person) && name == "" {
			name = m.Name
		}
	}
	return name
}

// listingAsDrifted returns the deployers that list the subject as out of sync, and the field manager of one of them.
func listingAsDrifted(p *detect.Pass) (sources []*store.Entry, manager string) {
	isSubject := func(ref diagnosis.Ref) bool { return ref.Kind == p.Subject.Kind && ref.Name == p.Subject.Name() }
	for _, source := range p.Deployers() {
		deploys := p.Rules.For(source.Ref()).Deploys()
		if slices.ContainsFunc(deploys.Drifted(source.Object()), isSubject) {
			sources, manager = append(sources, source), deploys.Manager
		}
	}
	return sources, manager
}

// unseenWrites reports a deployer that heals one revision again and again
// and stays out of sync. A write that a webhook undoes is never stored, so this is its only trace.
func unseenWrites(p *detect.Pass, deploys rules.Deploys) {
	app := p.Subject
	heals, since := int(deploys.Heals.Value(app.Object()).Int()), time.Time{}
	for _, field := range app.History().Fields {
		if field.Path != string(deploys.SyncStarted) {
			continue
		}
		if revised := writer.Revised(p, app); revised.After(field.First) {
			heals = max(heals, len(writer.After(field, revised)))
		} else {
			heals, since = max(heals, field.Total+1), field.First
		}
	}
	succeeded, drifted := deploys.SyncSucceeded.Value(app.Object()), deploys.Drifted(app.Object())
	finished := succeeded.Time()
	if heals < minHeals || len(drifted) == 0 || !succeeded.Exists() || !p.Within(finished, 2*slowestLead) {
		return
	}
	ref, tool := drifted[0], cmp.Or(p.Rules.Manager(deploys.Manager).Title, "its controller")
	f := finding.New(diagnosis.ReconcileLoop, "syncs without end", cmp.Or(since, finished))
	f.Rule, f.Relayed, f.Needs, f.Tally = "endless-self-heal", true, []diagnosis.Ref{ref}, heals
	f.Because(diagnosis.FieldFight, finding.Inferred, "%s is out of sync again after every sync", phrase.Object(ref))
	f.Explain("%s has applied one revision %d times, each with success", phrase.Capital(tool), heals)
	f.AddEvidence(diagnosis.FromStatus, app.Ref(), finished,
		"%d syncs of one revision; %s is OutOfSync", heals, phrase.Object(ref))
	if target := p.Find(ref); target != nil && len(target.Drift()) > 0 {
		d := target.Drift()[0]
		f.Explain("Its %s is applied as %s and stays %s",
			d.Path, writer.ShownAgainst(d.From, d.To), writer.ShownAgainst(d.To, d.From))
		applied, live := store.Write{To: d.From}, store.Write{From: d.From, To: d.To, Difference: d.Difference}
		f.Fight = &diagnosis.Fight{
			Path: d.Path, Difference: difference(d.Path, applied, live),
			Sides: []diagnosis.Side{{Writer: tool, Value: d.From}, {Writer: "an unnamed writer", Value: d.To}},
		}
	}
	if hooks := writer.MutatingWebhooks(p.Store, ref); len(hooks) > 0 {
		f.Explain("It passes through the mutating webhook %s. "+
			"A write that a webhook undoes is not stored and leaves no trace", phrase.List(hooks))
	}
	f.NotSeen = append(f.NotSeen, "the other side's writes")
	fix := cmp.Or(deploys.DiffFix, "See which field differs, then put the live value in Git")
	f.Fixes = append(f.Fixes, rules.FixFor(fix, app.Ref()))
	p.Report(f)
}
