package podstart

import (
	"slices"
	"time"

	"github.com/rootspan/rootspan/internal/engine/internal/detect"
	"github.com/rootspan/rootspan/internal/engine/internal/finding"
	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/observation"
	"github.com/rootspan/rootspan/internal/model/phrase"
)

// rebootPatience is what a kubelet needs to take up its pods again.
const rebootPatience = 3 * time.Minute

// silent explains a pod that has not started, and has no error to show.
func silent(p *detect.Pass, pod *store.Entry) *finding.Finding {
	f := start(pod, finding.Mounting, "has not started")
	// The time that its init containers took does not count as waiting.
	for _, s := range pod.Statuses() {
		if f.Since = detect.Later(f.Since, s.Running); s.Ended != nil {
			f.Since = detect.Later(f.Since, s.Ended.Finished)
		}
	}
	f.AddEvidence(diagnosis.FromStatus, pod.Ref(), f.Since, "phase %s, with no main container started", pod.Phase())
	f.Explain("The pod has been waiting%s", p.For(f.Since))
	pulling, pulled := pod.Event("Pulling"), pod.Event("Pulled")
	hooked := hookUnderWay(pod, pulled)
	switch reboot := cutShort(p, pod); {
	case pod.Phase() == "Unknown":
		f.Symptom = "is in an unknown state"
		f.Because(diagnosis.NodeNotReady, finding.Guessed, "its node has lost track of it, as after a restart")
	case reboot != nil:
		f.Because("no_progress.reboot", finding.Inferred,
			"node %s restarted after its container was created, and has not started it since", pod.NodeName())
		f.AddEvent(reboot)
		f.AddFix("Delete the pod, so that it is made anew", phrase.Kubectl(pod.Namespace, "delete", "pod", pod.Name()))
		f.InGracePeriod = !p.Outlasted(reboot.Last, rebootPatience)
		return f
	case pulling != nil && (pulled == nil || pulled.Last.Before(pulling.Last)):
		f.Stage, f.Class = finding.Pulling, diagnosis.Timeout
		f.Because("no_progress.image_pull", finding.Inferred, "its image is still being pulled")
		f.Explain("The kubelet pulls one image at a time by default, so a large or stalled pull holds up the rest")
		f.AddEvent(pulling)
	case hooked >= 0:
		c := pod.PodSpec().Containers[hooked]
		f.Because("no_progress.post_start", finding.Inferred,
			"the postStart hook of container %s seems not to return", c.Name)
		f.Explain("Its image is there, and the kubelet shows no container as running until the hook %s ends",
			phrase.Quote(c.PostStart))
		f.AddEvent(pulled)
		f.AddFix("Make the hook end, or give it a timeout", phrase.KubectlOn(p.Subject.Ref(), "edit"))
	default:
		f.Because(diagnosis.NoProgress, finding.Guessed, "the kubelet gives no reason")
		f.NotSeen = append(f.NotSeen, "an event of the pod that says why; events expire after an hour")
	}
	return wait(p, f, detect.Always(silencePatience))
}

// hookUnderWay returns the index of the container whose postStart hook can be running, or -1.
func hookUnderWay(pod *store.Entry, pulled *store.Event) int {
	for i, c := range pod.PodSpec().Containers {
		if c.PostStart != "" && pulled != nil && (pulled.Container == "" || pulled.Container == c.Name) {
			return i
		}
		waits := func(s observation.ContainerStatus) bool { return s.Name == c.Name && s.Ended == nil && !s.Ready }
		if c.Init && slices.ContainsFunc(pod.Statuses(), waits) {
			break
		}
	}
	return -1
}

// cutShort returns the event of a reboot that left a container created and not started.
// The kubelet shows such a container as waiting, with no reason.
func cutShort(p *detect.Pass, pod *store.Entry) *store.Event {
	node := p.Get("Node", "", pod.NodeName())
	waitsWithNoReason := func(s observation.ContainerStatus) bool { return s.Waiting == "Waiting" }
	if node == nil || !slices.ContainsFunc(pod.Statuses(), waitsWithNoReason) {
		return nil
	}
	if reboot := node.Event("Rebooted"); reboot != nil && reboot.Last.After(pod.Created()) {
		return reboot
	}
	return nil
}
