// Package hardware reports devices and volumes that their driver calls unhealthy.
//
// For a pod that fails, the driver's report becomes the cause where nothing
// surer is known. Few drivers report health, so their silence proves nothing.
package hardware

import (
	"time"

	"github.com/rootspan/rootspan/internal/engine/internal/detect"
	"github.com/rootspan/rootspan/internal/engine/internal/finding"
	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/observation"
	"github.com/rootspan/rootspan/internal/model/phrase"
)

const patience = 5 * time.Minute

// Detector runs after those that explain pods.
var Detector = &detect.Detector{ID: "hardware", Run: run}

func run(p *detect.Pass) {
	for _, f := range p.Findings {
		if f.Pod() == nil || !ailment(f.Pod()).True() {
			continue
		}
		c := ailment(f.Pod())
		quote(f, f.Pod(), c)
		if unsure := f.IsVague() || !f.IsSure() || f.Cause.Base() == diagnosis.Panic; unsure && c.Reason != "Degraded" {
			f.Fixes = nil
			blame(f, f.Pod(), c, finding.Inferred)
		}
	}
	pods := p.Unexplained(func(pod *store.Entry) bool { return ailment(pod).True() })
	if len(pods) == 0 {
		return
	}
	c := ailment(pods[0])
	f := finding.New(diagnosis.Stuck, "is impaired", c.Since)
	f.Stage, f.Pods, f.InGracePeriod = finding.Running, pods, !p.Outlasted(c.Since, patience)
	quote(f, pods[0], c)
	blame(f, pods[0], c, finding.Stated)
	// The pod still works, and may go on doing so.
	if c.Type == observation.DeviceUnhealthy || c.Reason == "Degraded" {
		f.Severity, f.Advisory = diagnosis.Info, true
	}
	p.Report(f)
}

// ailment returns the most serious of a pod's health reports, or a zero one.
func ailment(pod *store.Entry) (gravest observation.Condition) {
	for _, c := range pod.Conditions() {
		isReport := c.Type == observation.DeviceUnhealthy || c.Type == observation.VolumeUnhealthy
		if isReport && (!gravest.True() || gravest.Reason == "Degraded") {
			gravest = c
		}
	}
	return gravest
}

func quote(f *finding.Finding, pod *store.Entry, c observation.Condition) {
	f.Explain("The driver on node %s reports %s", pod.NodeName(), phrase.Quote(c.Message))
	f.AddEvidence(diagnosis.FromStatus, pod.Ref(), c.Since, "%s", c.Message)
}

func blame(f *finding.Finding, pod *store.Entry, c observation.Condition, basis finding.Sign) {
	switch why := phrase.Clip(c.Message, 140); {
	case c.Type == observation.DeviceUnhealthy:
		f.Because("node_not_ready.device", basis, "its %s", why)
		f.AddFix("Have the device on node "+pod.NodeName()+" reset or replaced. "+
			"A pod keeps its device through restarts, so replace the pod too",
			phrase.Kubectl(pod.Namespace, "delete", "pod", pod.Name()))
	case c.Reason == "DataLoss":
		f.Because("corrupt_data.volume", basis, "its %s", why)
	default:
		f.Because("volume_attach.unhealthy", basis, "its %s", why)
		f.AddFix("Repair the volume in its storage system", nil)
	}
	f.OwnCheck = true
}
