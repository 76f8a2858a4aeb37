// Package finding is what a detector says of one object.
//
// A Finding has two parts. Its typed fields are all that may decide anything.
// Its Wording is only ever added to, and is read by packages remedy and explain alone.
package finding

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/knowledge/classifier"
	"github.com/rootspan/rootspan/internal/knowledge/logread"
	"github.com/rootspan/rootspan/internal/knowledge/signature"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/phrase"
)

// Stage is how far a pod got, which limits what can be to blame.
type Stage int

// The stages. NoStage is for findings that are not about pods.
const (
	NoStage Stage = iota
	Creating
	Scheduling
	Mounting
	Networking
	Pulling
	Running
	Terminating
)

// The finer causes that more than one package knows of.
const (
	FileServer   diagnosis.Cause = "volume_attach.file_server"
	VolumeHeld   diagnosis.Cause = "volume_attach.held"
	FillsNode    diagnosis.Cause = "evicted.fills_node"
	RollbackLoop diagnosis.Cause = "hot_loop.rollback"
	OldSchema    diagnosis.Cause = "version_mismatch.schema"
	Overloaded   diagnosis.Cause = "node_not_ready.overloaded"
	ServiceProxy diagnosis.Cause = "pod_network.service_proxy"
)

// Finding is what is wrong with one subject.
type Finding struct {
	Root diagnosis.Ref
	// Subject is nil where the root is no object that was seen.
	Subject *store.Entry
	// Pods are those that fail in this way, the one explained first.
	Pods     []*store.Entry
	Class    diagnosis.Class
	Cause    diagnosis.Cause
	Severity diagnosis.Severity
	Since    time.Time
	Stage    Stage
	// Basis is what the cause rests on, and Doubts what speaks against it. They give the confidence.
	Basis  Sign
	Doubts []Sign
	// Rule names the detector or rule behind the cause.
	Rule, Runbook, Team string
	// Tally is a count, such as of restarts, whose order of magnitude is worth a new revision.
	Tally int

	Timeline []diagnosis.Moment
	Fight    *diagnosis.Fight
	Trigger  *diagnosis.Evidence

	Detail
	Flags
	Wording
}

// Detail holds the particulars by which a finding is tied to other objects. Any may be zero.
type Detail struct {
	Container, Image string
	ExitCode         int32
	// Message is the error as it was written, Match the signature that fits it, and Target where the failed call went.
	Message string
	Match   *signature.Match
	Target  signature.Target
	// CalledAt is set on a Culprit: it is where the call of the finding that accuses it went.
	CalledAt signature.Target
	// Around is what stands beside Message in the log, and Topic what the two are about.
	Around string
	Topic  signature.Topic
	// Policy is the NetworkPolicy that blocks that call.
	Policy diagnosis.Ref
	// Culprit is a fault in another object that only this failure shows, such as a Service's wrong targetPort.
	Culprit *Finding
	// WrongSetting is the object that holds the address of that call, where the address is what is wrong.
	WrongSetting diagnosis.Ref
	// LastFailed is when a call was last seen to fail, for a program that keeps running.
	LastFailed time.Time
	// Needs lists the objects that it waits for, and Missing is the one that does not exist or lacks a key.
	Needs   []diagnosis.Ref
	Missing diagnosis.Ref
	// Callees are those to which its spans show slow or failed calls. Delay is what it adds to the average request.
	Callees []diagnosis.Ref
	Delay   time.Duration
	// Awaits lists the names by which it asks for a program: a provisioner, a finalizer, a taint, a device.
	Awaits []string
	// Resource is what it lacks or uses up, and Node the node that it fills or keeps from being drained.
	Resource, Node string
	// Constraint is the label that no node has, or the taints that keep it off them all.
	Constraint string
	// Field is the path that keeps being written.
	Field string
	// Release and Scope are the release and the namespace that an installer was working on.
	Release, Scope string
}

