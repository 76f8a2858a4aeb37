package dump

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/rootspan/rootspan/internal/model/observation"
	"github.com/rootspan/rootspan/internal/model/regex"
)

var previousName = regex.New(`(?i)(?:^|[^a-z])prev(?:ious)?(?:[^a-z]|$)`)

// tiedLog is a log whose owner is settled, and whose text is still packed.
type tiedLog struct {
	observation.Log
	parts []*heldLog
}

// tieAll gives each run of a container one log. Excerpts in one report are
// joined; otherwise a later copy replaces an earlier one.
func (s *store) tieAll(known *directory) ([]*tiedLog, error) {
	if s.logs.shortened > 0 {
		s.gaps.skipped("logs", 0, fmt.Sprintf(
			"only the last %d KiB of %d logs were kept; give fewer namespaces", shortTail>>10, s.logs.shortened))
	}
	var logs []*tiedLog
	byRun := map[observation.Log]*tiedLog{}
	all := lastRuns(s.logs.all)
	ties, isStated := make([]observation.Log, len(all)), map[observation.Ref]bool{}
	for i, held := range all {
		var err error
		if ties[i], err = s.tie(held, known); err != nil {
			return nil, err
		}
		if !ties[i].Assumed && !held.empty && (held.name != "" || held.file.understood == 0) {
			isStated[ties[i].Object] = true
		}
	}
	for i, held := range all {
		log := ties[i]
		// A guess must not displace a log whose owner is known.
		if log.Assumed && held.standing != aside && isStated[log.Object] {
			s.gaps.skipped(held.file.at.name, held.line,
				"the text beside the dump was not used, since the failing pod's log is given elsewhere")
			continue
		}
		if log.Assumed && log.Object.Name != "" {
			s.gaps.add(observation.Assumed, held.file.at.name, held.line, fmt.Sprintf(
				"this text was taken for the log of %s only because it stands beside it; "+
					"put `kubectl logs POD` on the line above it to say whose it is", log.Object))
		}
		run := log
		run.Assumed = false
		if log.Object.Name != "" {
			run.File = ""
		}
		switch before := byRun[run]; {
		case held.standing == aside:
			logs = append(logs, &tiedLog{log, []*heldLog{held}})
		case log.Object.Name == "" && held.standing == stray && !held.namesObject:
			s.gaps.skipped(held.file.at.name, held.line,
				"nothing says whose log the text beside the dump is, so it was not used; "+
					"if it is a pod's, put `kubectl logs POD` on the line above it")
		case log.Object.Name == "" && held.standing >= noise && len(s.snapshot)+len(s.timelines) > 0:
		case log.Object.Name == "" && !log.Client && held.file.at.depth > 1 && len(known.runners) > 0:
			s.gaps.skipped(held.file.at.name, 0, "a log of no pod in the input")
		case before == nil || log.Client:
			byRun[run] = &tiedLog{log, []*heldLog{held}}
			logs = append(logs, byRun[run])
		case before.parts[0].file == held.file && held.name == "":
			before.parts, before.Assumed = append(before.parts, held), before.Assumed || log.Assumed
		case !held.empty:
			*before = tiedLog{log, []*heldLog{held}}
		}
	}
	// The logs of troubled pods come last, so that they are the ones kept if the engine runs out of room for logs.
	isTroubled := func(log *tiedLog) bool { return known.isTroubled(log.Object) }
	quiet := slices.DeleteFunc(slices.Clone(logs), isTroubled)
	return append(quiet, slices.DeleteFunc(logs, func(log *tiedLog) bool { return !isTroubled(log) })...), nil
}

// tie works out whose log this is. The result has no text yet.
func (s *store) tie(held *heldLog, known *directory) (observation.Log, error) {
	log := observation.Log{
		File: s.redactor.Text(held.file.at.name), Client: held.client,
		Container: held.container, Previous: held.previous,
	}
	if log.Assumed = held.standing == aside; held.client || log.Assumed {
		return log, nil
	}
	var o *entry
	if held.name != "" {
		held.namespace = cmp.Or(held.namespace, held.file.namespace)
		log.Object = held.ref()
		o = known.ownerOf(held.owner)
		if o != nil && held.byCommand && log.Container == "" {
			log.Container = o.defaultContainer()
		}
	} else {
		text, err := s.textOf(held)
		if err != nil {
			return log, err
		}
		if o = known.guess(held, text); o == nil {
			o = known.byElimination(held, text)
			log.Assumed = o != nil && held.placed && !endsWithRun(text, o.state)
		}
		held.namesObject = held.standing == stray && len(known.runners) == 0 && known.namedIn(text)
		log.Previous = log.Previous || previousName.MatchString(held.file.at.base())
	}
	if o != nil {
		log.Object = o.Ref
		if log.Container == "" {
			log.Container = o.containerFor(held.file.at.base())
		}
	}
	return log, nil
}

func (o owner) ref() observation.Ref {
	ref := observation.Ref{APIVersion: "v1", Kind: o.kind, Namespace: o.namespace, Name: o.name}
	switch o.kind {
	case "Job", "CronJob":
		ref.APIVersion = "batch/v1"
	case "Deployment", "StatefulSet", "DaemonSet", "ReplicaSet":
		ref.APIVersion = "apps/v1"
	}
	if ref.Namespace == "" {
		ref.Namespace = "default"
	}
	return ref
}

