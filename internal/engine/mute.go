package engine

import (
	"slices"
	"strings"
	"time"

	"github.com/rootspan/rootspan/internal/engine/internal/incident"
	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/knowledge/rules"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
)

// The annotations that mute an object, or everything in a namespace.
const (
	// MuteAnnotation holds "true", or causes separated by commas.
	MuteAnnotation = "rootspan.io/mute"
	// MuteUntilAnnotation holds an RFC 3339 time or a date. Alone, it mutes every cause until then.
	MuteUntilAnnotation = "rootspan.io/mute-until"
)

// Mute silences the diagnoses whose root fits every field that is set.
type Mute struct {
	Namespace, Kind, Name, Cause string // patterns, with *
	Labels                       map[string]string
	Until                        time.Time
}

// silences reports whether an incident is muted. An External root cannot be annotated, so it also counts as muted
// when all of its symptoms are.
func (e *Engine) silences(in incident.Incident) bool {
	if e.isMuted(in.Root, in.Cause) {
		return true
	}
	isSymptom := func(ref diagnosis.Ref) bool { return ref != in.Root }
	isUnmutedSymptom := func(ref diagnosis.Ref) bool { return isSymptom(ref) && !e.isMuted(ref, in.Cause) }
	return in.Root.Kind == diagnosis.External &&
		slices.ContainsFunc(in.Members, isSymptom) && !slices.ContainsFunc(in.Members, isUnmutedSymptom)
}

func (e *Engine) isMuted(ref diagnosis.Ref, cause diagnosis.Cause) bool {
	root, now := e.store.Find(ref), e.store.Now
	return slices.ContainsFunc(e.mutes, func(m Mute) bool { return m.covers(ref, cause, root, now) }) ||
		mutedByAnnotation(root, cause, now) ||
		mutedByAnnotation(e.store.Get("Namespace", "", ref.Namespace), cause, now)
}

func (m Mute) covers(ref diagnosis.Ref, cause diagnosis.Cause, root *store.Entry, now time.Time) bool {
	for key, value := range m.Labels {
		if root == nil || root.Labels().Get(key) == "" || !rules.Wildcard(value, root.Labels().Get(key)) {
			return false
		}
	}
	return (m.Until.IsZero() || now.Before(m.Until)) &&
		fits(m.Namespace, ref.Namespace) && fits(m.Kind, ref.Kind) &&
		fits(m.Name, ref.Name) && fitsCause(m.Cause, cause)
}

func fits(pattern, text string) bool {
	return pattern == "" || rules.Wildcard(strings.ToLower(pattern), strings.ToLower(text))
}

func fitsCause(pattern string, cause diagnosis.Cause) bool {
	return fits(pattern, string(cause)) || fits(pattern, string(cause.Base()))
}

// mutedByAnnotation mutes nothing where the expiry cannot be read, so that a typo hides no fault.
func mutedByAnnotation(e *store.Entry, cause diagnosis.Cause, now time.Time) bool {
	if e == nil {
		return false
	}
	causes, until := e.Annotations().Get(MuteAnnotation), e.Annotations().Get(MuteUntilAnnotation)
	if until != "" {
		end, err := time.Parse(time.RFC3339, until)
		if err != nil {
			end, _ = time.Parse(time.DateOnly, until)
		}
		if !now.Before(end) {
			return false
		}
	}
	mutesAll := strings.EqualFold(causes, "true") || causes == "" && until != ""
	return mutesAll || slices.ContainsFunc(strings.Split(causes, ","), func(pattern string) bool {
		return strings.TrimSpace(pattern) != "" && fitsCause(strings.TrimSpace(pattern), cause)
	})
}
