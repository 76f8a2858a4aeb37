package topology

import (
	"path"
	"slices"
	"strings"
	"time"

	"github.com/rootspan/rootspan/internal/engine/internal/finding"
	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/knowledge/logread"
	"github.com/rootspan/rootspan/internal/knowledge/signature"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/phrase"
	"github.com/rootspan/rootspan/internal/model/regex"
)

var nameLike = regex.New(`[a-z0-9][a-z0-9.-]*[a-z0-9]`)

// named leads to the objects that an error names, or the command of a container that waits.
func (g *Graph) named(f *finding.Finding) (edges []Edge) {
	text, namespace := f.Message, f.Root.Namespace
	if f.Stage == finding.Networking || f.Is(diagnosis.VolumeAttach) {
		namespace = "" // the error is the node's, which has no namespace
	}
	if text == "" && f.Subject != nil && f.Relayed {
		for _, c := range f.Subject.Conditions() {
			if c.Since.Sub(f.Since).Abs() < time.Minute {
				text += " " + c.Message
			}
		}
	}
	for _, c := range containers(f) {
		if c.Init {
			text += " " + strings.Join(c.Command, " ")
		}
	}
	isMentioned := func(other *finding.Finding) bool {
		return other.Subject != f.Subject && mentions(text, namespace, other)
	}
	for _, name := range slices.Compact(slices.Sorted(slices.Values(nameLike.FindAllString(text, 256)))) {
		namesakes := g.withName(name, namespace, qualifier(text, name))
		edges = append(edges, toSubjects(Observed, namesakes, isMentioned)...)
	}
	return edges
}

// qualifier is the namespace where a text first has namespace/name.
func qualifier(text, name string) string {
	before, _, _ := strings.Cut(text, "/"+name)
	return before[strings.LastIndexAny(before, ` "'/([=`)+1:]
}

// Mentions reports whether the error of one finding names the object of another.
func Mentions(f, other *finding.Finding) bool {
	return f.Subject != other.Subject && mentions(f.Message, f.Root.Namespace, other) &&
		!strings.Contains(f.Root.Name, other.Root.Name)
}

// mentions needs a kind or a namespace beside a name that is one word, since any word may be an object's name.
func mentions(text, namespace string, f *finding.Finding) bool {
	return slices.ContainsFunc(aliases(f), func(ref diagnosis.Ref) bool {
		if !logread.Names(text, ref.Name) {
			return false
		}
		near := ref.Namespace == namespace || namespace == "" || ref.Namespace == ""
		kindAndName := strings.Join(phrase.Words(ref.Kind+" "+ref.Name), "")
		withKind := strings.Contains(strings.Join(phrase.Words(text), ""), kindAndName)
		withNamespace := ref.Namespace != "" && strings.Contains(text, ref.Namespace+"/"+ref.Name)
		return withNamespace || near && strings.Contains(ref.Name, "-") || withKind
	})
}

// SpeaksOf reports whether an error has a word of a workload's name or images that is no word of the failing object's
// own.
func SpeaksOf(f *finding.Finding, e *store.Entry) bool {
	if f.Subject == nil || e.PodTemplate() == nil {
		return false
	}
	own, said := append(wordsOf(f.Subject), phrase.Words(f.Root.Namespace)...), phrase.Words(f.Message+" "+f.Around)
	return slices.ContainsFunc(wordsOf(e), func(word string) bool {
		isTelling := len(word) >= 4 && !slices.Contains(own, word) && !signature.IsGeneric(word)
		return isTelling && count(said, []string{word}) > 0
	})
}

func wordsOf(e *store.Entry) []string {
	names := []string{e.Name()}
	for _, c := range containers(&finding.Finding{Subject: e}) {
		if !c.Init {
			names = append(names, path.Base(c.Repository()))
		}
	}
	return DistinctiveWords(names...)
}