// guess finds the owner of a log that does not state it, trying the surest
// signs first. It returns nil where they leave a choice.
func (d *directory) guess(held *heldLog, text string) *entry {
	if selector, err := labels.Parse(held.selector); err == nil && held.selector != "" {
		return pick(d.filter(func(e *entry) bool {
			inNamespace := held.namespace == "" || held.namespace == e.Namespace
			return e.isPod && e.state != nil && inNamespace && selector.Matches(e.state.Labels)
		}))
	}
	at := held.file.at
	if namedAsHostLog(at) || held.standing == noiseOfOutput {
		return nil
	}
	if held.standing == stray {
		return d.bySigns(held, text)
	}
	segments := at.segments()
	// If a file holds more than noise, its name describes the rest and says nothing of the noise.
	pathTells := held.standing != noise || held.file.understood == 0
	for i := len(segments) - 1; pathTells && i >= max(0, len(segments)-1-min(at.depth, 2)); i-- {
		if o := pickAmong(d.mentioned(segments[i], true), at.name); o != nil {
			return d.ownPod(o)
		}
	}
	if o := pickAmong(d.captioned(held.caption), held.caption); o != nil {
		return d.ownPod(o)
	}
	// Deep in a bundle, a log that its path does not tie is some other program's.
	if at.depth > 1 || held.standing == noise {
		return nil
	}
	if o := pick(slices.DeleteFunc(d.mentioned(text, false), func(o *entry) bool { return !o.troubled })); o != nil {
		return d.ownPod(o)
	}
	return nil
}

// byElimination ties a log with no sign of its owner to the only workload that can have written it.
func (d *directory) byElimination(held *heldLog, text string) *entry {
	if at := held.file.at; held.selector != "" || namedAsHostLog(at) || at.depth > 1 || held.standing >= noise {
		return nil
	}
	o := d.onlySuspect(held.file)
	if o == nil || held.standing == offered || held.mayFit && fitsFailure(text, o.state) {
		return o
	}
	return nil
}

// captioned returns the workloads whose log a caption may be introducing. If another workload fails,
// a healthy one is more often named as its peer, as in "it cannot reach db".
func (d *directory) captioned(caption string) []*entry {
	named := d.mentioned(caption, false)
	last := strings.TrimSpace(caption)
	last = last[strings.LastIndexByte(last, '\n')+1:]
	uncredited := func(o *entry) bool { return !credits(last, o.Name) }
	if credited := slices.DeleteFunc(slices.Clone(named), uncredited); len(credited) > 0 {
		return credited
	}
	if !slices.ContainsFunc(d.runners, func(o *entry) bool { return o.troubled }) {
		return named
	}
	return slices.DeleteFunc(named, func(o *entry) bool { return !d.ownPod(o).troubled && !o.troubled })
}

var (
	beforeAuthor = regex.New(`(?i)\b(?:logs?|output|errors?)(?: \w+)? (?:of|from|for|in|on)(?: the| my| our)?` +
		`(?: pod| container)?[\W]*(?:pod/)?$|^\W*(?:from|in|on) (?:the |pod )*\W*$`)
	afterAuthor = regex.New(`(?i)^\W{0,2}(?:'s)?(?: pod| container)?(?:'s)? (?:only |just |then )?` +
		`(?:logs?|logged|says|said|prints|shows|reports|output|has)\b`)
)

// credits reports whether a sentence gives a name as that of a log's writer.
func credits(sentence, name string) bool {
	before, after, found := strings.Cut(sentence, name)
	alone := !strings.ContainsFunc(before+after, unicode.IsLetter)
	return found && (alone || beforeAuthor.MatchString(before) || afterAuthor.MatchString(after))
}

// bySigns ties stray text to a failing pod that it names, or whose run ended as the text does.
func (d *directory) bySigns(held *heldLog, text string) *entry {
	words := nameWords(held.caption + text)
	return pick(d.filter(func(e *entry) bool {
		return e.isPod && e.troubled &&
			(endsWithRun(text, e.state) || strings.Contains(e.Name, "-") && slices.Contains(words, e.Name))
	}))
}

// pickAmong narrows candidates of several workloads by what else context says.
func pickAmong(candidates []*entry, context string) *entry {
	for _, keep := range []func(*entry) bool{
		func(*entry) bool { return true },
		func(o *entry) bool { return o.isPod },
		func(o *entry) bool { return strings.Contains(context, o.Namespace) },
		func(o *entry) bool { return o.troubled },
	} {
		if o := pick(slices.DeleteFunc(slices.Clone(candidates), func(o *entry) bool { return !keep(o) })); o != nil {
			return o
		}
	}
	return nil
}

// onlySuspect is the one workload that the person who saved the input was looking at.
func (d *directory) onlySuspect(file *scroll) *entry {
	for _, keep := range []func(*entry) bool{
		func(e *entry) bool { return e.file == file && e.troubled && e.detailed },
		func(e *entry) bool { return e.file == file && e.troubled },
		func(e *entry) bool { return e.troubled && e.detailed },
		func(e *entry) bool { return e.partial && e.detailed },
		func(e *entry) bool { return e.troubled },
		// A healthy row that somebody pasted is seldom the pod whose log they read.
		func(e *entry) bool {
			return e.detailed || !e.isPod || e.state == nil || !e.state.Condition("Ready").True()
		},
	} {
		if candidates := d.filter(keep); len(candidates) > 0 {
			return d.ownPod(pick(candidates))
		}
	}
	return nil
}
