package blame

import (
	"slices"
	"time"

	"github.com/rootspan/rootspan/internal/engine/internal/finding"
	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/engine/internal/topology"
	"github.com/rootspan/rootspan/internal/knowledge/signature"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
)

// margin is by how much a hypothesis must beat the finding's own fault. A wrong fold hides a fault, so a tie is not
// enough.
const margin = 2

// The signs that a fault is the object's own. It gets one of the first five.
var (
	onlyReports   = finding.Sign{Score: 3, Text: "its status reports a fault, though not its cause"}
	ofDependency  = finding.Sign{Score: 3, Text: "its error is about something that it depends on"}
	saysNothing   = finding.Sign{Score: 4, Text: "nothing shows whose fault it is"}
	ofItself      = finding.Sign{Score: 7, Text: "its error is about something of its own"}
	hasOwnCause   = finding.Sign{Score: 8, Text: "it has a cause that needs no other fault"}
	justChanged   = finding.Sign{Score: 2, Text: "it was changed just before it began to fail"}
	callsOutwards = finding.Sign{Score: 3, Text: "the call that fails goes to a host outside the cluster"}
)

// The signs for and against a hypothesis. Each counts once, and what was not seen adds nothing.
var (
	observed = finding.Sign{Score: 2, Text: "an error or an event shows the dependency"}
	guessed  = finding.Sign{Score: -1, Text: "only a name suggests the dependency"}
	backed   = finding.Sign{Score: 1, Text: "a second sign backs that name"}
	named    = finding.Sign{Score: 3, Text: "its error names the candidate"}
	spokenOf = finding.Sign{
		Score: 3, Text: "its error has a word for the candidate, or for something on the way to it",
	}
	wasWell     = finding.Sign{Score: 1, Text: "it had run unchanged for a long time, until the candidate failed"}
	othersToo   = finding.Sign{Score: 2, Text: "another program's calls to the same Service fail"}
	sameCause   = finding.Sign{Score: 3, Text: "both fail for the same cause"}
	isDown      = finding.Sign{Score: 2, Text: "the candidate does not do its job"}
	stillServes = finding.Sign{Score: -6, Text: "other pods still do the candidate's job"}
	together    = finding.Sign{Score: 1, Text: "the two began together"}
	beganBefore = finding.Sign{Score: -12, Text: "it began clearly before the candidate"}
	seemsOlder  = finding.Sign{Score: -4, Text: "it began before the candidate, though its error is about that"}
	beganLater  = finding.Sign{Score: -2, Text: "it began hours after the candidate"}
	elsewhere   = finding.Sign{Score: -4, Text: "it also fails on nodes where the candidate is well"}
	throughWell = finding.Sign{Score: -2, Text: "the way leads through something that looks well"}
	peerIsWell  = finding.Sign{Score: -2, Text: "another of its pods is ready with the same dependency"}
	knowsLess   = finding.Sign{Score: -6, Text: "the candidate only waits, and this object knows why"}
	onlyWaits   = finding.Sign{Score: -1, Text: "the candidate is itself waiting for something"}
	onlyNoted   = finding.Sign{Score: -2, Text: "the candidate is too mild or too old to be reported by itself"}
)

// The signs that lower a verdict's confidence.
var (
	closeRival  = finding.Sign{Score: -3, Text: "another fault could as well be behind it"}
	mayBeDeeper = finding.Sign{
		Score: -2, Text: "what it depends on was not seen to fail, and may have a fault behind it",
	}
	narrowFold = finding.Sign{Score: -2, Text: "a symptom is tied to it by circumstance alone"}
)

// dependent lists the causes that say that something else did not do its part.
var dependent = []diagnosis.Cause{
	diagnosis.WebhookUnavailable, diagnosis.APIUnavailable, diagnosis.APIMissing, diagnosis.LeaderElectionLost,
	diagnosis.MissingReference, diagnosis.InsufficientResources, diagnosis.PlacementConstraints,
	diagnosis.VolumeUnbound, diagnosis.VolumeAttach, diagnosis.PodNetwork, diagnosis.Finalizer,
	diagnosis.NodeNotReady, diagnosis.Evicted, diagnosis.DisruptionBudget, diagnosis.NoController,
	finding.OldSchema, noCredentials,
}

