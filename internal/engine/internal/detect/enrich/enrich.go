// Package enrich goes one step past the message: it compares each finding with
// the other objects, to say which policy blocks a call, which name was likely
// meant, and what changed just before.
package enrich

import (
	"slices"
	"strings"

	"github.com/rootspan/rootspan/internal/engine/internal/detect"
	"github.com/rootspan/rootspan/internal/engine/internal/detect/callee"
	"github.com/rootspan/rootspan/internal/engine/internal/finding"
	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/observation"
	"github.com/rootspan/rootspan/internal/model/regex"
)

// Detector runs last, on what the others found.
var Detector = &detect.Detector{ID: "clue", Run: run}

func run(p *detect.Pass) {
	for _, f := range p.Findings {
		p.Route(f)
		if f.Pod() != nil && isOnlyTableRow(f.Pod()) && f.IsGuess() {
			f.Facts["table_row_only"], f.RowOnly = true, true
		}
		quotedSetting(f)
		byWords(p, f)
		if f.InGracePeriod && !f.Target.Known() {
			continue
		}
		if f.IsCall() || f.Cause.Base() == diagnosis.Forbidden || f.Cause.Base() == diagnosis.Unauthorized {
			wrongRegion(p, f)
		}
		if !f.FailsWork {
			examineCall(p, f)
		}
		subPath(p, f)
		limitUnit(p, f)
		byCause(p, f)
		oneNode(p, f)
		stalePod(p, f)
		trigger(p, f)
	}
}

// isOnlyTableRow reports whether all that was seen of a pod is a row of `kubectl get`.
func isOnlyTableRow(pod *store.Entry) bool {
	return pod.Partial() && len(pod.PodSpec().Containers) == 0 && len(pod.Events()) == 0
}

// byCause adds what only one cause needs.
func byCause(p *detect.Pass, f *finding.Finding) {
	switch f.Cause.Base() {
	case diagnosis.WebhookUnavailable:
		webhook(p, f)
	case diagnosis.MissingReference:
		nearName(p, f)
	case diagnosis.BadConfig:
		settingsFile(p, f)
	case diagnosis.DNSNotFound:
		if f.Stage == finding.Pulling && f.Image != "" {
			f.Fixes = nil
			f.AddFix("Correct the registry's name in the image "+f.Image+", or make the node's resolver know it", nil)
		}
	case diagnosis.DiskFull:
		volume(p, f)
	case diagnosis.PermissionDenied:
		executable(p, f)
		if volume(p, f); f.Pod() != nil && len(container(f).Security) > 0 {
			f.Explain("The container runs with %s", strings.Join(container(f).Security, ", "))
		}
	case diagnosis.OutOfMemory:
		memory(f)
	case diagnosis.VersionMismatch:
		ownMigration(p, f)
	case diagnosis.WrongArchitecture:
		architecture(p, f)
	case diagnosis.PortInUse:
		portHolder(p, f)
	case diagnosis.Forbidden:
		account(p, f)
	case diagnosis.DeadlineExceeded:
		if seconds := p.Subject.Get("spec.progressDeadlineSeconds"); seconds.Exists() && !p.Subject.BuiltIn() {
			f.Explain("Its progressDeadlineSeconds is %d", seconds.Int())
		}
	default:
	}
}

// examineCall checks what a failing call leads to. In a one-shot run, a pod that waits for a Service
// which does not exist is reported sooner, since applying a release creates its Services within seconds.
func examineCall(p *detect.Pass, f *finding.Finding) {
	if callee.Examine(p, f); f.Waiting && f.InGracePeriod && p.Asked && f.Missing.Is("Service") {
		f.InGracePeriod = !p.Outlasted(f.Since, detect.Retried)
	}
}

// oneNode notes where all the failing pods share a node and their siblings elsewhere are well.
func oneNode(p *detect.Pass, f *finding.Finding) {
	pod := f.Pod()
	elsewhere := func(other *store.Entry) bool { return other.NodeName() != pod.NodeName() }
	if pod == nil || !pod.Scheduled() || slices.ContainsFunc(f.Pods, elsewhere) {
		return
	}
	f.Facts["node"] = pod.NodeName()
	for sibling := range p.Subject.Pods {
		sameVersion := sibling.Parent() == pod.Parent() &&
			sibling.Labels().Get("controller-revision-hash") == pod.Labels().Get("controller-revision-hash")
		otherNode := sibling.NodeName() != pod.NodeName()
		if sameVersion && otherNode && store.IsReady(sibling) && len(sibling.History().Runs) == 0 {
			f.Explain("It fails only on node %s; the same version runs well elsewhere", pod.NodeName())
			return
		}
	}
}

var (
	region = regex.New(`\b(?:` +
		`(?:us|eu|ap|sa|ca|me|af|il)-(?:gov-)?(?:north|south|east|west|central)+-?\d` + // us-east-1
		`|cn-[a-z]{4,}(?:-\d)?` + // cn-hangzhou
		`|(?:europe|asia|australia)-[a-z]+\d)\b`) // europe-west1
	regionSetting = regex.New(`(?i)\bregion(?:id)?(?:=|":")([a-z]+-[\w-]+)`)
)

// wrongRegion finds a call to one region's host on behalf of something in another.
func wrongRegion(p *detect.Pass, f *finding.Finding) {
	called := region.FindString(f.Target.Host)
	wanted := regionSetting.FindStringSubmatch(f.Message + " " + p.Subject.Get("spec").Raw)
	if called == "" || wanted == nil || strings.HasPrefix(wanted[1], called) || !region.MatchString(wanted[1]) {
		return
	}
	f.Explain("The host %s belongs to region %s, while the request is for %s", f.Target.Host, called, wanted[1])
	f.Because(diagnosis.WrongEndpoint, finding.Stated,
		"its controller calls the %s endpoint for a resource in %s", called, wanted[1])
	f.Facts["region"], f.Fixes = wanted[1], nil
}

func container(f *finding.Finding) observation.Container {
	if f.Pod() == nil {
		return observation.Container{}
	}
	return f.Pod().PodSpec().Container(f.Container)
}
