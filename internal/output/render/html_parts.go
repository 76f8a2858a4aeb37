package render

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/rootspan/rootspan/internal/model/diagnosis"
)

// filter is a menu that narrows the list by the data attribute of its name.
type filter struct {
	Name   string
	Values []string
}

func filtersOf(report diagnosis.Report) []filter {
	filters := []filter{{Name: "status"}, {Name: "cluster"}, {Name: "namespace"}, {Name: "team"}, {Name: "class"}, {Name: "cause"}}
	for _, d := range report.Diagnoses {
		for i, values := range [][]string{{status(d)}, {d.Cluster}, namespacesOf(d), {d.Team}, {string(d.Class)}, {string(d.Cause.Base())}} {
			filters[i].Values = append(filters[i].Values, slices.DeleteFunc(values, func(value string) bool { return value == "" })...)
		}
	}
	for i := range filters {
		slices.Sort(filters[i].Values)
		filters[i].Values = slices.Compact(filters[i].Values)
	}
	return filters
}

// objectsOf returns every object that a diagnosis names, as Kind/namespace/name.
func objectsOf(d diagnosis.Diagnosis) []string {
	objects := []string{d.Root.String()}
	for _, s := range d.Symptoms {
		objects = append(objects, s.Object.String())
	}
	return append(objects, d.Unlisted...)
}

// namespacesOf returns the namespaces that a diagnosis reaches.
func namespacesOf(d diagnosis.Diagnosis) (namespaces []string) {
	for _, object := range objectsOf(d) {
		if parts := strings.SplitN(object, "/", 3); len(parts) == 3 && parts[1] != "" {
			namespaces = append(namespaces, parts[1])
		}
	}
	slices.Sort(namespaces)
	return slices.Compact(namespaces)
}

// rootNote says what the reader is to do about the root.
func rootNote(d diagnosis.Diagnosis) string {
	switch {
	case d.State == diagnosis.Resolved:
		return "This was the cause"
	case d.Pages():
		return "Fix this one"
	}
	return "Keep an eye on this one"
}

type fact struct{ Name, Value string }

func factsOf(d diagnosis.Diagnosis) []fact {
	facts := make([]fact, 0, len(d.Facts))
	for _, name := range slices.Sorted(maps.Keys(d.Facts)) {
		facts = append(facts, fact{Plain(strings.ReplaceAll(name, "_", " ")), Plain(fmt.Sprint(d.Facts[name]))})
	}
	return facts
}

// side is a writer's value, split around the part that the other writers' values lack.
type side struct {
	Writer                 string
	Removes                bool
	Before, Differs, After string
}

func sidesOf(fight *diagnosis.Fight) []side {
	var values [][]rune
	for _, s := range fight.Sides {
		values = append(values, []rune(Plain(s.Value)))
	}
	if len(values) == 0 {
		return nil
	}
	shortest := len(slices.MinFunc(values, func(a, b []rune) int { return len(a) - len(b) }))
	head := sharedRun(values, shortest, func(value []rune, i int) rune { return value[i] })
	tail := sharedRun(values, shortest-head, func(value []rune, i int) rune { return value[len(value)-1-i] })

	sides := make([]side, len(values))
	for i, value := range values {
		end := len(value) - tail
		sides[i] = side{
			Writer:  Plain(writerOf(fight.Sides[i])),
			Removes: len(value) == 0,
			Before:  string(value[:head]), Differs: string(value[head:end]), After: string(value[end:]),
		}
	}
	return sides
}

// sharedRun counts the places, up to limit, at which all values have the same character.
func sharedRun(values [][]rune, limit int, at func(value []rune, i int) rune) int {
	for i := range limit {
		for _, value := range values[1:] {
			if at(value, i) != at(values[0], i) {
				return i
			}
		}
	}
	return limit
}
