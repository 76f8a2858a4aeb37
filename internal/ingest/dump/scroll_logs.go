package dump

import (
	"strings"

	"github.com/rootspan/rootspan/internal/ingest/dump/kubectl"
	"github.com/rootspan/rootspan/internal/model/kinds"
	"github.com/rootspan/rootspan/internal/model/lines"
	"github.com/rootspan/rootspan/internal/model/regex"
)

// logFile reads a file whose path says that it is a log. In a cluster-info
// dump it holds one for each container.
func (s *scroll) logFile(owner owner) {
	text, marked := tail{text: s.store.logs.spare[:0]}, false
	defer func() { s.store.logs.spare = text.text }()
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
		if opensFence := !started && lines.IsFence(line.Text) && !s.loose.fenced; opensFence {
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
		s.addCommandLog(owner, text.String())
	} else if ranInTerminal.MatchString(prompt.Text) && !s.loose.fenced {
		s.store.addLog(heldLog{owner: owner, file: s, byCommand: true}, "")
	}
}

var (
	// ranInTerminal matches a command at a prompt, with its output going nowhere else.
	ranInTerminal = regex.New(`\$ [^|>;&]+$`)
	chosenPod     = regex.New(`\A\s*Found \d+ pods, using pod/(\S+)\n`)
	logPrefix     = regex.New(`^\[pod/([^/\s]+)/([^/\s]+)\] ?`)
)

// addCommandLog takes from kubectl's own message which pod it chose, and separates the lines that --prefix
// labels by their container.
func (s *scroll) addCommandLog(asked owner, text string) {
	text = withoutLeadingNoise(text)
	if m := chosenPod.FindStringSubmatch(text); m != nil {
		asked.kind, asked.name, text = "Pod", m[1], text[len(m[0]):]
	}
	var owners []owner
	texts, writer := map[owner]*strings.Builder{}, asked
	for line := range strings.Lines(text) {
		if m := logPrefix.FindStringSubmatch(line); m != nil {
			writer = owner{
				kind: "Pod", namespace: asked.namespace, name: m[1], container: m[2], previous: asked.previous,
			}
			line = line[len(m[0]):]
		}
		if texts[writer] == nil {
			owners, texts[writer] = append(owners, writer), &strings.Builder{}
		}
		texts[writer].WriteString(line)
	}
	for _, writer := range owners {
		if writer != asked || len(owners) == 1 {
			s.store.addLog(heldLog{owner: writer, file: s, byCommand: true}, texts[writer].String())
		}
	}
}

var heading = regex.New(`^(?:#{2,4} [A-Z]|\*\*[A-Z].*\*\*:?\s*$)`)

// endsLog recognises the next part of a report that has no fences.
func endsLog(text string) bool {
	return strings.HasPrefix(text, "apiVersion: ") || strings.IndexAny(text, "#*") == 0 && heading.MatchString(text)
}
