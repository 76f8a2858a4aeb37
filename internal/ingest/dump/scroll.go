package dump

import (
	"strings"
	"time"

	"github.com/rootspan/rootspan/internal/ingest/dump/document"
	"github.com/rootspan/rootspan/internal/ingest/dump/kubectl"
	"github.com/rootspan/rootspan/internal/ingest/recording"
	"github.com/rootspan/rootspan/internal/model/kinds"
	"github.com/rootspan/rootspan/internal/model/lines"
	"github.com/rootspan/rootspan/internal/model/observation"
	"github.com/rootspan/rootspan/internal/model/regex"
)

// scroll reads one text file. Any file is treated as a terminal's scrollback, in
// which commands, documents, descriptions, tables, logs and prose may follow
// each other; a clean YAML file is only the simplest case.
type scroll struct {
	store *store
	at    place
	in    *lines.Reader
	// base is the file's own name, and implied is the command that the name suggests.
	base    string
	implied kinds.Command

	// command is the one whose output is being read, if that is known.
	command kinds.Command
	// request is set where that command lists kinds whole.
	request *request
	// namespace is that of the kubeconfig's context, once a command's output has shown it.
	namespace string
	loose     *looseText
	rest      asideText
	margins   marginFinder
	// subject is the object that was shown last.
	subject observation.Ref

	// list counts the items of the open list, and documents what stands outside lists.
	list, documents census
	foreignItems    int
	damagedLine     int

	// batch is the one being read. latest is the latest time in the file's objects, and renewed that of its Leases.
	batch           *batch
	latest, renewed time.Time

	// exported is set once the file has shown telemetry.
	exported *exported

	inRecording bool
	timeline    *spool
	clock       time.Time
	// understood counts what was recognised in this file, and understoodBefore
	// how much of it came before the present command.
	understood, understoodBefore int
	// mentions counts the understood things that are only events, and nameless says that some object has no name.
	mentions int
	nameless bool
	// holdsDump says that the file has whole objects, and stamped that their lines had timestamps.
	holdsDump, stamped bool
}

// readText reads a file to its end. An error ends the whole input.
func readText(store *store, at place, in *lines.Reader) error {
	s := &scroll{store: store, at: at, in: in, base: at.base(), implied: kubectl.ImpliedCommand(at.base())}
	// The snapshot remembers its scrolls, which must not hold on to buffers.
	defer func() { s.in, s.loose, s.exported, s.documents, s.rest = nil, nil, nil, census{}, asideText{} }()

	stripCounter(in)
	// A container may trace its own commands with a plus, but it prints no prompt.
	first := in.PeekText(0)
	isTerminal := isBoundary(first) && !strings.HasPrefix(first.Text, "+")
	owner, isLog := ownerByLayout(at)
	if (isLog || namedAsContainerLog(at) && !isTerminal) && signalOf(first.Text) == "" {
		s.logFile(owner)
		return nil
	}
	s.loose = newLooseText(s)
	in.FindFences()
	if s.mayBeReport() {
		in.Took = s.rest.took
	}
	for line, ok := in.Peek(0); ok && store.failure == nil; line, ok = in.Peek(0) {
		if s.margins.strip(in) {
			continue
		}
		isRecording, err := recording.IsHeader(line.Text)
		if isRecording && err == nil {
			err = s.recording()
		}
		if err != nil {
			return err
		}
		before, mentions := s.understood, s.mentions
		if !isRecording {
			s.step(line)
		}
		s.rest.settle(isRecording || s.understood-before > s.mentions-mentions, s.mentions > mentions)
	}
	s.endCommand()
	s.loose.finish()
	return nil
}

// step reads whatever starts at line, which is the next one.
func (s *scroll) step(line lines.Line) {
	if line.Blank() || line.Continued {
		s.in.Next()
		s.loose.add(line)
		return
	}
	if s.telemetryLine(line) {
		return
	}
	if document.StartsJSON(s.in) {
		s.document(line, func() { document.ReadJSON(s.in, s.taker()) })
		return
	}
	if s.unfold(line) || s.openJSON(line) {
		s.rest.settle(true, false) // its lines come again
		return
	}
	if owner, marked := ownerByMarker(line.Text); marked {
		s.markedLog(owner)
		return
	}
	if command, ok := kinds.ParseCommand(line.Text); ok {
		s.startCommand(line, command)
		return
	}
	if s.view(line) || s.quotedEvent(line) {
		return
	}
	if document.StartsYAML(line) {
		s.document(line, func() { document.ReadYAML(s.in, isBoundary, s.taker()) })
		return
	}
	if command, ok := s.announced(line); ok {
		s.startCommand(line, command)
		return
	}
	afterBlank := s.in.TookBlank()
	s.in.Next()
	if s.remark(line) {
		return
	}
	if !isNotice(line.Trimmed()) {
		s.request.stray(line, afterBlank)
		if s.command.Program != "" && s.understood > s.understoodBefore {
			s.endCommand() // its output is over
		}
	}
	s.loose.add(line)
}

