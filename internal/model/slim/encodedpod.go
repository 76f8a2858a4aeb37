package slim

import (
	"bytes"
	"errors"
	"slices"
	"time"

	"github.com/cespare/xxhash/v2"
	"google.golang.org/protobuf/encoding/protowire"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/rootspan/rootspan/internal/model/observation"
)

// Field numbers in Kubernetes' protobuf, which never change.
const (
	podMetadata, podSpecField, podStatus = 1, 2, 3

	metadataGenerateName, metadataNamespace                   = 2, 3
	metadataLabels, metadataAnnotations                       = 11, 12
	metadataOwners, metadataFinalizers, metadataManagedFields = 13, 14, 17

	specNodeName, specHostname = 10, 16

	statusPhase, statusConditions, statusMessage, statusReason = 1, 2, 3, 4
	statusIP, statusStartTime                                  = 6, 7
	statusContainers, statusInitContainers                     = 8, 10
	statusNominatedNode, statusResize, statusVolumeHealth      = 11, 14, 22
	conditionType                                              = 1
	// Of a container's status, the fields up to its restarts are read, and the health of its devices.
	containerRestarts, containerDevices = 5, 14
)

// tokenSuffix is the length of the random part of a token volume's name.
const tokenSuffix = 5

// EncodedPod is a pod read from protobuf as far as is needed. Most of a pod is
// its managedFields, which are skipped, and what it has in common with its
// siblings, which is decoded only for the first of them. It refers to the bytes
// that it was read from. To save memory, the next pod can be read into the same value.
type EncodedPod struct {
	// ObjectMeta lacks the fields that are kept in the pod's family.
	metav1.ObjectMeta
	status         corev1.PodStatus
	metadata, spec []byte
	familyKey      uint64
}

// family is the metadata that sibling pods have in common.
type family struct {
	generateName        string
	labels, annotations observation.Pairs
	owners              []observation.Ref
	finalizers          []string
}

// families has room for every workload of a large cluster, since any of their pods may be the next to change.
type families map[uint64]*family

const maxFamilies = 1 << 15

// Share adds a family to the table. A full table starts afresh.
func (f families) Share(key uint64, common *family) *family {
	if len(f) == maxFamilies {
		clear(f)
	}
	f[key] = common
	return common
}

// Unmarshal reads a Pod message.
func (e *EncodedPod) Unmarshal(data []byte) error {
	*e = EncodedPod{status: corev1.PodStatus{
		Conditions:            e.status.Conditions[:0],
		ContainerStatuses:     e.status.ContainerStatuses[:0],
		InitContainerStatuses: e.status.InitContainerStatuses[:0],
	}}
	return EachField(data, func(number protowire.Number, value, _ []byte) error {
		switch number {
		case podMetadata:
			return e.unmarshalMetadata(value)
		case podSpecField:
			e.spec = value
		case podStatus:
			return e.unmarshalStatus(value)
		}
		return nil
	})
}

func (e *EncodedPod) unmarshalStatus(data []byte) error {
	if err := EachField(data, e.unmarshalStatusField); err != nil || !resizing(&e.status) {
		return err
	}
	// Every pod has the resources in force, and only during a resize are they worth decoding.
	e.status = corev1.PodStatus{}
	return e.status.Unmarshal(data)
}

// Kubernetes' Unmarshal adds to what is there, so the fields can be given to it one at a time.
func (e *EncodedPod) unmarshalMetadata(data []byte) error {
	var hash xxhash.Digest
	hash.Reset()
	err := EachField(data, func(number protowire.Number, _, whole []byte) error {
		if ofFamily(number) || number == metadataNamespace {
			_, _ = hash.Write(whole) // it never fails
		}
		if ofFamily(number) || number == metadataManagedFields {
			return nil
		}
		return e.ObjectMeta.Unmarshal(whole)
	})
	e.metadata, e.familyKey = data, hash.Sum64()
	return err
}

func ofFamily(number protowire.Number) bool {
	return number == metadataGenerateName || number == metadataLabels || number == metadataAnnotations ||
		number == metadataOwners || number == metadataFinalizers
}

