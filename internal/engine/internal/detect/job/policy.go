package job

import (
	"slices"
	"time"

	"github.com/tidwall/gjson"

	"github.com/rootspan/rootspan/internal/engine/internal/detect"
	"github.com/rootspan/rootspan/internal/engine/internal/finding"
	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/observation"
	"github.com/rootspan/rootspan/internal/model/regex"
)

// minWork is the shortest run that counts as a stretch of work and not as a crash.
const minWork = 10 * time.Minute

// ignored reports whether the first podFailurePolicy rule that fits a pod's exit code is an Ignore,
// and whether that rule lists the code.
func ignored(job, pod *store.Entry) (ignores, listed bool) {
	s := failedContainer(pod)
	if s == nil {
		return false, false
	}
	for _, rule := range job.Get("spec.podFailurePolicy.rules").Array() {
		on := rule.Get("onExitCodes")
		if name := on.Get("containerName").Str; !on.Exists() || name != "" && name != s.Name {
			continue
		}
		isItsCode := func(code gjson.Result) bool { return code.Int() == int64(s.Ended.ExitCode) }
		listed = slices.ContainsFunc(on.Get("values").Array(), isItsCode)
		if listed == (on.Get("operator").Str == "In") {
			return rule.Get("action").Str == "Ignore", listed
		}
	}
	return false, false
}

// handsOver is true of a pod that worked for a while and then asked for a successor, by a code that its Job ignores.
func handsOver(p *detect.Pass, job, pod *store.Entry) bool {
	if ignores, listed := ignored(job, pod); !ignores || !listed {
		return false
	}
	s := failedContainer(pod)
	if !observation.ChosenExit(s.Ended.ExitCode) || s.Ended.Length() < minWork {
		return false
	}
	trial := finding.New(diagnosis.CrashLoop, "", time.Time{})
	explainEnd(p, trial, pod, s, "")
	return trial.Cause == diagnosis.Unknown
}

// failJobRule holds the Job controller's two wordings for a FailJob rule that has matched.
var failJobRule = regex.New(`failed with (exit code \d+) matching|has (condition \S+) matching`)

// explainByPolicy takes what it can from the condition of a Job whose failed pod is gone.
func explainByPolicy(f *finding.Finding, end observation.Condition) {
	switch m := failJobRule.FindStringSubmatch(end.Message); {
	case m == nil:
	case m[2] == "condition DisruptionTarget":
		f.Because("evicted.disrupted", finding.Stated,
			"its pod was preempted, drained or lost with its node, and its podFailurePolicy fails the Job for that")
		f.AddFirstFix("Run it again; the action Ignore in that rule would let it outlast such a loss", nil)
		f.OwnCheck = true
	default:
		f.Why = "its podFailurePolicy allows no retry after " + m[1] + m[2]
	}
}
