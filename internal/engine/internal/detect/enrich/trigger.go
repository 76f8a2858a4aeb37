package enrich

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/rootspan/rootspan/internal/engine/internal/change"
	"github.com/rootspan/rootspan/internal/engine/internal/detect"
	"github.com/rootspan/rootspan/internal/engine/internal/detect/writer"
	"github.com/rootspan/rootspan/internal/engine/internal/finding"
	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/knowledge/rules"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/phrase"
)

// trigger shows the change that came just before the onset. It claims no more than the order in time.
func trigger(p *detect.Pass, f *finding.Finding) {
	if f.Class == diagnosis.ReconcileLoop || f.Since.IsZero() {
		return
	}
	from, to := f.Since.Add(-change.JustBefore), change.Until(p.Store, p.Subject, f.Since)
	f.Trigger = cmp.Or(
		LastWrite(p.Store, p.Rules, p.Subject, from, to), lastRevision(p, f, from, to), lastEdit(p, from, to))
	if f.Trigger != nil {
		f.Changed = !onlyRestarted(p, from, to) || f.Trigger.Object != p.Subject.Ref()
		f.Explain("Just before it began, %s", f.Trigger.Text)
		f.Evidence = append(f.Evidence, *f.Trigger)
	}
}

// onlyRestarted reports whether the subject's writes in a span of time changed nothing but its pods' annotations.
func onlyRestarted(p *detect.Pass, from, to time.Time) bool {
	return !slices.ContainsFunc(append(writer.Configuration(p.Store, p.Subject), p.Subject), func(e *store.Entry) bool {
		for _, field := range e.History().Fields {
			at := field.Last().Time
			inSpan := !at.Before(from) && !at.After(to)
			if inSpan && !field.InStatus() && !strings.Contains(field.Path, "metadata") {
				return true
			}
		}
		return false
	})
}

// LastWrite returns the latest write in a span of time to an object or to the configuration that its pods read.
// A restart only puts an edit into effect, so it counts only where there was no edit.
func LastWrite(w *store.Store, known *rules.Set, e *store.Entry, from, to time.Time) *diagnosis.Evidence {
	var edit, restart *diagnosis.Evidence
	for _, object := range append(writer.Configuration(w, e), e) {
		for _, field := range object.History().Fields {
			i := len(field.Writes) - 1
			for i >= 0 && field.Writes[i].Time.After(to) {
				i--
			}
			if i < 0 || field.Writes[i].Time.Before(from) || !isSetting(object, field) {
				continue
			}
			write, latest := field.Writes[i], &edit
			text := "changed " + writer.FromTo(field.Path, write.From, write.To)
			switch {
			case writer.IsRestart(field.Path):
				latest, text = &restart, "restarted its pods"
			case strings.Contains(field.Path, "template.metadata.annotations"): // such as a ConfigMap's checksum
				latest = &restart
			case object != e:
				text += " in " + phrase.Object(object.Ref())
			}
			// Of the fields of one write, the image says most.
			old := *latest
			isImage := strings.HasSuffix(field.Path, "image")
			if old == nil || write.Time.After(old.Time) || write.Time.Equal(old.Time) && isImage {
				*latest = &diagnosis.Evidence{
					Time: write.Time, Object: object.Ref(), Source: diagnosis.FromChange,
					Text: writer.Name(w, known, object, write) + " " + text,
				}
			}
		}
	}
	return cmp.Or(edit, restart)
}

// isSetting reports whether a field says what an object should be, as opposed to its status or metadata.
func isSetting(e *store.Entry, field *store.Field) bool {
	return !field.InStatus() && !strings.HasPrefix(field.Path, "metadata") && !writer.FollowsStatus(e, field)
}

// lastEdit goes by managedFields, which keep when and by whom a ConfigMap or Secret was last written,
// though not what changed.
func lastEdit(p *detect.Pass, from, to time.Time) *diagnosis.Evidence {
	for _, source := range writer.Configuration(p.Store, p.Subject) {
		for _, m := range source.Managers() {
			if m.Time.After(from) && !m.Time.After(to) && m.Time.Sub(source.Created()) > time.Minute {
				return &diagnosis.Evidence{
					Time: m.Time, Object: source.Ref(), Source: diagnosis.FromChange,
					Text: m.Name + " wrote " + phrase.Object(source.Ref()),
				}
			}
		}
	}
	return nil
}

// lastRevision compares the failing pod's revision with the one before, where the write itself was not seen.
func lastRevision(p *detect.Pass, f *finding.Finding, from, to time.Time) *diagnosis.Evidence {
	revisions, rolledOut := p.Subject.Revisions(), p.Subject.LastRollout()
	if len(revisions) < 2 || rolledOut.Before(from) || rolledOut.After(to) {
		return nil
	}
	changes := writer.Differences(revisions[1].Template().Spec, revisions[0].Template().Spec, f.Container)
	if len(changes) == 0 {
		return nil
	}
	who := cmp.Or(writer.OfLastRollout(p.Subject), "a rollout")
	return &diagnosis.Evidence{
		Time: rolledOut, Object: revisions[0].Ref(), Source: diagnosis.FromChange,
		Text: who + " changed " + phrase.List(changes),
	}
}