// Flags say what part a finding may play.
type Flags struct {
	// InGracePeriod marks what is still within its usual time.
	InGracePeriod bool
	// Retrying marks a crash loop that is in its grace period only because what it calls has just come up, or was just
	// changed.
	Retrying bool
	// Relayed marks an object that may only be passing on the trouble of what it owns or names.
	Relayed bool
	// Overdue marks a deadline that ran out, so that what it waited for has no grace period any more.
	Overdue bool
	// Advisory marks an object that still works. It can be the root cause only for objects that it controls.
	Advisory bool
	// Slow marks a probe, or a call of the kubelet's own, that got no answer in time.
	Slow bool
	// FailsWork marks a workload whose pods are ready and cannot do their work.
	FailsWork bool
	// Traced marks what an application's spans show.
	Traced bool
	// OnlySymptom marks what is worth telling only under the fault of something that it calls.
	OnlySymptom bool
	// Isolated marks a fault in the object's own spec, which no repair elsewhere would mend.
	Isolated bool
	// Waiting marks a container that keeps running and says that it waits, or an init container that waits silently.
	Waiting bool
	// Changed marks a Trigger that did more than restart the pods.
	Changed bool
	// NoError marks a Message that is only the last line of a log.
	NoError bool
	// ByWords marks a cause that the classifier gave.
	ByWords bool
	// NamedByError marks a root that was not seen, and is known from the error's own words.
	NamedByError bool
	// Undated marks an onset that is only the object's creation, as nothing says when the fault began.
	Undated bool
	// LogUnread marks a cause that could be more exact if the log arrived.
	LogUnread bool
	// Installer marks the failure of a client outside the cluster, and RowOnly a pod that was seen in a table and
	// nowhere else.
	Installer, RowOnly bool
}

// New starts a finding whose cause is not known yet.
func New(class diagnosis.Class, symptom string, since time.Time) *Finding {
	return &Finding{
		Class: class, Since: since, Cause: diagnosis.Unknown, Basis: Guessed, Severity: diagnosis.Warning,
		Wording: Wording{Symptom: symptom, Facts: map[string]any{}},
	}
}

// Because sets the cause, and what it rests on.
func (f *Finding) Because(cause diagnosis.Cause, basis Sign, why string, args ...any) {
	f.Cause, f.Basis, f.Doubts, f.Why = cause, basis, nil, fmt.Sprintf(why, args...)
	f.OwnCheck, f.WrongIf = false, diagnosis.Action{}
}

// Adopt takes the cause from a signature, with its explanation and its fix for that object.
func (f *Finding) Adopt(m *signature.Match, object diagnosis.Ref) {
	f.Because(m.Cause, Recognized, "%s", m.Fill(m.Title))
	if m.Rank == signature.Vague {
		f.Doubt(VagueError)
		// A vague title says less than the error itself.
		if !m.Target.Known() {
			f.Why += " (" + phrase.Clip(m.Innermost(), 110) + ")"
		}
	}
	f.Match, f.Target, f.Rule, f.Runbook, f.Team = m, m.Target, m.ID, m.Runbook, m.Team
	f.Message = cmp.Or(f.Message, m.Text)
	if f.Class != diagnosis.CrashLoop {
		f.Class = m.Class()
	}
	f.Explain("%s", m.Fill(m.Explanation))
	if m.Target.Known() {
		f.Facts["endpoint"] = m.Target.String()
	}
	f.OwnCheck = m.OwnCheck
	if m.WrongIf != "" {
		f.WrongIf = m.ActionOn(diagnosis.Verify, m.WrongIf, object)
	}
	if m.Fix != "" {
		f.Fixes = append(f.Fixes, m.ActionOn(diagnosis.Fix, m.Fix, object))
	}
}

