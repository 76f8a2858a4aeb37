package store

import (
	"bytes"
	"fmt"
	"math"

	json "github.com/goccy/go-json"

	"github.com/rootspan/rootspan/internal/model/observation"
	"github.com/rootspan/rootspan/internal/model/squeeze"
)

// Most objects of a large cluster are not looked at for hours. As structs and maps they would take
// several times the memory, and each garbage collection would have to follow their pointers.

// cachedObjects is how many objects stay unpacked, besides those that are never packed.
const cachedObjects = 4096

// packer keeps the objects that were last written or unpacked as they are, and packs the rest.
type packer struct {
	// cache is a ring, whose oldest entry is at next once it is full.
	cache        []*Entry
	next         int
	dictionaries squeeze.Dictionaries

	text    bytes.Buffer
	scratch []byte
	draft   podObject
}

func newPacker(cached int) *packer {
	return &packer{cache: make([]*Entry, 0, cached), dictionaries: squeeze.Dictionaries{}}
}

// KeepUnpacked sets how many objects stay unpacked, in a store that is still empty. No answer depends on it.
func (w *Store) KeepUnpacked(objects int) { w.shared.packer = newPacker(objects) }

// admit gives an unpacked entry a place in the cache, if it can be packed. That may pack another.
func (p *packer) admit(e *Entry) {
	if e.cached || !packable(e) {
		return
	}
	e.cached = true
	if len(p.cache) < cap(p.cache) {
		p.cache = append(p.cache, e)
		return
	}
	oldest := p.cache[p.next]
	p.cache[p.next], p.next = e, (p.next+1)%len(p.cache)
	oldest.cached = false
	if oldest.packedLength == 0 && packable(oldest) {
		p.pack(oldest)
	}
	if oldest.packedLength > 0 {
		oldest.object = nil
	}
}

// packable leaves out nodes, which are all read for each pod that finds no room, pods with no siblings,
// and other objects that are being deleted.
func packable(e *Entry) bool {
	if e.isPod {
		return len(e.object.Owners) > 0
	}
	return !e.Is("Node") && e.object.Deleting.IsZero()
}

// pack gives an entry its packed state, which is its UID and then the rest. It leaves alone one that has no such form.
func (p *packer) pack(e *Entry) {
	name, packRest := e.Name(), p.packObject
	if e.isPod {
		packRest = packPod
	}
	text, ok := packRest(appendUID(append(p.scratch[:0], name...), e.object.UID), e)
	p.scratch = text
	if ok && len(text)-len(name) <= math.MaxUint16 {
		e.text, e.packedLength = string(text), uint16(len(text)-len(name))
	}
}

func (p *packer) unpack(e *Entry) *observation.Object {
	uid, rest := cutUID(e.packed())
	if e.isPod {
		e.object = unpackPod(packedPod(rest), e)
	} else {
		e.object = p.unpackObject(rest, e)
	}
	e.object.Ref, e.object.UID = e.Ref(), uid.String()
	p.admit(e)
	return e.object
}

func (p *packer) packObject(into []byte, e *Entry) ([]byte, bool) {
	rest := *e.object
	rest.Ref, rest.UID = observation.Ref{}, ""
	if e.template != nil {
		rest.Template = nil
	}
	p.text.Reset()
	encoder := json.NewEncoder(&p.text)
	encoder.SetEscapeHTML(false)
	if encoder.Encode(&rest) != nil {
		return into, false
	}
	return p.dictionaries.Of(e.Ref()).Compress(into, p.text.Bytes()), true
}

func (p *packer) unpackObject(packed string, e *Entry) *observation.Object {
	o := &observation.Object{}
	text, err := p.dictionaries.Of(e.Ref()).Expand(p.scratch, packed)
	p.scratch = text
	if err == nil {
		err = json.Unmarshal(text, o)
	}
	if err != nil {
		panic(fmt.Sprintf("%s does not unpack: %v", e, err))
	}
	if e.template != nil {
		o.Template = e.template
	}
	return o
}
