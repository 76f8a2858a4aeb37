package controlplane

import (
	"cmp"
	"fmt"
	"time"

	"github.com/rootspan/rootspan/internal/engine/internal/detect"
	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/engine/internal/wiring"
	"github.com/rootspan/rootspan/internal/knowledge/health"
	"github.com/rootspan/rootspan/internal/model/phrase"
)

const (
	// answerTime is many times what the scheduler or the controller manager takes to act.
	answerTime  = 20 * time.Second
	undoneShown = 2
)

// leftUndone is an object that waits for the scheduler or the controller manager.
type leftUndone struct {
	*store.Entry
	text string
}

// workLeft returns the first few objects that the holder of the subject's Lease should have acted on.
func workLeft(p *detect.Pass) (undone []leftUndone) {
	kinds, waits := []string{"Deployment", "StatefulSet"}, awaitsManager
	if p.Subject.Name() == "kube-scheduler" {
		kinds, waits = []string{"Pod"}, awaitsScheduler
	}
	for _, kind := range kinds {
		for _, e := range p.InOrder(kind, "") {
			if text := waits(p, e); text != "" {
				if undone = append(undone, leftUndone{e, text}); len(undone) == undoneShown {
					return undone
				}
			}
		}
	}
	return undone
}

func awaitsScheduler(p *detect.Pass, pod *store.Entry) string {
	spec := pod.PodSpec()
	ours := cmp.Or(spec.Scheduler, "default-scheduler") == "default-scheduler" &&
		len(spec.Gates)+len(spec.DeviceClaims)+len(spec.Group) == 0
	untouched := !pod.Scheduled() && pod.Phase() == "Pending" &&
		len(pod.Conditions()) == 0 && len(pod.Events()) == 0 && pod.Deleting().IsZero()
	if !ours || !untouched || !p.Outlasted(pod.Created(), answerTime) {
		return ""
	}
	return "has waited" + p.For(pod.Created()) + " with no word from the scheduler"
}

func awaitsManager(p *detect.Pass, workload *store.Entry) string {
	if !workload.BuiltIn() || health.AtRest(workload.Object()) && workload.Get("spec.replicas").Int() > 0 {
		return ""
	}
	if !p.Outlasted(wiring.LastWritten(workload), answerTime) {
		return ""
	}
	if observed := workload.Get("status.observedGeneration").Int(); observed < workload.Generation() {
		return fmt.Sprintf("is at generation %d, and its status at %d", workload.Generation(), observed)
	}
	total, _ := workload.CountPods()
	refused := workload.Condition("ReplicaFailure").True() || workload.Kind == "StatefulSet"
	wanted := workload.Get("spec.replicas").Int()
	if int64(total) < wanted && !refused && p.Listed("Pod", workload.Namespace) {
		return fmt.Sprintf("asks for %s and has %d", phrase.Count(wanted, "pod"), total)
	}
	return ""
}
