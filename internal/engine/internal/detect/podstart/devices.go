package podstart

import (
	"github.com/rootspan/rootspan/internal/engine/internal/detect"
	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/model/phrase"
)

// devices explains a pod whose node cannot prepare the devices of its claims.
func devices(p *detect.Pass, pod *store.Entry, event *store.Event) *detect.Finding {
	f := start(pod, detect.Mounting, "cannot get its devices")
	f.AddEvent(event)
	if !p.Read(f, "The kubelet reports", event.Message) {
		f.Why = "their driver fails to prepare them"
		f.AddFix("Read the log of the DRA driver's pod on node "+pod.Pod.Node, "")
	} else if words := store.DistinctiveWords(f.Match.Group("driver")); len(words) > 0 {
		for _, other := range p.PodsOn(pod.Pod.Node) {
			if agent := other.Subject(); agent.Kind == "DaemonSet" && !store.IsReady(other) && store.Likeness(agent, words) >= min(2, len(words)) {
				f.Explain("Going by its name the driver is %s, whose pod there is not ready", phrase.Object(agent.Ref))
				f.Needs = append(f.Needs, agent.Ref)
			}
		}
	}
	return wait(p, f, errorPatience)
}
