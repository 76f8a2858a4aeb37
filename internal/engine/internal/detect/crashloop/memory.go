package crashloop

import (
	"cmp"

	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/rootspan/rootspan/internal/engine/internal/detect"
	"github.com/rootspan/rootspan/internal/engine/internal/finding"
	"github.com/rootspan/rootspan/internal/engine/internal/patch"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/observation"
	"github.com/rootspan/rootspan/internal/model/phrase"
)

// limit returns the limit in force for the container, whether its own or its pod's.
func (e *ended) limit(name string) string {
	amount, _ := e.pod.Pod().Limit(e.container, name)
	return amount
}

func (e *ended) outOfMemory() {
	f := e.f
	limit, ofPod := e.pod.Pod().Limit(e.container, "memory")
	if limit == "" {
		f.Because(diagnosis.OutOfMemory, finding.Stated, "the kernel kills it for memory")
		if e.container.Image != "" {
			f.Explain("It has no memory limit, so it is node %s that runs out", e.pod.NodeName())
			f.AddFix("Give it a memory request as large as what it uses, so that it lands on a node with room", nil)
			f.SetCheck("If it is killed on a node with room too, only later, it leaks")
		}
		return
	}
	f.Because(diagnosis.OutOfMemory, finding.Stated, "it is killed at its memory limit of %s", limit)
	f.Facts["memory_limit"] = limit
	if e.run.Length() >= longRun {
		f.Explain("It takes %s to get there, as with a leak or a growing cache", phrase.Duration(e.run.Length()))
	}
	holder, shared := detect.ContainerName(e.container), e.pod.PodSpec().Limits["memory"]
	if ofPod {
		f.Why, holder = "it is killed at its pod's memory limit of "+limit, "the pod, in spec.resources,"
	} else if shared != "" {
		f.Explain("It also shares the pod's limit of %s with the other containers, "+
			"and that may be reached first", shared)
	}
	if asked := cmp.Or(e.container.Limits["memory"], shared); asked != limit {
		e.awaitsResize(asked)
		return
	}
	twice, err := resource.ParseQuantity(limit)
	if err != nil || e.run.Length() >= longRun {
		f.AddFix("Find what grows, or raise the memory limit of "+holder+" above "+limit,
			phrase.KubectlOn(e.Subject.Ref(), "edit"))
		return
	}
	twice.Mul(2)
	raised := phrase.Nest("resources.limits.memory", twice.String())
	command := patch.Pods(e.Subject, raised)
	if !ofPod {
		command = patch.Container(e.Subject, e.container, raised)
	}
	f.AddFix("Raise the memory limit of "+holder+" from "+limit+" to "+twice.String()+
		", and further if it is still killed", command)
}

func (e *ended) awaitsResize(asked string) {
	c := cmp.Or(e.pod.Condition(observation.ResizePending), e.pod.Condition(observation.ResizeInProgress))
	e.f.Explain("Its spec asks for %s, but that resize is not done (%s)", asked, cmp.Or(c.Reason, "in progress"))
	if c.Message != "" {
		e.f.Explain("The kubelet says %s", phrase.Quote(c.Message))
	}
	e.f.AddEvidence(diagnosis.FromStatus, e.pod.Ref(), c.Since,
		"memory limit in force: %s; resize %s %s", e.limit("memory"), c.Reason, c.Message)
	e.f.AddFix("Make room for the resize on node "+e.pod.NodeName()+", or make the pod anew at that size "+
		"so that it is scheduled where it fits", nil)
}
