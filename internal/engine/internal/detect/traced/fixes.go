package traced

import (
	"cmp"
	"fmt"

	"github.com/rootspan/rootspan/internal/engine/internal/detect"
	"github.com/rootspan/rootspan/internal/engine/internal/finding"
	"github.com/rootspan/rootspan/internal/engine/internal/traffic"
	"github.com/rootspan/rootspan/internal/model/phrase"
)

func raise(p *detect.Pass, f *finding.Finding, container, limit string) {
	workload := phrase.Resource(p.Subject.Ref()) + "/" + p.Subject.Name()
	command := phrase.Kubectl(p.Subject.Namespace, "set", "resources", workload, "--limits=cpu="+limit)
	if container != "" {
		command = append(command, "--containers="+container)
	}
	f.AddFix("Raise its CPU limit to "+limit, command)
}

// relieve suggests twice the CPU limit, unless the pod's limit differs from its template's.
// Giving that to the template would throttle the other pods too.
func relieve(p *detect.Pass, f *finding.Finding, s *strain) {
	template := p.Subject.Template()
	if template == nil || !p.Subject.BuiltIn() {
		f.AddFix("Raise its CPU limit", nil)
		return
	}
	meant := limitIn(template.Spec, s.container, "cpu")
	if amount(meant) == amount(s.limit) {
		raise(p, f, s.container, fmt.Sprintf("%.0fm", 2000*amount(s.limit)))
		return
	}
	f.Explain("Its template has another CPU limit (%s)", cmp.Or(meant, "none"))
	f.AddFix("Replace the pod, so that it gets the limit of its template", phrase.KubectlOn(s.pod.Ref(), "delete"))
}

func adviseOnSlowness(p *detect.Pass, f *finding.Finding, main *traffic.Fault) {
	switch pod := f.Pod(); {
	case f.Cause == slowPods && len(f.Pods) == 1 && pod.Subject() != pod:
		f.AddFix("Keep what you need from the slow pod, and replace it", phrase.KubectlOn(pod.Ref(), "delete"))
	case f.Cause == slowWay:
		f.AddFix("Look at what lies outside the program's spans: its queue of connections, "+
			"its proxy, its share of the CPU, and the network between it and "+names(main.Peers), nil)
	case len(main.NewCallees) > 0:
		f.AddFix("Look at "+names(main.NewCallees)+", and at why "+p.Subject.Name()+" now calls there", nil)
	case main.Place == traffic.Opaque:
		f.AddFix("Look at the load of "+p.Subject.Name()+", and at the network on the way to it", nil)
	default:
		f.AddFix("Open an example trace, and see which step of "+p.Subject.Name()+" takes the time", nil)
	}
	if pod := f.Pod(); pod != nil {
		f.AddInspection("See what it uses", phrase.Kubectl(pod.Namespace, "top", "pod", pod.Name(), "--containers"))
	}
}
