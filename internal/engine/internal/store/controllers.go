package store

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rootspan/rootspan/internal/model/observation"
	"github.com/rootspan/rootspan/internal/model/phrase"
)

// commonWords are in too many names to tell one controller from another.
var commonWords = strings.Fields(`k8s io com org dev net sh x kubernetes kube controller controllers manager operator main system api
	apps app server services service core config cluster default finalizer finalizers resources resource v1 go http client example`)

// DistinctiveWords returns the words of a name that can identify a program.
func DistinctiveWords(names ...string) []string {
	var words []string
	for _, word := range phrase.Words(strings.Join(names, " ")) {
		word = strings.TrimSuffix(word, "proj")
		if !slices.Contains(commonWords, word) && !slices.Contains(words, word) {
			words = append(words, word)
		}
	}
	return words
}

// Likeness counts the words that are in a workload's name, namespace or images.
func Likeness(workload *Entry, words []string) int {
	template := workload.PodTemplate()
	if template == nil {
		return 0
	}
	text := workload.Namespace + " " + workload.Name
	for _, c := range template.Spec.Containers {
		repository, _, _ := strings.Cut(c.Image[strings.Index(c.Image, "/")+1:], ":")
		text += " " + repository
	}
	own := phrase.Words(text)
	count := 0
	for _, word := range words {
		if slices.Contains(own, word) || slices.Contains(own, strings.TrimSuffix(word, "s")) {
			count++
		}
	}
	return count
}

// Programs returns the Deployments and StatefulSets that best fit the words, and at least half of them.
// Nothing in the API ties a field manager or an API group to a workload, so this is a guess.
func (w *Store) Programs(words []string) []*Entry {
	w.readers.read(topic{kind: "Deployment"})
	w.readers.read(topic{kind: "StatefulSet"})
	var best []*Entry
	most := max(1, (len(words)+1)/2)
	for workload := range w.controllers {
		if count := Likeness(workload, words); count > most {
			best, most = []*Entry{workload}, count
		} else if count == most {
			best = append(best, workload)
		}
	}
	slices.SortFunc(best, func(a, b *Entry) int { return cmp.Or(cmp.Compare(a.Kind, b.Kind), Compare(a, b)) })
	return best
}

// LooksLikeController goes by the workload's name.
func LooksLikeController(workload *Entry) bool {
	return slices.ContainsFunc(phrase.Words(workload.Name), func(word string) bool {
		return slices.Contains([]string{"controller", "operator", "manager", "provider", "provisioner"}, word)
	}) || workload.Name == workload.Namespace || strings.HasSuffix(workload.Namespace, "-system") && workload.Namespace != "kube-system" ||
		workload.Template != nil && slices.ContainsFunc(workload.Template.Spec.Containers, func(c observation.Container) bool {
			return strings.Contains(c.Image, "operator:") || strings.Contains(c.Image, "controller:")
		})
}

// ControllerWords returns what is known of the name of an object's controller.
func ControllerWords(e *Entry) []string {
	return DistinctiveWords(e.Group(), e.Kind)
}
