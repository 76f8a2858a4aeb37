package kubectl

import (
	"cmp"
	"strings"

	"github.com/rootspan/rootspan/internal/model/kinds"
	"github.com/rootspan/rootspan/internal/model/lines"
	"github.com/rootspan/rootspan/internal/model/regex"
)

// table reads the rows under one header.
type table struct {
	columns []column
	command kinds.Command
	kind    kinds.Kind
	// loose matches a row that is not aligned. It is built when first needed.
	loose *regex.Regexp
}

// row is the cells of a row by their headings. Blank cells are absent, and those that say <none> are empty.
type row map[string]string

func (r row) shows(heading string) bool {
	_, shown := r[heading]
	return shown
}

// maxColumns is well above what any kind prints.
const maxColumns = 40

// Rows that went through grep, and lost their header.
var headless = []struct {
	row    *regex.Regexp
	header string
}{
	{
		regex.New(`^\S+\s+\d+/\d+\s+[A-Z]\S+\s+\d+\s.*(?:\d[smhdy]\b|<invalid>|<unknown>)`),
		"NAME READY STATUS RESTARTS AGE IP NODE NOMINATED NODE READINESS GATES",
	},
	{
		regex.New(`^\S+\s+\S+\s+\d+/\d+\s+[A-Z]\S+\s+\d+\s.*(?:\d[smhdy]\b|<invalid>|<unknown>)`),
		"NAMESPACE NAME READY STATUS RESTARTS AGE IP NODE NOMINATED NODE READINESS GATES",
	},
	{
		regex.New(`^(?:\S+\s+)?` + seriesPattern + `\s+(?:Normal|Warning)\s+\w+\s+[-\w.]+/\S+\s`),
		"NAMESPACE LAST SEEN TYPE REASON OBJECT MESSAGE",
	},
}

var (
	nodeCells = regex.New(`^\S+\s+(?:Not)?Ready(?:,SchedulingDisabled)?\s+(?:\S+\s+)?` +
		agePattern + `(?:\s+v1\.\S+)?$`)
	claimCells = regex.New(`^\S+\s+Pending\s{4,}\S+\s+(?:<unset>\s+)?` + agePattern + `$`)
	fluxCells  = regex.New(`^[a-z]+/\S+\s+(?:\S+\s+)?(?:True|False)\s+(?:True|False|Unknown)\s+\S`)
)

// headlessHeader is the header that a lone row of nodes, pending claims or Flux objects had.
func headlessHeader(text string) string {
	switch {
	case len(text) > maxRowBytes:
	case strings.Contains(text, "Ready") && nodeCells.MatchString(text):
		return "NAME STATUS ROLES AGE VERSION"
	case strings.Contains(text, "Pending") && claimCells.MatchString(text):
		return "NAME STATUS VOLUME CAPACITY STORAGECLASS VOLUMEATTRIBUTESCLASS AGE"
	case strings.Contains(text, "False") && fluxCells.MatchString(text):
		return "NAME REVISION SUSPENDED READY MESSAGE"
	}
	return ""
}

func startTable(in *lines.Reader, command kinds.Command) (*table, bool) {
	line, _ := in.Peek(0)
	t := &table{columns: parseHeader(line.Text), command: command}
	if t.columns != nil && len(t.columns) <= maxColumns {
		in.Next()
		t.kind = t.chooseKind()
		return t, true
	}
	text := line.Trimmed()
	if header := headlessHeader(text); header != "" {
		t.columns = parseHeader(header)
		t.kind = kindByColumns(t.columns)
		return t, t.row(line.Text) != nil
	}
	if slash := strings.IndexByte(text, '/'); slash < 0 || slash > 300 || strings.ContainsAny(text[:slash], `:="[`) {
		return nil, false
	}
	for _, form := range headless {
		if form.row.MatchString(text) {
			t.columns = parseHeader(form.header)
			t.kind = kindByColumns(t.columns)
			return t, t.row(line.Text) != nil
		}
	}
	return nil, false
}

func (t *table) chooseKind() kinds.Kind {
	byColumns := kindByColumns(t.columns)
	asked, _ := t.command.Target()
	if t.command.Program == "flux" && t.command.Verb() == "get" && len(t.command.Args) > 1 {
		asked = fluxKind(t.command.Args[1:])
	} else if !t.command.Is("get") {
		asked = kinds.Kind{}
	}
	switch {
	case t.command.Is("top") || t.command.Program == "helm":
		return kinds.Kind{}
	case byColumns.Name == "Event" && !hasColumns(t.columns, "AGE"), byColumns.Name == "Pod",
		t.command.Implied && byColumns.Name != "",
		isBuiltIn(asked) && isBuiltIn(byColumns) && asked.Name != "ReplicationController":
		return byColumns
	case asked.Name == "" && len(t.columns) <= 5 &&
		hasColumns(t.columns, "NAME", "READY", "AGE") && !hasColumns(t.columns, "STATUS"):
		return cmp.Or(byColumns, kinds.KindOf("StatefulSet"))
	}
	return cmp.Or(asked, byColumns)
}

func fluxKind(args []string) kinds.Kind {
	if strings.HasPrefix(args[0], "source") && len(args) > 1 {
		kind, _ := kinds.KnownKind(args[1] + "repository")
		return kind
	}
	kind, _ := kinds.KnownKind(args[0])
	return kind
}

