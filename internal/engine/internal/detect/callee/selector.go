package callee

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/rootspan/rootspan/internal/engine/internal/finding"
	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/engine/internal/wiring"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/phrase"
)

// selectsStrangers finds a Service that selects both the workload that has its targetPort and
// workloads that show only other ports.
func (c *call) selectsStrangers() bool {
	port, has := wiring.PortOf(c.service, cmp.Or(c.f.Target.Port, onlyPort(c.service)))
	if !has || wiring.IsName(port.Target) || !wiring.Forwards(c.service) || c.f.Cause != diagnosis.ConnectionRefused {
		return false
	}
	var meant *store.Entry
	var strangers []string
	for _, pod := range c.backends {
		switch spec := pod.PodSpec(); {
		case wiring.KnowsPort(spec, port.Target):
			meant = pod.Subject()
		case wiring.Declared(spec) != "" || len(wiring.Probed(spec)) > 0:
			strangers = append(strangers, pod.Subject().Name())
		}
	}
	slices.Sort(strangers)
	strangers = slices.Compact(strangers)
	if meant == nil || len(strangers) == 0 || slices.Contains(strangers, meant.Name()) {
		return false
	}
	selector := store.SelectorOf(c.service.Get("spec.selector"))
	culprit := c.f.Accuse(c.service, "leads to the wrong pods")
	culprit.Because("no_endpoints.selector", finding.Stated,
		"its selector %s also picks %s, with no port %s", selector, phrase.List(strangers), port.Target)
	culprit.AddEvidence(diagnosis.FromStatus, c.service.Ref(), time.Time{},
		"selector %s; only %s has port %s", selector, meant.Name(), port.Target)
	culprit.SetCheck("If those pods listen on that port without declaring it, the fault is elsewhere.")
	if meant.Template() == nil || meant.Template().Labels.Empty() {
		culprit.AddFix("Make the selector pick only "+meant.Name(), phrase.KubectlOn(c.service.Ref(), "edit"))
	} else {
		wanted := meant.Template().Labels.Map()
		culprit.AddFix(fmt.Sprintf("Change the selector from %s to %s", selector, labels.Set(wanted)),
			phrase.PatchAt(c.service.Ref(), "/spec/selector", wanted))
	}
	return true
}
