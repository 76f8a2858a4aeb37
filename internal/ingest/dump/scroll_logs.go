package dump

import (
	"regexp"
	"strings"

	"github.com/rootspan/rootspan/internal/ingest/dump/kubectl"
	"github.com/rootspan/rootspan/internal/model/kinds"
	"github.com/rootspan/rootspan/internal/model/lines"
)

// logFile reads a file whose path says that it is a log. In a cluster-info
// dump it holds one for each container.
func (s *scroll) logFile(owner owner) {
	var text tail
	marked := false
	for line, ok := s.in.Peek(0); ok; line, ok = s.in.Peek(0) {
		if inner, isMarker := ownerByMarker(line.Text); isMarker {
			s.markedLog(inner)
			marked = true
			continue
		}
		s.in.Next()
		if strings.HasPrefix(line.Text, "==== END") {
			// The start was cut off, and the marker still names the container.
			inner, _ := ownerByMarker(strings.Replace(line.Text, "END", "START", 1))
			owner.container = inner.container
		} else if !marked || !line.Blank() {
			text.add(line)
		}
	}
	if !marked || owner.container != "" {
		s.store.addLog(heldLog{owner: owner, file: s}, text.String())
	}
}

func (s *scroll) markedLog(owner owner) {
	s.in.Next()
	s.understood++
	var text tail
	for line, ok := s.in.Peek(0); ok && !strings.HasPrefix(line.Text, "==== START"); line, ok = s.in.Peek(0) {
		s.in.Next()
		// A log with no final newline runs into the marker.
		before, _, ends := strings.Cut(line.Text, "==== END logs for ")
		if line.Text = before; !ends || before != "" {
			text.add(line)
		}
		if ends {
			break
		}
	}
	s.store.addLog(heldLog{owner: owner, file: s}, text.String())
}

// commandLog reads the output of `kubectl logs`.
func (s *scroll) commandLog(prompt lines.Line) {
	kind, name := s.command.Target()
	owner := owner{
		kind: kind.Name, namespace: s.command.Flag("namespace"), name: name, selector: s.command.Flag("selector"),
		container: s.command.Flag("container"), previous: s.command.Flag("previous") == "true",
	}
	if owner.container == "" && len(s.command.Args) > 2 {
		owner.container = s.command.Args[2]
	}
	var text tail
	started := false
	for line, ok := s.in.Peek(0); ok; line, ok = s.in.Peek(0) {
		if opensFence := !started && isFence(line.Text) && !s.loose.fenced; opensFence {
			s.loose.fence()
		} else if isBoundary(line) || endsLog(line.Text) || kubectl.StartsOutput(s.in) {
			break
		} else if started = started || !line.Blank(); started {
			if prompt.Stamp != "" {
				line.Stamp = ""
			}
			text.add(line)
		}
		s.in.Next()
	}
	s.understood++
	s.command = kinds.Command{}
	if started {
		s.store.addLog(heldLog{owner: owner, file: s}, text.String())
	}
}

var heading = regexp.MustCompile(`^(?:#{2,4} [A-Z]|\*\*[A-Z].*\*\*:?\s*$)`)

// endsLog recognises the next part of a report that has no fences.
func endsLog(text string) bool {
	return strings.HasPrefix(text, "apiVersion: ") || strings.IndexAny(text, "#*") == 0 && heading.MatchString(text)
}
