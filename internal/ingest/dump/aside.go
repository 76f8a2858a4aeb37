package dump

import (
	"strings"

	"github.com/rootspan/rootspan/internal/knowledge/report"
	"github.com/rootspan/rootspan/internal/knowledge/rules"
	"github.com/rootspan/rootspan/internal/model/lines"
	"github.com/rootspan/rootspan/internal/model/observation"
)

// asideText gathers what is left of a report after its objects and views: prose, commands, and errors
// that may belong to no pod.
type asideText struct {
	kept tail
	// step holds the lines of what is being read, until it is known whether that was understood.
	step []lines.Line
	last int
}

// maxStep is the longest piece that can be a quotation.
const maxStep = 200

func (a *asideText) took(line lines.Line) {
	if len(a.step) <= maxStep && line.Number >= a.last {
		a.step, a.last = append(a.step, line), line.Number
	}
}

// settle ends a step. If the step understood nothing, its lines are kept, and otherwise only its command
// and its fences. The lines of bare events are kept with a mark.
func (a *asideText) settle(understood, events bool) {
	for _, line := range a.step[:min(len(a.step), maxStep)] {
		text := line.Trimmed()
		isContent := !understood && (!isClientNoise(text) || strings.HasPrefix(text, "Error from server"))
		if isContent || isBoundary(line) {
			if events && !isBoundary(line) {
				line.Text = report.Printed + line.Text
			}
			a.kept.add(line)
		}
	}
	a.step = a.step[:0]
}

// mayBeReport is false for the files in a bundle, and for logs.
func (s *scroll) mayBeReport() bool {
	return s.at.depth == 0 && !namedAsLog(s.at) && !namedAsHostLog(s.at)
}

// addReport passes on the rest of a report, if that says anything. Text that has no prose apart from
// what was understood counts as a client's log.
func (s *scroll) addReport() {
	text := s.rest.kept.String()
	r := report.Read(text, rules.Builtin().Signatures)
	saysSomething := len(r.Errors) > 0 && (r.Complains || r.Short) || r.Repeated != ""
	if s.understood > 0 {
		isQuoted := r.HasProse || strings.Contains(text, "```") || strings.Contains(text, "Error from server")
		saysSomething = saysSomething && isQuoted || r.Subject.Name != "" && s.nameless
	}
	if s.holdsDump && !r.HasProse {
		return
	}
	if saysSomething || s.store.understood > 0 && r.Complains {
		s.store.addAside(s, text)
	}
}

func (s *store) addAside(file *scroll, text string) {
	s.holdLog(heldLog{file: file, standing: aside}, lastBytes(s.redactor.Text(text), observation.MaxLogBytes))
}
