package blame

import (
	"slices"
	"strings"

	"github.com/rootspan/rootspan/internal/engine/internal/detect/clientwait"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/phrase"
)

const (
	sameFault = "the same fault"
	waysTold  = 3
)

// tellOfSymptoms adds to the explanation what the root takes with it, and how.
func (g *graph) tellOfSymptoms(in *Incident, members []*finding) {
	root := members[0]
	say := func(sentence string) { in.Explanation = phrase.Sentences(in.Explanation, sentence) }
	var ways, further []string
	direct := map[string][]string{}
	told := map[diagnosis.Ref]bool{root.Root: true}
	for _, f := range members[1:] {
		e := g.edges[f]
		switch way := wayOf(f, e); {
		case f.Rule == clientwait.Rule:
			first, _, _ := strings.Cut(f.Explanation, ". ")
			say(strings.TrimSuffix(first, ".") + " because of it")
		case f.Root == root.Root && f.Relayed && !f.InGracePeriod:
			say("As a result it " + f.Symptom)
		case f.Root == root.Root && !f.InGracePeriod:
			say("It also " + f.Summary())
		case told[f.Root]:
		case way == releaseTries && !isLoop(f):
			told[f.Root] = true
			say("At each try, " + phrase.Object(f.Root) + " " + f.Summary())
		case e.cause == root && (direct[way] != nil || len(ways) < waysTold):
			if told[f.Root] = true; direct[way] == nil {
				ways = append(ways, way)
			}
			direct[way] = append(direct[way], phrase.Object(f.Root))
		default:
			told[f.Root], further = true, append(further, phrase.Object(f.Root))
		}
		if n := len(f.Evidence); len(in.Evidence) < maxEvidence/2 && n > 0 && !slices.Contains(in.Evidence, f.Evidence[n-1]) {
			in.Evidence = append(in.Evidence, f.Evidence[n-1])
		}
		if e.rival != nil && !e.rival.InGracePeriod && g.rootOf(e.rival) != root && !strings.Contains(in.Explanation, "could as well") {
			say(phrase.Object(f.Root) + " could as well be failing because of " + phrase.Object(e.rival.Root))
		}
	}
	for _, way := range ways {
		if way == sameFault {
			say("The same fault shows in " + phrase.List(direct[way]))
		} else {
			say("It affects " + phrase.List(direct[way]) + " (through " + way + ")")
		}
	}
	if len(further) > 0 {
		say("Further down it reaches " + phrase.List(further))
	}
}

func wayOf(f *finding, e edge) string {
	if webhook := captured(f, "webhook"); webhook != "" {
		return "the webhook " + webhook
	}
	return e.through
}
