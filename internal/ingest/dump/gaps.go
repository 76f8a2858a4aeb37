package dump

import (
	"fmt"
	"strconv"

	"github.com/rootspan/rootspan/internal/model/observation"
	"github.com/rootspan/rootspan/internal/model/redact"
)

// A bundle has thousands of files that are of no use here. So only the first gaps of each
// status are named, and the rest are counted.
const (
	maxNamedGaps   = 25
	maxGapsPerFile = 5
	maxGapText     = 400
)

// gapList collects what was not read.
type gapList struct {
	redactor *redact.Redactor
	named    []observation.Coverage
	counts   map[observation.CoverageStatus]*gapCount
}

type gapCount struct {
	named, unnamed int
	firstUnnamed   string
	file           string
	inFile         int
}

// unreadable notes something that should have been read and could not be.
func (g *gapList) unreadable(file string, line int, reason string) {
	g.add(observation.Unreadable, file, line, reason)
}

// skipped notes something that is of no use to a diagnosis.
func (g *gapList) skipped(file string, line int, reason string) {
	g.add(observation.Skipped, file, line, reason)
}

func (g *gapList) add(status observation.CoverageStatus, file string, line int, reason string) {
	subject := file
	if line > 0 {
		subject += ":" + strconv.Itoa(line)
	}
	count := g.counts[status]
	if count == nil {
		count = &gapCount{}
		g.counts[status] = count
	}
	if count.file != file {
		count.file, count.inFile = file, 0
	}
	if count.inFile++; count.named >= maxNamedGaps || count.inFile > maxGapsPerFile {
		if count.unnamed++; count.unnamed == 1 {
			count.firstUnnamed = g.redactor.Text(subject)
		}
		return
	}
	count.named++
	subject, reason = g.redactor.Text(subject), g.redactor.Text(reason)
	g.named = append(g.named, observation.Coverage{
		Status: status, Subject: subject, Text: subject + ": " + clip(reason, maxGapText),
	})
}

func (g *gapList) all() []observation.Coverage {
	all := g.named
	statuses := []observation.CoverageStatus{
		observation.Forbidden, observation.Unreadable, observation.Skipped, observation.Assumed,
	}
	for _, status := range statuses {
		if count := g.counts[status]; count != nil && count.unnamed > 0 {
			all = append(all, observation.Coverage{
				Status: status, Subject: "more of the input", Count: count.unnamed,
				Text: fmt.Sprintf("%d more files or parts were %s, starting with %s; give fewer paths to see each",
					count.unnamed, status, count.firstUnnamed),
			})
		}
	}
	return all
}

func (g *gapList) first(n int) []string {
	var texts []string
	for _, gap := range g.named[:min(n, len(g.named))] {
		texts = append(texts, gap.Text)
	}
	return texts
}