func (t *trial) ownSigns(f *finding.Finding) []finding.Sign {
	signs := []finding.Sign{ownBasis(f)}
	if f.Changed && f.Stage == finding.Running {
		signs = append(signs, justChanged)
	}
	if f.IsCall() && !f.Is(diagnosis.DNSTimeout, diagnosis.DNSNotFound) && t.IsOutside(f.Target, f.Root.Namespace) {
		signs = append(signs, callsOutwards)
	}
	return signs
}

func ownBasis(f *finding.Finding) finding.Sign {
	switch {
	case f.Relayed && f.Stage != finding.Running:
		return onlyReports
	case f.Isolated:
		return hasOwnCause
	case f.ByWords && !f.IsCall(): // its topic decides
	case f.IsCall(), f.Is(dependent...),
		f.Waiting && !f.Is(diagnosis.Unauthorized, diagnosis.Forbidden, diagnosis.TLSError):
		return saysNothing
	case !f.IsVague() && !unexplained(f):
		return hasOwnCause
	}
	switch f.Topic {
	case signature.Dependency:
		return ofDependency
	case signature.Itself, signature.Something:
		if f.Class == diagnosis.CrashLoop && !f.Is(diagnosis.LivenessProbe) {
			return ofItself
		}
	case signature.NoTopic:
	}
	if f.Is(diagnosis.Panic, diagnosis.ExitsCleanly) {
		return ofItself
	}
	return saysNothing
}

// signsOf weighs a hypothesis by a rule. It reuses the memory of h.Signs.
func (t *trial) signsOf(h *Hypothesis, r *rule) []finding.Sign {
	f, cause := h.Symptom, h.Cause
	signs := h.Signs[:0]
	signs = append(signs, t.shared.startOf(r))
	add := func(sign finding.Sign, holds bool) {
		if holds {
			signs = append(signs, sign)
		}
	}
	if h.isInternal() {
		return signs
	}
	add(guessed, h.has(topology.Guessed))
	add(backed, h.has(topology.Guessed) && h.isBacked())
	add(observed, h.Path[0].Basis == topology.Observed)
	if h.Path[0].Basis != topology.Observed && topology.Mentions(f, cause) {
		signs = append(signs, named)
	} else {
		add(spokenOf, r.live && (h.Path[0].Basis != topology.Observed || !f.IsCall()) && speaksOf(h))
	}
	add(sameCause, (manager(f) || f.Installer) && !f.IsVague() && !f.IsLoop() && f.Cause.Base() == cause.Cause.Base())
	knowsWhy := manager(f) && !f.IsVague() && !f.ByWords && !f.IsCall()
	add(knowsLess, knowsWhy && cause.Relayed && cause.Is(diagnosis.NoProgress) && len(cause.Pods) == 0)
	add(onlyWaits, r.edge == topology.NeedsAgent && heldBack(cause) && !cause.IsVague())
	add(onlyNoted, cause.Severity == diagnosis.Info && !cause.Advisory && !cause.Is(diagnosis.NoEndpoints))
	add(throughWell, h.wellOnTheWay() > 0 && r.live)
	mayCall := h.Path[0].Kind == topology.MayCall
	add(othersToo, mayCall && f.Topic != signature.Itself && !f.Changed && t.FailsItsCallers(h.Path[0].To))
	if r.live {
		up := serves(cause) || t.servedByOthers(h)
		add(stillServes, up)
		add(isDown, !up)
		add(elsewhere, cause.Root.Kind == "DaemonSet" && len(h.Path) == 1 && t.failsElsewhere(f, cause))
		add(peerIsWell, mayCall && hasReadyPeer(f))
	}
	return append(signs, t.onsetSigns(h, r)...)
}

