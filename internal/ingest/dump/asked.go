package dump

import (
	"slices"
	"strings"

	"github.com/rootspan/rootspan/internal/model/kinds"
	"github.com/rootspan/rootspan/internal/model/lines"
	"github.com/rootspan/rootspan/internal/model/observation"
	"github.com/rootspan/rootspan/internal/model/regex"
)

// request is a command that asks for every object of some kinds. Its answer is taken
// to hold them all, unless something shows that a part of it is missing.
type request struct {
	file  *scroll
	kinds []kinds.Kind
	// namespace is empty where the command leaves it to the context.
	namespace     string
	allNamespaces bool
	// empty says that nothing was found, and doubtful that the answer is cut or holds an error.
	empty, doubtful bool
	// shown has the scope of each object in the answer.
	shown map[scope]bool
}

var (
	// harmlessFlag matches the flags that leave no object out.
	harmlessFlag = regex.New(`^(?:-[noL].*|-A|--(?:namespace|output|all-namespaces|show-[-a-z]+|sort-by|` +
		`label-columns|context|kubeconfig|request-timeout|chunk-size|ignore-not-found)(?:=.*)?)$`)
	// categoryAll is what `kubectl get all` lists in any cluster.
	categoryAll = strings.Fields(`pods services replicationcontrollers daemonsets deployments replicasets
		statefulsets hpa cronjobs jobs`)
)

// newRequest is nil for a command that names an object, filters, or sends its output elsewhere.
func newRequest(file *scroll, line string, command kinds.Command) *request {
	line = strings.ReplaceAll(strings.TrimRight(line, "`*: "), "2>&1", "")
	_, arguments, _ := strings.Cut(line, " "+command.Verb()+" ")
	namesOnlyKinds := command.Is("get", "describe") && len(command.Args) == 2 && !strings.Contains(command.Args[1], "/")
	mayFilter := func(word string) bool { return word[0] == '-' && !harmlessFlag.MatchString(word) }
	filters := command.Narrowed() || command.Flag("selector") != "" ||
		slices.ContainsFunc(strings.Fields(arguments), mayFilter)
	usesShell := strings.ContainsAny(arguments, `|;&<>$\`)
	knownFormat := slices.Contains([]string{"", "wide", "yaml", "json", "kyaml"}, command.Flag("output"))
	if !namesOnlyKinds || filters || usesShell || !knownFormat {
		return nil
	}
	r := &request{
		file: file, shown: map[scope]bool{},
		namespace: command.Flag("namespace"), allNamespaces: command.Flag("all-namespaces") == "true",
	}
	for resource := range strings.SplitSeq(command.Args[1], ",") {
		names := []string{resource}
		if resource == "all" {
			names = categoryAll
		}
		for _, name := range names {
			r.kinds = append(r.kinds, kinds.KindOf(name))
		}
	}
	return r
}

// startRequest takes note of a command. One that may create objects makes the answers above it out of date.
func (s *scroll) startRequest(line lines.Line, command kinds.Command) {
	installs := command.Program == "helm" && slices.Contains([]string{"install", "upgrade"}, command.Verb())
	if command.Is("apply", "create", "run", "expose", "replace") || installs {
		s.store.listings.outdate(s)
	}
	if s.request = newRequest(s, line.Text, command); s.request != nil {
		s.store.listings.requests = append(s.store.listings.requests, s.request)
	}
}

func (r *request) doubt() {
	if r != nil {
		r.doubtful = true
	}
}

func (r *request) saw(ref observation.Ref) {
	if r != nil {
		r.shown[scope{ref.APIVersion, ref.Kind, ref.Namespace}] = true
	}
}

func (r *request) foundNothing() {
	if r != nil {
		r.empty = true
	}
}

var (
	elision = regex.New(`(?i)^[\W_]*(?:\.\.\.|…|snip|truncated|omitted|(?:and )?\d+ more)`)
	remarks = regex.New(`^(?:#|[=-]{3}|\W*\pL+[,:]?(?: \S+)* ?$)`)
)

// stray takes a line of the answer that was not understood, and doubts the answer because of it.
// A heading, or prose after a blank line, only ends the answer.
func (r *request) stray(line lines.Line, afterBlank bool) {
	text := line.Trimmed()
	standsApart := afterBlank || strings.HasPrefix(text, "#")
	if !standsApart || elision.MatchString(text) || !remarks.MatchString(text) || isClientNoise(text) {
		r.doubt()
	}
}

// whole returns the scopes that the answer holds whole. It needs the views to have been placed.
func (r *request) whole() []scope {
	namespaces := map[string]bool{}
	for in := range r.shown {
		if in.namespace != "" {
			namespaces[in.namespace] = true
		}
	}
	namespace := r.namespace
	if namespace == "" {
		namespace = r.file.namespace
		for shown := range namespaces {
			namespace = shown
		}
	}
	delete(namespaces, namespace)
	if r.doubtful || len(r.shown) == 0 && !r.empty || !r.allNamespaces && len(namespaces) > 0 {
		return nil
	}
	var whole []scope
	for _, asked := range r.kinds {
		switch kind, sure := r.settle(asked); {
		case !sure || kind.Name == "Event":
		case r.allNamespaces || kind.ClusterScoped:
			whole = append(whole, scope{kind.APIVersion, kind.Name, ""})
		case namespace != "":
			whole = append(whole, scope{kind.APIVersion, kind.Name, namespace})
		}
	}
	return whole
}

// settle spells a kind as the answer does. If the answer has no object of the kind, the result is sure only
// for a known kind, in an answer that could leave it out.
func (r *request) settle(asked kinds.Kind) (kind kinds.Kind, sure bool) {
	known, isKnown := kinds.KnownKind(asked.Name)
	for in := range r.shown {
		if strings.EqualFold(in.kind, asked.Name) {
			kind = kinds.Kind{
				APIVersion: max(kind.APIVersion, in.apiVersion), Name: in.kind, ClusterScoped: asked.ClusterScoped,
			}
			sure = true
		}
	}
	if sure {
		// The engine knows a listing by its kind's name, which a custom kind may share with a built-in one.
		return kind, !isKnown || known.APIVersion == "" || groupOf(kind.APIVersion) == groupOf(known.APIVersion)
	}
	return asked, isKnown && known == asked && (r.empty || len(r.kinds) > 1)
}

func groupOf(apiVersion string) string { return observation.Ref{APIVersion: apiVersion}.Group() }
