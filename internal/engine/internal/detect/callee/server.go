package callee

import (
	"cmp"
	"slices"
	"time"

	"github.com/rootspan/rootspan/internal/engine/internal/detect"
	"github.com/rootspan/rootspan/internal/engine/internal/finding"
	"github.com/rootspan/rootspan/internal/engine/internal/topology"
	"github.com/rootspan/rootspan/internal/engine/internal/wiring"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/observation"
	"github.com/rootspan/rootspan/internal/model/phrase"
)

// CatchUp is how long a node's proxy and a client may take to follow a change of a Service's pods.
const CatchUp = 20 * time.Second

// server blames a server that turns away a caller which has not changed.
func (c *call) server() {
	f := c.f
	if c.isTheServer() && f.FailsWork {
		f.Symptom = "turns away its clients"
		fromTheServer(f, f)
	}
	if c.service == nil || !f.IsTurnedAway() {
		return
	}
	Describe(f, c.service, c.backends)
	ofItsOwn := f.Is(diagnosis.RateLimited, diagnosis.OutOfMemory, "forbidden.writes")
	if !f.FailsWork || len(c.backends) == 0 || fromItsSide[f.Cause] == "" || !ofItsOwn && c.mayHaveChanged() {
		return
	}
	culprit := f.Accuse(c.backends[0].Subject(), "turns away "+c.Subject.Name())
	fromTheServer(culprit, f)
	if !ofItsOwn {
		culprit.Doubt(finding.PartlySeen)
		culprit.Explain("The caller worked before and has not changed, so the change is likely the server's")
	}
}

// fromTheServer gives a server's finding the cause of a refusal that it makes.
func fromTheServer(server, refused *finding.Finding) {
	server.Rule, server.Fixes = refused.Rule, refused.Fixes
	server.Because(refused.Cause, finding.Recognized, "%s", fromItsSide[refused.Cause])
	if refused.Is(diagnosis.WrongEndpoint) {
		server.Cause, server.Fixes, server.OwnCheck = "forbidden.read_only", nil, true
		server.AddFix("Make it writable again or, if it is meant to be a replica, "+
			"point its callers at the primary", nil)
	}
}

// fromItsSide describes each refusal from the server's point of view.
var fromItsSide = map[diagnosis.Cause]string{ //nolint:gosec // these are causes, not credentials
	"unauthorized.password":    "it does not accept the caller's password",
	"forbidden.database":       "it denies the caller's user this access",
	"forbidden.writes":         "it takes no writes",
	"rate_limited.connections": "it has no connection left",
	"wrong_endpoint.replica":   "it is read-only",
	"out_of_memory.server":     "it has reached its maxmemory",
}

// mayHaveChanged reports whether a refusal can be the caller's doing. A login cannot have changed if it comes from
// variables and worked for a while. Any other refused login is the caller's to mend, unless the server is newer.
func (c *call) mayHaveChanged() bool {
	if isNew := c.isNew(); isNew || !c.f.Is(diagnosis.Unauthorized) {
		return isNew
	}
	pod := c.caller()
	mayHoldLogin := func(v observation.Volume) bool { return v.Kind != "ConfigMap" }
	rereads := pod.Restarts() > 0 || slices.ContainsFunc(pod.PodSpec().Volumes, mayHoldLogin)
	workedBefore := !c.f.Undated && !c.f.Since.IsZero()
	return (rereads || !workedBefore) && c.backends[0].Created().Sub(pod.Created()) <= time.Minute
}

// passesOn blames a server that looks well, and answers a ready caller with errors or not in time.
func (c *call) passesOn() {
	f := c.f
	if !f.FailsWork || len(c.backends) == 0 || c.backends[0].Subject() == c.Subject {
		return
	}
	// Errors from before the Service was last changed say nothing of the pods that it leads to now.
	written := wiring.LastWritten(c.service)
	if !f.LastFailed.IsZero() && f.LastFailed.Before(written.Add(CatchUp)) && f.Since.Before(written) {
		return
	}
	pod := c.backends[0]
	if ownError(c.Pass, pod).Match != nil && confesses(c.Pass, f, pod) {
		return
	}
	culprit := f.Accuse(pod.Subject(), "is ready and fails its callers")
	culprit.Because(f.Cause, finding.Inferred, "%s", f.Why)
	culprit.Class = f.Class
	for _, own := range pod.PodSpec().Containers {
		if limit, _ := pod.Pod().Limit(own, "cpu"); limit != "" && f.Class == diagnosis.Timeout && !own.Init {
			culprit.Explain("The CPU limit of %s on container %s may slow its answers", limit, own.Name)
		}
	}
	culprit.AddFix("Read its log, since its pods, its Service and the policies show no fault", phrase.Logs(pod.Ref()))
}

// notProgrammed blames the Service proxy of the caller's node.
// It does so where a Service has not worked since its pods or its address last changed.
func (c *call) notProgrammed(port string) bool {
	f, caller := c.f, c.caller()
	if caller == nil || !wiring.Forwards(c.service) {
		return false
	}
	unanswered := f.WasNotReached() || f.Is(diagnosis.ResponseTimeout)
	if !unanswered || !c.listens(port) {
		return false
	}
	changed := wiring.ReadySince(c.backends[0])
	for _, pod := range c.backends {
		changed = detect.Earlier(changed, wiring.ReadySince(pod))
	}
	changed = detect.Later(changed, wiring.LastWritten(c.service))
	lastFailed := f.LastFailed
	if run := caller.LastRun(f.Container); f.Class == diagnosis.CrashLoop && run != nil {
		lastFailed = run.Started
	}
	// A pod that refuses while it passes a probe on that very port was never reached.
	const sameOnset = 3 * time.Minute
	together := f.Since.Sub(changed) < sameOnset && c.Age(changed) < time.Hour
	needsSameOnset := f.Cause != diagnosis.ConnectionRefused || f.Is(diagnosis.ResponseTimeout)
	if lastFailed.Sub(changed) < CatchUp || needsSameOnset && !together {
		return false
	}
	proxy := cmp.Or(topology.ServiceProxyOf(c.Store, c.Rules), c.Get("Node", "", caller.NodeName()))
	if proxy == nil {
		return false
	}
	culprit := f.Accuse(proxy, "does not route to Service "+c.service.Name())
	culprit.Because(finding.ServiceProxy, finding.Inferred,
		"the Service proxy on node %s seems to have stopped", caller.NodeName())
	culprit.Explain("Pod %s has been ready%s and passes its probe on port %s, "+
		"the Service leads to that port, and no policy is in the way",
		c.backends[0].Name(), c.For(wiring.ReadySince(c.backends[0])), port)
	culprit.Explain("So the node's rules have not followed the Service, " +
		"which is the work of kube-proxy or what replaces it")
	culprit.AddEvidence(diagnosis.FromStatus, c.backends[0].Ref(), wiring.ReadySince(c.backends[0]),
		"ready, at %s", c.backends[0].IP())
	culprit.AddFix("Start or restart kube-proxy on node "+caller.NodeName()+", and read its log",
		phrase.Kubectl("", "get", "pods", "-A", "--field-selector", "spec.nodeName="+caller.NodeName()))
	culprit.SetCheck("If the caller cannot reach the pod's own address either, the fault is in the pod network.")
	return true
}
