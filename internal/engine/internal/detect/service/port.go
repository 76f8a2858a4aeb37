package service

import (
	"slices"

	"github.com/rootspan/rootspan/internal/engine/internal/detect"
	"github.com/rootspan/rootspan/internal/engine/internal/detect/callee"
	"github.com/rootspan/rootspan/internal/engine/internal/finding"
	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/engine/internal/wiring"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
)

// forwarding reports a Service with a port that cannot lead to its pods. A program may listen on
// a port that it does not declare, so where that is the only sign, it is left to a call that fails.
func forwarding(p *detect.Pass, pods []*store.Entry, serving *store.Entry) {
	s := p.Subject
	ports := wiring.Ports(s)
	var proven []wiring.Misfit
	for _, port := range ports {
		m, misfits := wiring.Forward(p.Store, s, port, serving)
		fitsAnother := slices.ContainsFunc(pods, func(pod *store.Entry) bool {
			return pod.PodSpec() != serving.PodSpec() && wiring.KnowsPort(pod.PodSpec(), port.Target)
		})
		if !misfits || m.Cause == wiring.WrongTargetPort && fitsAnother {
			return
		}
		if m.Proven && (wiring.Forwards(s) || wiring.IsName(port.Target)) {
			proven = append(proven, m)
		}
	}
	if len(proven) == 0 {
		return
	}
	f := finding.New(diagnosis.Stuck, "leads nowhere", detect.Later(s.Created(), serving.Created()))
	p.Report(f)
	callee.TellOfMisfit(f, proven[0])
	if !wiring.IsName(ports[0].Target) {
		f.Doubt(finding.PartlySeen)
	}
	f.InGracePeriod = p.Waits(f.Since, forSpec)
}
