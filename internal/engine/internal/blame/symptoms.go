package blame

import (
	"strings"
	"time"

	"github.com/rootspan/rootspan/internal/engine/internal/finding"
	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/knowledge/signature"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/regex"
)

// These are the kinds of symptom that the table speaks of.

func anything(*finding.Finding) bool        { return true }
func relayed(f *finding.Finding) bool       { return f.Relayed }
func inGracePeriod(f *finding.Finding) bool { return f.InGracePeriod }
func installer(f *finding.Finding) bool     { return f.Installer }
func loop(f *finding.Finding) bool          { return f.IsLoop() }
func relayedLoop(f *finding.Finding) bool   { return f.IsLoop() && f.Relayed }
func rollsOut(f *finding.Finding) bool {
	return f.IsLoop() && strings.HasPrefix(f.Field, "spec.template.")
}
func unprovenLoop(f *finding.Finding) bool {
	return f.IsLoop() && (!f.Is(diagnosis.FieldFight) || !f.IsSure())
}
func underPressure(f *finding.Finding) bool { return f.Root.Is("Node") && f.Is(diagnosis.Evicted) }
func autoscaler(f *finding.Finding) bool {
	return f.Root.Kind == "HorizontalPodAutoscaler" && !f.IsLoop()
}

func lacksObject(f *finding.Finding) bool {
	return f.Is(diagnosis.MissingReference, diagnosis.DNSNotFound)
}

func because(cause diagnosis.Cause) func(*finding.Finding) bool {
	return func(f *finding.Finding) bool { return f.Is(cause) }
}

func onlyWaiting(f *finding.Finding) bool {
	return manager(f) && f.Relayed && f.Is(diagnosis.NoProgress)
}

// silent is a wait with no error.
func silent(f *finding.Finding) bool {
	return !f.Relayed && (f.Is(diagnosis.NoProgress) || f.InGracePeriod && (f.IsVague() || !f.IsSure()))
}

// unsettled is what an object shows while it is rewritten or replaced all the time.
func unsettled(f *finding.Finding) bool {
	return f.InGracePeriod || f.IsVague() || f.IsLoop() || f.Stage == finding.Pulling || f.Is(diagnosis.ReadinessProbe)
}

// manager is an object that runs no pods itself, and whose status sums up others.
func manager(f *finding.Finding) bool {
	return f.Subject != nil && !f.Subject.IsPod() && !store.IsWorkload(f.Root) &&
		(!f.IsLoop() || f.Relayed && f.Fight == nil && len(f.Needs) == 0)
}

// reports is true of a finding whose message may be about another object.
func reports(f *finding.Finding) bool {
	return !f.IsLoop() &&
		(f.Relayed || manager(f) || unexplained(f) || f.Is(diagnosis.PodNetwork, diagnosis.VolumeAttach))
}

// waits leaves out a pod that has a reason of its own not to be scheduled, whatever its claims do.
func waits(f *finding.Finding) bool {
	return !f.IsLoop() &&
		(f.Stage != finding.Scheduling || f.IsVague() || f.Is(diagnosis.VolumeUnbound, diagnosis.MissingReference))
}

// refused is what a credential or a certificate brings about once it is out of date.
func refused(f *finding.Finding) bool {
	return f.Stage == finding.Running && f.Is(diagnosis.Unauthorized, diagnosis.TLSError) || f.Is(diagnosis.ImageAuth)
}

func lacksMetric(f *finding.Finding) bool {
	return autoscaler(f) && (f.IsVague() || f.Is("api_unavailable.no_metrics"))
}

func lacksPodMetrics(f *finding.Finding) bool {
	return lacksMetric(f) &&
		!strings.Contains(f.Message, "external metric") && !strings.Contains(f.Message, "custom metrics")
}

func lacksAPI(f *finding.Finding) bool {
	return f.Root.Kind != "APIService" && f.Is(diagnosis.APIUnavailable, diagnosis.APIMissing) ||
		autoscaler(f) && strings.Contains(f.Message, "metric") && (f.Relayed || f.IsCall()) || f.Root.Is("Namespace")
}

// unanswered is a call that found nobody at the other end.
func unanswered(f *finding.Finding) bool {
	if f.Stage == finding.Pulling { // the node makes this call, and does not know the cluster's names
		return f.Is(diagnosis.ConnectionRefused, diagnosis.ConnectTimeout)
	}
	return f.IsCall() && !f.Is(diagnosis.DNSTimeout) || f.Root.Kind == "APIService" || f.Is(finding.FileServer) ||
		f.Target.Known() && f.Is(diagnosis.WebhookUnavailable, diagnosis.Finalizer)
}

// unexplained is a program or an object that fails, and shows no cause that would rule out what it depends on.
func unexplained(f *finding.Finding) bool {
	if f.Stage == finding.Running {
		return f.IsVague() || f.ByWords ||
			f.Is(diagnosis.Panic, diagnosis.ReadinessProbe, diagnosis.LivenessProbe, diagnosis.ExitsCleanly)
	}
	return f.Subject != nil && !f.Subject.BuiltIn() && f.Relayed && !f.IsLoop()
}

// quotesFailedCall is an error of another cause that contains a failed call, as when a webhook denies a request because
// it cannot reach its own backend.
func quotesFailedCall(f *finding.Finding) bool {
	return !f.IsCall() && !f.IsLoop() && f.Stage != finding.Pulling && f.Stage != finding.Scheduling &&
		!unexplained(f) && signature.QuotesFailedCall(f.Message)
}

