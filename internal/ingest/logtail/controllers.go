package logtail

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/rootspan/rootspan/internal/model/observation"
)

// Nothing in Kubernetes says which pod reconciles a kind. But a controller is
// named after what it controls, so the words that they share point to it.

const (
	maxControllers          = 3
	maxControllerContainers = 2
	// minScore is reached by one matching word in a pod that looks like a controller, or by two in any pod.
	minScore = 3
	// closeScore is how far a workload may fall behind the best: by one word.
	closeScore = 2
)

// controllerWords mark a pod as a controller, but do not say what it controls.
var controllerWords = []string{
	"controller", "controllers", "operator", "manager", "provider", "provisioner", "reconciler",
}

// commonWords are too common to point to any controller.
var commonWords = []string{
	"k8s", "kube", "kubernetes", "sigs", "com", "org", "net", "dev", "app", "apps", "api", "system", "default",
	"core", "status", "client", "http", "main", "latest", "library", "service", "services", "managed",
}

var nameLabels = []string{
	"app", "k8s-app", "control-plane",
	"app.kubernetes.io/name", "app.kubernetes.io/component", "app.kubernetes.io/part-of",
}

var proxyContainers = []string{"kube-rbac-proxy", "istio-proxy", "linkerd-proxy"}

// profile is what a workload's pods are called.
type profile struct {
	words      string // each between spaces
	controller bool
	containers []string
}

func profileOf(o *observation.Object) profile {
	var p profile
	names := []string{o.Namespace, cmp.Or(o.GenerateName, o.Name)}
	for _, label := range nameLabels {
		names = append(names, o.Labels.Get(label))
	}
	for _, c := range o.Pod.Spec.Containers {
		if c.Init || slices.Contains(proxyContainers, c.Name) || len(p.containers) == maxControllerContainers {
			continue
		}
		p.containers = append(p.containers, c.Name)
		names = append(names, c.Name, repository(c.Image))
		if len(c.Command) > 0 && !strings.HasPrefix(c.Command[0], "-") {
			names = append(names, path.Base(c.Command[0]))
		}
	}
	all := words(names...)
	p.words = " " + strings.Join(all, " ") + " "
	p.controller = slices.ContainsFunc(all, func(word string) bool { return slices.Contains(controllerWords, word) })
	return p
}

// repository is an image's name without its registry, tag and digest.
func repository(image string) string {
	if host, rest, ok := strings.Cut(image, "/"); ok && strings.ContainsAny(host, ".:") {
		image = rest
	}
	image, _, _ = strings.Cut(image, "@")
	image, _, _ = strings.Cut(image, ":")
	return image
}

// words returns the distinct words in names that might tell something.
func words(names ...string) []string {
	isSeparator := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	all := strings.FieldsFunc(strings.ToLower(strings.Join(names, " ")), isSeparator)
	all = slices.DeleteFunc(all, func(word string) bool {
		return len(word) < 2 || word == "io" || slices.Contains(commonWords, word)
	})
	slices.Sort(all)
	return slices.Compact(all)
}

// clues returns the words, each between spaces, that the controller of a kind may go by.
func clues(key groupKind, names []string) []string {
	var found []string
	for _, word := range words(append([]string{key.group, key.kind}, names...)...) {
		if !slices.Contains(controllerWords, word) {
			found = append(found, " "+word+" ")
		}
	}
	return found
}

func (p profile) score(clues []string) int {
	score := 0
	for _, clue := range clues {
		if strings.Contains(p.words, clue) {
			score += 2
		}
	}
	// An operator's own workloads bear its name too, and should rank below it.
	if p.controller && score > 0 {
		score += 3
	}
	return score
}

// controllers returns the workloads that fit the clues best.
func (p *pods) controllers(clues []string) []*workload {
	scores := map[*workload]int{}
	var fitting []*workload
	for _, w := range p.workloads {
		if score := w.profile.score(clues); score >= minScore {
			scores[w] = score
			fitting = append(fitting, w)
		}
	}
	slices.SortFunc(fitting, func(a, b *workload) int {
		return cmp.Or(scores[b]-scores[a], strings.Compare(a.key, b.key))
	})
	farBehind := func(w *workload) bool { return scores[w] < scores[fitting[0]]-closeScore }
	if i := slices.IndexFunc(fitting, farBehind); i >= 0 {
		fitting = fitting[:i]
	}
	return fitting[:min(len(fitting), maxControllers)]
}

// queueControllers asks for the logs of the controllers whose objects are in
// trouble. It asks for several replicas, since only the leader has anything to say.
func (t *Tailer) queueControllers(now time.Time) {
	t.mu.Lock()
	defer t.mu.Unlock()
	chosen := map[*workload]bool{}
	for key, k := range t.suspects.kinds {
		if k.due(now) {
			for _, w := range t.pods.controllers(clues(key, k.names)) {
				chosen[w] = true
			}
		}
	}
	for w := range chosen {
		for name := range t.pods.byName[w.namespace].Where(func(p pod) bool { return p.running && p.workload == w }) {
			for _, container := range w.profile.containers {
				request := Request{Namespace: w.namespace, Pod: name, Container: container, Lines: controllerLines}
				t.queue.put(&wanted{Request: request, workload: w, reason: controls, due: now})
			}
		}
	}
}
