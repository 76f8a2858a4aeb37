package external

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/rootspan/rootspan/internal/engine/internal/detect"
	"github.com/rootspan/rootspan/internal/engine/internal/detect/writer"
	"github.com/rootspan/rootspan/internal/engine/internal/finding"
	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/knowledge/rules"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/phrase"
	"github.com/rootspan/rootspan/internal/model/redact"
	"github.com/rootspan/rootspan/internal/model/valuediff"
)

const maxPeers = 20

// explainDifference finds the field over which desired and observed state disagree, where the object holds both.
func explainDifference(p *detect.Pass, f *finding.Finding) {
	s := p.Subject
	root, desired, observed := states(p, s)
	var differing, unset []string
	for _, path := range slices.Sorted(maps.Keys(observed)) {
		// Providers respell some values, such as regions, without minding the difference.
		if want, set := desired[path]; set && path != "location" && differs(s, root, path, want, observed[path]) {
			differing = append(differing, path)
		} else if !set && len(desired) > 0 {
			unset = append(unset, path)
		}
	}
	// The provider reports many fields that no spec sets. The likely one is a field that a settled peer does set.
	peer, peers := "", p.InOrder(s.Kind, "")
	for _, other := range peers[:min(len(peers), maxPeers)] {
		_, theirs, _ := states(p, other)
		set := slices.DeleteFunc(slices.Clone(unset), func(path string) bool { return theirs[path] == "" })
		if len(set) > 0 && other != s && len(differing) == 0 && peer == "" {
			unset, peer = set, other.Name()
		}
	}
	slices.SortStableFunc(unset, func(a, b string) int { return strings.Count(b, ".") - strings.Count(a, ".") })
	var path, want, got string
	switch {
	case len(differing) > 0:
		path = differing[0]
		want = screen(redact.Shown, s, root, path, desired[path])
		got = screen(redact.Shown, s, root, path, observed[path])
		f.Explain("The spec has %s as %s and the provider reports %s", path, writer.Shown(want), writer.Shown(got))
	case peer != "":
		path = unset[0]
		got = screen(redact.Shown, s, root, path, observed[path])
		f.Explain("The provider reports %s as %s; this spec leaves it out, and that of %s sets it",
			path, writer.Shown(got), peer)
	case len(unset) > 0 && strings.Contains(unset[0], "."):
		f.Explain("The provider reports fields that the spec leaves out, the likeliest being %s",
			phrase.List(unset[:min(len(unset), 4)]))
		fallthrough
	default:
		f.NotSeen = append(f.NotSeen, "which field differs; the controller's debug log shows it")
		return
	}
	f.Why += " over " + path
	f.Field = root + "." + path
	f.Fight = &diagnosis.Fight{
		Path: root + "." + path, Difference: valuediff.Between(desired[path], observed[path]),
		Sides: []diagnosis.Side{{Writer: "the spec", Value: want}, {Writer: "the provider", Value: got}},
	}
	if f.Fight.Difference != "" {
		f.Explain("The difference is %s", f.Fight.Difference)
	}
	f.AddEvidence(diagnosis.FromStatus, s.Ref(), time.Time{},
		"%s is %s in the spec and %s in the status", path, writer.Shown(want), writer.Shown(got))
	to := writer.Shown(got)
	if strings.Contains(got, redact.Mask) {
		to = "the value in the status"
	}
	f.AddFix(fmt.Sprintf("Set %s.%s to %s", root, path, to), phrase.KubectlOn(s.Ref(), "edit"))
}

// differs compares two values. It allows for a status being redacted less than a spec, and for credentials, which
// are all masked alike.
func differs(e *store.Entry, root, path, want, got string) bool {
	masked := strings.Count(want+got, redact.Mask) > strings.Count(want+got, redact.Mask+"~")
	return want != got && !masked && want != screen(redact.Custom, e, root, path, got)
}

// screen redacts a value for a purpose, as if it stood in the spec.
func screen(purpose redact.Purpose, e *store.Entry, root, path, value string) string {
	place, node := redact.PlaceOf(purpose, root), e.Get(root)
	for step := range strings.SplitSeq(path, ".") {
		name, index, _ := strings.Cut(strings.TrimSuffix(step, "]"), "[")
		place = place.Field(name, redact.SiblingsIn(node))
		if node = node.Get(gjson.Escape(name)); index != "" {
			node = node.Get(index)
		}
	}
	var builtIn *redact.Redactor
	return builtIn.JSON(place, value)
}

func states(p *detect.Pass, e *store.Entry) (root string, desired, observed map[string]string) {
	mirror, _ := p.Rules.For(e.Ref()).Mirror(e.Object())
	root, desired, observed = string(cmp.Or(mirror.Desired, "spec")), map[string]string{}, map[string]string{}
	reported := cmp.Or(mirror.Observed, "status")
	if mirror.Observed == "" && e.Get("status.observedState").Exists() {
		reported = "status.observedState"
	}
	flatten("", rules.Path(root).Value(e.Object()), desired)
	flatten("", reported.Value(e.Object()), observed)
	if root == "spec" {
		maps.DeleteFunc(observed, func(path, _ string) bool { return desired[path] == "" })
	}
	return root, desired, observed
}

func flatten(path string, node gjson.Result, into map[string]string) {
	switch {
	case node.IsObject():
		for key, value := range node.Map() {
			flatten(strings.TrimPrefix(path+"."+key, "."), value, into)
		}
	case node.IsArray() && node.Get("0").IsObject():
		for i, item := range node.Array() {
			flatten(fmt.Sprintf("%s[%d]", path, i), item, into)
		}
	case node.Exists() && node.Raw != `""` && node.Raw != "[]":
		into[path] = node.Raw
	}
}