// AdoptWords takes the cause from the words of its Message.
func (f *Finding) AdoptWords(answer classifier.Answer) {
	basis := Guessed
	if answer.Sure {
		basis = Classified
	}
	f.Because(answer.Cause, basis, "%s", logread.Gist(f.Message))
	f.ByWords, f.Fixes, f.Match = true, nil, nil
	f.Explain("No signature fits that, so the cause is taken from its words (%s)", strings.Join(answer.Words, ", "))
}

// Pod is the pod that was explained, or nil.
func (f *Finding) Pod() *store.Entry {
	if len(f.Pods) == 0 {
		return nil
	}
	return f.Pods[0]
}

// Nodes returns the nodes of its pods in order, or the node that it is about.
func (f *Finding) Nodes() (nodes []string) {
	if f.Root.Is("Node") {
		return []string{f.Root.Name}
	}
	nodes = slices.Grow(nodes, len(f.Pods))
	for _, pod := range f.Pods {
		nodes = append(nodes, pod.NodeName())
	}
	slices.Sort(nodes)
	return slices.Compact(nodes)
}

// Captured returns what a named group of its signature captured, if anything.
func (f *Finding) Captured(group string) string {
	if f.Match == nil {
		return ""
	}
	return f.Match.Group(group)
}

// Is reports whether the cause is one of these, or a finer form of one.
func (f *Finding) Is(causes ...diagnosis.Cause) bool {
	return slices.Contains(causes, f.Cause.Base()) || slices.Contains(causes, f.Cause)
}

// IsLoop reports whether it is a reconcile loop.
func (f *Finding) IsLoop() bool { return f.Class == diagnosis.ReconcileLoop }

// IsVague reports whether the cause says little more than that it does not work.
func (f *Finding) IsVague() bool {
	return f.Is(diagnosis.Unknown, diagnosis.NoProgress, diagnosis.DeadlineExceeded)
}

// IsCall reports whether the cause is a call that got no proper answer, so that its target may be to blame.
func (f *Finding) IsCall() bool { return IsCall(f.Cause) }

// WasNotReached is true of a call that never reached a program. That program cannot have passed on another's fault.
func (f *Finding) WasNotReached() bool {
	return f.IsCall() && !f.Is(diagnosis.ResponseTimeout,
		"connection_refused.reset", "connection_refused.not_serving", "connection_refused.registry")
}

// IsTurnedAway is true of a call that reached a server, such as a database, which will not do what it is asked.
func (f *Finding) IsTurnedAway() bool {
	return f.Is("unauthorized.password", "forbidden.database", "forbidden.writes", "missing_reference.database",
		"rate_limited.connections", "wrong_endpoint.replica", "out_of_memory.server")
}

// Accuse sets and returns a new Culprit on an object, with this finding's onset and quoted error.
func (f *Finding) Accuse(e *store.Entry, symptom string) *Finding {
	c := New(diagnosis.Stuck, symptom, f.Since)
	c.Root, c.Subject, c.Undated, c.CalledAt = e.Ref(), e, f.Undated, f.Target
	fromLog := func(seen diagnosis.Evidence) bool { return seen.Source == diagnosis.FromLog }
	if i := slices.IndexFunc(f.Evidence, fromLog); i >= 0 {
		c.Evidence = append(c.Evidence, f.Evidence[i])
		c.Explain("The log of %s says %s", phrase.Object(f.Root), phrase.Quote(f.Evidence[i].Text))
	}
	if f.Target.Known() {
		c.Facts["endpoint"] = f.Target.String()
	}
	f.Culprit = c
	return c
}

// IsCall is Finding.IsCall for a cause alone.
func IsCall(cause diagnosis.Cause) bool {
	switch cause.Base() {
	case diagnosis.DNSTimeout, diagnosis.DNSNotFound, diagnosis.ConnectTimeout, diagnosis.ConnectionRefused,
		diagnosis.NetworkUnreachable, diagnosis.ResponseTimeout:
		return true
	default:
		return cause == "tls_error.handshake_timeout"
	}
}
