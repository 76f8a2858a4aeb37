package render

import "github.com/rootspan/rootspan/internal/model/diagnosis"

// branch is a symptom with the symptoms that it causes.
type branch struct {
	diagnosis.Symptom
	Branches []*branch
}

// symptomTree hangs each symptom under its cause. One whose cause is not an
// earlier symptom hangs from the root, so no input can make a cycle.
func symptomTree(d diagnosis.Diagnosis) []*branch {
	root := &branch{}
	byName := map[string]*branch{d.Root.String(): root}
	for _, symptom := range d.Symptoms {
		parent, ok := byName[symptom.CausedBy.String()]
		if !ok {
			parent = root
		}
		child := &branch{Symptom: symptom}
		parent.Branches = append(parent.Branches, child)
		if _, taken := byName[symptom.Object.String()]; !taken {
			byName[symptom.Object.String()] = child
		}
	}
	return root.Branches
}

// unlisted counts the symptoms that did not fit in the diagnosis.
func unlisted(d diagnosis.Diagnosis) int { return max(0, d.SymptomCount-len(d.Symptoms)) }
