package kubectl

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/rootspan/rootspan/internal/model/kinds"
	"github.com/rootspan/rootspan/internal/model/regex"
)

// minFlowed is the length under which a line is taken as it stands.
const minFlowed = 48

var (
	flowedPrompt = regex.New(`(?:^| )(?:\[[^\]]{1,60}\][$#]|\S+@\S+[$#]|[$#]) ` +
		`(?:\$ )?(?:sudo )?(?:` + kinds.Programs + `) `)
	flowedHeader = regex.New(`(?:^| )((?:NAMESPACE )?(?:NAME|LAST SEEN)(?: [A-Z][-A-Z()]+)+) `)
	flowedName   = regex.New(`(?:^| )(Name: ` + namePattern + ` (?:Namespace|Roles|Labels|Selector): |` +
		`Events: Type Reason )`)
	flowedLog = regex.New(` (?:(?:DEBUG|INFO|WARN|WARNING|ERROR|FATAL) |level=\w+ msg=|[IWEF]\d{4} \d\d:\d\d|` +
		`Error: (?:UPGRADE|INSTALLATION) |\{"level":)`)
	flowedStamp = regex.New(` \[?\d{4}[-/]\d\d[-/]\d\d[T ]\d\d:\d\d:\d\d`)
	// flowedKey matches where a line of a description may have started.
	flowedKey = sync.OnceValue(func() *regexp.Regexp {
		keys := slices.Concat(
			slices.Sorted(maps.Keys(knownKeys)), slices.Sorted(maps.Keys(statusKeys)),
			slices.Sorted(maps.Keys(conditionKeys)), sectionKeys,
		)
		re := regexp.MustCompile(` (?:(?:` + strings.Join(keys, "|") +
			`|f:\w+|[A-Z][A-Z0-9_]{3,}|cpu|memory):(?: |$)|` +
			`[-a-z0-9]+: (?:Container ID|Image|Type): |` + // a container or a volume
			`Type Reason Age From Message|(?:Normal|Warning) \w+ ` + agePattern + ` |` + // events
			`[A-Z]\w+ (?:True|False|Unknown)\b|/\S+ from \S+ \(r[ow])`) // a condition or a mount
		re.Longest()
		return re
	})
)

// Reflow finds the lines of a terminal in text whose line breaks became spaces,
// as some trackers and mail gateways make them. Other text gives one line or none.
func Reflow(line string) []string {
	if len(line) < minFlowed || !strings.Contains(line, "NAME ") && !strings.Contains(line, "Name: ") &&
		!strings.Contains(line, "$ ") && !strings.Contains(line, "# ") && !strings.Contains(line, "Events: ") {
		return nil
	}
	if parseHeader(line) != nil || describedEventRow(strings.TrimSpace(line)) != nil {
		return nil
	}
	var out []string
	for _, part := range splitBefore(strings.Join(strings.Fields(line), " "), flowedPrompt) {
		out = append(out, reflowOutput(strings.TrimSuffix(part, " $"))...)
	}
	return slices.DeleteFunc(out, func(line string) bool { return line == "" })
}

func splitBefore(text string, start *regex.Regexp) []string {
	var parts []string
	from := 0
	for _, at := range start.FindAllStringIndex(text, -1) {
		parts, from = append(parts, strings.TrimSpace(text[from:at[0]])), at[0]
	}
	return append(parts, strings.TrimSpace(text[from:]))
}

// reflowOutput splits one command from its output, and the output into lines.
func reflowOutput(text string) []string {
	var out []string
	// A bare prompt ends the output, and prose follows it.
	text, after, _ := strings.Cut(text, " $ ")
	command, isCommand := kinds.ParseCommand(text[:min(len(text), 300)])
	header, name := flowedHeader.FindStringSubmatchIndex(text), flowedName.FindStringSubmatchIndex(text)
	switch {
	case header != nil && (name == nil || header[2] < name[2]):
		rows := reflowTable(text[header[2]:header[3]], text[header[1]:])
		out = append([]string{strings.TrimSpace(text[:header[2]])}, rows...)
	case name != nil:
		out = append([]string{strings.TrimSpace(text[:name[2]])}, reflowDescription(text[name[2]:])...)
	case command.Is("describe"):
		out = reflowDescription(text)
	case isCommand && len(flowedStamp.FindAllStringIndex(text, 2)) == 2:
		out = splitBefore(text, flowedStamp)
	case isCommand:
		out = splitBefore(text, flowedLog)
	default:
		out = []string{text}
	}
	if after != "" && !isCommand && len(out) == 1 {
		return []string{text + " $ " + after}
	}
	if after != "" {
		out = append(out, "$", after)
	}
	return out
}

func isDescriptionKey(key string) bool {
	return knownKeys[key] || statusKeys[key] || conditionKeys[key] || key == "API Version"
}

func reflowDescription(text string) []string {
	var out []string
	inMessage := false
	for from := 0; from < len(text); {
		// The search starts after the key, so that "Last State:" is not cut at "State:".
		skip := from + strings.IndexAny(text[from:]+" ", ": ")
		colon := strings.IndexByte(text[from:min(len(text), from+64)], ':')
		if colon >= 0 && isDescriptionKey(text[from:from+colon]) {
			skip = from + colon
		}
		inMessage = inMessage || strings.HasPrefix(text[from:], "Type Reason Age")
		end := nextKey(text, skip, inMessage)
		out, from = append(out, text[from:end]), end+1
	}
	return out
}

func nextKey(text string, from int, amongEvents bool) int {
	for {
		at := flowedKey().FindStringIndex(text[from:])
		if at == nil {
			return len(text)
		}
		found := text[from+at[0]+1 : from+at[1]]
		startsEvent := strings.HasPrefix(found, "Normal ") || strings.HasPrefix(found, "Warning ")
		if !amongEvents || startsEvent || found == "Name: " {
			return from + at[0]
		}
		from += at[0] + 1
	}
}

// reflowTable finds each row by the cells that lead up to its age.
func reflowTable(header, body string) []string {
	columns := parseHeader(header)
	age := slices.IndexFunc(columns, func(c column) bool { return c.name == "AGE" || c.name == "SINCE" })
	if hasColumns(columns, "LAST SEEN", "TYPE") {
		age = slices.IndexFunc(columns, func(c column) bool { return c.name == "TYPE" })
	}
	if age < 0 || len(columns) > maxColumns {
		return []string{header, body}
	}
	end := `(?:Normal|Warning) `
	if columns[age].name != "TYPE" {
		end = agePattern + ` `
	}
	// The fewest cells that will do, so that a row with blanks does not swallow the next.
	start := regex.New(`^` + rowPattern(columns[:age], "??") + end)
	trailing := columns[age+1:]
	endsInFreeText := slices.ContainsFunc(trailing, func(c column) bool {
		return c.name == "MESSAGE" || c.name == "STATUS" || c.name == "OS-IMAGE"
	})
	rowGoesOn := func(rest string, cells int) bool {
		switch {
		case rest == "" || strings.HasPrefix(rest, "NAME "):
			return false
		case endsInFreeText:
			return !start.MatchString(rest)
		}
		return cells < len(trailing)
	}

	out := []string{header}
	for body += " "; body != ""; {
		m := start.FindStringIndex(body)
		if m == nil {
			return append(out, reflowOutput(strings.TrimSpace(body))...)
		}
		at := m[1]
		for cells := 0; rowGoesOn(body[at:], cells); cells++ {
			at += strings.IndexByte(body[at:], ' ') + 1
		}
		out, body = append(out, strings.TrimSpace(body[:at])), body[at:]
	}
	return out
}
