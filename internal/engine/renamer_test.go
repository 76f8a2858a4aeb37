package engine_test

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/stretchr/testify/assert"

	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/kinds"
	"github.com/rootspan/rootspan/internal/model/observation"
	"github.com/rootspan/rootspan/internal/model/redact"
)

var (
	// fixedNames are chosen by Kubernetes, and so are the names of all objects of fixedKinds.
	fixedNames = wordSet(`default kubernetes kube-system kube-public kube-node-lease kube-root-ca.crt etcd kube-apiserver kube-scheduler
		kube-controller-manager cloud-controller-manager extension-apiserver-authentication extension-apiserver-authentication-reader`)
	fixedKinds = wordSet(`APIService CustomResourceDefinition CSIDriver`)
	// fixedFields hold words of Kubernetes or of a program, even where an object is called the same.
	fixedFields = wordSet(`image apiVersion kind group apiGroup apiGroups resource resources verbs key reason type status phase
		writer reporter subresource protocol finalizers provisioner driver pointer`)
	// leadIns come before a name, as kinds do.
	leadIns = wordSet(`container host hostname lookup release upstream server address docker-registry ns svc enotfound eai_again`)
	// prepositions come before a name if the clause ends with it.
	prepositions = wordSet(`for to at on from`)
	quotes       = wordSet(`"" '' "\ [] {} ()`)

	nameLike = regexp.MustCompile(`[A-Za-z0-9]([A-Za-z0-9.-]*[A-Za-z0-9])?`)
	// generatedSuffix is what Kubernetes adds to the name of an owner: an ordinal, a hash or some random letters.
	generatedSuffix = regexp.MustCompile(`-(\d+|[bcdfghjklmnpqrstvwxz2-9]{5,10}|[0-9a-f]{10,12}|token)$`)
)

func wordSet(text string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(text) {
		set[word] = true
	}
	return set
}

// renamer replaces the name of every object of a case with an unrelated word, wherever it stands.
// A name that Kubernetes makes from another, such as a pod's, is made from the new one in the same way.
type renamer struct {
	// marks has the names of Services as they stand in a hidden value.
	names, marks      map[string]string
	namespaces, kinds map[string]bool
	images            []string
}

func newRenamer(c incidentCase) *renamer {
	r := &renamer{names: map[string]string{}, marks: map[string]string{}, namespaces: wordSet("default kube-system"), kinds: map[string]bool{}}
	var refs []observation.Ref
	for _, o := range c.observations {
		refs = append(refs, namedBy(o)...)
		if spec := specOf(o); spec != nil {
			for _, container := range spec.Containers {
				r.images = append(r.images, container.Image)
			}
		}
	}
	refs = slices.DeleteFunc(refs, func(ref observation.Ref) bool { return ref.Name == "" })
	slices.Sort(r.images)
	r.images = slices.DeleteFunc(slices.Compact(r.images), func(image string) bool { return !strings.ContainsAny(image, ":/") })
	for _, ref := range refs {
		r.kinds[strings.ToLower(ref.Kind)], r.namespaces[ref.Namespace] = true, true
		// Prose writes a kind as several words.
		r.kinds[strings.ToLower(ref.Kind[max(0, strings.LastIndexFunc(ref.Kind, unicode.IsUpper)):])] = true
		refs = append(refs, observation.Ref{Kind: "Namespace", Name: ref.Namespace})
	}
	// An owner's name is shorter than those made from it.
	slices.SortStableFunc(refs, func(a, b observation.Ref) int { return cmp.Compare(len(a.Name), len(b.Name)) })
	for _, ref := range refs {
		if _, done := r.names[ref.Name]; !done && ref.Name != "" && !fixedNames[ref.Name] && !fixedKinds[ref.Kind] && !strings.Contains(ref.Name, ":") {
			r.names[ref.Name] = cmp.Or(r.derived(ref), nonsense(draw(c.name, ref.Name)))
		}
		if ref.Kind == "Service" {
			r.marks[redact.Mark(ref.Name)] = redact.Mark(r.lookUp(ref.Name))
		}
	}
	return r
}

func specOf(o observation.Observation) *observation.PodSpec {
	switch {
	case o.State != nil && o.State.Pod != nil:
		return o.State.Pod.Spec
	case o.State != nil && o.State.Template != nil:
		return o.State.Template.Spec
	}
	return nil
}

