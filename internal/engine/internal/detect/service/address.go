package service

import (
	"cmp"

	"github.com/rootspan/rootspan/internal/engine/internal/detect"
	"github.com/rootspan/rootspan/internal/engine/internal/finding"
	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/knowledge/signature"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/phrase"
	"github.com/rootspan/rootspan/internal/model/regex"
)

func hasAddress(e *store.Entry) bool {
	return len(e.Get("status.loadBalancer.ingress").Array()) > 0 || len(e.Get("spec.externalIPs").Array()) > 0
}

// requestTrailer is what cloud clients add after the message.
var requestTrailer = regex.New(`(?is)[.,\s]*(?:http )?status code:.*`)

// noAddress starts a finding, and reports whether a controller has said why.
func noAddress(p *detect.Pass) (f *finding.Finding, explained bool) {
	s := p.Subject
	f = finding.New(diagnosis.Stuck, "gets no address", s.Created())
	f.AddEvidence(diagnosis.FromStatus, s.Ref(), s.Created(), "status.loadBalancer is empty")
	f.Explain("It has had no address%s", p.For(s.Created()))
	f.InGracePeriod = !p.Outlasted(s.Created(), addressPatience)
	event := p.MostSpecific(p.Warnings(s))
	if event == nil {
		// An installer's log may only repeat that there is no address yet.
		asked := finding.New(f.Class, f.Symptom, f.Since)
		if !p.AskController(asked) || asked.Match == nil || asked.Match.Rank == signature.Vague {
			return f, false
		}
		return f, p.AskController(f)
	}
	f.AddEvent(event)
	switch {
	case !p.Read(f, "Its controller says", event.Message):
		f.Why = phrase.Clip(event.Message, 140)
		f.AddFix("Clear the error that its controller reports", phrase.KubectlOn(s.Ref(), "describe"))
	case f.Cause == diagnosis.DeadlineExceeded:
		f.Why = "the cloud does not finish its load balancer in time"
		f.AddFix("Look at the load balancer and its last operation at the provider, "+
			"where a limit or a subnet's error would show", nil)
	case f.Cause == diagnosis.InvalidSpec && f.Match.Rank == signature.Vague:
		answer := phrase.Clip(requestTrailer.ReplaceAllString(f.Match.Innermost(), ""), 180)
		f.Why = "the cloud rejects the load balancer that it asks for (" + answer + ")"
		f.AddFix("Correct the annotation, subnet or port that the cloud names", phrase.KubectlOn(s.Ref(), "edit"))
	}
	f.InGracePeriod = f.InGracePeriod && !p.Outlasted(s.Created(), patience)
	return f, true
}

// outOfDate reports a load balancer that has its address, and that its controller keeps failing to update.
func outOfDate(p *detect.Pass) {
	const minFailures = 5
	event := p.MostSpecific(p.Warnings(p.Subject))
	if event == nil || event.Count < minFailures || event.Last.Sub(event.First) < addressPatience {
		return
	}
	success := p.Subject.Event("EnsuredLoadBalancer", "UpdatedLoadBalancer", "SuccessfullyReconciled")
	if success != nil && !success.Last.Before(event.Last) {
		return
	}
	f := finding.New(diagnosis.Stuck, "is not kept up to date", event.First)
	f.AddEvent(event)
	f.Explain("It keeps its address, and changes to it or to its backends do not reach the load balancer")
	if p.Read(f, "Its controller says", event.Message) && f.Match.Rank > signature.Vague {
		p.Report(f)
	}
}

func loadBalancer(p *detect.Pass) {
	if hasAddress(p.Subject) {
		outOfDate(p)
		return
	}
	if !p.Subject.Get("status").Exists() {
		return
	}
	f, explained := noAddress(p)
	if event := p.Subject.Event("EnsuringLoadBalancer"); !explained && event != nil {
		f.Because(diagnosis.NoProgress, finding.Inferred, "the cloud has not finished its load balancer")
		f.AddEvent(event)
		f.InGracePeriod = !p.Outlasted(f.Since, 2*addressPatience)
	} else if !explained {
		f.Because(diagnosis.NoController, finding.Stated, "nothing in this cluster implements type LoadBalancer for it")
		f.Explain("No controller has written an event for it")
		mayHaveController := len(p.Subject.Finalizers()) > 0 || p.ExcludesSome() ||
			!p.Listed("Service", p.Subject.Namespace)
		if mayHaveController || anyHasAddress(p, "Service") {
			f.Doubt(finding.PartlySeen)
		}
		f.AddFix("Install a load balancer controller, such as your cloud's or one for bare metal, "+
			"or make the Service ClusterIP or NodePort", nil)
	}
	p.Report(f)
}

func ingress(p *detect.Pass) {
	s := p.Subject
	if badBackend(p) {
		return
	}
	if hasAddress(s) {
		outOfDate(p)
		return
	}
	f, explained := noAddress(p)
	class := cmp.Or(s.Get("spec.ingressClassName").Str, s.Annotations().Get("kubernetes.io/ingress.class"))
	// Many controllers never write an address, so its absence alone says nothing.
	switch others := anyHasAddress(p, "Ingress"); {
	case explained:
	case s.Get("spec.ingressClassName").Exists() && p.Listed("IngressClass", "") &&
		p.Get("IngressClass", "", class) == nil:
		f.Because(diagnosis.MissingReference, finding.Stated, "IngressClass %s does not exist", class)
		f.Missing = diagnosis.Ref{Kind: "IngressClass", Name: class}
	case others && s.Event("Sync") == nil && class == "":
		f.Because(diagnosis.NoController, finding.Inferred,
			"it names no ingress class, and no controller has taken it up")
		f.AddFix("Set spec.ingressClassName", phrase.Kubectl("", "get", "ingressclasses"))
	default:
		return
	}
	p.Report(f)
}
