package fight

import (
	"slices"
	"strings"
	"time"

	"github.com/rootspan/rootspan/internal/engine/internal/detect"
	"github.com/rootspan/rootspan/internal/engine/internal/detect/writer"
	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/knowledge/rules"
)

const (
	// leadLife is the longest pause between writes that a one-shot run waits through.
	leadLife = 30 * time.Second
	// settingUp is how long after an object's creation several programs add their parts to it.
	settingUp = 10 * time.Second
)

// Suspected reports whether the subject shows signs of an ongoing fight, which a little more watching would prove.
func Suspected(p *detect.Pass) bool {
	s := p.Subject
	if !s.Known || s.IsPod() || !s.Deleting().IsZero() || p.Rules.For(s.Ref()).HasBusySpec() {
		return false
	}
	fields := slices.DeleteFunc(writer.Fields(p, 2), (*store.Field).InStatus)
	isProven := func(field *store.Field) bool { return len(field.Writes) > minReversals && contested(p, field) }
	if slices.ContainsFunc(fields, isProven) {
		return false
	}
	undone := slices.ContainsFunc(fields, func(field *store.Field) bool { return reversals(field.Writes) > 0 })
	writers := programsWriting(p)
	return undone || writers > 1 || writers == 1 && rescaledOften(p)
}

// programsWriting counts the programs that have just written outside the status.
// People are left out, as it is normal for them to take turns.
func programsWriting(p *detect.Pass) int {
	writes := managerWrites(p.Subject)
	// A manager that loses its only field leaves the list, but its writes were seen.
	for _, field := range p.Subject.History().Fields {
		writes = append(writes, field.Writes...)
	}
	return len(names(slices.DeleteFunc(writes, func(w store.Write) bool {
		recent := w.Time.After(p.Subject.Created().Add(settingUp)) && p.Within(w.Time, leadLife)
		return !recent || w.Writer == "" || w.Subresource == "status" || writer.Is(p, w.Writer, rules.Person)
	})))
}

// rescaledOften stands in for managedFields, which give no time to a write of the scale subresource.
func rescaledOften(p *detect.Pass) bool {
	repeats := func(e *store.Event) bool {
		rescale := e.Reason == "SuccessfulRescale" || strings.HasPrefix(e.Message, "Scaled down")
		frequent := e.Last.Sub(e.First) <= time.Duration(e.Count)*leadLife
		return rescale && e.Count > 1 && p.Within(e.Last, leadLife) && frequent
	}
	hasRepeats := func(e *store.Entry) bool { return slices.ContainsFunc(e.Events(), repeats) }
	return slices.ContainsFunc(append(writer.Autoscalers(p.Store, p.Subject), p.Subject), hasRepeats)
}