// mayQuoteServer is an error that a client shows in the same words whether the fault is its own or its server's.
func mayQuoteServer(f *finding.Finding) bool {
	return f.Stage == finding.Running && f.Is(
		diagnosis.DiskFull, diagnosis.QuotaExceeded, diagnosis.OSLimit, diagnosis.CorruptData, diagnosis.RateLimited)
}

// lacksOnNode is a pod that misses something which an agent on its node could provide.
func lacksOnNode(f *finding.Finding) bool {
	lacks := f.Is(diagnosis.PodNetwork, diagnosis.VolumeAttach, notOnNode, "bad_config.missing_file", noCredentials)
	return f.Pod() != nil && (lacks || f.IsCall() || unexplained(f) || f.Waiting)
}

const (
	notOnNode     diagnosis.Cause = "missing_reference.on_node"
	noCredentials diagnosis.Cause = "unauthorized.no_credentials"
)

// heldBack is a pod that waits without crashing.
func heldBack(f *finding.Finding) bool {
	return f.Pod() != nil && f.Subject != nil && !f.Isolated && f.Class != diagnosis.CrashLoop &&
		(f.Waiting && !f.Target.Known() || f.Is(notOnNode) || unexplained(f))
}

func crashesUnexplained(f *finding.Finding) bool {
	return f.Pod() != nil && f.Subject != nil && f.Class == diagnosis.CrashLoop && unexplained(f)
}

func calledByAPIServer(f *finding.Finding) bool {
	return f.Is(diagnosis.WebhookUnavailable) && !strings.Contains(f.Message, "no endpoints") ||
		f.Root.Kind == "APIService" && f.Target.Known()
}

// startUp is how long clients may crash while what they call is starting for the first time.
const startUp = 4 * time.Minute

func justCreated(f *finding.Finding) bool {
	return f.Class == diagnosis.CrashLoop && f.Pod() != nil && (f.LogUnread || f.IsCall()) && !f.Target.Known()
}

// notItsProgram leaves out a crash with a cause of its own, which the loss of a node does not bring about.
func notItsProgram(f *finding.Finding) bool {
	return f.Class != diagnosis.CrashLoop || f.IsVague() || f.IsCall() || f.Is(diagnosis.LivenessProbe)
}

func notSetUp(f *finding.Finding) bool {
	return f.Is(diagnosis.PodNetwork, diagnosis.NoProgress) || f.Stage == finding.Terminating
}

func pushedOut(f *finding.Finding) bool {
	return f.Cause == diagnosis.Evicted || f.Is(diagnosis.DiskFull) && f.Stage != finding.Running
}

// unplaced is a pod with no node, or an object that quotes the scheduler.
func unplaced(f *finding.Finding) bool {
	return f.Stage == finding.Scheduling && f.Is(diagnosis.PlacementConstraints, diagnosis.InsufficientResources) ||
		f.Relayed && strings.Contains(f.Message, "nodes are available")
}

func draining(f *finding.Finding) bool {
	return f.Root.Kind != "PodDisruptionBudget" && (f.Stage == finding.Terminating || f.Is(diagnosis.DisruptionBudget))
}

// cutOff is a pod whose packets get nowhere.
func cutOff(f *finding.Finding) bool {
	return f.Stage == finding.Running && f.Pod() != nil &&
		f.Is(diagnosis.DNSTimeout, diagnosis.ConnectTimeout, diagnosis.NetworkUnreachable)
}

// answered matches the ways in which runtimes say that DNS replied "no such name". Other runtimes say "not found" for
// any failure.
var answered = regex.New(`no such host|ENOTFOUND|not known`)

func unresolved(f *finding.Finding) bool {
	return f.Policy.Name == "" &&
		(f.Is(diagnosis.DNSTimeout) || f.Is(diagnosis.DNSNotFound) && !answered.MatchString(f.Message))
}

// unattended is an object that a program should have acted on, and has not.
func unattended(f *finding.Finding) bool {
	switch {
	case f.Is(diagnosis.Finalizer):
		return f.Message == "" // an error shows that its controller is at work
	case f.Stage == finding.Scheduling && f.Resource == "storage":
		return true
	case f.Is(diagnosis.VolumeAttach):
		return !f.Is(finding.VolumeHeld, finding.FileServer)
	}
	claimFails := f.Root.Is("PersistentVolumeClaim") && f.Is(diagnosis.VolumeUnbound) && f.Message != ""
	return len(f.Awaits) > 0 || claimFails ||
		f.Is(diagnosis.NoController, diagnosis.NoProgress) && (f.Pod() == nil || f.Stage == finding.Mounting)
}

func awaitsSchema(f *finding.Finding) bool {
	if f.Stage != finding.Running {
		return false
	}
	said := f.Message + f.Container
	return f.Is(finding.OldSchema) || unexplained(f) && strings.Contains(strings.ToLower(said), "migrat")
}

func onlyCalls(f *finding.Finding) bool    { return f.Traced && f.OnlySymptom }
func tracedOrigin(f *finding.Finding) bool { return f.Traced && !f.OnlySymptom }

func missesProbes(f *finding.Finding) bool {
	return f.Slow && f.Is(diagnosis.ReadinessProbe, diagnosis.LivenessProbe)
}
