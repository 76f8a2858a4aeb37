package enrich

import (
	"slices"
	"strings"
	"time"

	"github.com/rootspan/rootspan/internal/engine/internal/detect"
	"github.com/rootspan/rootspan/internal/engine/internal/finding"
	"github.com/rootspan/rootspan/internal/engine/internal/patch"
	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/observation"
	"github.com/rootspan/rootspan/internal/model/phrase"
)

// nearName records what is missing, and offers what may have been meant.
func nearName(p *detect.Pass, f *finding.Finding) {
	if f.Match != nil && f.Match.Group("name") != "" {
		kind := kindNamed(p, f.Match.Group("kind"))
		f.Missing = diagnosis.Ref{Kind: kind, Namespace: p.Subject.Namespace, Name: f.Match.Group("name")}
	}
	missing := f.Missing
	if missing.Name == "" {
		return
	}
	if holder := p.Get(missing.Kind, missing.Namespace, missing.Name); holder != nil {
		if keys := holder.Get("keys").Array(); len(keys) > 0 && f.Cause == "missing_reference.key" {
			f.Explain("It holds the keys %s", phrase.Clip(strings.Trim(holder.Get("keys").Raw, "[]"), 200))
			f.AddEvidence(diagnosis.FromStatus, holder.Ref(), time.Time{}, "keys: %s", holder.Get("keys").Raw)
			otherKey(p, f, holder)
		}
		return
	}
	var near []string
	for _, other := range namesLike(p, missing) {
		if other.Namespace == missing.Namespace || other.Namespace == "" {
			near = append(near, other.Name())
		} else if other.Name() == missing.Name {
			near = append(near, other.Name()+" in namespace "+other.Namespace)
		}
	}
	if len(near) > 0 {
		f.Explain("There is %s", phrase.List(near))
	}
}

// otherKey points a variable at the one key of its source that no variable uses yet.
func otherKey(p *detect.Pass, f *finding.Finding, holder *store.Entry) {
	c := container(f)
	variables := c.Env.List()
	readerOf := func(key string) int {
		return slices.IndexFunc(variables, func(env observation.EnvVar) bool {
			return env.From.Name == holder.Name() && env.From.Key == key
		})
	}
	var unused []string
	for _, key := range holder.Get("keys").Array() {
		if readerOf(key.Str) < 0 {
			unused = append(unused, key.Str)
		}
	}
	wanted := f.Captured("key")
	i := readerOf(wanted)
	if i < 0 || len(unused) != 1 {
		return
	}
	env := phrase.Nest("valueFrom."+fieldOf(holder.Kind)+"KeyRef.key", unused[0])
	env["name"] = variables[i].Name
	fix := "If " + unused[0] + " holds the value, change the key of variable " + variables[i].Name +
		" from " + wanted + " to that"
	f.AddFirstFix(fix, patch.Container(p.Subject, c, phrase.Nest("env", []any{env})))
}

// fieldOf is a kind as a pod's spec spells it, such as configMap.
func fieldOf(kind string) string { return strings.ToLower(kind[:1]) + kind[1:] }

// namesLike returns the objects of a missing one's kind that have a similar name. Classes are few, so any may be meant.
func namesLike(p *detect.Pass, missing diagnosis.Ref) []*store.Entry {
	all := p.InOrder(missing.Kind, "")
	if len(all) > 0 && all[0].Namespace == "" && strings.HasSuffix(missing.Kind, "Class") {
		return all
	}
	return p.Names(missing.Kind, "").Near(missing.Name, max(2, len(missing.Name)/6))
}

// kindNamed turns "configmaps" into ConfigMap.
func kindNamed(p *detect.Pass, word string) string {
	for _, kind := range append(p.Kinds(), "Secret", "ConfigMap") {
		if strings.EqualFold(kind, word) || strings.EqualFold(phrase.Plural(kind), word) {
			return kind
		}
	}
	return word
}
