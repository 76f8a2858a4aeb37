package blame

import (
	"github.com/rootspan/rootspan/internal/engine/internal/finding"
	"github.com/rootspan/rootspan/internal/engine/internal/topology"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
)

// A rule says which cause can produce which symptom over an edge, and with what starting score.
type rule struct {
	edge    topology.Kind
	symptom func(*finding.Finding) bool
	cause   func(*Hypothesis) bool
	score   int
	// live marks a dependency that is needed all the time. Only an outage of it counts, and that shows at once.
	live bool
}

const live = true

// lastResort is the score that joins a missed deadline and the silent wait behind it, which are one fault. It is low so
// that any cause of the wait wins.
const lastResort = 1

// table has no order: every rule that fits is weighed. See signs.go for what is added to a score, and for the score to
// beat.
var table = []rule{
	// Within one object.
	{topology.Is, relayed, explainsStatus, 12, !live},
	{topology.Is, silent, isOverdue, lastResort + 1, !live},
	{topology.Is, relayed, isSilent, lastResort, !live},
	{topology.Is, inGracePeriod, isConfirmed, 14, !live},
	{topology.Is, unsettled, isOwnLoop, 14, !live},

	// What an object owns, deploys or refers to.
	{topology.Owns, manager, isFault, 7, !live},
	{topology.Deploys, manager, isFault, 7, !live},
	{topology.RefersTo, manager, isFault, 7, !live},
	{topology.Names, reports, isFault, 6, !live},
	{topology.Contains, relayed, isAny, 7, !live},
	{topology.WaitsFor, waits, isAny, 11, !live},
	{topology.MadeBy, lacksObject, isAny, 10, !live},
	{topology.ReadsOutputOf, refused, isFault, 10, !live},
	{topology.OwnedBy, onlyWaiting, hasCause, 5, !live},
	{topology.OwnedBy, autoscaler, isFault, 11, !live},
	{topology.Scales, lacksPodMetrics, hasPods, 6, !live},
	{topology.MeasuredBy, lacksMetric, hasPods, 5, live},
	{topology.Installs, installer, isFault, 6, !live},

	// Loops.
	{topology.OwnedBy, unsettled, isOwnLoop, 12, !live},
	{topology.DeployedBy, anything, rollsBack, 14, !live},
	{topology.Owns, loop, isLoop, 10, !live},
	{topology.Deploys, loop, isLoop, 10, !live},
	{topology.RefersTo, loop, isLoop, 10, !live},
	{topology.WaitsFor, relayedLoop, isLoop, 10, !live},
	{topology.Scales, loop, isLoop, 11, !live},
	{topology.Reads, rollsOut, isLoop, 12, !live},
	{topology.Echoes, unprovenLoop, isLoop, 12, !live},

	// Calls.
	{topology.Calls, unanswered, stopsServing, 8, live},
	{topology.Calls, unexplained, stopsServing, 4, live},
	{topology.Calls, quotesFailedCall, stopsServing, 6, live},
	{topology.Calls, mayQuoteServer, stopsServing, 4, live},
	{topology.Calls, because(diagnosis.TLSError), isCertificate, 10, !live},
	{topology.MayCall, unanswered, stopsServing, 6, live},
	{topology.MayCall, unexplained, stopsServing, 4, live},
	{topology.MayCall, mayQuoteServer, stopsServing, 4, live},
	{topology.DefinedBy, because(diagnosis.APIMissing), isFault, 7, !live},
	{topology.UsesAPI, lacksAPI, isAny, 9, !live},
	{topology.StartsWith, justCreated, isAny, 8, !live},

	// What spans show. A workload's own time also grows while its requests queue for a slow callee.
	{topology.Traced, onlyCalls, spoilsCalls, 9, !live},
	{topology.Traced, tracedOrigin, isTraced, 4, !live},
	{topology.Is, tracedOrigin, failsItsPods, 14, !live},
	{topology.Is, missesProbes, isThrottled, 15, !live},

	// Nodes.
	{topology.RunsOn, notItsProgram, causeIs(diagnosis.NodeNotReady), 14, !live},
	{topology.RunsOn, notSetUp, causeIs(diagnosis.PodNetwork), 11, !live},
	{topology.RunsOn, pushedOut, causeIs(diagnosis.Evicted), 12, !live},
	{topology.CouldRunOn, unplaced, isAny, 8, !live},
	{topology.VolumeHeldBy, because(finding.VolumeHeld), isAny, 8, !live},
	{topology.FilledBy, underPressure, causeIs(finding.FillsNode), 15, !live},
	{topology.DrainHeldBy, draining, isAny, 10, !live},
	{topology.CordonedBy, unplaced, isAny, 8, !live},
	{topology.NeedsNodeFrom, unplaced, isRunning, 6, !live},

	// Programs that serve the cluster.
	{topology.NetworkedBy, because(diagnosis.PodNetwork), isAgentFault, 12, live},
	{topology.NetworkedBy, cutOff, isAgentFault, 6, live},
	{topology.ProxiedBy, cutOff, isAgentFault, 6, live},
	{topology.ProxiedBy, because(diagnosis.PodNetwork), isAgentFault, 6, live},
	{topology.ResolvesWith, unresolved, stopsServing, 8, live},
	{topology.NeedsAgent, lacksOnNode, isAgentFault, 6, live},
	{topology.StartsAfter, heldBack, isDownByItself, 4, live},
	{topology.StartsAfter, crashesUnexplained, isSpokenOf, 3, live},
	{topology.TunnelledBy, calledByAPIServer, isRunning, 6, live},
	{topology.ControlPlane, anything, isAny, 10, !live},
	{topology.ServedBy, unattended, stopsWorking, 8, !live},
	{topology.MigratedBy, awaitsSchema, isAny, 9, !live},
}
