package engine

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/rootspan/rootspan/internal/engine/internal/detect"
	"github.com/rootspan/rootspan/internal/engine/internal/detect/status"
	"github.com/rootspan/rootspan/internal/engine/internal/finding"
	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/knowledge/health"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/observation"
	"github.com/rootspan/rootspan/internal/model/phrase"
)

const (
	// answerTime is how long a controller is given to react to a new spec, where the status does not say which spec it
	// describes.
	answerTime = 10 * time.Second
	// oldFailure is the age at which a finished task's failure is no part of a namespace's rollout.
	oldFailure = time.Hour
)

// Progress is how far an object is on its way to ready.
type Progress struct {
	Ref   diagnosis.Ref
	Ready bool
	// Text says what it waits for, or with Ready what a person should know.
	Text string
	// Absent marks an object that is known not to exist, and Unseen one of which nothing is known at present.
	Absent, Unseen bool
	// HiddenKind is the kind whose gap makes it Unseen, if that is why.
	HiddenKind string
	// GaveUp marks an object whose own status says that it will get no further.
	GaveUp bool
}

// Progress says whether an object has become what its spec asks, as of the last Advance.
func (e *Engine) Progress(ref diagnosis.Ref) Progress {
	w, p := e.store, Progress{Ref: ref}
	entry := w.Get(ref.Kind, ref.Namespace, ref.Name)
	if entry == nil && !ref.BuiltIn() || entry != nil && entry.Group() != ref.Group() {
		entry = w.Find(ref)
	}
	switch known := entry != nil && entry.Known; {
	case w.Outage != nil || w.Silent():
		p.Unseen, p.Text = true, "the API server is out of reach"
	case w.Hidden(store.KindKey(ref), ref.Namespace):
		p.Unseen, p.HiddenKind, p.Text = true, ref.Kind, "its kind cannot be listed"
	case !known && w.Listed(store.KindKey(ref), ref.Namespace):
		p.Absent, p.Text = true, "it does not exist"
		if meant := e.misspelt(ref); meant != "" {
			p.Text += " (the closest is " + meant + ")"
		}
	case !known:
		p.Unseen, p.Text = true, "it has not been seen: its kind is not served, or cannot be listed"
	case store.IsWorkload(ref) && w.Hidden("Pod", ref.Namespace):
		p.Ref, p.Unseen, p.HiddenKind, p.Text = entry.Ref(), true, "Pod", "its pods cannot be listed"
	case !entry.Deleting().IsZero():
		p.Ref, p.Text = entry.Ref(), "it is being deleted"
	default:
		v := e.readiness(entry)
		p.Ref, p.GaveUp = entry.Ref(), e.gaveUp(entry, v)
		p.Ready = v.State != health.Waiting && v.State != health.Failed
		if v.State != health.Healthy {
			p.Text = phrase.Clip(strings.Trim(v.Signal+": "+v.Message, ": "), 240)
		}
	}
	return p
}

// misspelt returns the name of an object of the same kind and namespace that is a slip of the hand away, or nothing.
func (e *Engine) misspelt(ref diagnosis.Ref) string {
	typos := min(2, len(ref.Name)/3)
	var near []string
	for _, other := range e.store.InOrder(store.KindKey(ref), ref.Namespace) {
		name := other.Name()
		alike := max(len(name)-len(ref.Name), len(ref.Name)-len(name)) <= typos
		if other.Known && alike && phrase.Distance(ref.Name, name) <= typos {
			near = append(near, name)
		}
	}
	return phrase.Closest(ref.Name, near)
}

// gaveUp needs more than a word such as "invalid" or "Failed", after which many controllers try again.
func (e *Engine) gaveUp(entry *store.Entry, v health.Verdict) bool {
	stalled := slices.ContainsFunc(entry.Conditions(), func(c observation.Condition) bool {
		return c.True() && (c.Type == "Stalled" || strings.HasSuffix(c.Type, "Terminal"))
	})
	return v.State == health.Failed &&
		(v.Permanent || stalled || v.Final && (entry.BuiltIn() || status.IsTask(e.judge.rules, entry)))
}

// bySetting reports whether a rule went only by fields that a person sets.
func bySetting(v health.Verdict) bool {
	inStatus := func(path string) bool { return strings.HasPrefix(path, "status") }
	return len(v.Fields) > 0 && !slices.ContainsFunc(v.Fields, inStatus)
}

