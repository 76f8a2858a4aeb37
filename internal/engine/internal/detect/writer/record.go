package writer

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/rootspan/rootspan/internal/engine/internal/detect"
	"github.com/rootspan/rootspan/internal/engine/internal/finding"
	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/observation"
	"github.com/rootspan/rootspan/internal/model/phrase"
	"github.com/rootspan/rootspan/internal/model/redact"
)

const (
	shownWrites  = 12
	quotedWrites = 4
	shownLength  = 100
)

// Record puts a field's latest writes into a finding, as its timeline and its evidence.
func Record(p *detect.Pass, f *finding.Finding, field *store.Field) {
	writes := field.Writes[max(0, len(field.Writes)-shownWrites):]
	for i, w := range writes {
		name := Name(p.Store, p.Rules, p.Subject, w)
		f.Timeline = append(f.Timeline, diagnosis.Moment{Time: w.Time, Actor: name, Text: ShownAgainst(w.To, w.From)})
		if i >= len(writes)-quotedWrites {
			f.AddEvidence(diagnosis.FromChange, p.Subject.Ref(), w.Time,
				"%s changed %s from %s to %s", name, field.Path, ShownAgainst(w.From, w.To), ShownAgainst(w.To, w.From))
		}
	}
	f.Tally, f.Field, f.Facts["writes"] = field.Total, field.Path, field.Total
	if p.Subject.Generation() > 0 {
		f.Facts["generation"] = int(p.Subject.Generation())
	}
}

// Shown returns a value as it appears in a sentence.
func Shown(value string) string { return cmp.Or(phrase.Clip(value, shownLength), "(absent)") }

// ShownAgainst is Shown for a value that is set beside another.
// Of a long one it keeps the place where the two first differ. Both must be redacted already.
func ShownAgainst(value, other string) string {
	value, other = phrase.OneLine(value), phrase.OneLine(other)
	if len(value) <= shownLength || other == "" || other == value {
		return Shown(value)
	}
	same := 0
	for same < len(value) && same < len(other) && value[same] == other[same] {
		same++
	}
	start := max(0, min(same-shownLength/2, len(value)-shownLength))
	start, end := redact.Boundary(value, start), redact.Boundary(value, start+shownLength)
	part := strings.ToValidUTF8(value[start:end], "")
	if start > 0 {
		part = "…" + part
	}
	if end < len(value) {
		part += "…"
	}
	return part
}

// Command returns a container's command line for a sentence. It redacts it again, whatever its source did.
func Command(c observation.Container) string {
	var builtIn *redact.Redactor
	return strings.Join(builtIn.Command(c.Command), " ")
}

// Watch is the command that shows each write to an object, with its writer.
func Watch(ref diagnosis.Ref) []string {
	return phrase.KubectlOn(ref, "get", "--watch", "--show-managed-fields", "-o", "yaml")
}

// MutatingWebhooks returns the configurations whose rules cover an object's API group and kind.
func MutatingWebhooks(w *store.Store, ref diagnosis.Ref) []string {
	resource := phrase.Plural(phrase.Resource(diagnosis.Ref{Kind: ref.Kind}))
	var names []string
	for _, configuration := range w.All("MutatingWebhookConfiguration", "") {
		for _, rule := range configuration.Get("webhooks.#.rules|@flatten").Array() {
			covers := func(field, value string) bool {
				fits := func(item gjson.Result) bool { return item.Str == "*" || item.Str == value }
				return slices.ContainsFunc(rule.Get(field).Array(), fits)
			}
			applies := covers("apiGroups", ref.Group()) && covers("resources", resource)
			if applies && !slices.Contains(names, configuration.Name()) {
				names = append(names, configuration.Name())
			}
		}
	}
	return names
}
