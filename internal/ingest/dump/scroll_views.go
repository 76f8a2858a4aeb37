package dump

import (
	"strings"

	"github.com/rootspan/rootspan/internal/ingest/dump/kubectl"
	"github.com/rootspan/rootspan/internal/model/lines"
	"github.com/rootspan/rootspan/internal/model/nested"
)

// view reads a description or a table, if one starts at line.
func (s *scroll) view(line lines.Line) bool {
	command := s.command
	if command.Program == "" {
		command = s.implied
	}
	if isClientNoise(line.Trimmed()) {
		return false
	}
	found, kindless := false, false
	elided := 0
	s.in.Without(func(next lines.Line) bool {
		if next.Indent() > line.Indent() {
			return false
		}
		if elided == 0 && s.request != nil && elision.MatchString(next.Trimmed()) {
			elided = next.Number
		}
		return isClientNoise(next.Trimmed())
	}, func() {
		found = kubectl.Read(s.in, command, isBoundary, func(v kubectl.View) { kindless = !s.takeView(v) })
	})
	if next, more := s.in.Peek(0); kindless || found && elided > 0 && (!more || elided < next.Number) {
		s.request.doubt()
	}
	if kindless {
		s.store.gaps.skipped(s.at.name, line.Number,
			"a table or description of no known kind; put the command that printed it on the line above")
	}
	if found {
		s.loose.output(false)
	}
	return found
}

// takeView reports whether the view could be used. A view of no known kind is used only if it shows a status.
func (s *scroll) takeView(v kubectl.View) bool {
	if nested.Text(v.Object, "kind") == "" && !s.continuesSubject(v.Object) {
		showsStatus := len(v.Events) > 0 || len(nested.List(v.Object, "status", "conditions")) > 0 ||
			nested.Text(v.Object, "status", "message") != ""
		if !showsStatus {
			return false
		}
		v.Object["kind"] = anyKind
	}
	if v.Rank != kubectl.Implied && s.command.Is("describe") != (v.Rank == kubectl.Description) {
		s.request.doubt() // this is the output of some other command
	}
	s.understood++
	if v.Rank == kubectl.Mention {
		s.mentions++
	}
	s.nameless = s.nameless || nested.Text(v.Object, "metadata", "name") == ""
	if s.subject = nested.Ref(v.Object); v.Rank == kubectl.Description {
		s.sawNamespace(s.subject.Namespace)
	}
	s.noteTimes(v.Object)
	s.store.addView(s, v)
	return true
}

// sawNamespace notes a namespace that a command printed. If the command named none, it is that of the context.
func (s *scroll) sawNamespace(namespace string) {
	usesContext := s.command.Flag("namespace") == "" && s.command.Flag("all-namespaces") == ""
	if namespace != "" && s.command.Is("get", "describe") && usesContext {
		s.namespace = namespace
	}
}

// quotedEvent takes an event that stands alone, with the indented lines that continue its message.
func (s *scroll) quotedEvent(line lines.Line) bool {
	if s.loose.passage.inLog || s.loose.passage.client && !s.command.Is("describe", "get", "events") {
		return false
	}
	text, more := line.Text, 0
	if next, _ := s.in.Peek(1); strings.HasSuffix(text, ":") && next.Indent() > line.Indent() {
		text, more = text+" "+next.Trimmed(), 1
	}
	v, found := kubectl.QuotedEvent(text, s.command)
	if !found {
		return false
	}
	for range 1 + more {
		s.in.Next()
	}
	return s.takeView(v)
}

// continuesSubject treats a piece with no kind and no name as more of the object that was shown last.
func (s *scroll) continuesSubject(piece tree) bool {
	if s.subject.Name == "" || nested.Text(piece, "metadata", "name") != "" {
		return false
	}
	piece["apiVersion"], piece["kind"] = s.subject.APIVersion, s.subject.Kind
	meta := branch(piece, "metadata")
	meta["namespace"], meta["name"] = s.subject.Namespace, s.subject.Name
	return true
}
