// Package node reports nodes that are down, not reporting or under pressure.
//
// A node that is joining, or that was drained and then switched off, is given
// the time that this takes.
package node

import (
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/rootspan/rootspan/internal/engine/internal/detect"
	"github.com/rootspan/rootspan/internal/engine/internal/finding"
	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/knowledge/health"
	"github.com/rootspan/rootspan/internal/knowledge/rules"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/observation"
	"github.com/rootspan/rootspan/internal/model/phrase"
	"github.com/rootspan/rootspan/internal/model/regex"
)

const (
	patience = 2 * time.Minute
	// joinPatience applies to a new node, and leavePatience to a cordoned one, which may be rebooting.
	joinPatience  = 5 * time.Minute
	leavePatience = 20 * time.Minute
)

// impairments lists the well-known conditions that are bad when true.
var impairments = []string{"MemoryPressure", "DiskPressure", "PIDPressure", "KernelDeadlock", "ReadonlyFilesystem"}

// Detector reports unwell nodes.
var Detector = &detect.Detector{ID: "node", Run: run}

func run(p *detect.Pass) {
	if !p.Is("Node") {
		return
	}
	ready := p.Subject.Condition("Ready")
	// A silent kubelet leaves all its conditions unknown, and a description may be cut before the last.
	isUnknown := func(c observation.Condition) bool { return c.Reason == "NodeStatusUnknown" }
	if i := slices.IndexFunc(p.Subject.Conditions(), isUnknown); ready.Status == "" && i >= 0 {
		ready = p.Subject.Conditions()[i]
	}
	if ready.Status != "" && !ready.True() {
		notReady(p, ready)
		return
	}
	for _, c := range p.Subject.Conditions() {
		if c.True() && (slices.Contains(impairments, c.Type) || health.SoundsBad(c.Type)) {
			impaired(p, c)
			return
		}
	}
	if event := relapses(p); event != nil {
		f := finding.New(diagnosis.Stuck, "keeps dropping out", event.First)
		f.Because(diagnosis.NodeNotReady, finding.Stated,
			"it has gone NotReady %d times in %s", event.Count, phrase.Duration(event.Last.Sub(event.First)))
		f.Explain("It is ready just now. Each time, its pods are taken out of their Services")
		f.AddEvent(event)
		f.AddFix("Look for a stalling runtime, a saturated disk or lack of memory in its kubelet's log",
			strings.Fields("journalctl -u kubelet -n 200"))
		p.Report(f)
		return
	}
	full(p)
}

// relapses returns the event that counts a node's outages, where they are many and still come.
func relapses(p *detect.Pass) *store.Event {
	const minRelapses, slowest = 4, 15 * time.Minute
	event := p.Subject.Event("NodeNotReady")
	if event == nil || event.Count < minRelapses {
		return nil
	}
	if event.Last.Sub(event.First) > time.Duration(event.Count)*slowest || !p.Within(event.Last, slowest) {
		return nil
	}
	return event
}

// full notes a described node that takes no more pods. No pod need be waiting for it, so the finding is advisory.
func full(p *detect.Pass) {
	node := p.Subject
	held, limit := node.Get("status.allocated.pods").Int(), node.Get("status.allocatable.pods").Int()
	if limit == 0 || held < limit {
		return
	}
	f := finding.New(diagnosis.Stuck, "is full", time.Time{})
	f.Severity, f.Advisory = diagnosis.Info, true
	f.Because(diagnosis.InsufficientResources, finding.Stated, "it runs %d of the %d pods that it takes", held, limit)
	f.Explain("No further pod can be placed on it, a new DaemonSet's included")
	f.AddEvidence(diagnosis.FromStatus, node.Ref(), time.Time{}, "%d pods; allocatable %d", held, limit)
	f.AddFix("Add a node, or raise the kubelet's maxPods as far as the pod network has addresses", nil)
	p.Report(f)
}

var (
	runtimeDown   = regex.New(`container runtime is down|PLEG is not healthy: pleg was last seen`)
	kubeletStarts = regex.New(`may not have completed yet|has yet to be successful|not yet initialized`)
)

