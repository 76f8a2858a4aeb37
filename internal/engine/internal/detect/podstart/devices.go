package podstart

import (
	"github.com/rootspan/rootspan/internal/engine/internal/detect"
	"github.com/rootspan/rootspan/internal/engine/internal/finding"
	"github.com/rootspan/rootspan/internal/engine/internal/store"
)

// devices explains a pod whose node cannot prepare the devices of its claims.
func devices(p *detect.Pass, pod *store.Entry, event *store.Event) *finding.Finding {
	f := start(pod, finding.Mounting, "cannot get its devices")
	f.AddEvent(event)
	if !p.Read(f, "The kubelet reports", event.Message) {
		f.Why = "their driver fails to prepare them"
		f.AddFix("Read the log of the DRA driver's pod on node "+pod.NodeName(), nil)
	} else if driver := f.Match.Group("driver"); driver != "" {
		f.Awaits = []string{driver}
	}
	return wait(p, f, detect.Always(forError.Paging))
}
