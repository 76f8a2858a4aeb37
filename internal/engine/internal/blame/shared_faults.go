package blame

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"

	"github.com/rootspan/rootspan/internal/engine/internal/detect"
	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
)

// missingAPIKey is equal for objects of any kind that need the same kind, which one CRD would give them.
func missingAPIKey(_ *graph, f *finding) string {
	if !is(f, diagnosis.APIMissing) || f.Subject == nil || captured(f, "api") == "" {
		return ""
	}
	return fmt.Sprint(f.Why, f.InGracePeriod)
}

// workloadsKey is equal for workloads that one change would mend: they lack the same image, room or toleration, or run one image into one error.
func workloadsKey(_ *graph, f *finding) string {
	if f.Pod() == nil || f.Isolated || f.Confidence != diagnosis.High {
		return ""
	}
	image, _ := f.Facts["image"].(string)
	switch {
	case f.Stage == detect.Pulling && image != "":
		return fmt.Sprint(f.Cause, image, f.InGracePeriod)
	case f.Stage == detect.Scheduling && is(f, diagnosis.InsufficientResources):
		return fmt.Sprint(f.Cause, f.Facts["resource"], f.InGracePeriod, f.Pod().Pod.Spec.NodeSelector, f.Pod().Pod.Spec.NodeAffinity)
	case f.Stage == detect.Scheduling && (strings.HasPrefix(f.Why, "it does not tolerate") || strings.HasPrefix(f.Why, "no node has")):
		return fmt.Sprint(f.Why, f.InGracePeriod)
	case f.Class == diagnosis.CrashLoop && f.Match != nil && image != "" && !f.IsCall() && !is(f, diagnosis.OutOfMemory, diagnosis.DiskFull):
		return fmt.Sprint(f.Root.Namespace, image, f.Why, f.InGracePeriod)
	}
	return ""
}

var figures = regexp.MustCompile(`\d+`)

// siblingKey is equal for objects of one kind that fail in the same words, and for workloads that lack one object.
func siblingKey(_ *graph, f *finding) string {
	switch {
	case f.Subject == nil:
		return ""
	case is(f, diagnosis.MissingReference) && len(f.Needs) > 0:
		return fmt.Sprint(f.Needs[len(f.Needs)-1], f.Why)
	case f.Subject.Pod != nil && f.Subject.Parent() != nil:
		return fmt.Sprint(f.Subject.Parent().Ref, f.Cause)
	case store.IsWorkload(f.Root) || f.Subject.Pod != nil || f.Root.Kind == "Service" || isLoop(f) && f.Fight == nil && !is(f, diagnosis.ExternalUpdateLoop):
		return ""
	}
	scope := f.Root.Namespace
	if f.Match != nil && !is(f, diagnosis.MissingReference, diagnosis.InvalidSpec) && !f.Relayed || is(f, diagnosis.Finalizer, diagnosis.NoController) {
		scope = "" // one controller's trouble shows in every namespace
	}
	words := f.Why
	if f.Match != nil && (f.Relayed || is(f, diagnosis.InvalidSpec, diagnosis.AdmissionDenied)) {
		words = f.Message
	}
	return fmt.Sprint(f.Root.Kind, scope, f.Cause, f.InGracePeriod, figures.ReplaceAllString(withoutName(words, f.Root.Name), ""))
}

// withoutName leaves a name where it is only part of a word, as "at" is of "status".
// Unlike logread.Names it sees one in "web-tls", since siblings name what they make after themselves.
func withoutName(text, name string) string {
	if name == "" {
		return text
	}
	isLetter := func(i int) bool { return 0 <= i && i < len(text) && unicode.IsLetter(rune(text[i])) }
	var rest strings.Builder
	for i := 0; i < len(text); i++ {
		if strings.HasPrefix(text[i:], name) && !isLetter(i-1) && !isLetter(i+len(name)) {
			i += len(name) - 1
		} else {
			rest.WriteByte(text[i])
		}
	}
	return rest.String()
}
