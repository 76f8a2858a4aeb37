// Package deletion reports objects whose deletion does not finish: it names the
// finalizer, and who should remove it.
//
// Nothing in the API says who owns a finalizer, so its controller is sought
// by its role, its settings and its image.
package deletion

import (
	"strings"
	"time"

	"github.com/rootspan/rootspan/internal/engine/internal/detect"
	"github.com/rootspan/rootspan/internal/engine/internal/finding"
	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/engine/internal/topology"
	"github.com/rootspan/rootspan/internal/knowledge/health"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/phrase"
)

const (
	podPatience = 5 * time.Minute
	patience    = 10 * time.Minute
	// cloudPatience applies to custom resources, which may stand for a database that takes that long to delete.
	cloudPatience = 20 * time.Minute
)

// Detector reports stuck deletions.
var Detector = &detect.Detector{ID: "deletion", Run: run, Pod: explainPod}

func explainPod(p *detect.Pass, pod *store.Entry) *finding.Finding {
	if pod.Deleting().IsZero() || !p.Outlasted(pod.Deleting(), podPatience) {
		return nil
	}
	f := begin(p, pod)
	if pod != p.Subject {
		f.Symptom = "has a pod that does not terminate"
	}
	if p.Subject.Get("spec.podReplacementPolicy").Str == "Failed" {
		f.Explain("With podReplacementPolicy Failed, the Job starts no other in its place until it has ended")
	}
	switch event := pod.Event("FailedKillPod"); {
	case p.OnLostNode(pod):
		f.Because(diagnosis.NodeNotReady, finding.Stated, "node %s cannot confirm that it has stopped", pod.NodeName())
	case event != nil:
		f.AddEvent(event)
		if !p.Read(f, "The kubelet cannot stop it:", event.Message) {
			f.Why = "the kubelet cannot stop it"
		} else if f.Cause == diagnosis.ResponseTimeout && !f.Target.Known() {
			f.Why = "the container runtime on node " + pod.NodeName() + " does not stop it in time"
			f.AddFix("Look on that node for a process that hangs on a mount or a device, then restart the runtime", nil)
			f.SetCheck("If other pods on that node stop, the runtime works and only this pod's process hangs.")
		}
	case len(pod.Finalizers()) > 0:
		explainFinalizers(p, f, pod)
	default:
		f.Because(diagnosis.NoProgress, finding.Guessed,
			"the kubelet on %s has not confirmed that it stopped", pod.NodeName())
		f.AddFix("Look for a hung mount or process in that kubelet's log",
			strings.Fields("journalctl -u kubelet -n 100"))
	}
	return f
}

func begin(p *detect.Pass, e *store.Entry) *finding.Finding {
	f := finding.New(diagnosis.Stuck, "is stuck terminating", e.Deleting())
	f.Stage = finding.Terminating
	f.Explain("%s has been terminating%s", phrase.Object(e.Ref()), p.For(e.Deleting()))
	f.AddEvidence(diagnosis.FromStatus, e.Ref(), e.Deleting(),
		"deletionTimestamp is set; finalizers: %v", e.Finalizers())
	return f
}

func run(p *detect.Pass) {
	e := p.Subject
	if !e.Known || e.IsPod() || !isTerminating(e) {
		return
	}
	f, wait := begin(p, e), patience
	switch {
	case p.Is("Namespace"):
		explainNamespace(p, f)
	case len(e.Finalizers()) == 0:
		return
	default:
		explainFinalizers(p, f, e)
		if !e.BuiltIn() && f.Match == nil {
			wait = cloudPatience
		}
	}
	f.InGracePeriod = !p.Outlasted(e.Deleting(), wait)
	p.Report(f)
}

// isTerminating also accepts a Namespace that shows its deletion only in its status.
func isTerminating(e *store.Entry) bool {
	if !e.Deleting().IsZero() {
		return true
	}
	return e.Is("Namespace") &&
		(e.Get("status.phase").Str == "Terminating" || e.Condition("NamespaceFinalizersRemaining").True())
}

func explainNamespace(p *detect.Pass, f *finding.Finding) {
	f.Relayed = true
	f.Because(diagnosis.Finalizer, finding.Inferred, "its contents are not all gone")
	for _, c := range p.Subject.Conditions() {
		if !c.True() {
			continue
		}
		f.AddEvidence(diagnosis.FromStatus, p.Subject.Ref(), c.Since, "%s: %s", c.Type, c.Message)
		if strings.HasSuffix(c.Type, "Failure") && f.Match == nil {
			p.Read(f, "Its controller says", c.Message)
		} else if c.Type == "NamespaceFinalizersRemaining" && f.Match == nil {
			f.Because(diagnosis.Finalizer, finding.Stated, "objects in it wait on finalizers")
			f.Explain("Its controller says %s", phrase.Quote(c.Message))
		}
	}
	f.AddInspection("See what it still holds", phrase.KubectlOn(p.Subject.Ref(), "describe"))
}

