package slim

import (
	"encoding/binary"
	"time"

	"github.com/cespare/xxhash/v2"
	json "github.com/goccy/go-json"

	"github.com/rootspan/rootspan/internal/model/observation"
)

// states holds the hash of each object's last state. Its key is half of the object's identity, which halves the
// memory. The hash covers the whole identity, so two objects with one key at worst cause a needless update.
type states map[uint32][8]byte

// note reports whether a state differs from the last.
func (s states) note(id, state uint64) bool {
	var now [8]byte
	binary.LittleEndian.PutUint64(now[:], id^state)
	before, known := s[uint32(id)]
	s[uint32(id)] = now
	return !known || before != now
}

func (s states) forget(id uint64) { delete(s, uint32(id)) }

// stateHash leaves out the managers, whose times move with every heartbeat. It hashes field by field,
// since encoding the object costs far more.
func stateHash(o *observation.Object) uint64 {
	var h hasher
	h.texts(o.APIVersion, o.UID, o.GenerateName, string(o.Body))
	h.texts(o.Finalizers...)
	h.times(o.Created, o.Deleting)
	h.number(uint64(o.Generation))
	h.number(o.Labels.Hash())
	h.number(o.Annotations.Hash())
	h.flag(o.Partial)
	for _, owner := range o.Owners {
		h.texts(owner.APIVersion, owner.Kind, owner.Name)
	}
	for _, c := range o.Conditions {
		h.texts(c.Type, c.Status, c.Reason, c.Message)
		h.times(c.Since)
	}
	if len(o.Drift) > 0 {
		h.number(hashOf(o.Drift))
	}
	if o.Template != nil {
		h.number(o.Template.Spec.Hash)
		h.number(o.Template.Labels.Hash())
	}
	if o.Pod != nil {
		h.pod(o.Pod)
	}
	return uint64(h)
}

func (h *hasher) pod(pod *observation.Pod) {
	h.number(pod.Spec.Hash)
	h.texts(pod.Node, pod.IP, pod.Phase, pod.Reason, pod.Message)
	h.flag(pod.Scheduled)
	for i := range pod.Statuses {
		s := &pod.Statuses[i]
		h.texts(s.Name, s.Waiting, s.Message)
		h.flag(s.Ready)
		h.number(uint64(s.Restarts))
		h.times(s.Running)
		if s.InForce != nil {
			h.pairs(s.InForce.Requests)
			h.pairs(s.InForce.Limits)
		}
		for _, run := range []*observation.Run{s.Ended, s.Last} {
			if h.flag(run != nil); run != nil {
				h.texts(run.Reason, run.Message)
				h.times(run.Started, run.Finished)
				h.number(uint64(run.ExitCode))
			}
		}
	}
}

// hashOf hashes a value's JSON.
func hashOf(value any) uint64 {
	digest := xxhash.New()
	_ = json.NewEncoder(digest).Encode(value) // none of these types lacks a JSON form
	return digest.Sum64()
}

type hasher uint64

func (h *hasher) number(n uint64) {
	const prime = 0x9E3779B97F4A7C15
	mixed := (uint64(*h) ^ n) * prime
	*h = hasher(mixed ^ mixed>>32 + 1)
}

func (h *hasher) flag(set bool) {
	if h.number(0); set {
		h.number(1)
	}
}

func (h *hasher) texts(texts ...string) {
	for _, text := range texts {
		h.number(xxhash.Sum64String(text))
	}
}

func (h *hasher) times(times ...time.Time) {
	for _, at := range times {
		h.number(uint64(at.Unix()))
	}
}

func (h *hasher) pairs(pairs map[string]string) { h.number(observation.HashPairs(pairs)) }
