// Package recreate reports objects that are deleted and made again, over and
// over, under one name or under generated ones.
//
// Pods that a rollout, a scale-down or a finished Job removes are no loop: the
// owner's spec must have stayed the same while its young children were lost.
//
// Objects with a generateName and no owner look like a CI system's. They count only where each replaces the last,
// and they are pods that never started, custom resources, or made by a GitOps tool.
package recreate

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/rootspan/rootspan/internal/engine/internal/detect"
	"github.com/rootspan/rootspan/internal/engine/internal/detect/writer"
	"github.com/rootspan/rootspan/internal/engine/internal/finding"
	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/knowledge/logread"
	"github.com/rootspan/rootspan/internal/knowledge/rules"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/phrase"
	"github.com/rootspan/rootspan/internal/model/regex"
)

const (
	minLives = 4
	// longestLife keeps out objects that are only rebuilt now and then.
	longestLife = 20 * time.Minute
	minCreates  = 20
	// handOver is how far apart the deletion of one object and the creation of its replacement may be.
	handOver  = 15 * time.Second
	madeAgain = "is deleted and made again without end"
)

// Detector reports recreate loops.
var Detector = &detect.Detector{ID: "recreate", Run: run}

func run(p *detect.Pass) {
	if p.Subject.IsSeries() {
		sameGenerateName(p)
	} else if !sameName(p) && !fromSnapshot(p) && p.Subject.Known && !lostChildren(p) {
		fromEvents(p)
	}
}

func sameName(p *detect.Pass) bool {
	s := p.Subject
	births := lastSpell(s.History().Births)
	needed, rerun := minLives, s.Kind == "Job" && !expires(p)
	if writer.Is(p, s.Creator(), rules.Person) || rerun || s.IsPod() {
		needed = 2 * minLives // a person trying things, or a hook that runs at each sync
	}
	if len(births) < needed || s.Kind == "Lease" || !writer.Ongoing(p, births) {
		return false
	}
	if rerun && writer.MayFollowCommits(p, s.Creator(), births) {
		return false
	}
	f := start(madeAgain, births)
	f.Because(diagnosis.RecreateLoop, finding.Counted,
		"%s makes it anew about every %s", cmp.Or(s.Creator(), "a controller"), period(births))
	f.Explain("%s was made %d times in %s, each time with a new UID", phrase.Object(s.Ref()), len(births), span(births))
	f.AddEvidence(diagnosis.FromChange, s.Ref(), births[len(births)-1],
		"created again by %s", cmp.Or(s.Creator(), "a writer that was not seen"))
	if expires(p) {
		f.Explain("Its ttlSecondsAfterFinished removes it once it has run, and %s finds it missing and runs it again",
			s.Creator())
		f.AddFix("Take ttlSecondsAfterFinished out of the Job in Git", nil)
	} else {
		findDeleter(p, f)
	}
	p.Report(f)
	return true
}

// expires is true of a Job that deletes itself while a repository says that it must exist. A hook is meant to.
func expires(p *detect.Pass) bool {
	s := p.Subject
	isHook := func(key string) bool { return strings.HasSuffix(key, "/hook") }
	return s.Get("spec.ttlSecondsAfterFinished").Exists() && writer.Is(p, s.Creator(), rules.GitOps) &&
		!slices.ContainsFunc(slices.Collect(maps.Keys(s.Annotations().Map())), isHook)
}

func lastSpell(times []time.Time) []time.Time {
	for i := len(times) - 1; i > 0; i-- {
		if times[i].Sub(times[i-1]) > longestLife {
			return times[i:]
		}
	}
	return times
}

// perTask fits the kinds whose objects are usually made for one task each.
var perTask = regex.New(`Pod|Run|Job|Task|Work|Build|Machine|Node|Claim|Server|Backup|Snapshot|Session|Report|Scan` +
	`|Schedule|Cron|Set|Pool|Fleet|Pipeline|Application`)

