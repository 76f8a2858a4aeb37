// Package controlplane reports a scheduler or controller manager that has
// stopped, by its lease and the work that it leaves undone, and an API server that cannot be reached.
//
// An API server that cannot be reached has the rule `api-unreachable`.
package controlplane

import (
	"cmp"
	"strings"
	"time"

	"github.com/rootspan/rootspan/internal/engine/internal/detect"
	"github.com/rootspan/rootspan/internal/engine/internal/finding"
	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/knowledge/rules"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/phrase"
)

const (
	// leasePatience allows for renewal times being kept to the minute.
	leasePatience = 4 * time.Minute
	// electionSeconds allows, once a Lease has run out, for a new leader to take it and for clocks that differ.
	usualLeaseSeconds, electionSeconds = 15, 30
	// outagePatience rides out a restart of the API server.
	outagePatience = 20 * time.Second
)

// Detector reports control plane components that no longer renew their lease.
var Detector = &detect.Detector{ID: "control-plane", Run: run}

func run(p *detect.Pass) {
	s := p.Subject
	work := map[string]string{
		"kube-scheduler":          "no pod gets a node",
		"kube-controller-manager": "no workload is reconciled",
	}[s.Name()]
	if !p.Is("Lease") || s.Namespace != "kube-system" || work == "" || p.Blind(s.Ref()) {
		return
	}
	renewed, err := time.Parse(time.RFC3339, s.Get("spec.renewTime").Str)
	if err != nil {
		return
	}
	var undone []leftUndone
	if mayHaveLapsed(p, renewed) {
		undone = workLeft(p)
	}
	if len(undone) == 0 && !lapsed(p, renewed) {
		return
	}
	f := finding.New(diagnosis.Stuck, "is not renewed", renewed)
	f.Severity, f.Awaits = diagnosis.Critical, []string{s.Name()}
	f.Because(diagnosis.NoController, finding.Stated, "%s has stopped, so %s", s.Name(), work)
	f.Explain("Its leader renews it every few seconds, and has not%s", p.For(renewed))
	f.AddEvidence(diagnosis.FromStatus, s.Ref(), renewed, "last renewed by %s", s.Get("spec.holderIdentity").Str)
	for _, work := range undone {
		f.Explain("%s %s", phrase.Object(work.Ref()), work.text)
		f.AddEvidence(diagnosis.FromStatus, work.Ref(), time.Time{}, "%s", work.text)
	}
	f.AddFix("Start "+s.Name()+" again on the control plane; its manifest or its certificate is the usual cause",
		phrase.Kubectl("kube-system", "get", "pods", "-l", "component="+s.Name()))
	p.Report(f)
}

// mayHaveLapsed is true of a Lease that is late, though it may only seem so, as its time is kept to the minute.
func mayHaveLapsed(p *detect.Pass, renewed time.Time) bool {
	if silent := p.Subject.Get("silentSeconds"); silent.Exists() {
		return silent.Int() >= usualLeaseSeconds
	}
	return !p.Waits(renewed, detect.Patience{Paging: leasePatience / 2, Asked: time.Minute})
}

// lapsed reports whether a Lease is past renewal. A dump says how long it had been silent when it was
// collected, which may be well before the dump's latest time.
func lapsed(p *detect.Pass, renewed time.Time) bool {
	silent := p.Subject.Get("silentSeconds")
	if !silent.Exists() {
		return p.Outlasted(renewed, leasePatience)
	}
	return silent.Int() >= max(p.Subject.Get("spec.leaseDurationSeconds").Int(), usualLeaseSeconds)+electionSeconds
}

// OutageRule is the Rule of what Outage finds.
const OutageRule = "api-unreachable"

// Outage returns the finding for an API server that is out of reach, or nil.
func Outage(w *store.Store, known *rules.Set) *finding.Finding {
	outage := w.Outage
	if outage == nil || w.Now.Sub(outage.Since) < outagePatience {
		return nil
	}
	f := finding.New(diagnosis.Timeout, "does not answer", outage.Since)
	address := strings.TrimPrefix(strings.TrimPrefix(cmp.Or(outage.Address, "API server"), "https://"), "http://")
	f.Root, f.Rule, f.Severity = diagnosis.Ref{Kind: diagnosis.External, Name: address}, OutageRule, diagnosis.Critical
	f.Because(diagnosis.APIUnavailable, finding.Stated, "the API server cannot be reached")
	if m := known.Signatures.Match(outage.Error); m != nil {
		f.Explain("%s", phrase.Capital(m.Fill(m.Title)))
	}
	f.Explain("Until it answers, nothing new is seen and nothing resolves")
	f.AddEvidence(diagnosis.FromLog, f.Root, outage.Since, "%s", outage.Error)
	f.NotSeen = append(f.NotSeen, "whether other clients can reach it")
	return f
}
