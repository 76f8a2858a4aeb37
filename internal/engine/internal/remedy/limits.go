package remedy

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/rootspan/rootspan/internal/engine/internal/finding"
	"github.com/rootspan/rootspan/internal/engine/internal/patch"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/phrase"
	"github.com/rootspan/rootspan/internal/model/regex"
)

// raiseQuota makes room for every replica that is refused, beside what is in use.
func raiseQuota(root *finding.Finding, symptoms []*finding.Finding) {
	quota, hard := root.Captured("quota"), amounts(root.Captured("used"))
	if root.Cause != diagnosis.QuotaExceeded || len(hard) == 0 {
		return
	}
	var refused []diagnosis.Ref
	for _, f := range append([]*finding.Finding{root}, symptoms...) {
		isRefused := f.Captured("quota") == quota && f.Subject != nil && !f.Root.Is("ResourceQuota")
		if !isRefused || slices.Contains(refused, f.Root) {
			continue
		}
		refused = append(refused, f.Root)
		for name, each := range amounts(f.Captured("requested")) {
			if total := hard[name]; total != nil && each.Mul(max(1, f.Subject.Get("spec.replicas").Int())) {
				total.Add(*each)
			}
		}
	}
	if len(refused) == 0 {
		return
	}
	var lines []string
	for _, name := range slices.Sorted(maps.Keys(hard)) {
		lines = append(lines, fmt.Sprintf("%s from %s to %s", name, amounts(root.Captured("limit"))[name], hard[name]))
	}
	ref := diagnosis.Ref{APIVersion: "v1", Kind: "ResourceQuota", Namespace: refused[0].Namespace, Name: quota}
	root.Fixes = nil
	root.AddFix("Raise the quota's "+phrase.List(lines)+", or else free that much in the namespace",
		phrase.Patch(ref, phrase.Nest("spec.hard", hard)))
}

// amounts reads a list such as "limits.cpu=2,pods=1".
func amounts(list string) map[string]*resource.Quantity {
	all := map[string]*resource.Quantity{}
	for item := range strings.SplitSeq(list, ",") {
		name, written, _ := strings.Cut(item, "=")
		if amount, err := resource.ParseQuantity(written); err == nil {
			all[name] = &amount
		}
	}
	return all
}

var limitRangeRule = regex.New(`^(maximum|minimum) ([\w-]+) usage per Container is ([\w.]*\w)`)

// fitLimitRange moves each amount that a LimitRange refuses to that bound.
func fitLimitRange(root *finding.Finding) {
	rule := limitRangeRule.FindStringSubmatch(root.Captured("rule"))
	if rule == nil || root.Subject == nil || root.Subject.Template() == nil {
		return
	}
	name, written := rule[2], rule[3]
	bound, err := resource.ParseQuantity(written)
	beyond := map[string]int{"maximum": 1, "minimum": -1}[rule[1]]
	for _, c := range root.Subject.Template().Spec.Containers {
		fitted := map[string]any{}
		var changes []string
		for _, own := range []struct{ field, amount string }{{"request", c.Requests[name]}, {"limit", c.Limits[name]}} {
			amount, unset := resource.ParseQuantity(own.amount)
			if err == nil && unset == nil && amount.Cmp(bound) == beyond {
				fitted[own.field+"s"] = map[string]any{name: written}
				changes = append(changes, own.field+" from "+own.amount)
			}
		}
		if len(changes) > 0 {
			root.Fixes = nil
			sentence := fmt.Sprintf("Change the %s %s to %s in container %s",
				name, phrase.List(changes), written, c.Name)
			root.AddFix(sentence, patch.Container(root.Subject, c, phrase.Nest("resources", fitted)))
			root.AddFix("Or widen the range", phrase.Kubectl(root.Root.Namespace, "edit", "limitrange"))
			return
		}
	}
}
