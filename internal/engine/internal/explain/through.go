package explain

import (
	"cmp"

	"github.com/rootspan/rootspan/internal/engine/internal/blame"
	"github.com/rootspan/rootspan/internal/engine/internal/finding"
	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/engine/internal/topology"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/phrase"
)

// edgeWords says, from the symptom's side, through what a fault reaches it.
var edgeWords = map[topology.Kind]string{
	topology.Is:            "its own pods",
	topology.Owns:          "what it owns",
	topology.OwnedBy:       "its owner",
	topology.Deploys:       "what it deploys",
	topology.DeployedBy:    "each try of the upgrade",
	topology.RefersTo:      "a reference in its spec",
	topology.Scales:        "the workload that it scales",
	topology.WaitsFor:      "an object that it waits for",
	topology.Names:         "an object that its status names",
	topology.Contains:      "an object in it",
	topology.Reads:         "a restart for each change",
	topology.UsesAPI:       "the aggregated API",
	topology.ServedBy:      "its controller",
	topology.Calls:         "calls to it",
	topology.Traced:        "calls to it",
	topology.MayCall:       "the Secret or release that they share",
	topology.RunsOn:        "its node",
	topology.CouldRunOn:    "a node that it could use",
	topology.VolumeHeldBy:  "the volume that the node still holds",
	topology.FilledBy:      "what it uses of the node",
	topology.DrainHeldBy:   "the drain of its node",
	topology.ResolvesWith:  "cluster DNS",
	topology.NetworkedBy:   "the pod network of its node",
	topology.ProxiedBy:     "the Service proxy of its node",
	topology.NeedsNodeFrom: "the nodes that were never made",
	topology.MigratedBy:    "the migration that has not run",
	topology.ControlPlane:  "the control plane",
	topology.Echoes:        "the controller that renders each write",
	topology.Installs:      "what it was waiting for",
	topology.StartsWith:    "a server that is still starting",
	topology.NeedsAgent:    "the agent on its node",
	topology.StartsAfter:   "another part of its installation",
	topology.TunnelledBy:   "the API server's tunnel into the cluster",
	topology.DefinedBy:     "the definitions that were not installed",
	topology.MeasuredBy:    "the metric that it exports",
	topology.CordonedBy:    "the node that was left cordoned",
}

func vertex(v topology.Vertex) blame.Grouping { return blame.Grouping(v) }

var groupWords = map[blame.Grouping]string{
	blame.SameFault:               diagnosis.SameFault,
	blame.SameOnset:               "the same onset",
	blame.LikeTheRest:             "a guess, as its log is not read yet: it began to crash with the others",
	vertex(topology.Quota):        "the quota",
	vertex(topology.PodSecurity):  "its Pod Security level",
	vertex(topology.PodNetwork):   "the pod network",
	vertex(topology.APIServer):    "calls to the API server",
	vertex(topology.Resolver):     "name lookups",
	vertex(topology.Credentials):  "the same credentials",
	vertex(topology.NodeNetwork):  "its node's network",
	vertex(topology.Egress):       "calls to the outside",
	vertex(topology.Node):         "its node",
	vertex(topology.Provisioner):  "its storage class",
	vertex(topology.EmptyService): "calls to it",
	vertex(topology.Output):       "the object that both write",
	vertex(topology.Zone):         "its zone",
	vertex(topology.NodeLoad):     "its node",
	vertex(topology.Capacity):     "the nodes' room",
	vertex(topology.Scheduler):    "the scheduler",
	vertex(topology.Manager):      "the controller manager",
}

func through(h *blame.Hypothesis, v blame.Verdict) string {
	f := h.Symptom
	switch h.Group {
	case "":
	case blame.Accused:
		if f.Stage == finding.Scheduling {
			return edgeWords[topology.CouldRunOn]
		}
		return "its calls"
	case vertex(topology.Webhook):
		return "webhook " + f.Captured("webhook")
	case vertex(topology.Host):
		target := cmp.Or(f.Target, v.Members[0].Target)
		if f.Stage == finding.Pulling {
			return "pulls from " + target.Name()
		}
		return "calls to " + target.String()
	default:
		return groupWords[h.Group]
	}
	words := firstHop(h)
	for _, edge := range h.Path[:len(h.Path)-1] {
		if store.IsWorkload(edge.To.Ref()) {
			words += ", by way of " + phrase.Object(edge.To.Ref())
		}
	}
	return words
}

func firstHop(h *blame.Hypothesis) string {
	switch f, edge := h.Symptom, h.Path[0]; {
	case edge.Kind == topology.MadeBy:
		return edge.Via.Kind + " " + edge.Via.Name + ", which was never made"
	case edge.Kind == topology.ReadsOutputOf:
		return edge.Via.Kind + " " + edge.Via.Name + ", which is not kept up to date"
	case edge.Kind == topology.Calls && edge.To.Is("Service"):
		return phrase.Object(edge.To.Ref())
	case edge.Kind == topology.MayCall && edge.To.Is("Service"):
		return phrase.Object(edge.To.Ref()) + ", which it is set up to call"
	case h.Cause.IsLoop() && (edge.Kind == topology.Is || edge.Kind == topology.OwnedBy):
		return "being rewritten all the time"
	case edge.Kind != topology.ServedBy:
	case f.Is(diagnosis.Finalizer):
		return "the controller that should remove its finalizer"
	case f.Root.Is("PersistentVolumeClaim"):
		return "its provisioner"
	case f.Stage == finding.Mounting:
		return "its volume's or device's driver"
	case f.Stage == finding.Scheduling:
		return "the program that should provide or lift " + phrase.List(f.Awaits)
	}
	return cmp.Or(edgeWords[h.Path[0].Kind], string(h.Path[0].Kind))
}
