package rules

import (
	"slices"
	"strings"
	"time"

	"cel.dev/cel-go/cel"
	"go.yaml.in/yaml/v3"

	"github.com/rootspan/rootspan/internal/knowledge/health"
	"github.com/rootspan/rootspan/internal/knowledge/signature"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/observation"
	"github.com/rootspan/rootspan/internal/model/regex"
)

// Kind is an entry under "kinds": what is known of a kind beyond convention.
type Kind struct {
	ID         string          `yaml:"id" need:"true" doc:"The rule's name, which diagnoses give. The id of a built-in rule replaces that rule."`
	Group      Names           `yaml:"group" need:"true" doc:"The API group, without its version; '' is the core group. It may be a list, and hold *."`
	Kind       Names           `yaml:"kind" need:"true" doc:"The kind, as a manifest spells it. It may be a list, and hold *."`
	Paused     string          `yaml:"paused" doc:"CEL: somebody has put the object to rest. Tried first."`
	Failed     string          `yaml:"failed" doc:"CEL: it reports an error. Tried second."`
	Healthy    string          `yaml:"healthy" doc:"CEL: it is ready. Tried third."`
	Waiting    string          `yaml:"waiting" doc:"CEL: it is on its way. Tried last. Without it, whatever has a status and is not healthy is waiting."`
	Message    string          `yaml:"message" doc:"CEL for the text that says why. Signatures are matched against it."`
	Since      string          `yaml:"since" doc:"CEL for the RFC 3339 time at which the state began."`
	Cause      diagnosis.Cause `yaml:"cause" doc:"The cause of a failure whose message no signature fits."`
	Permanent  bool            `yaml:"permanent" doc:"A failure cannot heal by itself, so it is reported at once and ends 'rootspan wait'."`
	Fix        string          `yaml:"fix" doc:"What to do, where no signature says. It may use {name}, {namespace} and {kind}, and end in a colon and a command."`
	UsualTime  time.Duration   `yaml:"usual_time" doc:"How long it usually takes to get ready, such as 10m. Waiting is reported after three times that."`
	References []Reference     `yaml:"references" doc:"The fields that name other objects."`
	Busy       Names           `yaml:"busy" doc:"Fields that are meant to be rewritten, with all below them. * stands for any text."`
	Task       bool            `yaml:"task" doc:"It runs once and ends, so a failure is final and in time old news."`
	Deploys    Deploys         `yaml:"deploys" doc:"For a kind that deploys from a repository: where it tells of its revision and its syncs."`
	Mirror     Mirror          `yaml:"mirror" doc:"For a kind that stands for something outside the cluster: where it keeps the two states of that."`
	Updates    Names           `yaml:"updates" doc:"The reasons of the events by which its controller says that it has changed something outside the cluster."`
	Repeats    []Repeat        `yaml:"repeats" doc:"Events that tell of work which should be done once."`
	Runbook    string          `yaml:"runbook" doc:"A link for the alert."`
	Team       string          `yaml:"team" doc:"The team label of the alert."`
	Examples   []Example       `yaml:"examples" doc:"Objects, each with the state that it must be read as."`

	place          Place
	byUser, broken bool
	tests          []stateTest
	message, since *expression
}

// Names is one text or a list of them.
type Names []string

// UnmarshalYAML implements yaml.Unmarshaler.
func (n *Names) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind == yaml.ScalarNode {
		*n = Names{node.Value}
		return nil
	}
	return node.Decode((*[]string)(n))
}

func (n Names) fit(text string) bool {
	return slices.ContainsFunc(n, func(pattern string) bool { return Wildcard(pattern, text) })
}

type stateTest struct {
	state health.State
	*expression
}

func readKind(c *checker, byUser bool) *Kind {
	k := &Kind{place: c.place(), byUser: byUser}
	c.decode(k)
	k.settle(c)
	return k
}

// settle checks the fields, and works out what follows from them.
func (k *Kind) settle(c *checker) {
	k.checkSubject(c)
	k.readExpressions(c)
	if k.Cause != "" {
		c.checkCause(k.Cause)
	}
	c.checkRunbook(k.Runbook)
	if k.UsualTime < 0 {
		c.failf("usual_time", "usual_time (%s) must not be negative", k.UsualTime)
	}
	c.checkPlaceholders("fix", k.Fix)
	for i := range k.References {
		k.References[i].check(c)
	}
	for i, pattern := range k.Busy {
		k.Busy[i] = dotted(strings.TrimLeft(pattern, "$."))
	}
	for i := range k.Repeats {
		k.Repeats[i].check(c)
	}
	k.checkPaths(c)
	k.checkExamples(c)
}