func (e *EncodedPod) unmarshalStatusField(number protowire.Number, value, whole []byte) error {
	switch number {
	case statusConditions:
		if !hasImpliedType(value) {
			return e.status.Unmarshal(whole)
		}
	case statusPhase, statusMessage, statusReason, statusIP, statusStartTime:
		return e.status.Unmarshal(whole)
	case statusNominatedNode, statusResize, statusVolumeHealth:
		if len(value) > 0 {
			return e.status.Unmarshal(whole)
		}
	case statusContainers:
		return appendStatus(&e.status.ContainerStatuses, value)
	case statusInitContainers:
		return appendStatus(&e.status.InitContainerStatuses, value)
	}
	return nil
}

// hasImpliedType lets most conditions be skipped without decoding. Kubernetes writes a condition's type first.
func hasImpliedType(condition []byte) bool {
	number, wireType, length := protowire.ConsumeTag(condition)
	if number != conditionType || wireType != protowire.BytesType {
		return false
	}
	name, _ := protowire.ConsumeBytes(condition[length:])
	return slices.Contains(impliedTypes, corev1.PodConditionType(name))
}

func appendStatus(statuses *[]corev1.ContainerStatus, data []byte) error {
	*statuses = append(*statuses, corev1.ContainerStatus{})
	status := &(*statuses)[len(*statuses)-1]
	return EachField(data, func(number protowire.Number, _, whole []byte) error {
		if number > containerRestarts && number != containerDevices {
			return nil
		}
		return status.Unmarshal(whole)
	})
}

// EachField visits the fields of a protobuf message. visit gets the field's value, if that is bytes,
// and the whole field with its tag.
func EachField(message []byte, visit func(number protowire.Number, value, whole []byte) error) error {
	for len(message) > 0 {
		number, wireType, length := protowire.ConsumeField(message)
		if length < 0 {
			return errors.Join(errors.New("damaged protobuf"), protowire.ParseError(length))
		}
		var value []byte
		if wireType == protowire.BytesType {
			value, _ = protowire.ConsumeBytes(message[protowire.SizeTag(number):])
		}
		if err := visit(number, value, message[:length]); err != nil {
			return err
		}
		message = message[length:]
	}
	return nil
}

// EncodedPod is Object for a pod in protobuf, or Listed for an item of a list.
func (p *Slimmer) EncodedPod(at time.Time, e *EncodedPod, listed bool) ([]observation.Observation, error) {
	key, node, err := siblingKey(e.spec)
	if err != nil {
		return nil, err
	}
	p.mu.Lock()
	spec, common := p.siblings.Get(key), p.families[e.familyKey]
	p.mu.Unlock()
	pod := corev1.Pod{ObjectMeta: e.ObjectMeta, Status: e.status, Spec: corev1.PodSpec{NodeName: node}}
	// A pod with no node may be pinned to one by its affinity.
	if spec == nil || node == "" {
		if err := pod.Spec.Unmarshal(e.spec); err != nil {
			return nil, err
		}
		spec = p.podSpec(&pod.Spec)
		remember(p, p.siblings, key, spec)
	}
	if common == nil {
		var meta metav1.ObjectMeta
		if err := meta.Unmarshal(e.metadata); err != nil {
			return nil, err
		}
		common = remember(p, p.families, e.familyKey, p.family(&meta))
	}
	return p.observe(at, p.podWith(&pod, common, spec), source{}, listed), nil
}

// siblingKey hashes an encoded spec without what differs from one sibling to the next.
func siblingKey(spec []byte) (key uint64, node string, err error) {
	var hash xxhash.Digest
	hash.Reset()
	err = EachField(spec, func(number protowire.Number, value, whole []byte) error {
		if number == specNodeName {
			node = string(value)
		}
		for rest := whole; number != specNodeName && number != specHostname && len(rest) > 0; {
			before, after, _ := bytes.Cut(rest, []byte(tokenVolume))
			_, _ = hash.Write(before) // it never fails
			rest = after[min(tokenSuffix, len(after)):]
		}
		return nil
	})
	return hash.Sum64(), node, err
}
