// Package rules holds what rootspan knows as data: error signatures, what the
// status of one kind or another means, what has which role, and who is behind a field manager's name.
// The built-in files and a user's own have one format, and every rule carries the examples that test it.
package rules

import (
	"cmp"
	"embed"
	"errors"
	"io/fs"
	"slices"
	"sync"

	"github.com/rootspan/rootspan/internal/knowledge/signature"
)

//go:generate go test -run TestSchemaFileIsCurrent -update

// FormatVersion is the version of the rule file format.
const FormatVersion = 1

//go:embed builtin
var builtinFiles embed.FS

// Set is a loaded collection of rules, a user's first. It does not change, and may be shared.
type Set struct {
	Signatures signature.Catalogue
	Kinds      []*Kind

	signatureRules []*signatureRule
	roles          []*RoleRule
	managers       []*Manager
	kindCache      sync.Map
}

// File is the text of a rule file.
type File struct {
	Name string
	Text []byte
}

// Builtin returns the rules that rootspan ships with. They may lack their examples.
var Builtin = sync.OnceValue(func() *Set {
	if set := fromIndex(indexFile, builtinSources()); set != nil {
		return set
	}
	return BuiltinWithExamples()
})

// BuiltinWithExamples reads and checks the files of the built-in rules.
func BuiltinWithExamples() *Set {
	set, mistakes := (&Set{}).with(builtinSources(), false)
	if len(mistakes) > 0 {
		panic(mistakes) // the files are part of the program, and a test loads them
	}
	return set
}

func builtinSources() []File {
	names, err := fs.Glob(builtinFiles, "builtin/*.yaml")
	files := make([]File, len(names))
	for i, name := range names {
		text, readErr := builtinFiles.ReadFile(name)
		files[i], err = File{Name: name, Text: text}, errors.Join(err, readErr)
	}
	if err != nil {
		panic(err)
	}
	return files
}

// Load returns the built-in rules with the given files over them. A rule
// replaces a built-in one of the same id. The error lists every mistake.
//
// It runs no examples, so that a new built-in rule cannot keep a collector from starting.
func Load(files ...File) (*Set, error) {
	set, mistakes := Builtin().with(files, true)
	if len(mistakes) > 0 {
		return nil, inOrder(mistakes)
	}
	return set, nil
}

// with returns what could be read, whatever the mistakes.
func (s *Set) with(files []File, byUser bool) (*Set, Mistakes) {
	r := &reader{byUser: byUser, places: map[string]Place{}}
	for _, file := range files {
		r.read(file)
	}
	all := &r.set
	for _, rule := range s.signatureRules {
		if _, replaced := r.places[rule.ID]; !replaced {
			all.signatureRules = append(all.signatureRules, rule)
		}
	}
	for _, kind := range s.Kinds {
		if _, replaced := r.places[kind.ID]; !replaced {
			all.Kinds = append(all.Kinds, kind)
		}
	}
	for _, role := range s.roles {
		if _, replaced := r.places[role.ID]; !replaced {
			all.roles = append(all.roles, role)
		}
	}
	for _, manager := range s.managers {
		if _, replaced := r.places[manager.ID]; !replaced {
			all.managers = append(all.managers, manager)
		}
	}
	for _, rule := range all.signatureRules {
		all.Signatures = append(all.Signatures, rule.compiled)
	}
	return all, r.mistakes
}

// Outcome is what a test of rules came to.
type Outcome struct {
	Rules, Examples int
	Mistakes        Mistakes
}

// Test reads files as Load does and runs the examples in them, so that one run tells every mistake.
func Test(files ...File) Outcome {
	set, mistakes := Builtin().with(files, true)
	outcome := set.test(true)
	outcome.Mistakes = inOrder(append(mistakes, outcome.Mistakes...))
	return outcome
}

// TestBuiltin runs the examples of the built-in rules.
func TestBuiltin() Outcome { return BuiltinWithExamples().test(false) }

func (s *Set) test(byUser bool) Outcome {
	var o Outcome
	for _, rule := range s.signatureRules {
		if rule.byUser == byUser {
			o.Rules, o.Examples = o.Rules+1, o.Examples+len(rule.Matches)+len(rule.Ignores)
			o.Mistakes = append(o.Mistakes, rule.test(s.Signatures)...)
		}
	}
	for _, kind := range s.Kinds {
		if kind.byUser == byUser {
			o.Rules, o.Examples = o.Rules+1, o.Examples+len(kind.Examples)
			o.Mistakes = append(o.Mistakes, slices.Concat(kind.test(s), kind.testRepeats())...)
		}
	}
	for _, role := range s.roles {
		if role.byUser == byUser {
			o.Rules, o.Examples = o.Rules+1, o.Examples+len(role.Matches)+len(role.Ignores)
			o.Mistakes = append(o.Mistakes, role.test()...)
		}
	}
	for _, manager := range s.managers {
		if manager.byUser == byUser {
			o.Rules, o.Examples = o.Rules+1, o.Examples+len(manager.Matches)+len(manager.Ignores)
			o.Mistakes = append(o.Mistakes, manager.test(s)...)
		}
	}
	return o
}

func inOrder(mistakes Mistakes) Mistakes {
	slices.SortStableFunc(mistakes, func(a, b Mistake) int {
		return cmp.Or(cmp.Compare(a.File, b.File), a.Line-b.Line)
	})
	return mistakes
}
