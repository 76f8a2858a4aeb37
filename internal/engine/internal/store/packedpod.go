package store

import (
	"encoding/binary"
	"reflect"
	"strings"
	"time"

	"github.com/rootspan/rootspan/internal/model/observation"
)

// A pod that runs well differs from its siblings only in its UID, address, node and age. Those are
// its packed form, and the rest is its family, which is one object for all of them.

// podObject puts both parts of a pod in one allocation.
type podObject struct {
	observation.Object
	pod observation.Pod
}

func copyOfPod(o *observation.Object) *observation.Object {
	both := &podObject{Object: *o}
	if both.Pod = &both.pod; o.Pod != nil {
		both.pod = *o.Pod
	}
	return &both.Object
}

// After the UID come the Unix time of creation, the address, a separator and the node.
const (
	timeBytes = 4
	separator = "\n"
)

// packPod sets the entry's family, and appends what is the pod's own.
func packPod(into []byte, e *Entry) ([]byte, bool) {
	o := e.object
	created := uint32(o.Created.Unix())
	if !timeOf(created).Equal(o.Created) || e.owner == nil || strings.Contains(o.Pod.IP, separator) {
		return into, false
	}
	e.family = e.packer.familyOf(o, e.owner.children)
	into = append(binary.BigEndian.AppendUint32(into, created), o.Pod.IP...)
	return append(append(into, separator...), o.Pod.Node...), true
}

// familyOf returns the family of the sibling that was packed last, or a new one if this pod differs from that.
func (p *packer) familyOf(o *observation.Object, siblings *children) *observation.Object {
	p.draft = podObject{Object: *o, pod: *o.Pod}
	family := &p.draft.Object
	family.Name, family.UID, family.Created, family.Pod = "", "", time.Time{}, &p.draft.pod
	family.Pod.IP, family.Pod.Node = "", ""
	if !reflect.DeepEqual(siblings.family, family) {
		siblings.family = copyOfPod(family)
	}
	return siblings.family
}

func timeOf(unix uint32) time.Time { return time.Unix(int64(unix), 0).UTC() }

func unpackPod(packed string, e *Entry) *observation.Object {
	o := copyOfPod(e.family)
	o.Created = timeOf(binary.BigEndian.Uint32([]byte(packed[:timeBytes])))
	o.Pod.IP, o.Pod.Node, _ = strings.Cut(packed[timeBytes:], separator)
	return o
}
