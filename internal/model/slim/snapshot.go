package slim

import (
	"container/list"

	"github.com/rootspan/rootspan/internal/model/observation"
	"github.com/rootspan/rootspan/internal/model/squeeze"
)

const (
	snapshotBudget = 13 << 20
	// keptForWritten is the part of the budget that is reserved for objects that were seen to be written.
	keptForWritten   = 8 << 20
	snapshotOverhead = 256
)

// snapshot is one version of an object's followed fields.
type snapshot struct {
	fields   []byte
	managers []observation.Manager
}

type packedSnapshot struct {
	id       uint64
	fields   string
	managers []observation.Manager
}

func (s *packedSnapshot) size() int { return len(s.fields) + snapshotOverhead }

// snapshotCache keeps the most recently written snapshots, compressed, within a budget of bytes.
type snapshotCache struct {
	free  int
	order *list.List // most recently written first
	byID  map[uint64]*list.Element

	dictionaries squeeze.Dictionaries
	scratch      []byte
}

func newSnapshotCache(budget int) snapshotCache {
	return snapshotCache{
		free: budget, order: list.New(), byID: map[uint64]*list.Element{}, dictionaries: squeeze.Dictionaries{},
	}
}

// get returns the last snapshot of an object, or nil.
func (c *snapshotCache) get(ref observation.Ref) *snapshot {
	element := c.byID[identity(ref)]
	if element == nil {
		return nil
	}
	packed := snapshotIn(element)
	fields, err := c.dictionaries.Of(ref).Expand(nil, packed.fields)
	if err != nil {
		return nil
	}
	return &snapshot{fields, packed.managers}
}

func (c *snapshotCache) pack(ref observation.Ref, s snapshot) *packedSnapshot {
	c.scratch = c.dictionaries.Of(ref).Compress(c.scratch[:0], s.fields)
	return &packedSnapshot{identity(ref), string(c.scratch), s.managers}
}

// offer keeps the snapshot of an object not yet seen to be written, if there is room to spare.
func (c *snapshotCache) offer(ref observation.Ref, s snapshot) {
	c.remove(identity(ref))
	if len(s.fields)+snapshotOverhead <= c.free-keptForWritten {
		packed := c.pack(ref, s)
		c.free -= packed.size()
		c.byID[packed.id] = c.order.PushBack(packed)
	}
}

func (c *snapshotCache) put(ref observation.Ref, s snapshot) {
	packed := c.pack(ref, s)
	c.remove(packed.id)
	c.free -= packed.size()
	c.byID[packed.id] = c.order.PushFront(packed)
	for c.free < 0 {
		c.remove(snapshotIn(c.order.Back()).id)
	}
}

func (c *snapshotCache) remove(id uint64) {
	if element := c.byID[id]; element != nil {
		c.free += snapshotIn(element).size()
		c.order.Remove(element)
		delete(c.byID, id)
	}
}

func snapshotIn(element *list.Element) *packedSnapshot {
	s, _ := element.Value.(*packedSnapshot)
	return s
}
