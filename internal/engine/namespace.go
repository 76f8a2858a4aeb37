package engine

import (
	"slices"
	"strings"

	"github.com/rootspan/rootspan/internal/model/diagnosis"
)

// dropAssumedNamespace takes "-n default" out of the commands where the input named no namespace. Such input came
// from the namespace of the reader's context, and the flag would send a command to another.
func (e *Engine) dropAssumedNamespace(d *diagnosis.Diagnosis) {
	const assumed = "default"
	if !e.store.DefaultAssumed || d.Root.Namespace != assumed || d.Traced {
		return
	}
	actions := slices.Clone(d.Actions)
	for i, action := range actions {
		flag := slices.Index(action.Command, "-n")
		if flag >= 0 && slices.Index(action.Command[flag:], assumed) == 1 {
			actions[i].Command = slices.Concat(action.Command[:flag], action.Command[flag+2:])
		}
	}
	d.SetActions(actions)

	notSeen := make([]string, 0, len(d.NotSeen)+1)
	for _, text := range d.NotSeen {
		notSeen = append(notSeen, strings.ReplaceAll(text, " -n "+assumed+" ", " "))
	}
	notSeen = append(notSeen, "the namespace, which the input does not name; the commands use that of your context")
	d.NotSeen = notSeen
}
