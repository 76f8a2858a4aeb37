package report

import (
	"strings"
	"sync"

	"github.com/rootspan/rootspan/internal/knowledge/classifier"
	"github.com/rootspan/rootspan/internal/knowledge/logread"
	"github.com/rootspan/rootspan/internal/knowledge/signature"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/phrase"
	"github.com/rootspan/rootspan/internal/model/regex"
)

// Weight says how much an error tells.
type Weight int

// The weights, from one that only has the form of an error to one that a signature knows.
const (
	Unread Weight = iota + 1
	Likely
	Vague
	Classified
	Known
)

// Error is one that a report quotes. It has a Match, or Words, or neither.
type Error struct {
	logread.Reading
	Words  classifier.Answer
	Weight Weight
	// Last marks the one that its block ends with.
	Last bool
}

// errorForm tells an error from a sentence about one.
var errorForm = regex.New(`(?i)(?:error|exception|fail(?:ed|ure)|fatal|denied|forbidden|cannot|could not|unable to)\b` +
	`[^:\n]{0,80}(?:: |=")\S|\b(?-i:ERROR|FATAL|E\d{4})\b`)

// errorsIn reads a block of text. One that is set off as a quotation may be a single error, wrapped.
func errorsIn(block string, setOff bool, rules signature.Catalogue) (found []Error) {
	const wrappedLines = 8
	readings := logread.Parse(block).Errors(rules)
	if strings.Count(block, "\n") <= wrappedLines && len(readings) > 0 && (setOff || len(readings) == 1) {
		whole := phrase.OneLine(strings.ReplaceAll(block, "\\\n", " "))
		readings = append(readings, logread.Reading{Line: whole, Around: whole, Match: rules.Match(whole)})
	}
	for i, r := range readings {
		if e := weigh(r, setOff); e.Weight > 0 {
			e.Last = i == len(readings)-1
			found = append(found, e)
		}
	}
	return found
}

func weigh(r logread.Reading, setOff bool) Error {
	if m := Recognize(r.Around, r.Match); m != r.Match {
		r.Line, r.Match = r.Around, m
	}
	e := Error{Reading: r}
	if r.Match != nil && r.Match.Rank > signature.Vague {
		e.Weight = Known
		return e
	}
	if isError := r.Uncaught || errorForm.MatchString(r.Around) && (r.Failed || setOff); !isError {
		return Error{}
	}
	switch e.Words = classifier.Read(r.Line); {
	case e.Words.Sure && (r.Match == nil || !r.Match.Target.Known()):
		e.Match, e.Weight = nil, Classified
	case r.Match != nil:
		e.Weight = Vague
	case e.Words.Cause != "" || r.Uncaught:
		e.Weight = Likely
	default:
		e.Weight = Unread
	}
	return e
}

// Recognize returns the match of one of Kubernetes' own messages, where that says more than a signature's, and else the
// signature's.
func Recognize(text string, known *signature.Match) *signature.Match {
	m := ofKubernetes().Match(text)
	// The call that fails within a probe's message is the kubelet's own.
	ofProbe := m != nil && (m.Cause == diagnosis.LivenessProbe || m.Cause == diagnosis.ReadinessProbe)
	if ofProbe || m != nil && (known == nil || known.Rank == signature.Vague) {
		return m
	}
	return known
}

// ofKubernetes has the messages that detectors read from events and statuses, for where they are quoted alone.
var ofKubernetes = sync.OnceValue(func() (all signature.Catalogue) {
	for _, message := range []struct {
		cause          diagnosis.Cause
		pattern, title string
	}{
		{diagnosis.InsufficientResources,
			`(?:nodes (?:are )?available.*|\d )\b(?:Insufficient (?P<what>[\w./-]*\w)|Too many (?P<what>pods)).*`,
			"no node has enough {what}"},
		{diagnosis.VolumeUnbound,
			`unbound (?:immediate )?PersistentVolumeClaims.*|no persistent volumes available for this claim.*`,
			"a claim has no volume"},
		{diagnosis.PlacementConstraints,
			`(?:nodes (?:are )?available|\d node\(s\) (?:didn.t|had)).*` +
				`(?:affinity|taint|selector|topology|free ports).*`,
			"the pod's placement rules leave it no node"},
		{diagnosis.VolumeUnbound,
			`failed to provision volume`,
			"a provisioner makes no volume"},
		{diagnosis.VolumeAttach,
			`(?:Mount|Attach)Volume\.\w+ failed|Unable to (?:attach or )?mount volumes`,
			"a volume cannot be attached or mounted"},
		{diagnosis.PodNetwork,
			`failed to (?:set ?up|destroy) network for sandbox|create pod (?:network )?sandbox`,
			"a pod's sandbox cannot be set up"},
		{diagnosis.Evicted,
			`The node (?:was low on resource|had condition): \[?(?P<what>[\w-]+)`,
			"its node evicts it for {what}"},
		{diagnosis.Evicted,
			`ephemeral local storage usage exceeds|Usage of EmptyDir volume \S+ exceeds`,
			"it is evicted at its storage limit"},
		{diagnosis.NodeNotReady,
			`Kubelet stopped posting node status|PLEG is not healthy`,
			"a node's kubelet does not report it well"},
		{diagnosis.OutOfMemory,
			`reason\W{1,4}OOMKilled|\d/\d +OOMKilled|Memory cgroup out of memory`,
			"it is killed for memory"},
		{diagnosis.LivenessProbe,
			`(?:Liveness|Startup) probe failed:|\bliveness\b[^:]{0,30}: Get |` +
				`failed (?:liveness|startup) probe|is unhealthy, it will be killed`,
			"its liveness or startup probe fails"},
		{diagnosis.ReadinessProbe,
			`Readiness probe failed:`,
			"its readiness probe fails"},
		{diagnosis.Finalizer,
			`has finalizers remaining: (?P<what>[\w./-]+)`,
			"its deletion waits for the finalizer {what}"},
		{diagnosis.DeadlineExceeded,
			`exceeded its progress deadline|Job was active longer than specified deadline`,
			"its deadline has passed"},
	} {
		rule := &signature.Rule{ID: "quoted-message", Cause: message.cause, Title: message.title}
		if err := rule.SetPattern(message.pattern); err != nil {
			panic(err)
		}
		all = append(all, rule)
	}
	return all
})
