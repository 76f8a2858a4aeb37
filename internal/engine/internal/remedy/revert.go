package remedy

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/rootspan/rootspan/internal/engine/internal/finding"
	"github.com/rootspan/rootspan/internal/engine/internal/patch"
	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/phrase"
	"github.com/rootspan/rootspan/internal/model/redact"
)

// revert takes back a write that was watched just before the onset, where no rollout holds the earlier state.
// A write to a ConfigMap whose values are hidden, as most are, is only pointed out.
func (a Adviser) revert(root *finding.Finding) {
	change := root.Trigger
	justChanged := change != nil && root.Changed && root.Since.Sub(change.Time) <= withRollout
	if !justChanged || slices.ContainsFunc(root.Fixes, diagnosis.Action.Changes) {
		return
	}
	e := a.Store.Find(change.Object)
	isConfiguration := change.Object.Is("ConfigMap") && root.Stage == finding.Running
	if e == nil || !e.Known || !isConfiguration && (e != root.Subject || e.BuiltIn()) {
		return
	}
	steps, fields := stepsBack(e, change.Time)
	command := phrase.KubectlOn(e.Ref(), "edit")
	sentence := "Undo the change to " + phrase.Object(e.Ref()) + " at " + change.Time.UTC().Format("15:04:05 MST")
	if len(steps) > 0 {
		command, sentence = phrase.PatchSteps(e.Ref(), steps...), sentence+": set "+phrase.List(fields)
		if isConfiguration {
			command = phrase.Chain(command, patch.Restart(root.Subject))
		}
	}
	root.AddFirstFix(sentence, command)
}

// stepsBack returns the JSON patch that undoes the writes of one moment. It returns none if any old value is not fully
// known, or if a field was written again later.
func stepsBack(e *store.Entry, at time.Time) (steps []map[string]any, fields []string) {
	for _, field := range e.History().Fields {
		if field.InStatus() || strings.HasPrefix(field.Path, "metadata") || field.Last().Time.Before(at) {
			continue
		}
		write := field.Last()
		// An item that came or went has moved the others in its list.
		movesItems := (write.From == "" || write.To == "") && strings.HasSuffix(field.Path, "]")
		hidden := strings.Contains(write.From+field.Pointer, redact.Mask) ||
			write.From != "" && !json.Valid([]byte(write.From))
		switch {
		case write.Time.After(at) || field.Pointer == "" || movesItems || hidden:
			return nil, nil
		case write.From == "":
			steps = append(steps, map[string]any{"op": "remove", "path": field.Pointer})
			fields = append(fields, field.Path+" back to absent")
		default:
			op := "replace"
			if write.To == "" {
				op = "add"
			}
			steps = append(steps, map[string]any{"op": op, "path": field.Pointer, "value": json.RawMessage(write.From)})
			present := cmp.Or(write.To, "absent")
			fields = append(fields, fmt.Sprintf("%s from %s back to %s", field.Path, present, write.From))
		}
	}
	return steps, fields
}
