package enrich

import (
	"slices"

	"github.com/rootspan/rootspan/internal/engine/internal/detect"
	"github.com/rootspan/rootspan/internal/engine/internal/finding"
	"github.com/rootspan/rootspan/internal/knowledge/classifier"
	"github.com/rootspan/rootspan/internal/knowledge/signature"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
)

// byWords reads an error that no signature fits: what it is about, and if its words are clear enough, its cause.
func byWords(p *detect.Pass, f *finding.Finding) {
	if f.Message == "" || !f.IsVague() && f.Stage != finding.Running {
		return
	}
	text := f.Message + " " + f.Around
	f.Topic = signature.TopicOf(f.Message)
	if f.Topic != signature.Itself && signature.TopicOf(f.Around) == signature.Dependency {
		f.Topic = signature.Dependency
	}
	ended := f.Class == diagnosis.CrashLoop && !slices.Contains(bySignal, f.ExitCode)
	// A vague signature matches only a word or two, so the classifier, which reads all the words, may overrule it.
	vague := ended && f.Match != nil && f.Match.Rank == signature.Vague && !f.Target.Known() && !f.IsVague()
	if !vague && (f.Match != nil || !f.Is(diagnosis.Unknown, diagnosis.Panic)) || !ended && p.Subject.BuiltIn() {
		return
	}
	answer := classifier.Read(text)
	if vague && (!answer.Sure || f.Is(answer.Cause) || answer.Cause == diagnosis.MissingReference) {
		return
	}
	if answer.Cause == "" || answer.Cause == diagnosis.Panic || !isCredible(answer, f.Topic, ended && !f.NoError) {
		return
	}
	if answer.Sure {
		f.Topic = signature.Itself
	}
	if finding.IsCall(answer.Cause) {
		f.Topic = signature.Dependency
	}
	f.AdoptWords(answer)
}

// isCredible makes two checks: that the text is an error, and that its topic fits the cause.
// A sure answer needs to pass only one.
func isCredible(answer classifier.Answer, topic signature.Topic, isError bool) bool {
	fitsTopic := (topic == signature.Dependency) == finding.IsCall(answer.Cause)
	if answer.Sure {
		return isError || fitsTopic
	}
	return isError && fitsTopic
}

// bySignal holds the exit codes of a kill or a fault. The log before one may be about anything.
var bySignal = []int32{135, 137, 139, 143}