const (
	// onsetSlack allows for onsets being estimates, and for nodes and events reporting late.
	onsetSlack = 20 * time.Minute
	longAfter  = 6 * time.Hour
)

func (t *trial) onsetSigns(h *Hypothesis, r *rule) []finding.Sign {
	f, cause := h.Symptom, h.Cause
	// An object that only reports on others has no onset of its own, and a loop is older than the writes seen.
	undated := f.Since.IsZero() || cause.Since.IsZero() || f.Undated
	if undated || f.Relayed && f.Stage != finding.Running || cause.IsLoop() {
		return nil
	}
	// Replacing a pod resets what is known of its onset, so the older a cause is, the more slack it gets.
	switch lag := f.Since.Sub(cause.Since); {
	case lag < -max(onsetSlack, 2*t.Now.Sub(cause.Since)):
		if h.Path[0].Kind == topology.Calls && h.Path[0].Basis == topology.Observed {
			return []finding.Sign{seemsOlder}
		}
		return []finding.Sign{beganBefore}
	// A Job fails at its first run after the onset.
	case lag > 0 && lag < longAfter && f.Subject != nil && f.Subject.IsBatch():
		return []finding.Sign{together}
	case lag.Abs() <= onsetSlack/2:
		if r.live && unexplained(f) && !f.Changed && ranLong(f) {
			return []finding.Sign{together, wasWell}
		}
		return []finding.Sign{together}
	case lag > longAfter && r.live && h.Path[0].Basis != topology.Observed && ranLong(f):
		return []finding.Sign{beganLater}
	}
	return nil
}

// speaksOf reports whether the symptom's error has a word for something on the path. An error about the program itself,
// such as a missing client library, does not count.
func speaksOf(h *Hypothesis) bool {
	isSpoken := func(edge topology.Edge) bool { return topology.SpeaksOf(h.Symptom, edge.To) }
	return slices.ContainsFunc(h.Path, isSpoken) && h.Symptom.Topic != signature.Itself
}

func ranLong(f *finding.Finding) bool {
	return f.Pod() != nil && f.Since.Sub(f.Pod().Created()) > time.Hour
}

func (t *trial) servedByOthers(h *Hypothesis) bool {
	last := len(h.Path) - 1
	return last > 0 && h.Path[last].Kind == topology.Selects && t.ServesFromOthers(h.Path[last-1].To, h.Cause.Subject)
}

func (t *trial) failsElsewhere(f, agent *finding.Finding) bool {
	failing := t.NodesOf(agent)
	_, ready := agent.Subject.CountPods()
	agentIsWell := func(pod *store.Entry) bool { return !failing[pod.NodeName()] }
	return ready > 0 && len(failing) > 0 && slices.ContainsFunc(f.Pods, agentIsWell)
}

// hasReadyPeer leaves out a pod of another revision, or an older one, which may have connected while it could.
func hasReadyPeer(f *finding.Finding) bool {
	pod := f.Pod()
	if pod == nil || f.Severity == diagnosis.Critical {
		return false
	}
	for peer := range f.Subject.Pods {
		readySibling := peer.Parent() == pod.Parent() && store.IsReady(peer)
		if readySibling && !peer.Created().Before(pod.Created()) && len(peer.History().Runs) == 0 {
			return true
		}
	}
	return false
}

func (h *Hypothesis) has(basis topology.Basis) bool {
	return slices.ContainsFunc(h.Path, func(edge topology.Edge) bool { return edge.Basis == basis })
}

// restsOnAName is true of a guess with no second sign. A cause that is only starting needs none, since the fold ends
// with its grace period.
func (h *Hypothesis) restsOnAName() bool {
	return !h.isBacked() && !h.Cause.InGracePeriod &&
		!slices.Contains(h.Signs, named) && !slices.Contains(h.Signs, sameCause)
}

func (h *Hypothesis) isBacked() bool { return !slices.ContainsFunc(h.Path, isBareGuess) }

// isBareGuess is true of an edge that only a name suggests.
func isBareGuess(edge topology.Edge) bool { return edge.Basis == topology.Guessed && !edge.Backed }
