package explain

import (
	"slices"

	"github.com/rootspan/rootspan/internal/engine/internal/blame"
	"github.com/rootspan/rootspan/internal/engine/internal/detect"
	"github.com/rootspan/rootspan/internal/engine/internal/finding"
	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/engine/internal/topology"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/phrase"
)

// waysTold is the number of kinds of dependency for which the explanation names the direct symptoms.
const waysTold = 3

// ListSymptoms counts a verdict's symptoms and lists the first of them.
func ListSymptoms(d *diagnosis.Diagnosis, v blame.Verdict) {
	listed := make(map[diagnosis.Ref]bool, len(v.Members))
	listed[d.Root] = true
	// hasRoom counts an object once, and reports whether it is to be listed.
	hasRoom := func(ref diagnosis.Ref) bool {
		if listed[ref] {
			return false
		}
		listed[ref] = true
		d.SymptomCount++
		if len(d.Symptoms) == maxSymptoms && len(d.Unlisted) < maxUnlisted && !ref.Is("Pod") {
			d.Unlisted = append(d.Unlisted, ref.String())
		}
		return len(d.Symptoms) < maxSymptoms
	}
	d.Symptoms = []diagnosis.Symptom{}
	for _, f := range v.Members[1:] {
		if hasRoom(f.Root) {
			h := v.Cases[f].Chosen
			d.Symptoms = append(d.Symptoms, diagnosis.Symptom{
				Object: f.Root, Summary: phrase.Clip(summary(f), 240), Since: f.Since,
				CausedBy: h.Cause.Root, Through: through(h, v),
			})
		}
	}
	listPods(d, v, listed)
}

func listPods(d *diagnosis.Diagnosis, v blame.Verdict, listed map[diagnosis.Ref]bool) {
	count, listsPods := 0, false
	for _, f := range v.Members {
		count, listsPods = count+len(f.Pods), listsPods || f.Root.Kind == "Pod"
	}
	pods := make(map[*store.Entry]struct{}, count)
	for _, f := range v.Members {
		for i, pod := range f.Pods {
			before := len(pods)
			// A storm has too many pods to look each up by name. Only a pod with no workload can be listed already.
			pods[pod] = struct{}{}
			if len(pods) == before || listsPods && pod.Subject() == pod && listed[pod.Ref()] {
				continue
			}
			d.SymptomCount++
			if len(d.Symptoms) < maxSymptoms && i < podsShown {
				d.Symptoms = append(d.Symptoms, diagnosis.Symptom{
					Object: pod.Ref(), Summary: podSummary(f, pod), Since: detect.Later(f.Since, pod.Created()),
					CausedBy: f.Root, Through: "its workload",
				})
			}
		}
	}
	d.PodCount = len(pods)
}

func podSummary(f *finding.Finding, pod *store.Entry) string {
	switch {
	case f.Stage == finding.Terminating:
		return "does not terminate"
	case pod.Phase() == "Failed":
		return "failed"
	case f.Class == diagnosis.CrashLoop:
		return "restarted " + phrase.Count(pod.Restarts(), "time")
	}
	return phrase.Clip(f.Symptom, 240)
}

// tellOfSymptoms adds to the explanation what fails because of the root, and through what.
func tellOfSymptoms(root *finding.Finding, v blame.Verdict) {
	var ways []string
	var further []*finding.Finding
	direct := map[string][]*finding.Finding{}
	told := make(map[diagnosis.Ref]bool, len(v.Members))
	told[root.Root] = true
	for _, f := range v.Members[1:] {
		h := v.Cases[f].Chosen
		way := through(h, v)
		if webhook := f.Captured("webhook"); webhook != "" {
			way = "the webhook " + webhook
		}
		switch {
		case f.Installer:
			root.Explain("%s because of it", f.Sentences[0])
		case f.Root == root.Root && f.Relayed && !f.InGracePeriod:
			root.Explain("As a result it %s", f.Symptom)
		case f.Root == root.Root && !f.InGracePeriod:
			root.Explain("It also %s", summary(f))
		case told[f.Root]:
		case way == edgeWords[topology.DeployedBy] && !f.IsLoop():
			root.Explain("At each try, %s %s", phrase.Object(f.Root), summary(f))
		case h.Cause.Root == root.Root && (direct[way] != nil || len(ways) < waysTold):
			if direct[way] == nil {
				ways = append(ways, way)
			}
			direct[way] = append(direct[way], f)
		default:
			further = append(further, f)
		}
		told[f.Root] = true
		if len(root.Evidence) >= maxEvidence/2 {
			continue
		}
		if seen, found := lastSeen(f); found && !slices.Contains(root.Evidence, seen) {
			root.Evidence = append(root.Evidence, seen)
		}
	}
	for _, way := range ways {
		if objects := phrase.ListOf(direct[way], objectOf); way == groupWords[blame.SameFault] {
			root.Explain("The same fault shows in %s", objects)
		} else {
			root.Explain("It affects %s (through %s)", objects, way)
		}
	}
	if len(further) > 0 {
		root.Explain("Further down it reaches %s", phrase.ListOf(further, objectOf))
	}
}

func objectOf(f *finding.Finding) string { return phrase.Object(f.Root) }

// lastSeen returns a symptom's last evidence. It skips the symptom's trigger, which says nothing about the root.
func lastSeen(f *finding.Finding) (diagnosis.Evidence, bool) {
	for _, e := range slices.Backward(f.Evidence) {
		if f.Trigger == nil || e != *f.Trigger {
			return e, true
		}
	}
	return diagnosis.Evidence{}, false
}
