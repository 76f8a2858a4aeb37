package engine

import (
	"slices"
	"strings"

	"github.com/rootspan/rootspan/internal/model/diagnosis"
)

// dropAssumedNamespace is for output that kubectl printed in the namespace of its context, which it does not name.
// A command with "-n default" would miss that namespace, or change a namesake of the root in another.
func (e *Engine) dropAssumedNamespace(d *diagnosis.Diagnosis) {
	const assumed = "default"
	if !e.store.DefaultAssumed || d.Root.Namespace != assumed || d.Traced {
		return
	}
	inText := strings.NewReplacer(" -n "+assumed+" ", " ")
	d.Actions, d.NextSteps = slices.Clone(d.Actions), nil
	for i, action := range d.Actions {
		flag := slices.Index(action.Command, "-n")
		if flag >= 0 && slices.Index(action.Command[flag:], assumed) == 1 {
			d.Actions[i].Command = slices.Concat(action.Command[:flag], action.Command[flag+2:])
		}
		d.NextSteps = append(d.NextSteps, d.Actions[i].String())
	}
	notSeen := make([]string, 0, len(d.NotSeen)+1)
	for _, text := range d.NotSeen {
		notSeen = append(notSeen, inText.Replace(text))
	}
	notSeen = append(notSeen, "the namespace, which the input does not name; the commands use that of your context")
	d.NotSeen = notSeen
}
