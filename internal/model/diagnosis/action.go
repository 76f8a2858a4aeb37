package diagnosis

import (
	"regexp"
	"slices"
	"strings"

	"github.com/rootspan/rootspan/internal/model/phrase"
)

// ActionKind says what a next step is for.
type ActionKind string

// The kinds of action, in the order in which they come.
const (
	Fix     ActionKind = "fix"
	Inspect ActionKind = "inspect"
	// Verify says how to tell if the diagnosis is wrong.
	Verify ActionKind = "verify"
)

// Action is a next step as data.
type Action struct {
	// Kind is `fix`, `inspect`, or `verify` for how to tell if the diagnosis is wrong.
	Kind ActionKind `json:"kind"`
	// Text is the step in words.
	Text string `json:"text"`
	// Command is a program and its arguments, to be run with no shell.
	Command []string `json:"command,omitempty"`
}

// commandStart is where the command begins in a step that is written as one text.
var commandStart = regexp.MustCompile(`:+ (kubectl|helm|rootspan|argocd|flux|crane|openssl|journalctl|sysctl) `)

// NewAction makes a next step. It makes sure that nothing the sentence quotes is read as the command in its String.
func NewAction(kind ActionKind, sentence string, command []string) Action {
	if sentence = phrase.OneLine(sentence); strings.Contains(sentence, ": ") {
		sentence = commandStart.ReplaceAllString(sentence, " $1 ")
	}
	return Action{Kind: kind, Text: phrase.Sentences(sentence), Command: command}
}

// Parts returns the sentence, which ends in a colon if there is a command, and the command as a shell takes it.
func (a Action) Parts() (sentence, command string) {
	if len(a.Command) == 0 {
		return a.Text, ""
	}
	return strings.TrimSuffix(a.Text, ".") + ":", phrase.CommandLine(a.Command)
}

// String is the step as NextSteps holds it.
func (a Action) String() string {
	sentence, command := a.Parts()
	return strings.TrimSuffix(sentence+" "+command, " ")
}

// ParseAction reads a step that is written as one text, as rule files, gaps and state of version 1 have it.
func ParseAction(kind ActionKind, step string) Action {
	sentence, line := SplitStep(step)
	if line == "" {
		return Action{Kind: kind, Text: step}
	}
	text := phrase.Sentences(strings.TrimSuffix(sentence, ":"))
	return Action{Kind: kind, Text: text, Command: phrase.Arguments(line)}
}

// SplitStep separates a step that is written as one text into its sentence and the command that ends it, if any.
func SplitStep(step string) (sentence, command string) {
	at := commandStart.FindStringSubmatchIndex(step)
	if at == nil {
		return step, ""
	}
	return step[:at[2]-1], step[at[2]:]
}

// SetActions sets Actions, and NextSteps from them.
func (d *Diagnosis) SetActions(actions []Action) {
	d.Actions, d.NextSteps = actions, make([]string, len(actions))
	for i, action := range actions {
		d.NextSteps[i] = action.String()
	}
}

// Steps returns the Actions. A diagnosis that was stored with its NextSteps alone gets them from those.
func (d Diagnosis) Steps() []Action {
	steps := slices.Clip(d.Actions)
	for _, step := range d.NextSteps[min(len(steps), len(d.NextSteps)):] {
		steps = append(steps, ParseAction(Fix, step))
	}
	return steps
}

var changing = regexp.MustCompile(`(?:^|[|&] )(?:kubectl (?:-n \S+ )?` +
	`(?:patch|set|scale|rollout (?:undo|restart)|uncordon|taint|delete|create|expose|replace)` +
	`|helm rollback) `)

// Changes reports whether the command changes the cluster and can be run as it is, with nothing to fill in or edit.
func (a Action) Changes() bool {
	return a.Kind == Fix && changing.MatchString(phrase.CommandLine(a.Command))
}

// Split separates a diagnosis's steps into the things to do and the checks that tell if it is wrong.
func Split(steps []Action) (todo, checks []Action) {
	for _, step := range steps {
		if step.Kind == Verify {
			checks = append(checks, step)
		} else {
			todo = append(todo, step)
		}
	}
	return todo, checks
}