func waiting(why string) health.Verdict { return health.Verdict{State: health.Waiting, Signal: why} }

func (e *Engine) readiness(entry *store.Entry) health.Verdict {
	known := e.judge.rules.For(entry.Ref())
	v, rule := known.Health(entry.Object())
	if entry.BuiltIn() && (v.State != health.Failed || rule == nil || rule.Failed == "") {
		if v = health.Rollout(entry.Object()); v.State == health.Healthy && !v.Final && e.crashLoops(entry) {
			return waiting("its containers keep exiting")
		}
		return v
	}
	switch {
	case v.State == health.Paused && (health.AtRest(entry.Object()) || bySetting(v)):
		v.Signal = "paused: " + v.Signal
	case v.State == health.Paused:
		return waiting("it waits for a person or a timer (" + v.Signal + ")")
	case v.State == health.Healthy && !health.HasStatus(entry.Object()): // a rule says so, and the kind has no status
	case health.Stale(entry.Object()) || e.awaitsAnswer(entry):
		return waiting("its controller has not seen its latest spec")
	case v.State != health.Unknown:
	case health.HasStatus(entry.Object()):
		v.Signal = "no convention or rule says what its status means, so it counts as ready; " +
			"see `rootspan rules --help`"
	case known.Defines(health.Healthy) || status.Expected(e.store, entry):
		return waiting("it has no status yet")
	}
	return v
}

// crashLoops catches a pod with no readiness probe, which is ready for a moment in each run.
func (e *Engine) crashLoops(entry *store.Entry) bool {
	isOwnPod := func(pod *store.Entry) bool { return pod.Known && (!entry.IsPod() || pod == entry) }
	return slices.ContainsFunc(e.judge.findings[entry.Subject()], func(f *finding.Finding) bool {
		return f.Class == diagnosis.CrashLoop && f.Severity == diagnosis.Critical &&
			slices.ContainsFunc(f.Pods, isOwnPod)
	})
}

// awaitsAnswer is true for a moment after a write of the spec that no write of the status has followed.
func (e *Engine) awaitsAnswer(entry *store.Entry) bool {
	written, answered := detect.Later(entry.Created(), entry.SpecWritten()), time.Time{}
	for _, m := range entry.Managers() {
		if m.Subresource == "status" {
			answered = detect.Later(answered, m.Time)
		}
	}
	// Where the status is no subresource, the controller's own writes look like those of the spec.
	hasAnswered := !answered.Before(written) || answered.IsZero() && health.HasStatus(entry.Object())
	if hasAnswered || entry.Get("status.observedGeneration").Int() == entry.Generation() {
		return false
	}
	if written.After(e.store.Now) { // the API server's clock is ahead of ours
		written = entry.WatchedSince()
	}
	return e.store.Now.Sub(written) < answerTime
}

// Contents returns the objects of a namespace, or with "" of all, that have a readiness of their own.
// The objects are valid until the next Observe.
func (e *Engine) Contents(namespace string) []*observation.Object {
	var all []*observation.Object
	for _, kind := range e.store.Kinds() {
		for _, entry := range e.store.All(kind, namespace) {
			if entry.Namespace != "" && entry.Subject() == entry && entry.Deleting().IsZero() && e.counts(entry) {
				all = append(all, entry.Object())
			}
		}
	}
	return all
}

// counts leaves out objects that never get ready even in a healthy namespace, such as an old failed Job.
func (e *Engine) counts(entry *store.Entry) bool {
	v := health.Rollout(entry.Object())
	switch {
	case !entry.BuiltIn():
		v, _ = e.judge.rules.For(entry.Ref()).Health(entry.Object())
	case v.State == health.Unknown:
		return false
	case entry.Is("PersistentVolumeClaim"):
		class := e.store.Get("StorageClass", "", entry.Get("spec.storageClassName").Str)
		bindsLate := entry.Event("WaitForFirstConsumer") != nil ||
			class != nil && class.Get("volumeBindingMode").Str == "WaitForFirstConsumer"
		return v.State == health.Healthy || !bindsLate
	}
	task := entry.IsPod() || entry.BuiltIn() && entry.Kind == "Job" ||
		!entry.BuiltIn() && status.IsTask(e.judge.rules, entry)
	failedTask := task && v.State == health.Failed && v.Final
	return !failedTask || e.store.Now.Sub(cmp.Or(v.Since, entry.Created())) < oldFailure
}