// namedBy returns the objects that an observation is about or refers to, whether they exist or not.
func namedBy(o observation.Observation) (refs []observation.Ref) {
	switch {
	case o.Event != nil:
		return []observation.Ref{o.Event.Object}
	case o.Log != nil:
		return []observation.Ref{o.Log.Object}
	case o.State == nil:
		return nil
	}
	add := func(kind, name string) { refs = append(refs, observation.Ref{Kind: kind, Name: name}) }
	refs = append(append(refs, o.State.Ref), o.State.Owners...)
	add(o.State.Kind, strings.TrimSuffix(o.State.GenerateName, "-"))
	if o.State.Pod != nil {
		add("Node", o.State.Pod.Node)
	}
	spec := cmp.Or(specOf(o), &observation.PodSpec{})
	add("ServiceAccount", spec.ServiceAccount)
	for _, name := range spec.PullSecrets {
		add("Secret", name)
	}
	for _, v := range spec.Volumes {
		if v.Kind == "PersistentVolumeClaim" || v.Kind == "ConfigMap" || v.Kind == "Secret" {
			add(v.Kind, v.Source)
		}
	}
	for _, container := range spec.Containers {
		for env := range container.Env.All {
			add(env.From.Kind, env.From.Name)
		}
	}
	return refs
}

// nonsense spells a number as a word that means nothing.
func nonsense(n uint64) string {
	const consonants, vowels = "bfgjmprtvz", "aeiou"
	var word []byte
	for range 4 {
		word = append(word, consonants[n%10], vowels[n/10%5])
		n /= 50
	}
	return string(word)
}

// derived returns the new name of an object that is called after another, or nothing.
func (r *renamer) derived(ref observation.Ref) string {
	if renamed := r.lookUp(ref.Name); renamed != ref.Name {
		return renamed
	}
	for i, letter := range ref.Name {
		if letter != '-' {
			continue
		}
		// A static pod ends in its node, and the claim of a StatefulSet in its pod. An ephemeral claim begins with its pod.
		head, tail := ref.Name[:i], ref.Name[i+1:]
		switch {
		case ref.Kind == "Pod" && fixedNames[head]:
			return head + "-" + r.lookUp(tail)
		case ref.Kind != "PersistentVolumeClaim":
		case generatedSuffix.MatchString(tail) && r.lookUp(tail) != tail:
			return r.lookUp(head) + "-" + r.lookUp(tail)
		case generatedSuffix.MatchString(head) && r.lookUp(head) != head:
			return r.lookUp(head) + "-" + r.lookUp(tail)
		}
	}
	return ""
}

// lookUp renames a name, or one that was generated from a name.
func (r *renamer) lookUp(name string) string {
	for stem := name; ; stem = stem[:strings.LastIndex(stem, "-")] {
		if renamed, known := r.names[stem]; known {
			return renamed + name[len(stem):]
		}
		if !strings.Contains(stem, "-") || !generatedSuffix.MatchString(stem) {
			return name
		}
	}
}

// dotted also renames the hosts of Services and pods. Other domains stay.
func (r *renamer) dotted(word string) string {
	if renamed := r.lookUp(word); renamed != word || !strings.Contains(word, ".") {
		return renamed
	}
	labels := strings.Split(word, ".")
	end := slices.Index(labels, "svc")
	if last := labels[len(labels)-1]; end < 0 && len(labels) <= 3 && (r.namespaces[last] || r.names[last] != "" && r.lookUp(labels[0]) != labels[0]) {
		end = len(labels)
	}
	for i := max(0, end-3); i < end; i++ {
		labels[i] = r.lookUp(labels[i])
	}
	return strings.Join(labels, ".")
}

func (r *renamer) ref(ref diagnosis.Ref) diagnosis.Ref {
	ref.Namespace, ref.Name = r.text("namespace", ref.Namespace), r.text("name", ref.Name)
	return ref
}