func (t *table) read(in *lines.Reader, stop func(lines.Line) bool, emit func(View)) {
	var last View
	flush := func() {
		if last.Object != nil {
			emit(last)
		}
		last = View{}
	}
	defer flush()
	for {
		line := in.PeekText(0)
		if line.Blank() || parseHeader(line.Text) != nil {
			return
		}
		cells := t.row(line.Text)
		if cells == nil && !stop(line) {
			cells = t.rowOverLines(in, stop)
		}
		if cells == nil || stop(line) {
			if !t.passOver(in, line, stop) {
				return
			}
			continueMessage(last, line)
		} else {
			flush()
			last = t.view(cells)
		}
		for taken, more := in.Next(); more && taken.Blank(); {
			taken, more = in.Next()
		}
	}
}

// rowOverLines reads a row whose free text has line breaks in it, and leaves its last line to be taken.
func (t *table) rowOverLines(in *lines.Reader, stop func(lines.Line) bool) row {
	first, _ := in.Peek(0)
	hasFreeText := hasColumns(t.columns, "REASON", "AGE") || hasColumns(t.columns, "MESSAGE", "AGE")
	if !hasFreeText || t.kind.Name == "Event" || !wideGap.MatchString(first.Trimmed()) {
		return nil
	}
	joined := first.Trimmed()
	for n := 1; n <= maxMessageLines; n++ {
		next, more := in.Peek(n)
		if !more || stop(next) || parseHeader(next.Text) != nil {
			return nil
		}
		joined += " " + next.Trimmed()
		if cells := t.named(wideGap.Std().Split(strings.TrimSpace(joined), len(t.columns))); cells != nil {
			for range n {
				in.Next()
			}
			return cells
		}
		if t.row(next.Text) != nil {
			break
		}
	}
	return nil
}

// passOver reports whether a line that is no row leaves the table open: an
// ellipsis, or the second line of a message.
func (t *table) passOver(in *lines.Reader, line lines.Line, stop func(lines.Line) bool) bool {
	if strings.Trim(line.Text, ".…[]<>snip ") == "" {
		return true
	}
	first, _ := in.Peek(0)
	if first.Blank() || stop(line) || t.kind.Name != "Event" {
		return false
	}
	for n := 1; n <= maxMessageLines; n++ {
		next, _ := in.Peek(n)
		if parseHeader(next.Text) != nil || stop(next) {
			return false
		}
		if t.row(next.Text) != nil {
			return true
		}
	}
	return false
}

const maxMessageLines = 12

func continueMessage(v View, line lines.Line) {
	if len(v.Events) > 0 {
		v.Events[0]["message"] = text(v.Events[0], "message") + "\n" + line.Trimmed()
	}
}

var (
	nameCell = regex.New(`^` + namePattern + `(?: \(default\))?$`)
	ageCell  = regex.New(`^` + seriesPattern + `$`)
)

// row splits a line into cells: by position, by wide gaps, or by their forms.
func (t *table) row(line string) row {
	line = unbolded(line)
	if len(line) > maxRowBytes || strings.TrimSpace(line) == "" {
		return nil
	}
	if r := t.named(aligned(line, t.columns)); r != nil {
		return r
	}
	if r := t.named(wideGap.Std().Split(strings.TrimSpace(line), len(t.columns))); r != nil {
		return r
	}
	if t.loose == nil {
		t.loose = regex.New(`^` + rowPattern(t.columns, "?") + `$`)
	}
	if m := t.loose.FindStringSubmatch(strings.Join(strings.Fields(line), " ") + " "); m != nil {
		return t.named(m[1:])
	}
	return nil
}

const maxRowBytes = 32 << 10

// named labels cells with their headings, if they can be a row of this table.
func (t *table) named(cells []string) row {
	if len(cells) != len(t.columns) {
		return nil
	}
	r, filled := row{}, 0
	for i, c := range t.columns {
		cell := cells[i]
		switch c.name {
		case "NAME", "OBJECT":
			if !nameCell.MatchString(cell) {
				return nil
			}
		case "AGE", "LAST SEEN", "LASTSEEN":
			if !ageCell.MatchString(cell) && moment(cell) == "" {
				return nil
			}
		}
		if cell != "" {
			r[c.name] = orNothing(cell)
		}
		if r[c.name] != "" {
			filled++
		}
	}
	if filled < 2 {
		return nil
	}
	return r
}

// orNothing drops kubectl's words for an absent value.
func orNothing(value string) string {
	switch value {
	case "<none>", "<unset>", "<nil>", "<unknown>", "<invalid>":
		return ""
	}
	return value
}

func (t *table) view(r row) View {
	namespace := cmp.Or(r["NAMESPACE"], t.command.Flag("namespace"))
	if t.kind.Name == "Event" {
		return eventRow(r, namespace)
	}
	kind, name := t.kind, strings.TrimSuffix(r["NAME"], " (default)")
	if resource, bare, prefixed := strings.Cut(name, "/"); prefixed {
		kind, name = kinds.KindOf(resource), bare
	}
	obj := newObject(withGroup(kind, namespace), namespace, name)
	set(obj, "metadata.creationTimestamp", cmp.Or(moment(r["AGE"]), moment(r["CREATED AT"])))
	if r.shows("LABELS") {
		set(obj, "metadata.labels", cmp.Or(parseLabels(strings.Split(r["LABELS"], ",")), any(tree{})))
	}
	if read, builtIn := rowReaders[kind.Name]; builtIn {
		read(obj, r)
	} else {
		customRow(obj, r)
	}
	return View{Rank: Row, Object: obj}
}

// withGroup settles the API group of the kinds that two projects both define.
func withGroup(kind kinds.Kind, namespace string) kinds.Kind {
	switch {
	case kind.APIVersion != "" || !strings.HasPrefix(kind.Name, "Machine"):
	case strings.HasPrefix(namespace, "openshift-"):
		kind.APIVersion = "machine.openshift.io/v1beta1"
	default:
		kind.APIVersion = "cluster.x-k8s.io/v1beta1"
	}
	return kind
}
