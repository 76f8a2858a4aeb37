package diagnosisconnector

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/phrase"
	"github.com/rootspan/rootspan/internal/model/regex"
)

// A viewer shows only the start of a span's name, so this file puts the telling words there.
// It goes by the shape of a text, and leaves one of another shape as it is. The whole text is in the span's attributes.

const (
	// rowWidth is about how many characters Jaeger shows of a row in a window of 1,400 pixels.
	rowWidth    = 30
	nameWidth   = 26
	writerWidth = 16
)

// cut keeps the start of a text.
func cut(text string, width int) string {
	if runes := []rune(text); len(runes) > width {
		return string(runes[:width-1]) + "…"
	}
	return text
}

// squeeze keeps both ends of a name, since siblings differ at the end.
func squeeze(name string, width int) string {
	runes := []rune(name)
	if len(runes) <= width {
		return name
	}
	head := (width - 1) / 2
	return string(runes[:head]) + "…" + string(runes[len(runes)-(width-1-head):])
}

// causeWords starts with the cause's name, which fits where the title's words for it do not.
func causeWords(d *diagnosis.Diagnosis) string {
	if d.Fight != nil {
		return fieldWords(d.Fight.Path) + ": " + cmp.Or(d.Fight.Difference, "the sides disagree")
	}
	_, why, _ := strings.Cut(d.Title, ": ")
	return string(d.Cause.Base()) + ": " + cmp.Or(why, d.Title)
}

// workloads go by their names alone, as they do in titles.
var workloads = []string{"Deployment", "StatefulSet", "DaemonSet", "Pod"}

func objectWords(object diagnosis.Ref) string {
	name := squeeze(object.Name, nameWidth)
	if slices.Contains(workloads, object.Kind) {
		return name
	}
	return name + " (" + object.Kind + ")"
}

func symptomWords(s diagnosis.Symptom) string { return objectWords(s.Object) + " " + s.Summary }

var shortWriters = strings.NewReplacer("kubectl-client-side-apply", "kubectl apply", "HorizontalPodAutoscaler", "HPA",
	"an unnamed", "unnamed")

// writerWords leaves out the field manager that follows a tool's name.
func writerWords(writer string) string {
	writer, _, _ = strings.Cut(shortWriters.Replace(writer), " (")
	return cut(cmp.Or(writer, "unknown writer"), writerWidth)
}

var (
	// logPrefix is the times, levels and process numbers that a line starts with.
	logPrefix = regex.New(`^(?:(?:\[[^\]]*\]|\(\d+\)|\d[\d:.,#/TZ+-]*|` +
		`ERROR|FATAL|WARN(?:ING)?|Caused by|[:#*-]+):?\s+)+`)
	ofContainer = regex.New(`^container \S+ `)
	// clause runs up to a colon that is outside quotes and brackets.
	clause = regex.New(`(?:"[^"]*"|\([^)]*\)|\{[^}]*\}|\[[^\]]*\]|:\S|[^:])+`)
)

func evidenceWords(e diagnosis.Evidence, root diagnosis.Ref) string {
	text := phrase.OneLine(e.Text)
	switch e.Source {
	case diagnosis.FromLog:
		text = innermostFirst(cmp.Or(logPrefix.ReplaceAllString(text, ""), text))
	case diagnosis.FromStatus:
		text = innermostFirst(shortFields(ofContainer.ReplaceAllString(text, "")))
	default: // These start with their reason, their writer or their count.
	}
	if e.Count > 1 {
		text = fmt.Sprintf("%d× %s", e.Count, text)
	}
	// With no name, it would be taken for the root's.
	if e.Object.Name != "" && e.Object != root && e.Object.Kind != "Pod" {
		text = squeeze(e.Object.Name, writerWidth) + ": " + text
	}
	return text
}

// innermostFirst starts a chain of errors with its end, which is the cause.
func innermostFirst(text string) string {
	if utf8.RuneCountInString(text) <= rowWidth {
		return text
	}
	for _, at := range slices.Backward(clause.FindAllStringIndex(text, -1)) {
		if end := strings.TrimSpace(text[at[0]:]); at[0] > 0 && len(end) >= rowWidth/2 {
			return end + " ← " + text[:at[0]-1]
		}
	}
	return text
}
