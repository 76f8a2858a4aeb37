package dump

import (
	"slices"
	"strings"

	"github.com/rootspan/rootspan/internal/model/observation"
	"github.com/rootspan/rootspan/internal/model/regex"
)

// directory finds the objects of the snapshot by what a person would call them.
type directory struct {
	byName map[string][]*entry
	// runners are the pods and workloads: what a log can belong to.
	runners []*entry
	// bySuffix has pods by the random end of their names.
	bySuffix map[string][]*entry
}

func newDirectory(snapshot []*entry) *directory {
	d := &directory{byName: map[string][]*entry{}, bySuffix: map[string][]*entry{}}
	for _, e := range snapshot {
		d.add(e)
	}
	return d
}

func (d *directory) add(e *entry) {
	if e.gone {
		return
	}
	d.byName[e.Name] = append(d.byName[e.Name], e)
	if e.family != "" {
		d.runners = append(d.runners, e)
	}
	if m := generatedSuffix.FindStringSubmatch(e.Name); m != nil && e.isPod {
		d.bySuffix[m[1]] = append(d.bySuffix[m[1]], e)
	}
}

// generatedSuffix is the API server's random ending, which has no vowels.
var generatedSuffix = regex.New(`-([bcdfghjklmnpqrstvwxz2456789]{5})$`)

// find returns the object of that kind and name, in any namespace if none is given.
func (d *directory) find(kind, namespace, name string) *entry {
	for _, e := range d.byName[name] {
		if strings.EqualFold(e.Kind, kind) && (namespace == "" || e.Namespace == namespace || e.Namespace == "") {
			return e
		}
	}
	return nil
}

func (d *directory) isTroubled(ref observation.Ref) bool {
	o := d.find(ref.Kind, ref.Namespace, ref.Name)
	return o != nil && o.troubled
}

// maxNameParts bounds the parts of a word from which names are put together and tried.
const maxNameParts = 16

// mentioned returns the pods and workloads that a text names. Of names that
// overlap, the longest counts. With embedded, a name may be part of a longer
// word, as in logs-api-0.txt.
func (d *directory) mentioned(text string, embedded bool) []*entry {
	var found []*entry
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return !isNameRune(r) }) {
		for _, e := range d.named(strings.Trim(word, ".-"), embedded) {
			if !slices.Contains(found, e) {
				found = append(found, e)
			}
		}
	}
	return found
}

// namedIn reports whether a text has the name of any object.
func (d *directory) namedIn(text string) bool {
	return slices.ContainsFunc(nameWords(text), func(word string) bool { return d.byName[word] != nil })
}

func nameWords(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return !isNameRune(r) })
}

func (d *directory) named(word string, embedded bool) []*entry {
	edges := []int{-1}
	for i := 0; embedded && i < len(word) && len(edges) < maxNameParts; i++ {
		if word[i] == '-' || word[i] == '.' {
			edges = append(edges, i)
		}
	}
	edges = append(edges, len(word))
	for length := len(edges) - 1; length > 0; length-- {
		for from := 0; from+length < len(edges); from++ {
			name := word[edges[from]+1 : edges[from+length]]
			found := slices.DeleteFunc(slices.Clone(d.byName[name]), func(e *entry) bool { return e.family == "" })
			if len(found) == 0 && embedded {
				found = d.bySuffix[name]
			}
			if len(found) > 0 {
				return found
			}
		}
	}
	return nil
}

func isNameRune(r rune) bool {
	return r >= 'a' && r <= 'z' || r >= '0' && r <= '9' || r == '-' || r == '.'
}

// pick returns the object that best stands for candidates, if they all belong
// to one workload: a pod before a workload, a troubled or a detailed one first.
func pick(candidates []*entry) *entry {
	var best *entry
	for _, o := range candidates {
		if o.family != candidates[0].family {
			return nil
		}
		if best == nil || o.merit() > best.merit() {
			best = o
		}
	}
	return best
}

func (d *directory) filter(keep func(*entry) bool) []*entry {
	var found []*entry
	for _, e := range d.runners {
		if keep(e) {
			found = append(found, e)
		}
	}
	return found
}

// ownPod returns the pod that best stands for a workload, or else the workload.
func (d *directory) ownPod(o *entry) *entry {
	if o == nil || o.isPod {
		return o
	}
	if pod := pick(d.filter(func(e *entry) bool { return e.isPod && e.family == o.family })); pod != nil {
		return pod
	}
	return o
}

// ownerOf returns the pod that a name stands for. A workload that is not in the input is known by its pods' names.
func (d *directory) ownerOf(named owner) *entry {
	o := d.find(named.kind, named.namespace, named.name)
	inNamespace := func(e *entry) bool { return named.namespace == "" || named.namespace == e.Namespace }
	if stem := generatedSuffix.ReplaceAllString(named.name, ""); o == nil && named.kind == "Pod" && stem != named.name {
		// A report may show the log of one pod and the events of its successor.
		return pick(d.filter(func(e *entry) bool {
			return e.isPod && e.partial && e.troubled && inNamespace(e) &&
				generatedSuffix.ReplaceAllString(e.Name, "") == stem
		}))
	}
	if o != nil || !slices.Contains(workloadKinds, named.kind) {
		return d.ownPod(o)
	}
	return pick(d.filter(func(e *entry) bool {
		return e.isPod && e.family == e.Namespace+"/"+named.name && inNamespace(e)
	}))
}
