// Package external reports controllers that keep updating something outside
// the cluster. Nothing of that is seen but an event or a log line that repeats
// far more often than the spec has changed, or a condition that flickers.
package external

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/rootspan/rootspan/internal/engine/internal/detect"
	"github.com/rootspan/rootspan/internal/engine/internal/detect/writer"
	"github.com/rootspan/rootspan/internal/engine/internal/finding"
	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/phrase"
	"github.com/rootspan/rootspan/internal/model/regex"
)

const (
	minUpdates = 5
	// slowest covers providers that poll every ten minutes.
	slowest = 15 * time.Minute
)

// Detector reports update loops outside the cluster.
var Detector = &detect.Detector{ID: "external-loop", Run: run}

var (
	updateLine = regex.New(`(?i)updated resource|updating (?:external|underlying)|requested update` +
		`|desired resource state has changed|diff detected|modif(?:ying|ied) `)
	loggedPath = regex.New(`"Parts":\[([^\]]+)\]|(?i)diff\w*\\?"?[:=] ?\\?"?([\w.]{3,})`)
)

func run(p *detect.Pass) {
	s := p.Subject
	if !s.Known || s.BuiltIn() && s.Kind != "Service" && s.Kind != "Ingress" || !s.Deleting().IsZero() {
		return
	}
	i := slices.IndexFunc(p.Findings, (*finding.Finding).IsLoop)
	if i >= 0 && (p.Findings[i].Cause != diagnosis.HotLoop || !strings.HasPrefix(p.Findings[i].Field, "status")) {
		return
	}
	f := cmp.Or(fromEvents(p), fromLog(p, i >= 0))
	if f == nil && i >= 0 && mirrorsOutside(p) {
		f = start(p.Findings[i].Since, finding.Inferred)
		f.Sentences = p.Findings[i].Sentences
	}
	if f == nil {
		return
	}
	if i >= 0 {
		f.Evidence, f.Timeline = append(f.Evidence, p.Findings[i].Evidence...), p.Findings[i].Timeline
		f.Since = detect.Earlier(f.Since, p.Findings[i].Since)
		p.Findings = slices.Delete(p.Findings, i, i+1)
	}
	if f.Field == "" {
		explainDifference(p, f)
	}
	p.Report(f)
}

func mirrorsOutside(p *detect.Pass) bool {
	_, mirrors := p.Rules.For(p.Subject.Ref()).Mirror(p.Subject.Object())
	return mirrors
}

func start(since time.Time, basis finding.Sign) *finding.Finding {
	f := finding.New(diagnosis.ReconcileLoop, "never converges", since)
	f.Because(diagnosis.ExternalUpdateLoop, basis, "its controller keeps updating the outside resource")
	return f
}

func fromEvents(p *detect.Pass) *finding.Finding {
	s := p.Subject
	for _, event := range s.Events() {
		if event.Warning || event.Count < minUpdates || !p.Rules.For(s.Ref()).TellsOfUpdate(event.Reason) {
			continue
		}
		every := writer.Every(event)
		// A load balancer is rightly ensured again whenever nodes come and go.
		isRare := event.Count < 4*minUpdates || every > 2*time.Minute
		routine := !mirrorsOutside(p) && !strings.Contains(event.Reason, "External") &&
			(isRare || writer.PollsEvery(s, every))
		if routine || event.Reason == "UpdatedLoadBalancer" && nodesChange(p, event.First) {
			continue
		}
		followsSpec := int64(event.Count) < s.Generation()+2
		if every > slowest || followsSpec || !p.Within(event.Last, max(3*every, 6*time.Minute)) {
			continue
		}
		f := start(event.First, finding.Counted)
		f.Tally, f.Facts["updates"] = event.Count, event.Count
		f.AddEvent(event)
		f.Explain("Its controller has reported %s %d times in %s, about every %s, with no change of spec to explain it",
			event.Reason, event.Count, phrase.Duration(event.Last.Sub(event.First)), phrase.Duration(every))
		return f
	}
	return nil
}

// nodesChange is true where a node has joined since then, or the nodes were not seen.
func nodesChange(p *detect.Pass, since time.Time) bool {
	nodes := p.InOrder("Node", "")
	joined := func(node *store.Entry) bool { return node.Created().After(since) }
	return len(nodes) == 0 || slices.ContainsFunc(nodes, joined)
}

func fromLog(p *detect.Pass, suspected bool) *finding.Finding {
	s := p.Subject
	if !suspected && (!mirrorsOutside(p) || s.Generation() > minUpdates) {
		return nil
	}
	for _, log := range p.LogsNaming(s) {
		isOther := func(line string) bool { return !updateLine.MatchString(line) }
		lines := slices.DeleteFunc(log.Parsed().About(s.Name()).Lines(), isOther)
		if len(lines) < 2*minUpdates && (!suspected || len(lines) < 3) || !suspected && !p.Within(log.Time, slowest) {
			continue
		}
		f := start(time.Time{}, finding.Counted)
		f.Explain("The log of %s shows update after update of it, in %d lines, with no change of spec",
			log.Object.Name, len(lines))
		quoted := lines[len(lines)-1]
		for _, line := range lines {
			if found := loggedPath.FindStringSubmatch(line); found != nil {
				quoted, f.Field = line, cmp.Or(strings.NewReplacer(`"`, "", ",", ".").Replace(found[1]), found[2])
			}
		}
		if path := f.Field; path != "" {
			f.Why += " over " + path
			f.Explain("Each time it finds that %s differs", path)
		}
		f.AddEvidence(diagnosis.FromLog, log.Object, log.Time, "%s", quoted)
		return f
	}
	return nil
}