func lostChildren(p *detect.Pass) bool {
	s := p.Subject
	losses := s.History().Losses
	if len(losses) < minLives || s.Kind == "CronJob" || s.Kind == "Job" {
		return false
	}
	if s.Kind == "DaemonSet" && len(p.InOrder("Node", "")) > len(losses)*minLives {
		return false
	}
	chain, times := replacements(losses)
	last := chain[len(chain)-1]
	// Runners and workers are made for one task each. So a custom resource's children count only if they
	// never got ready, or if they are of another kind and are deleted fast.
	served := !store.IsWorkload(s.Ref()) && slices.ContainsFunc(chain, func(l store.Loss) bool { return l.WasReady })
	manyLost := len(chain) >= 2*minLives-1
	if served && manyLost && !perTask.MatchString(last.Ref.Kind+" "+s.Kind) && !s.Get("spec.replicas").Exists() {
		served = times[len(times)-1].Sub(times[0]) > longestLife
	}
	// A node that counts as drifted soon after it is made shows that the next will too.
	notDrifted := func(l store.Loss) bool { return !strings.Contains(l.Eviction, "Drifted") }
	served = served && slices.ContainsFunc(chain, notDrifted)
	if len(chain) < minLives || served || !writer.Ongoing(p, times) {
		return false
	}
	if last.Created.Before(chain[1].Time.Add(-time.Second)) {
		return false
	}
	f := start("keeps replacing its "+phrase.Plural(last.Ref.Kind), times)
	f.Because(diagnosis.RecreateLoop, finding.Counted,
		"one is deleted about every %s, soon after it is made", period(times))
	f.Explain("%d were deleted within %s, with no change of its spec", len(chain), span(times))
	sawLosses(f, chain)
	findDeleter(p, f)
	p.Report(f)
	return true
}

// replacements returns the latest losses in which each object was made after the one before, and their times.
// That order tells a loop from one batch being deleted.
func replacements(losses []store.Loss) ([]store.Loss, []time.Time) {
	last := losses[len(losses)-1]
	chain := []store.Loss{last}
	for _, loss := range slices.Backward(losses[:len(losses)-1]) {
		next := chain[0]
		alike := loss.Ref.Kind == last.Ref.Kind && loss.Generation == last.Generation
		if alike && next.Created.After(loss.Created) && next.Time.Sub(loss.Time) <= longestLife+10*time.Minute {
			chain = slices.Insert(chain, 0, loss)
		}
	}
	times := make([]time.Time, len(chain))
	for i, loss := range chain {
		times[i] = loss.Time
	}
	return chain, times
}

// sameGenerateName reports ownerless objects that one controller makes one after another, each in place of the last.
func sameGenerateName(p *detect.Pass) {
	s := p.Subject
	if len(s.History().Losses) == 0 {
		return
	}
	chain, times := replacements(s.History().Losses)
	last := chain[len(chain)-1]
	// A CI runner makes a ConfigMap, a Secret and a Service for each job.
	perJob := s.BuiltIn() && s.Kind != "Pod" && !writer.Is(p, last.Creator, rules.GitOps)
	if len(chain) < 2*minLives || writer.Is(p, last.Creator, rules.Person) || perJob || !writer.Ongoing(p, times) {
		return
	}
	// Objects made for separate tasks overlap or leave long gaps.
	// One of a per-task kind is meant to go once it has served.
	for i, loss := range chain[1:] {
		gap, life := loss.Created.Sub(chain[i].Time), loss.Time.Sub(loss.Created)
		replacesLast := loss.Creator == last.Creator && gap >= -handOver && gap <= max(life, handOver)
		if !replacesLast || loss.WasReady && perTask.MatchString(s.Kind) {
			return
		}
	}
	f := start(madeAgain, times)
	f.Because(diagnosis.RecreateLoop, finding.Inferred,
		"%s makes a new one about every %s", cmp.Or(last.Creator, "a controller"), period(times))
	f.Explain("%d with this generateName and no owner were deleted within %s, each in turn replaced by the next",
		len(chain), span(times))
	sawLosses(f, chain)
	f.AddFix("Give it a fixed name, or find why its maker does not recognise the one that it has made",
		phrase.Kubectl(s.Namespace, "get", phrase.Resource(s.Ref()), "--watch", "--output-watch-events"))
	findDeleter(p, f)
	p.Report(f)
}