// text renames the value of a field, which may be a name or free text.
func (r *renamer) text(field, text string) string {
	if fixedFields[field] {
		return text
	}
	if renamed, hidden := r.marks[text]; hidden {
		return renamed
	}
	var out strings.Builder
	copied, keepUntil, previous := 0, 0, ""
	words := nameLike.FindAllStringIndex(text, -1)
	for i, at := range words {
		word, before, after := text[at[0]:at[1]], text[:at[0]], text[at[1]:]
		renamed, next := r.dotted(word), ""
		if i+1 < len(words) {
			next = text[words[i+1][0]:words[i+1][1]]
		}
		keepUntil = max(keepUntil, at[0]+r.foreign(text[at[0]:], word, renamed))
		if renamed != word && at[0] >= keepUntil && (strings.ContainsAny(word, "-.0123456789") || r.standsAsName(previous, before, after, next)) {
			out.WriteString(text[copied:at[0]] + renamed)
			copied = at[1]
		}
		previous = word
	}
	return out.String() + text[copied:]
}

// foreign is the length of the image, or of the path under an outside domain, with which the text begins.
func (r *renamer) foreign(text, word, renamed string) int {
	for _, image := range r.images {
		if strings.HasPrefix(text, image) {
			return len(image)
		}
	}
	if kind, _, isDomain := strings.Cut(word, "."); isDomain && renamed == word && strings.HasPrefix(text[len(word):], "/") && !r.isKind(kind) && kind[0] > '9' {
		return strings.IndexAny(text+" ", " \t\n\"'=,")
	}
	return 0
}

func (r *renamer) isKind(word string) bool {
	word, _, _ = strings.Cut(strings.ToLower(word), ".")
	_, known := kinds.KnownKind(word)
	return known || r.kinds[word] || r.kinds[strings.TrimSuffix(word, "s")]
}

// standsAsName tells whether one word is meant as a name, by the words and the text around it.
func (r *renamer) standsAsName(previous, before, after, next string) bool {
	gap := before[strings.LastIndex(before, previous)+len(previous):]
	if previous == "" {
		gap = before
	}
	isName := func(word string) bool { return r.namespaces[word] && word != "" || r.lookUp(word) != word }
	left, right := gap[max(0, len(gap)-1):], after[:min(1, len(after))]
	switch {
	case before == "" && (after == "" || after == "-"):
		return true
	case previous == "resource", right == "=", strings.HasPrefix(after, `":`) && strings.ContainsAny(gap, "{,"): // a resource, or a key
		return false
	case left == "=", left == "@", strings.HasSuffix(gap, "://"), quotes[left+right]:
		return true
	case right == ":" && len(after) > 1 && after[1] >= '0' && after[1] <= '9':
		return true
	case len(gap) == 1 && strings.ContainsAny(gap, "/_:") && isName(previous):
		return true
	case strings.ContainsAny(right, "/_:") && strings.HasPrefix(after[1:], next) && isName(next):
		return true
	case prepositions[previous]:
		return gap == " " && (right != " " || next == "port")
	}
	return slices.Contains([]string{" ", "/", ":", ": "}, gap) && (r.isKind(previous) || leadIns[strings.ToLower(previous)])
}

func TestTheRenamerTellsNamesFromWords(t *testing.T) {
	c := newCluster(t, epoch)
	c.workload("StatefulSet", "api/cache", 1, running, options{spec: "volumes: [{name: data, persistentVolumeClaim: {claimName: data-cache-0}}]"})
	c.service("api/cache-read", "10.96.0.5")
	r := newRenamer(incidentCase{observations: c.observed})
	legend := strings.NewReplacer(r.names["api"], "NS", r.names["cache"], "APP", r.names["cache-read"], "SVC")
	for text, want := range map[string]string{
		"cache":                                  "APP",
		"pod api/cache-0 mounts data-cache-0":    "pod NS/APP-0 mounts data-APP-0",
		"redis://cache:6379 or cache-read":       "redis://APP:6379 or SVC",
		"lookup cache-0.cache.api.svc":           "lookup APP-0.APP.NS.svc",
		`secrets "cache" not found`:              `secrets "APP" not found`,
		"system:serviceaccount:api:default":      "system:serviceaccount:NS:default",
		"GET /api/v1/namespaces/api/pods":        "GET /api/v1/namespaces/NS/pods",
		"timed out waiting for cache to sync":    "timed out waiting for cache to sync",
		"cache-control from api.example.com":     "cache-control from api.example.com",
		`pulling "registry.example.com/cache:1"`: `pulling "registry.example.com/cache:1"`,
	} {
		assert.Equal(t, want, legend.Replace(r.text("message", text)))
	}
}
