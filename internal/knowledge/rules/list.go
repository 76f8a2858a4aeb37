package rules

import (
	"slices"
	"strconv"
	"strings"
)

// Summary is one line of a list of rules. Its JSON form is public.
type Summary struct {
	ID string `json:"id"`
	// Type is "signature", "kind", "role" or "manager".
	Type string `json:"type"`
	// About is a signature's cause, the kinds of a rule for kinds, a role, or a manager's type and names.
	About   string `json:"about"`
	File    string `json:"file"`
	Line    int    `json:"line"`
	BuiltIn bool   `json:"built_in"`
	// Replaces marks a user's rule that stands in for the built-in one of its id.
	Replaces bool   `json:"replaces,omitempty"`
	Team     string `json:"team,omitempty"`
	Runbook  string `json:"runbook,omitempty"`
}

// List returns every rule, a user's first.
func (s *Set) List() []Summary {
	var own, shipped []Summary
	for _, summary := range s.summaries() {
		if summary.BuiltIn {
			shipped = append(shipped, summary)
		} else {
			own = append(own, summary)
		}
	}
	for _, builtin := range Builtin().summaries() {
		if i := slices.IndexFunc(own, func(s Summary) bool { return s.ID == builtin.ID }); i >= 0 {
			own[i].Replaces = true
		}
	}
	return append(own, shipped...)
}

func (s *Set) summaries() []Summary {
	var all []Summary
	for _, k := range s.Kinds {
		about := strings.Join(k.Kind, ",")
		if groups := strings.Join(k.Group, ","); groups != "" {
			about += " in " + groups
		}
		all = append(all, Summary{
			ID: k.ID, Type: "kind", About: about, File: k.place.File, Line: k.place.Line, BuiltIn: !k.byUser,
			Team: k.Team, Runbook: k.Runbook,
		})
	}
	for _, r := range s.signatureRules {
		all = append(all, Summary{
			ID: r.ID, Type: "signature", About: string(r.Cause), File: r.place.File, Line: r.place.Line,
			BuiltIn: !r.byUser, Team: r.Team, Runbook: r.Runbook,
		})
	}
	for _, r := range s.roles {
		all = append(all, Summary{
			ID: r.ID, Type: "role", About: string(r.Role), File: r.place.File, Line: r.place.Line, BuiltIn: !r.byUser,
		})
	}
	for _, m := range s.managers {
		about := string(m.Type) + ": " + strings.Join(m.Names, ",")
		all = append(all, Summary{
			ID: m.ID, Type: "manager", About: about, File: m.place.File, Line: m.place.Line, BuiltIn: !m.byUser,
		})
	}
	return all
}

// Show returns a built-in rule as a file of its own, which is where an override starts.
func Show(id string) (text string, found bool) {
	all := Builtin().summaries()
	i := slices.IndexFunc(all, func(s Summary) bool { return s.ID == id })
	if i < 0 {
		return "", false
	}
	source, err := builtinFiles.ReadFile(all[i].File)
	if err != nil {
		return "", false
	}
	lines := strings.SplitAfter(string(source), "\n")[all[i].Line-1:]
	// The rule ends before the next line that is indented no deeper than its dash.
	inner := strings.Repeat(" ", strings.Index(lines[0], "-")+2)
	endsRule := func(line string) bool { return line != "\n" && !strings.HasPrefix(line, inner) }
	if end := slices.IndexFunc(lines[1:], endsRule); end >= 0 {
		lines = lines[:end+1]
	}
	// A user's signature has another default rank, and the copy must behave as the original.
	setsRank := func(line string) bool { return strings.HasPrefix(line, inner+"rank:") }
	if all[i].Type == "signature" && !slices.ContainsFunc(lines, setsRank) {
		lines = slices.Insert(lines, 1, inner+"rank: normal\n")
	}
	rule := strings.TrimRight(strings.Join(lines, ""), "\n")
	return "version: " + strconv.Itoa(FormatVersion) + "\n" + all[i].Type + "s:\n" + rule + "\n", true
}
