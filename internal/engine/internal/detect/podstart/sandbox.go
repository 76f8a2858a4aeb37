package podstart

import (
	"slices"
	"strings"

	"github.com/rootspan/rootspan/internal/engine/internal/detect"
	"github.com/rootspan/rootspan/internal/engine/internal/finding"
	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/knowledge/signature"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/phrase"
	"github.com/rootspan/rootspan/internal/model/regex"
)

var ofNetwork = regex.New(`(?i)network|\bcni\b|plugin type=`)

// ofSandbox lists the causes that say more of a sandbox than that the network plugin fails.
var ofSandbox = []diagnosis.Cause{
	diagnosis.PodNetwork, diagnosis.OutOfMemory, diagnosis.DiskFull, diagnosis.OSLimit,
	diagnosis.ImageNotFound, diagnosis.ImageAuth,
}

func network(p *detect.Pass, pod *store.Entry, event *store.Event) *finding.Finding {
	f := start(pod, finding.Networking, "gets no pod network")
	networked := ofNetwork.MatchString(event.Message)
	if !networked {
		f.Symptom = "cannot start"
	}
	f.AddEvent(event)
	f.Message = event.Message
	f.Explain("The kubelet cannot create the pod's sandbox: %s", phrase.Quote(event.Message))
	switch m := p.Match(event.Message); {
	case m == nil:
		f.Because(diagnosis.PodNetwork, finding.Stated, "its sandbox cannot be created")
	case strings.Contains(event.Message, "sandbox image") || strings.Contains(event.Message, "failed pulling image"):
		f.Stage, f.Symptom = finding.Pulling, "cannot pull its sandbox's image"
		f.Adopt(m, pod.Subject().Ref())
	case isOfPodSetup(m, networked):
		f.Stage, f.Symptom = finding.Mounting, "cannot start"
		f.Adopt(m, pod.Subject().Ref())
	case slices.Contains(ofSandbox, m.Cause.Base()):
		f.Adopt(m, pod.Subject().Ref())
	default:
		f.Because(diagnosis.PodNetwork, finding.Stated, "the network plugin fails, as %s", m.Fill(m.Title))
	}
	return wait(p, f, forError)
}

// isOfPodSetup reports whether a sandbox fails over something that the pod asks for, and not over the network.
func isOfPodSetup(m *signature.Match, networked bool) bool {
	refusedForGood := m.Permanent && !networked && m.Cause.Base() != diagnosis.PodNetwork
	lacksAttachment := m.Cause == diagnosis.MissingReference && strings.Contains(m.Group("kind"), "attachment")
	return m.Cause == "missing_reference.on_node" || refusedForGood || lacksAttachment
}
