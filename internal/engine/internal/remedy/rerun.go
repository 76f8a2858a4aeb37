package remedy

import (
	"slices"
	"strings"

	"github.com/rootspan/rootspan/internal/engine/internal/finding"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/phrase"
)

// generatedLabels tie a Job's pods to that one Job, and are refused in a new one.
var generatedLabels = map[string]any{"controller-uid": nil, "batch.kubernetes.io/controller-uid": nil}

// rerun follows a fix with a new run of each Job that gave up over the fault, since none tries again by itself.
func rerun(root *finding.Finding, symptoms []*finding.Finding) {
	const most = 3
	if len(root.Fixes) == 0 || !root.Fixes[0].Changes() {
		return
	}
	commands, names := [][]string{root.Fixes[0].Command}, []string(nil)
	for _, f := range append([]*finding.Finding{root}, symptoms...) {
		job := f.Subject
		gaveUp := job != nil && job.Is("Job") && job.Condition("Failed").True()
		if !gaveUp || len(job.Owners()) > 0 || len(names) == most || slices.Contains(names, job.Name()) {
			continue
		}
		template := phrase.Nest("metadata.labels", generatedLabels)
		fresh := phrase.Nest("spec", map[string]any{"selector": nil, "template": template})
		fresh["metadata"], fresh["status"] = phrase.Nest("labels", generatedLabels), nil
		copied := append(phrase.Patch(job.Ref(), fresh), "--type=merge", "--dry-run=client", "-o", "json")
		commands = append(commands, phrase.Pipe(copied, strings.Fields("kubectl replace --force -f -")))
		names = append(names, job.Name())
	}
	if len(names) > 0 {
		again := "Then run Job " + phrase.List(names) + " again, if that is safe to repeat"
		sentence := phrase.Sentences(root.Fixes[0].Text, again)
		root.Fixes[0] = diagnosis.NewAction(diagnosis.Fix, sentence, phrase.Chain(commands...))
	}
}
