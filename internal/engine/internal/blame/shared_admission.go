package blame

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rootspan/rootspan/internal/engine/internal/detect"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
)

func webhookKey(_ *graph, f *finding) string {
	if !is(f, diagnosis.WebhookUnavailable) {
		return ""
	}
	return cmp.Or(f.Target.Name(), captured(f, "webhook"))
}

func webhookRoot(g *graph, findings []*finding) (diagnosis.Ref, string) {
	name := captured(findings[0], "webhook")
	through := "webhook " + name
	for _, configuration := range slices.Concat(g.All("MutatingWebhookConfiguration", ""), g.All("ValidatingWebhookConfiguration", "")) {
		if strings.Contains(configuration.Get("webhooks.#.name").Raw, `"`+name+`"`) {
			return configuration.Ref, through
		}
	}
	if service := g.ServiceAt(findings[0].Target, ""); service != nil {
		return service.Ref, through
	}
	if len(findings) == 1 {
		return diagnosis.Ref{}, through
	}
	return external(cmp.Or(findings[0].Target.String(), name)), through
}

func quotaKey(_ *graph, f *finding) string {
	if f.Cause != diagnosis.QuotaExceeded || captured(f, "quota") == "" {
		return ""
	}
	return f.Root.Namespace + "/" + captured(f, "quota")
}

func quotaRoot(_ *graph, findings []*finding) (diagnosis.Ref, string) {
	return diagnosis.Ref{APIVersion: "v1", Kind: "ResourceQuota", Namespace: findings[0].Root.Namespace, Name: captured(findings[0], "quota")}, "the quota"
}

func podSecurityKey(_ *graph, f *finding) string {
	if f.Cause != "admission_denied.pod_security" || f.Stage != detect.Creating {
		return ""
	}
	return f.Root.Namespace
}

func podSecurityRoot(_ *graph, findings []*finding) (diagnosis.Ref, string) {
	return diagnosis.Ref{APIVersion: "v1", Kind: "Namespace", Name: findings[0].Root.Namespace}, "its Pod Security level"
}
