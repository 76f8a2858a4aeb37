// Package causes explains each cause: what it means, how it is told from its
// look-alikes, what to do, and how to tell if the diagnosis was wrong. The same
// text feeds diagnoses, `rootspan explain` and docs/causes.md.
package causes

import (
	_ "embed"
	"fmt"
	"slices"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"

	"github.com/rootspan/rootspan/internal/model/diagnosis"
)

//go:generate go test -run TestDocumentIsCurrent -update

//go:embed causes.yaml
var text string

// Entry explains one cause.
type Entry struct {
	Cause   diagnosis.Cause `yaml:"cause"`
	Group   string          `yaml:"group"`
	Meaning string          `yaml:"meaning"`
	Signs   string          `yaml:"signs"`
	// Fix and WrongIf are next steps, with the placeholders of a signature.
	Fix     string `yaml:"fix"`
	WrongIf string `yaml:"wrong_if"`
}

// listed is an entry that is decoded when it is first read, since a diagnosis needs only one.
type listed struct {
	cause diagnosis.Cause
	entry func() Entry
}

var list = sync.OnceValue(func() (all []listed) {
	const opening = "- cause: "
	for _, rest := range strings.Split(text, opening)[1:] {
		name, _, _ := strings.Cut(rest, "\n")
		all = append(all, listed{diagnosis.Cause(strings.TrimSpace(name)), sync.OnceValue(func() Entry {
			var one [1]Entry
			if err := yaml.Unmarshal([]byte(opening+rest), &one); err != nil {
				panic(err) // the file is part of the program, and a test loads it
			}
			return one[0]
		})})
	}
	return all
})

func indexOf(cause diagnosis.Cause) int {
	base := cause.Base()
	return slices.IndexFunc(list(), func(l listed) bool { return l.cause == base })
}

// All returns every cause, in the order of its group.
func All() []Entry {
	entries := make([]Entry, len(list()))
	for i, l := range list() {
		entries[i] = l.entry()
	}
	return entries
}

// Known reports whether a cause, with or without its detail, has an entry.
func Known(cause diagnosis.Cause) bool { return indexOf(cause) >= 0 }

// Lookup finds the entry for a cause, with or without its detail.
func Lookup(cause diagnosis.Cause) (Entry, bool) {
	i := indexOf(cause)
	if i < 0 {
		return Entry{}, false
	}
	return list()[i].entry(), true
}

// Names returns the name of every cause.
func Names() []string {
	names := make([]string, len(list()))
	for i, l := range list() {
		names[i] = string(l.cause)
	}
	return names
}

var general = strings.NewReplacer("{namespace}", "NAMESPACE", "{host|NAME}", "NAME", "{host}", "HOST", "{port}", "PORT")

// Explain is the long explanation, as Markdown that also reads well in a terminal.
func (e Entry) Explain() string {
	return fmt.Sprintf("%s\n\n- Signs: %s\n- Fix: %s\n- Check: %s\n",
		e.Meaning, e.Signs, withCode(e.Fix), withCode(e.WrongIf))
}

func withCode(step string) string {
	sentence, command := diagnosis.SplitStep(general.Replace(step))
	if command == "" {
		return sentence
	}
	return sentence + " `" + command + "`"
}

// Document is docs/causes.md.
func Document() string {
	var b strings.Builder
	b.WriteString("# Causes\n\nEvery diagnosis has one of these causes, " +
		"at times with a detail after a dot (`bad_config.missing_env`).\n" +
		"`rootspan explain CAUSE` prints the same text. " +
		"This page is generated from `internal/knowledge/causes/causes.yaml`.\n")
	group := ""
	for _, e := range All() {
		if e.Group != "" && e.Group != group {
			group = e.Group
			fmt.Fprintf(&b, "\n## %s\n", group)
		}
		fmt.Fprintf(&b, "\n### %s\n\n%s", e.Cause, e.Explain())
	}
	return b.String()
}
