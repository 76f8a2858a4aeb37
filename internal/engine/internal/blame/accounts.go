package blame

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/rootspan/rootspan/internal/model/diagnosis"
)

var holdsCredential = regexp.MustCompile(`(?i)pass|pwd|token|key|secret|dsn|ur[il]`)

// accountKey is equal for workloads that are refused with the credentials of one Secret, and for the objects of one provider, whatever their kinds.
func accountKey(_ *graph, f *finding) string {
	switch {
	case f.Subject == nil || f.Match == nil:
	case f.Pod() != nil && is(f, diagnosis.Unauthorized):
		for _, env := range f.Pod().Pod.Spec.Container(f.Container).Env {
			if source := env.Source(); source.Kind == "Secret" && (source.Key == "" || holdsCredential.MatchString(env.Name)) {
				return fmt.Sprint(f.Root.Namespace, source.Name, f.Why, f.InGracePeriod)
			}
		}
	case !f.Subject.BuiltIn() && is(f, diagnosis.Unauthorized, diagnosis.RateLimited):
		// A provider has a group for each service, such as s3.aws.example.com.
		if _, provider, _ := strings.Cut(f.Root.Group(), "."); strings.Count(provider, ".") >= 2 {
			return fmt.Sprint(provider, providerConfig(f), f.Why, f.InGracePeriod)
		}
	}
	return ""
}

func providerConfig(f *finding) string { return f.Subject.Get("spec.providerConfigRef.name").Str }

func accountRoot(g *graph, findings []*finding) (diagnosis.Ref, string) {
	const through = "the same credentials"
	first := findings[0]
	if _, provider, _ := strings.Cut(first.Root.Group(), "."); providerConfig(first) != "" && commonKind(findings) != first.Root.Kind {
		ref := diagnosis.Ref{APIVersion: provider + "/v1", Kind: "ProviderConfig", Namespace: first.Root.Namespace, Name: providerConfig(first)}
		if config := g.Find(ref); config != nil {
			return config.Ref, through
		}
	}
	return diagnosis.Ref{}, through
}
