package fight

import (
	"fmt"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/rootspan/rootspan/internal/engine/internal/detect"
	"github.com/rootspan/rootspan/internal/engine/internal/detect/writer"
	"github.com/rootspan/rootspan/internal/engine/internal/finding"
	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/knowledge/rules"
	"github.com/rootspan/rootspan/internal/model/phrase"
	"github.com/rootspan/rootspan/internal/model/redact"
	"github.com/rootspan/rootspan/internal/model/regex"
	"github.com/rootspan/rootspan/internal/model/valuediff"
)

// The differences after which the fix is to leave the field to the other side, whose value changes.
const (
	injectedBundle  = "a CA bundle that is injected at run time"
	injectedSidecar = "a container that is injected at run time"
	scaled          = "a fixed replica count against an autoscaler's"
	defaulted       = "a value that one side fills in and the other leaves out"
)

var containerItem = regex.New(`ontainers\[name=[^\]]+\]$`)

func difference(path string, a, b store.Write) string {
	x, y := strings.Trim(a.To, `"`), strings.Trim(b.To, `"`)
	slight := slightDifference(a, b)
	switch {
	case a.Reordered || b.Reordered:
		return "only the order of the items"
	case strings.HasSuffix(path, "caBundle"):
		return injectedBundle
	case path == "spec.replicas":
		return scaled
	case containerItem.MatchString(path):
		return injectedSidecar
	case a.To == "" || b.To == "":
		return defaulted
	case slight != "":
		return slight
	case strings.HasSuffix(path, "image") && (strings.HasSuffix(x, "/"+y) || strings.HasSuffix(y, "/"+x)):
		return "only the registry in front of the image"
	case strings.HasSuffix(path, "image") && (strings.HasPrefix(x, y+"@") || strings.HasPrefix(y, x+"@")):
		return "only the digest that pins the image"
	case same(x, y, time.ParseDuration, func(d time.Duration) int64 { return int64(d) }):
		return "only the spelling of one duration"
	case same(x, y, resource.ParseQuantity, func(q resource.Quantity) int64 { return q.MilliValue() }):
		return "only the spelling of one quantity"
	}
	return ""
}

// slightDifference prefers the difference that a write recorded, since that was worked out before redaction.
func slightDifference(a, b store.Write) string {
	if a.Difference != "" && a.From == b.To {
		return a.Difference
	}
	if b.Difference != "" && b.From == a.To {
		return b.Difference
	}
	return valuediff.Between(a.To, b.To)
}

func same[T any](x, y string, parse func(string) (T, error), value func(T) int64) bool {
	first, errFirst := parse(x)
	second, errSecond := parse(y)
	return errFirst == nil && errSecond == nil && value(first) == value(second)
}

// advise gives the fix on the GitOps side, which is the one that a person can change.
func advise(p *detect.Pass, f *finding.Finding, path, pointer string, sides []store.Write) {
	manager, other := p.Rules.Manager(sides[0].Writer), sides[1]
	if manager.Type != rules.GitOps && manager.Type != rules.Person {
		fix := fmt.Sprintf("Let one writer own %s: make both want the same value, or stop one from managing it", path)
		f.AddFix(fix, nil)
		return
	}
	where := "the manifest"
	if sources := p.Deployers(); len(sources) > 0 {
		where = "the source of " + phrase.Object(sources[0].Ref())
	}
	switch kind := f.Fight.Difference; {
	case kind == scaled || kind == injectedBundle:
		name := writer.Name(p.Store, p.Rules, p.Subject, other)
		f.AddFix(fmt.Sprintf("Remove %s from %s, so that %s owns it", path, where, name), nil)
	case other.Reordered:
		f.AddFix(fmt.Sprintf("In %s, list %s in the order in which %s writes it", where, path, other.Writer), nil)
	case other.To == "" || kind == injectedSidecar:
	case strings.Contains(other.To, redact.Mask) || strings.HasPrefix(other.To, "(hidden"):
		name := writer.Name(p.Store, p.Rules, p.Subject, other)
		f.AddFix(fmt.Sprintf("In %s, set %s to the value that %s writes", where, path, name), nil)
	default:
		f.AddFix(fmt.Sprintf("In %s, set %s to %s", where, path, writer.ShownAgainst(other.To, sides[0].To)), nil)
	}
	if manager.IgnoreFix != "" {
		f.Fixes = append(f.Fixes, manager.Action(manager.IgnoreFix, p.Subject.Ref(), pointer))
	}
}
