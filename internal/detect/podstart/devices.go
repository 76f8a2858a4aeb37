package podstart

import (
	"github.com/rootspan/rootspan/internal/detect"
	"github.com/rootspan/rootspan/internal/phrase"
	"github.com/rootspan/rootspan/internal/world"
)

// devices explains a pod whose node cannot prepare the devices of its claims.
func devices(p *detect.Pass, pod *world.Entry, event *world.Event) *detect.Finding {
	f := start(pod, detect.Mounting, "cannot get its devices")
	f.SawEvent(event)
	if !p.Read(f, "The kubelet reports", event.Message) {
		f.Why = "their driver fails to prepare them"
		f.Do("Read the log of the DRA driver's pod on node "+pod.Pod.Node, "")
	} else if words := world.Telling(f.Match.Group("driver")); len(words) > 0 {
		for _, other := range p.PodsOn(pod.Pod.Node) {
			if agent := other.Subject(); agent.Kind == "DaemonSet" && !world.IsReady(other) && world.Likeness(agent, words) >= min(2, len(words)) {
				f.Say("Going by its name the driver is %s, whose pod there is not ready", phrase.Object(agent.Ref))
				f.Needs = append(f.Needs, agent.Ref)
			}
		}
	}
	return wait(p, f, errorPatience)
}