// document reads a document that starts at first. It skips what a client wrote to standard error in between.
func (s *scroll) document(first lines.Line, read func()) {
	before := s.understood
	s.in.Without(func(line lines.Line) bool {
		return line.Indent() <= first.Indent() && interruptsDocument(line.Trimmed())
	}, read)
	if s.understood > before {
		s.stamped = first.Stamp != ""
		s.loose.output(s.loose.passage.client)
	}
}

// announced returns the command that a sentence gives for the block under it.
func (s *scroll) announced(line lines.Line) (kinds.Command, bool) {
	if s.loose.fenced {
		return kinds.Command{}, false
	}
	namesClient := strings.Contains(line.Text, "kubectl ") || strings.Contains(line.Text, "oc ")
	if !namesClient || !lines.IsFence(s.in.PeekText(1).Text) {
		return kinds.Command{}, false
	}
	return kinds.CommandIn(line.Text)
}

// isBoundary recognises the lines that end any output.
func isBoundary(line lines.Line) bool {
	if lines.IsFence(line.Text) || strings.HasPrefix(line.Text, "==== START") {
		return true
	}
	_, isCommand := kinds.ParseCommand(line.Text)
	return isCommand
}

func (s *scroll) startCommand(line lines.Line, command kinds.Command) {
	s.in.Next()
	s.endCommand()
	s.command, s.understoodBefore = command, s.understood
	s.startRequest(line, command)
	s.loose.command(line, command)
	if command.Is("logs") {
		s.commandLog(line)
	}
}

func (s *scroll) endCommand() {
	if !s.command.Narrowed() {
		s.store.listings.add(s.at.name, s.documents.whole(false, false)...)
	}
	if s.documents.doubtful {
		s.request.doubt()
	}
	s.documents, s.command, s.request, s.batch = census{}, kinds.Command{}, nil, nil
}

var (
	serverVersion = regex.New(`^(?:Server|Kubernetes) Version: (?:version\.Info\{.*GitVersion:")?(v1\.[^\s"]+)`)
	bareVersion   = regex.New(`^v1\.\d+\.\d+\S*$`)
	// frame matches the lines that bat and diff put around a file.
	frame = regex.New(`^(?:[─┬┼┴]{8,}$|│ (?:File: |STDIN|Size: )|diff --git |new file mode |` +
		`index \w+\.\.\w+|(?:---|\+\+\+) (?:[ab]/|/dev/null)|@@ -\d)`)
	refusedList  = regex.New(`^Error from server \(Forbidden\): .* cannot list `)
	nothingFound = regex.New(`^No (?:resources|events) found(?: in (\S+) namespace)?`)
)

// isRefusal reports whether a line is the API server's error in place of the objects that were asked for.
func (s *scroll) isRefusal(text string) bool {
	return strings.HasPrefix(text, "Error from server") &&
		(s.command.Is("get", "describe", "events") || s.holdsDump && refusedList.MatchString(text))
}

// remark reads a line that means something by itself, such as a version or an error, and reports whether it was one.
func (s *scroll) remark(line lines.Line) bool {
	text := line.Trimmed()
	switch {
	case text == "---":
		return true
	case text == "...":
		s.request.doubt()
		return true
	case frame.MatchString(text):
		return true
	case lines.IsFence(text):
		s.loose.fence()
		return true
	case serverVersion.MatchString(text):
		s.store.serverVersion = serverVersion.FindStringSubmatch(text)[1]
	case s.base == "kubernetes-version.txt" && bareVersion.MatchString(text):
		s.store.serverVersion = text
	case s.base == "timestamp" && !lines.TimeOf(line.Stamp+text).IsZero():
		s.store.sawClock(lines.TimeOf(line.Stamp + text)) // when a must-gather ran
	case nothingFound.MatchString(text):
		s.request.foundNothing()
		s.sawNamespace(nothingFound.FindStringSubmatch(text)[1])
	case s.isRefusal(text):
		s.refusal(line.Number, text)
	default:
		return false
	}
	s.understood++
	return true
}
