// Package store is the engine's bounded memory: the objects as they are now,
// their recent history, and the links between them. It judges nothing.
package store

import (
	"cmp"
	"container/list"
	"slices"
	"strings"
	"time"

	"github.com/rootspan/rootspan/internal/model/observation"
)

type set map[*Entry]struct{}

// Store is one cluster. It is not safe for concurrent use.
type Store struct {
	// Now is the latest time given.
	Now time.Time
	// NowAssumed says why Now may be too early, where a dump does not tell when it was taken.
	NowAssumed string
	// DefaultAssumed says that the namespace default stands for one that a dump does not name.
	DefaultAssumed bool
	Coverage
	// Dropped counts what each bounded buffer has dropped.
	Dropped map[string]int64
	// Objects, Events and Logs count what is known and what was read.
	Objects, Events, Logs int

	entries     table
	byKind      map[string]rosters     // kind, namespace
	ordered     map[[2]string][]*Entry // what All gave, until a member comes or goes
	nodeMemos   map[string]any
	derived     derived
	requests    map[uint64]map[string]int64 // by the hash of a spec
	podsByNode  rosters
	byLabel     labelIndex
	serviceByIP map[string]*Entry
	balancers   set
	absent      map[string]set // pods, by namespace
	kinds       map[string]*KindStats
	shared      sharing

	readers       readers
	dirty, taken  set
	aging         *list.List // entries with a history, the latest touched first
	historyBytes  int
	logged        set
	loose, asides []*Log
	clients       []*ClientLog
}

// New returns an empty store.
func New() *Store {
	return &Store{
		Coverage: newCoverage(), Dropped: map[string]int64{},
		entries: newTable(), ordered: map[[2]string][]*Entry{}, byKind: map[string]rosters{}, podsByNode: rosters{},
		byLabel:     labelIndex{keys: map[string][]string{}, pods: map[uint64][]*Entry{}},
		readers:     readers{byTopic: map[topicKey]set{}, topics: map[*Entry][]topicKey{}},
		serviceByIP: map[string]*Entry{}, balancers: set{}, kinds: map[string]*KindStats{}, shared: newSharing(),
		nodeMemos: map[string]any{}, dirty: set{}, taken: set{}, aging: list.New(),
		logged: set{}, absent: map[string]set{},
	}
}

// Observe takes in one observation. Taking one in twice does no harm.
func (w *Store) Observe(o observation.Observation) {
	if o.Time.After(w.Now) {
		w.Now = o.Time
	}
	switch {
	case o.State != nil:
		w.observeState(o.Time, o.State)
	case o.Gone != nil:
		if e := w.Find(o.Gone.Ref); e != nil && (o.Gone.UID == "" || e.UID() == "" || o.Gone.UID == e.UID()) {
			w.remove(e)
		}
	case o.Change != nil:
		w.observeChange(cmp.Or(o.Time, w.Now), o.Change)
	case o.Event != nil:
		w.observeEvent(o.Event)
	case o.Log != nil:
		w.observeLog(o.Time, o.Log)
	case o.Coverage != nil:
		if o.Coverage.Status == observation.End {
			w.NowAssumed, w.DefaultAssumed = o.Coverage.Text, o.Coverage.DefaultAssumed
		}
		w.observeCoverage(o.Coverage)
		w.readers.changed(topic{kind: o.Coverage.Kind, name: coverageOfKind})
	}
}

// Find returns the entry for a reference, Known or not, or nil.
func (w *Store) Find(ref observation.Ref) *Entry {
	w.readers.read(topic{ref.Kind, ref.Namespace, ref.Name})
	for e := *w.entries.chainOf(ref); e != nil; e = e.next {
		if e.Name() != ref.Name || e.Namespace != ref.Namespace || e.Kind != ref.Kind {
			continue
		}
		if ref.APIVersion == e.APIVersion || ref.Group() == e.Group() || ref.BuiltIn() && e.BuiltIn() {
			return e
		}
		if ref.APIVersion == "" && KindKey(e.Ref()) == e.Kind || e.APIVersion == "" && KindKey(ref) == ref.Kind {
			return e
		}
	}
	return nil
}

// Get returns a Known object of that namespace, or else of the cluster, or nil.
func (w *Store) Get(kind, namespace, objectName string) *Entry {
	for _, ns := range []string{namespace, ""} {
		if e := w.Find(observation.Ref{Kind: kind, Namespace: ns, Name: objectName}); e != nil && e.Known {
			return e
		}
	}
	return nil
}

// All returns the Known objects of a kind, in order, in a namespace or with "" in all.
func (w *Store) All(kind, namespace string) []*Entry {
	return slices.Clone(w.InOrder(kind, namespace))
}

// InOrder is All for a caller that will not change the list.
func (w *Store) InOrder(kind, namespace string) []*Entry {
	w.readers.read(topic{kind: kind, namespace: namespace})
	all, kept := w.ordered[[2]string{kind, namespace}]
	if kept {
		return all
	}
	if namespace != "" {
		all = slices.Clone(w.byKind[kind][namespace])
	} else {
		for _, inNamespace := range w.byKind[kind] {
			all = append(all, inNamespace...)
		}
	}
	slices.SortFunc(all, Compare)
	if len(all) > 0 {
		w.ordered[[2]string{kind, namespace}] = all
	}
	return all
}

// Kinds returns the KindKey of each kind of which an object is Known, in order.
func (w *Store) Kinds() []string {
	kinds := make([]string, 0, len(w.byKind))
	for kind := range w.byKind {
		kinds = append(kinds, kind)
	}
	slices.Sort(kinds)
	return kinds
}

// TakeDirty returns the subjects whose judgement may have changed since the last call.
// The caller may use the set until the next call.
func (w *Store) TakeDirty() map[*Entry]struct{} {
	// Clearing a map costs as much as it has ever held, so a storm's is not used again.
	const reusable = 512
	if len(w.taken) > reusable {
		w.taken = set{}
	}
	clear(w.taken)
	w.dirty, w.taken = w.taken, w.dirty
	return w.taken
}

// TouchAll marks every subject dirty.
func (w *Store) TouchAll() {
	for e := range w.Entries {
		w.touch(e)
	}
}

// Entries yields every entry, in no order.
func (w *Store) Entries(yield func(*Entry) bool) { w.entries.all(yield) }

func (w *Store) touch(e *Entry) {
	w.dirty[e.Subject()] = struct{}{}
	w.readers.objectChanged(e)
	if e.Is("EndpointSlice") && e.owner != nil { // whoever looked up the Service may have counted its endpoints
		w.readers.changed(topic{e.owner.Kind, e.owner.Namespace, e.owner.Name()})
	}
	w.derived.changed(e.Kind, e.Namespace)
	if !e.isPod && !e.BuiltIn() {
		w.derived.changed(customTopic(e.Namespace), e.Namespace)
	}
}

// Compare orders entries by name, so that no answer depends on the order of arrival.
func Compare(a, b *Entry) int { return CompareRefs(a.Ref(), b.Ref()) }

// CompareRefs is Compare for references.
func CompareRefs(a, b observation.Ref) int {
	switch {
	case a.Namespace != b.Namespace:
		return strings.Compare(a.Namespace, b.Namespace)
	case a.Name != b.Name:
		return strings.Compare(a.Name, b.Name)
	}
	return cmp.Or(strings.Compare(a.Kind, b.Kind), strings.Compare(a.APIVersion, b.APIVersion))
}

func sorted(entries set) []*Entry {
	all := make([]*Entry, 0, len(entries))
	for e := range entries {
		all = append(all, e)
	}
	slices.SortFunc(all, Compare)
	return all
}
