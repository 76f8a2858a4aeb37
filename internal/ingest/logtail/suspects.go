package logtail

import (
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/rootspan/rootspan/internal/knowledge/health"
	"github.com/rootspan/rootspan/internal/model/observation"
)

const (
	// An object counts as constantly rewritten once it has this many changes within rewriteWindow.
	rewrites      = 6
	rewriteWindow = 10 * time.Minute
	// busyGeneration is the lowest generation that suggests constant rewriting, if it rose by one a minute.
	busyGeneration = 100
	// maxTracked bounds the objects that are remembered of one kind.
	maxTracked = 256
	maxNames   = 8
	// maxInterval is the longest time between two reads for a kind that stays stuck.
	maxInterval = 10 * time.Minute
)

// builtInGroups are reconciled by the controller manager, which says why in events.
var builtInGroups = []string{
	"", "apps", "batch", "autoscaling", "policy", "coordination.k8s.io", "discovery.k8s.io",
	"apiregistration.k8s.io", "apiextensions.k8s.io", "flowcontrol.apiserver.k8s.io", "rbac.authorization.k8s.io",
}

// delegated are the kinds in those groups whose controllers run in pods.
var delegated = []string{"Service", "PersistentVolumeClaim"}

type groupKind struct{ group, kind string }

// suspects follows the objects whose controller may be logging why they are
// stuck. It works by kind, since one read of a controller serves all its objects.
type suspects struct {
	kinds map[groupKind]*suspectKind
	read  func(*observation.Object) health.Verdict
}

type suspectKind struct {
	// names are the field managers and event reporters seen at work on the kind.
	names []string
	stuck map[observation.Ref]time.Time // since when
	// written counts each object's changes since windowStart.
	written     map[observation.Ref]int
	windowStart time.Time

	next     time.Time // the earliest time of the next read
	interval time.Duration
}

func newSuspects(read func(*observation.Object) health.Verdict) *suspects {
	if read == nil {
		read = health.Read
	}
	return &suspects{kinds: map[groupKind]*suspectKind{}, read: read}
}

// of returns nil for a kind whose controller is not looked for.
func (s *suspects) of(ref observation.Ref) *suspectKind {
	key := groupKind{ref.Group(), ref.Kind}
	if slices.Contains(builtInGroups, key.group) && !slices.Contains(delegated, key.kind) {
		return nil
	}
	if s.kinds[key] == nil {
		s.kinds[key] = &suspectKind{stuck: map[observation.Ref]time.Time{}, written: map[observation.Ref]int{}}
	}
	return s.kinds[key]
}

func (s *suspects) observe(o observation.Observation) {
	switch {
	case o.State != nil:
		if k := s.of(o.State.Ref); k != nil {
			k.observeState(o.Time, o.State, s.read(o.State).State)
		}
	case o.Change != nil:
		if k := s.of(o.Change.Object); k != nil {
			k.observeChange(o.Time, o.Change)
		}
	case o.Event != nil:
		if k := s.of(o.Event.Object); k != nil {
			k.learn(o.Event.Reporter)
		}
	case o.Gone != nil:
		if k := s.of(o.Gone.Ref); k != nil {
			delete(k.stuck, o.Gone.Ref)
			delete(k.written, o.Gone.Ref)
		}
	}
}

func (k *suspectKind) observeState(now time.Time, o *observation.Object, state health.State) {
	busy := o.Generation >= busyGeneration && float64(o.Generation) > now.Sub(o.Created).Minutes()
	if state != health.Waiting && state != health.Failed && !busy {
		delete(k.stuck, o.Ref)
		return
	}
	if _, known := k.stuck[o.Ref]; !known && len(k.stuck) < maxTracked {
		k.stuck[o.Ref] = now
		// A newly stuck object is not in the tail that was read for the others.
		k.interval = 0
		if soon := now.Add(repeatAfter); k.next.After(soon) {
			k.next = soon
		}
	}
	// Whoever writes the status is the controller. The others may be Helm or a person.
	writesStatus := func(m observation.Manager) bool { return m.Subresource == "status" }
	hasStatusWriter := slices.ContainsFunc(o.Managers, writesStatus)
	for _, m := range o.Managers {
		if m.Subresource == "status" || !hasStatusWriter {
			k.learn(m.Name)
		}
	}
}

func (k *suspectKind) observeChange(now time.Time, c *observation.Change) {
	if _, known := k.written[c.Object]; !known && len(k.written) == maxTracked {
		maps.DeleteFunc(k.written, func(_ observation.Ref, n int) bool { return n < rewrites })
	}
	if len(k.written) == 0 {
		k.windowStart = now
	}
	if _, known := k.written[c.Object]; known || len(k.written) < maxTracked {
		k.written[c.Object]++
	}
	if k.written[c.Object] >= rewrites {
		for _, field := range c.Fields {
			k.learn(field.Writer)
		}
	}
}

func (k *suspectKind) learn(name string) {
	byHand := strings.HasPrefix(name, "kubectl") || name == "helm" || name == "kube-controller-manager"
	if name != "" && !byHand && len(k.names) < maxNames && !slices.Contains(k.names, name) {
		k.names = append(k.names, name)
	}
}

// due reports whether the kind's controller is to be read now, and if so sets the next time.
func (k *suspectKind) due(now time.Time) bool {
	if now.Sub(k.windowStart) > rewriteWindow {
		clear(k.written)
	}
	if k.next.After(now) || !k.troubled(now) {
		return false
	}
	k.interval = min(max(2*k.interval, repeatAfter), maxInterval)
	k.next = now.Add(k.interval)
	return true
}

func (k *suspectKind) troubled(now time.Time) bool {
	for _, since := range k.stuck {
		if now.Sub(since) >= grace {
			return true
		}
	}
	for _, n := range k.written {
		if n >= rewrites {
			return true
		}
	}
	return false
}
