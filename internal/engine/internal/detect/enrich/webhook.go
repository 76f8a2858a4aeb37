package enrich

import (
	"github.com/rootspan/rootspan/internal/engine/internal/detect"
	"github.com/rootspan/rootspan/internal/engine/internal/detect/callee"
	"github.com/rootspan/rootspan/internal/engine/internal/finding"
	"github.com/rootspan/rootspan/internal/engine/internal/wiring"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/phrase"
)

// webhook says why the call fails, from the error inside.
func webhook(p *detect.Pass, f *finding.Finding) {
	if f.Match == nil || f.Match.Inner == nil {
		return
	}
	inner := f.Match.Inner
	f.Explain("%s", phrase.Capital(inner.Fill(inner.Title)))
	if inner.Cause.Base() == diagnosis.TLSError && f.Class != diagnosis.Timeout {
		f.AddFix("Renew the webhook's serving certificate and its caBundle, so that they match", nil)
	}
	service := p.ServiceAt(f.Target, "")
	if service == nil {
		if inner.Cause == diagnosis.MissingReference {
			f.Explain("A webhook's configuration is often left behind when its program is uninstalled")
			f.AddFix("Install the program again, or delete the configuration that names this webhook",
				phrase.Kubectl("", "get", "validatingwebhookconfigurations,mutatingwebhookconfigurations"))
		}
		return
	}
	ready := wiring.Backends(p.Store, service)
	if port := callee.Describe(f, service, ready); len(ready) > 0 && f.Class == diagnosis.Timeout {
		f.Explain("So the server is up, and the control plane does not get through to it in time")
		f.AddFix("Let the control plane reach the pods on port "+port+", "+
			"in the nodes' firewall or security group and in network policies", nil)
	}
}