func sawLosses(f *finding.Finding, chain []store.Loss) {
	for _, loss := range chain[len(chain)-min(len(chain), 3):] {
		f.AddEvidence(diagnosis.FromChange, loss.Ref, loss.Time,
			"deleted %s after it was created", phrase.Duration(loss.Time.Sub(loss.Created)))
	}
}

// fromEvents finds a loop from the count of creations, for when the deletions were not watched.
func fromEvents(p *detect.Pass) {
	s := p.Subject
	if s.Kind != "Deployment" && s.Kind != "StatefulSet" || len(s.History().Losses) > 0 {
		return
	}
	longWatched := !s.WatchedSince().IsZero() && p.Outlasted(s.WatchedSince(), longestLife)
	if longWatched || writer.IsAutoscaled(p) {
		return
	}
	if len(p.Evictions(s)) > 0 {
		return // the kubelet ended them
	}
	isSetWithEvents := func(child *store.Entry) bool {
		return len(child.History().Events) > 0 && child.Kind == "ReplicaSet"
	}
	sets := s.ChildrenThat(isSetWithEvents)
	for _, maker := range append(sets, s) {
		event := maker.Event("SuccessfulCreate")
		if event == nil || int64(event.Count) < max(minCreates, 5*s.Get("spec.replicas").Int(), 2*s.Generation()) {
			continue
		}
		every := event.Last.Sub(event.First) / time.Duration(event.Count)
		if every > longestLife/2 || !p.Within(event.Last, max(3*every, 6*time.Minute)) {
			continue
		}
		f := finding.New(diagnosis.ReconcileLoop, "keeps replacing its Pods", event.First)
		f.Tally = event.Count
		f.Because(diagnosis.RecreateLoop, finding.Inferred,
			"it has made %d, one about every %s, with no change of spec", event.Count, phrase.Duration(every))
		f.AddEvent(event)
		findDeleter(p, f)
		p.Report(f)
		return
	}
}

func start(symptom string, times []time.Time) *finding.Finding {
	f := finding.New(diagnosis.ReconcileLoop, symptom, times[0])
	f.Tally = len(times)
	for _, at := range times {
		f.Timeline = append(f.Timeline, diagnosis.Moment{Time: at, Text: "replaced"})
	}
	return f
}

// findDeleter looks for who deletes it and why. A deletion names no writer, so only a log or an event can say.
func findDeleter(p *detect.Pass, f *finding.Finding) {
	s := p.Subject
	if owners := s.Owners(); len(owners) > 0 {
		f.Explain("It belongs to %s", phrase.Object(owners[0]))
	}
	for _, loss := range slices.Backward(s.History().Losses) {
		if loss.Eviction != "" {
			f.Explain("An event of %s says %s", loss.Ref.Name, phrase.Quote(loss.Eviction))
			f.AddEvidence(diagnosis.FromEvent, loss.Ref, loss.Time, "%s", loss.Eviction)
			f.AddFix("Make the rule behind that eviction agree with where and how the pods are made, "+
				"or exempt them from it", nil)
			return
		}
	}
	for _, log := range p.LogsNaming(s) {
		for _, line := range slices.Backward(log.Parsed().About(s.Name()).Lines()) {
			if words := phrase.Words(line); slices.ContainsFunc(words, isDeletion) {
				f.Message = logread.Parse(line).Message()
				f.Explain("The log of %s says %s", log.Object.Name, phrase.Quote(f.Message))
				f.AddEvidence(diagnosis.FromLog, log.Object, log.Time, "%s", line)
				f.AddFix("Remove the reason that this log gives, "+
					"by undoing the last change to the object or its owner", nil)
				return
			}
		}
	}
	f.NotSeen = append(f.NotSeen, "who deletes it, which only the audit log records")
}

var deletionWords = []string{
	"recreating", "recreate", "deleting", "deleted", "evicting", "evicted", "pruning", "pruned",
}

func isDeletion(word string) bool {
	return slices.Contains(deletionWords, word)
}

func span(times []time.Time) string { return phrase.Duration(times[len(times)-1].Sub(times[0])) }

func period(times []time.Time) string {
	return phrase.Duration(times[len(times)-1].Sub(times[0]) / time.Duration(len(times)-1))
}