func explainFinalizers(p *detect.Pass, f *finding.Finding, e *store.Entry) {
	finalizer := e.Finalizers()[0]
	f.Because(diagnosis.Finalizer, finding.Stated, "it waits on the finalizer %s", phrase.List(e.Finalizers()))
	f.Facts["finalizer"], f.Awaits = finalizer, []string{finalizer}
	switch finalizer {
	case "foregroundDeletion", "orphan", "customresourcecleanup.apiextensions.k8s.io", "kubernetes.io/pv-protection":
		f.Relayed = true
		if claim := e.Get("spec.claimRef"); claim.Exists() {
			f.Needs = append(f.Needs, diagnosis.Ref{
				APIVersion: "v1", Kind: "PersistentVolumeClaim",
				Namespace: claim.Get("namespace").Str, Name: claim.Get("name").Str,
			})
		}
		f.Explain("Kubernetes removes it once the objects that depend on this one are gone")
		f.AddFix("Delete what still depends on it, and see why that does not go", nil)
		return
	case "kubernetes.io/pvc-protection":
		explainClaim(p, f, e)
		return
	}
	if !explainError(p, f, e) {
		explainOwner(p, f, finalizer)
	}
	f.AddInspection("Only if nothing will ever clean up after it, remove the finalizer, "+
		"which leaves behind whatever it guards",
		phrase.KubectlOn(e.Ref(), "patch", "--type=json", "-p", `[{"op":"remove","path":"/metadata/finalizers/0"}]`))
}

func explainClaim(p *detect.Pass, f *finding.Finding, claim *store.Entry) {
	var users []string
	for _, pod := range p.Mounting(claim) {
		users, f.Needs = append(users, pod.Name()), append(f.Needs, pod.Ref())
	}
	if len(users) > 0 {
		f.Explain("Kubernetes removes it once no pod uses the claim, and %s still does", phrase.List(users))
	}
	f.AddFix("Delete the pods that use the claim, finished ones too", nil)
}

// explainError reports whether the finalizer's controller has said why it cannot finish.
func explainError(p *detect.Pass, f *finding.Finding, e *store.Entry) bool {
	var message string
	if v := health.Read(e.Object()); v.State == health.Failed && v.Message != "" && !e.IsPod() {
		message = v.Message
		f.AddEvidence(diagnosis.FromStatus, e.Ref(), v.Since, "%s: %s", v.Signal, v.Message)
	} else if event := p.MostSpecific(p.Warnings(e)); event != nil && !event.Last.Before(e.Deleting()) {
		message = event.Message
		f.AddEvent(event)
	} else if asked := finding.New(f.Class, "", f.Since); e == p.Subject && p.AskController(asked) {
		message, f.Evidence = asked.Message, append(f.Evidence, asked.Evidence...)
	} else {
		return false
	}
	f.Message = message
	f.Explain("Its controller runs and cannot clean up: %s", phrase.Quote(message))
	if f.Match = p.Match(message); f.Match != nil {
		f.Why += ", as " + f.Match.Fill(f.Match.Title)
		f.Target = f.Match.Target
	}
	f.AddFix("Clear the error that its controller reports; the finalizer then goes by itself", nil)
	return true
}

func explainOwner(p *detect.Pass, f *finding.Finding, finalizer string) {
	domain, _, _ := strings.Cut(finalizer, "/")
	programs, goingBy := p.Providers(topology.Request{Name: finalizer})
	switch {
	case len(programs) > 0:
		_, ready := programs[0].CountPods()
		f.Explain("%s, %s should remove it, and has %s",
			goingBy, phrase.Object(programs[0].Ref()), phrase.Count(ready, "ready pod"))
		f.AddFix("See why that controller does not act", phrase.KubectlOn(programs[0].Ref(), "logs", "--tail=100"))
	case p.ExcludesSome():
		f.Explain("The controller for %s should remove it, and may run in a namespace that is not watched", domain)
		f.AddFix("Find the controller for "+domain+", and see why it does not act",
			phrase.Kubectl("", "get", "deployments", "-A"))
	case p.Listed("Deployment", "") || p.Listed("Deployment", p.Subject.Namespace):
		f.Explain("The controller for %s should remove it, and no workload by such a name runs here; "+
			"it may have been uninstalled", domain)
		f.AddFix("Install the controller for "+domain+" again, so that it can clean up", nil)
	default:
		f.Explain("The controller for %s should remove it", domain)
	}
}
