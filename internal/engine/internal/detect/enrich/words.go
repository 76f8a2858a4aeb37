package enrich

import (
	"slices"
	"strings"

	"github.com/rootspan/rootspan/internal/engine/internal/detect"
	"github.com/rootspan/rootspan/internal/engine/internal/finding"
	"github.com/rootspan/rootspan/internal/knowledge/classifier"
	"github.com/rootspan/rootspan/internal/knowledge/signature"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/phrase"
)

// byWords reads an error that no signature fits: what it is about, and if its words are clear enough, its cause.
func byWords(p *detect.Pass, f *finding.Finding) {
	if f.Message == "" || !f.IsVague() && f.Stage != finding.Running {
		return
	}
	text := f.Message + " " + f.Around
	if f.Topic = signature.TopicOf(f.Message); f.Topic != signature.Itself && signature.TopicOf(f.Around) == signature.Dependency {
		f.Topic = signature.Dependency
	}
	ended := f.Class == diagnosis.CrashLoop && !slices.Contains(bySignal, f.ExitCode)
	if f.Match != nil || !f.Is(diagnosis.Unknown, diagnosis.Panic) || !ended && p.Subject.BuiltIn() {
		return
	}
	answer := classifier.Read(text)
	// The classifier learnt from errors. A status or a last line may be none, and so needs a clear lead, as does an answer that the topic disputes.
	noError, disputed := f.NoError || !ended, (f.Topic == signature.Dependency) != finding.IsCall(answer.Cause)
	if answer.Cause == "" || answer.Cause == diagnosis.Panic || noError && disputed || !answer.Sure && (noError || disputed) {
		return
	}
	basis := finding.Guessed
	if answer.Sure {
		basis, f.Topic = finding.Classified, signature.Itself
	}
	if finding.IsCall(answer.Cause) {
		f.Topic = signature.Dependency
	}
	f.Because(answer.Cause, basis, "%s", phrase.Clip(f.Message, 140))
	f.ByWords, f.Fixes = true, nil
	f.Explain("No signature fits that, so the cause is taken from its words (%s)", strings.Join(answer.Words, ", "))
}

// bySignal are the exit codes of a kill or a fault, before which the log may say anything.
var bySignal = []int32{135, 137, 139, 143}
