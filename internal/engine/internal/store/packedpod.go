package store

import (
	"encoding/binary"
	"net/netip"
	"reflect"
	"slices"
	"time"

	"github.com/rootspan/rootspan/internal/model/observation"
)

// Sibling pods differ in little but their UID, address, node and age. Those are a pod's packed form, and the rest
// is its family, which is one object for all of them.

// podStatus is kept beside the packed form of a pod that does not run well.
type podStatus struct {
	conditions []observation.Condition
	containers []observation.ContainerStatus
}

// podObject puts both parts of a pod in one allocation.
type podObject struct {
	observation.Object
	pod observation.Pod
}

func copyOfPod(o *observation.Object) *observation.Object {
	both := &podObject{Object: *o}
	both.Pod = &both.pod
	if o.Pod != nil {
		both.pod = *o.Pod
	}
	return &both.Object
}

// packedPod is what follows the UID: the Unix time of creation, the length of the address, the address in binary, and
// the node.
type packedPod string

const timeBytes = 4

func (e *Entry) isPackedPod() bool { return e.isPod && e.object == nil }

func (e *Entry) packedPod() packedPod {
	_, rest := cutUID(e.packed())
	return packedPod(rest)
}

func (p packedPod) created() time.Time { return timeOf(binary.BigEndian.Uint32([]byte(p[:timeBytes]))) }

func (p packedPod) address() string {
	if address, has := netip.AddrFromSlice([]byte(p[timeBytes+1:][:p[timeBytes]])); has {
		return address.String()
	}
	return ""
}

func (p packedPod) node() string { return string(p[timeBytes+1:][p[timeBytes]:]) }

// packPod sets the entry's family, and appends what is the pod's own.
func packPod(into []byte, e *Entry) ([]byte, bool) {
	o := e.object
	created := uint32(o.Created.Unix())
	address, isExact := exactAddress(o.Pod.IP)
	if !timeOf(created).Equal(o.Created) || e.owner == nil || !isExact {
		return into, false
	}
	e.family = e.packer.familyOf(o, e.owner.children)
	if o.Pod.Statuses != nil || !slices.Equal(o.Conditions, justReady) {
		e.ownTies().trouble = &podStatus{o.Conditions, o.Pod.Statuses}
	}
	into = append(binary.BigEndian.AppendUint32(into, created), byte(address.BitLen()/8))
	return append(append(into, address.AsSlice()...), o.Pod.Node...), true
}

// exactAddress parses an address that will be printed as it was written, or none.
func exactAddress(text string) (netip.Addr, bool) {
	if text == "" {
		return netip.Addr{}, true
	}
	address, err := netip.ParseAddr(text)
	return address, err == nil && address.Zone() == "" && address.String() == text
}

// familyOf returns the family of the sibling that was packed last, or a new one if this pod differs from that.
func (p *packer) familyOf(o *observation.Object, siblings *children) *observation.Object {
	p.draft = podObject{Object: *o, pod: *o.Pod}
	family := &p.draft.Object
	family.Name, family.UID, family.Created, family.Pod = "", "", time.Time{}, &p.draft.pod
	family.Pod.IP, family.Pod.Node, family.Pod.Statuses, family.Conditions = "", "", nil, justReady
	if !reflect.DeepEqual(siblings.family, family) {
		siblings.family = copyOfPod(family)
	}
	return siblings.family
}

func timeOf(unix uint32) time.Time { return time.Unix(int64(unix), 0).UTC() }

func unpackPod(packed packedPod, e *Entry) *observation.Object {
	o := copyOfPod(e.family)
	o.Created, o.Pod.IP, o.Pod.Node = packed.created(), packed.address(), packed.node()
	if e.trouble != nil {
		o.Conditions, o.Pod.Statuses = e.trouble.conditions, e.trouble.containers
	}
	return o
}
