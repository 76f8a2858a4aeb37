// Package render writes a report for people and for programs: as terminal
// text, JSON, Markdown or a self-contained page.
//
// Titles, evidence and names come from the cluster and may be hostile. In every
// format they stay text: they cannot move a cursor, open a tag or make a link.
package render

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"github.com/rootspan/rootspan/internal/model/diagnosis"
)

// Format is a way of writing a report.
type Format string

// The formats.
const (
	FormatText     Format = "text"
	FormatTable    Format = "table"
	FormatJSON     Format = "json"
	FormatHTML     Format = "html"
	FormatMarkdown Format = "markdown"
)

// FormatNames lists the formats, the default first.
func FormatNames() []string {
	return []string{
		string(FormatText), string(FormatTable), string(FormatJSON), string(FormatHTML), string(FormatMarkdown),
	}
}

// ParseFormat reads the name of a format.
func ParseFormat(name string) (Format, error) {
	for _, known := range FormatNames() {
		if name == known {
			return Format(name), nil
		}
	}
	return "", fmt.Errorf("unknown format %q; use one of %s", name, strings.Join(FormatNames(), ", "))
}

// Write writes the report in a format, as suits the writer.
func Write(w io.Writer, format Format, report diagnosis.Report) error {
	switch format {
	case FormatTable:
		return Table(w, report, StyleFor(w))
	case FormatJSON:
		return JSON(w, report)
	case FormatHTML:
		return HTML(w, report, Page{})
	case FormatMarkdown:
		return Markdown(w, report)
	default:
		return Text(w, report, StyleFor(w))
	}
}

// JSON writes the report as indented JSON, with empty lists in place of null.
func JSON(w io.Writer, report diagnosis.Report) error {
	report.Gaps = orEmpty(report.Gaps)
	report.Diagnoses = append([]diagnosis.Diagnosis{}, report.Diagnoses...)
	for i := range report.Diagnoses {
		fillEmpty(&report.Diagnoses[i])
	}
	encoder := newEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(report)
}

// JSONLine writes one revision as one line of JSON.
func JSONLine(w io.Writer, d diagnosis.Diagnosis) error {
	fillEmpty(&d)
	return newEncoder(w).Encode(d)
}

func newEncoder(w io.Writer) *json.Encoder {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder
}

func fillEmpty(d *diagnosis.Diagnosis) {
	d.NextSteps, d.Evidence, d.Symptoms = orEmpty(d.NextSteps), orEmpty(d.Evidence), orEmpty(d.Symptoms)
	if d.Facts == nil {
		d.Facts = map[string]any{}
	}
}

func orEmpty[T any](list []T) []T {
	if list == nil {
		return []T{}
	}
	return list
}