var (
	groupPattern = regex.New(`^[a-z0-9.*-]*$`)
	kindPattern  = regex.New(`^[A-Z*][\w*]*$`)
)

// checkSubject refuses the spellings that would quietly match nothing.
func (k *Kind) checkSubject(c *checker) {
	before := len(c.mistakes)
	if len(k.Group) == 0 {
		c.failf("group", `no group; give the API group, such as example.com, or '' for Kubernetes' core kinds`)
	}
	for _, group := range k.Group {
		if !groupPattern.MatchString(group) || group == "v1" || group == "core" {
			c.failf("group", "%q is no API group; give what stands before the slash in apiVersion, "+
				"or '' where that is just v1", group)
		}
	}
	if len(k.Kind) == 0 {
		c.failf("kind", `no kind; name it, or write '*' for all in the group`)
	}
	for _, kind := range k.Kind {
		if !kindPattern.MatchString(kind) {
			c.failf("kind", "%q is no kind; spell it as a manifest does, such as Deployment", kind)
		}
	}
	k.broken = len(c.mistakes) > before || len(k.Kind) == 0 || len(k.Group) == 0
}

func (k *Kind) readExpressions(c *checker) {
	sources := map[health.State]string{
		health.Paused: k.Paused, health.Failed: k.Failed, health.Healthy: k.Healthy, health.Waiting: k.Waiting,
	}
	for _, state := range []health.State{health.Paused, health.Failed, health.Healthy, health.Waiting} {
		if e := newExpression(c, state.String(), sources[state], cel.BoolType); e != nil {
			k.tests = append(k.tests, stateTest{state, e})
		}
	}
	k.message = newExpression(c, "message", k.Message, cel.StringType)
	k.since = newExpression(c, "since", k.Since, cel.StringType)
	// Built-in expressions are compiled when first needed, to keep a start quick; a test checks them.
	if !k.byUser {
		return
	}
	for _, e := range k.expressions() {
		if _, err := e.compile(); err != nil {
			k.broken = true
			c.failf(e.field, "%s: %v", e.field, err)
		}
	}
	if len(k.tests) > 0 && slices.Contains(k.Kind, "Pod") && k.Group.fit("") {
		c.failf("kind", "a pod is judged by its containers, not by CEL; teach what it logs with a signature")
	}
}

func (k *Kind) expressions() []*expression {
	all := []*expression{k.message, k.since}
	for _, test := range k.tests {
		all = append(all, test.expression)
	}
	return slices.DeleteFunc(all, func(e *expression) bool { return e == nil })
}

func (k *Kind) appliesTo(ref observation.Ref) bool {
	return k.Group.fit(ref.Group()) && k.Kind.fit(ref.Kind)
}

// Action is the rule's fix as a next step on an object.
func (k *Kind) Action(ref observation.Ref) diagnosis.Action { return FixFor(k.Fix, ref) }

// FixFor makes a next step on an object of a text that may use {name}, {namespace} and {kind}.
func FixFor(text string, ref observation.Ref) diagnosis.Action {
	match := signature.WithGroups(map[string]string{"name": ref.Name, "kind": ref.Kind})
	return match.Action(diagnosis.Fix, text, ref.Namespace)
}

// Knowledge is the rules that apply to one kind, a user's first.
type Knowledge []*Kind

// For returns the rules for an object's kind.
func (s *Set) For(ref observation.Ref) Knowledge {
	key := [2]string{ref.Group(), ref.Kind}
	if cached, ok := s.kindCache.Load(key); ok {
		known, _ := cached.(Knowledge)
		return known
	}
	var known Knowledge
	for _, k := range s.Kinds {
		if k.appliesTo(ref) {
			known = append(known, k)
		}
	}
	s.kindCache.Store(key, known)
	return known
}

// First returns the first value that any rule sets for a field.
func First[T comparable](known Knowledge, field func(*Kind) T) T {
	var zero T
	for _, k := range known {
		if value := field(k); value != zero {
			return value
		}
	}
	return zero
}
