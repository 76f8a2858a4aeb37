package watch

import "sync"

// firstLists follows the first list of each scope that the first discovery
// found. A list that failed counts as ended, since a gap reports it.
type firstLists struct {
	// core and all are closed when those lists have ended.
	core, all chan struct{}

	mu       sync.Mutex
	pending  map[string]scope // nil before the first discovery
	coreLeft int
}

func newFirstLists() *firstLists {
	return &firstLists{core: make(chan struct{}), all: make(chan struct{})}
}

// expect names the scopes. Only its first call counts.
func (f *firstLists) expect(scopes []scope) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.pending != nil {
		return
	}
	f.pending = make(map[string]scope, len(scopes))
	for _, s := range scopes {
		f.pending[s.key()] = s
		if s.core() {
			f.coreLeft++
		}
	}
	if f.coreLeft == 0 {
		close(f.core)
	}
	if len(f.pending) == 0 {
		close(f.all)
	}
}

func (f *firstLists) ended(s scope) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if _, pending := f.pending[s.key()]; !pending {
		return
	}
	delete(f.pending, s.key())
	if s.core() {
		if f.coreLeft--; f.coreLeft == 0 {
			close(f.core)
		}
	}
	if len(f.pending) == 0 {
		close(f.all)
	}
}
