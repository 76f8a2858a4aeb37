package change

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rootspan/rootspan/internal/engine/internal/detect/writer"
	"github.com/rootspan/rootspan/internal/engine/internal/finding"
	"github.com/rootspan/rootspan/internal/model/observation"
	"github.com/rootspan/rootspan/internal/model/phrase"
	"github.com/rootspan/rootspan/internal/model/regex"
)

const (
	maxFieldsTold = 4
	restarted     = "restarted"
)

var (
	inTemplate  = regex.New(`^spec\.(jobTemplate\.spec\.)?template\.(spec\.)?`)
	inContainer = regex.New(`^(?:initC|c)ontainers\[name=([^\]]+)\]\.(.+)`)
)

// describe words the fields of one write with the most telling first, and says whether it starts a rollout.
func describe(fields []observation.FieldChange, omitted int) (text string, isRollout bool) {
	if len(fields) == 1 && writer.IsRestart(fields[0].Path) {
		return restarted, true
	}
	slices.SortStableFunc(fields, func(a, b observation.FieldChange) int {
		if byImage := finding.FalseFirst(!isImage(a), !isImage(b)); byImage != 0 {
			return byImage
		}
		return finding.FalseFirst(isMetadata(a), isMetadata(b))
	})
	var parts []string
	for _, field := range fields[:min(len(fields), maxFieldsTold)] {
		parts = append(parts, describeField(field))
	}
	if more := len(fields) - len(parts) + omitted; more > 0 {
		parts = append(parts, fmt.Sprint(more, " more"))
	}
	changesTemplate := func(field observation.FieldChange) bool { return inTemplate.MatchString(field.Path) }
	if slices.ContainsFunc(fields, changesTemplate) {
		return "rolled out: " + strings.Join(parts, ", "), true
	}
	return strings.Join(parts, ", "), false
}

func isImage(field observation.FieldChange) bool    { return strings.HasSuffix(field.Path, ".image") }
func isMetadata(field observation.FieldChange) bool { return strings.Contains(field.Path, "metadata.") }

func describeField(field observation.FieldChange) string {
	name := inContainer.ReplaceAllString(inTemplate.ReplaceAllString(field.Path, ""), "$2 of $1")
	switch {
	case field.To == "":
		return name + " removed"
	case field.From == "":
		return name + " set to " + writer.Shown(field.To)
	}
	return writer.FromTo(name, field.From, field.To)
}

func rollout(differences []string) string {
	return strings.TrimSuffix("rolled out: "+phrase.List(differences), ": ")
}