func notReady(p *detect.Pass, ready observation.Condition) {
	node := p.Subject
	f := finding.New(diagnosis.Stuck, "is not ready", ready.Since)
	f.Severity, f.Message = diagnosis.Critical, ready.Message
	f.AddEvidence(diagnosis.FromStatus, node.Ref(), ready.Since,
		"%s=%s (%s): %s", ready.Type, ready.Status, ready.Reason, ready.Message)
	f.Because(diagnosis.NodeNotReady, finding.Stated, "its kubelet has stopped reporting")
	f.Explain("Node %s has not been ready%s", node.Name(), p.For(ready.Since))
	if ready.False() {
		f.Why = "its kubelet says that it cannot run pods"
		quote(f, "The kubelet says", ready)
		if runtimeDown.MatchString(ready.Message) {
			f.Why = "its container runtime does not answer"
			f.AddFix("Start the container runtime on that node again, and read its log",
				strings.Fields("systemctl status containerd crio"))
		}
		if m := p.Match(ready.Message); m != nil && m.Cause.Base() == diagnosis.PodNetwork {
			f.Adopt(m, p.Subject.Ref())
		}
	} else {
		f.Explain("The machine is off or cut off, or its kubelet has died; from here these look alike")
	}
	if len(p.PodsOn(node.Name())) > 0 {
		f.Explain("It holds %s", p.PodsCounted(node.Name()))
	}
	if outOfService(node) {
		f.Explain("It is tainted out-of-service, so its pods and volumes are freed")
	} else if !ready.False() {
		f.AddInspection("If the machine is surely off, free its pods and volumes",
			phrase.Kubectl("", "taint", "node", node.Name(),
				"node.kubernetes.io/out-of-service=nodeshutdown:NoExecute"))
	}
	// A node that does not report has been silent for most of a minute already.
	wait := detect.Patience{Paging: patience, Asked: detect.AtOnce}
	switch {
	case leaving(p, node):
		wait, f.Severity = detect.Always(leavePatience), diagnosis.Warning
	case ready.Since.Sub(node.Created()) < time.Minute:
		wait = detect.Always(joinPatience)
	case ready.False() && (kubeletStarts.MatchString(ready.Message) || !runtimeDown.MatchString(ready.Message)):
		wait.Asked = detect.Retried
	}
	f.InGracePeriod = p.Waits(ready.Since, wait) && relapses(p) == nil
	p.Report(f)
}

func outOfService(node *store.Entry) bool {
	return node.Get(`spec.taints.#(key=="node.kubernetes.io/out-of-service")`).Exists()
}

// planned lists the conditions by which an administrator says that a node is meant to be down.
var planned = []string{"GracefulNodeShutdownInProgress", "DrainInProgress", "Drained", "MaintenanceInProgress"}

func leaving(p *detect.Pass, node *store.Entry) bool {
	announced := slices.ContainsFunc(node.Conditions(), func(c observation.Condition) bool {
		shuttingDown := c.Type == "Ready" && strings.Contains(c.Message, "node is shutting down")
		return c.True() && slices.Contains(planned, c.Type) || shuttingDown
	})
	ofDrainer := func(key gjson.Result) bool { return p.Rules.Serves(rules.NodeDrainer, key.Str) }
	drained := slices.ContainsFunc(node.Get("spec.taints.#.key").Array(), ofDrainer)
	cordoned := node.Get("spec.unschedulable").Bool()
	return announced || drained || outOfService(node) || cordoned || !node.Deleting().IsZero()
}

func impaired(p *detect.Pass, c observation.Condition) {
	f := finding.New(diagnosis.Stuck, "has "+c.Type, c.Since)
	f.AddEvidence(diagnosis.FromStatus, p.Subject.Ref(), c.Since, "%s=True (%s): %s", c.Type, c.Reason, c.Message)
	f.Explain("The condition has held%s", p.For(c.Since))
	describe := phrase.KubectlOn(p.Subject.Ref(), "describe")
	switch c.Type {
	case "DiskPressure", "MemoryPressure", "PIDPressure":
		f.Because(diagnosis.Evicted, finding.Stated, "it evicts pods and takes no new ones")
		f.Facts["condition"] = c.Type
		f.Resource = map[string]string{"MemoryPressure": "memory", "DiskPressure": "ephemeral-storage"}[c.Type]
		quote(f, "It says", c)
		f.AddFix("Find what fills the node, and free it or give the node more", describe)
	case "NetworkUnavailable":
		f.Because(diagnosis.PodNetwork, finding.Stated, "its pod network is not set up")
		if quote(f, "It says", c); c.Reason == "NoRouteCreated" {
			f.Why = "the cloud has no route to its pods"
			f.AddFix("See why the cloud controller manager cannot create the route, "+
				"such as a full route table or a denied call", describe)
		}
	default:
		f.Because(diagnosis.NodeNotReady, finding.Inferred, "%s", phrase.Clip(c.Message, 120))
		f.AddFix("Repair on the node what the condition names, or drain and replace the node", describe)
		f.SetCheck("If the node works, the agent that set the condition has not cleared it.")
	}
	if event := p.Subject.Event("EvictionThresholdMet", "FreeDiskSpaceFailed", "ImageGCFailed"); event != nil {
		f.Explain("The kubelet says %s", phrase.Quote(event.Message))
		f.AddEvent(event)
	}
	// The kubelet holds a pressure condition for five minutes after it has passed.
	wait := detect.Patience{Paging: joinPatience + time.Minute, Asked: detect.Retried}
	if p.Age(p.Subject.Created()) < joinPatience {
		wait = detect.Always(wait.Paging)
	}
	f.InGracePeriod = p.Waits(c.Since, wait)
	p.Report(f)
}

func quote(f *finding.Finding, lead string, c observation.Condition) {
	if c.Message != "" {
		f.Explain("%s %s", lead, phrase.Quote(c.Message))
	}
}
