package store

import (
	"slices"
	"strings"
	"time"

	"github.com/rootspan/rootspan/internal/model/observation"
)

// maxOwnerDepth ends the climb where owners form a cycle.
const maxOwnerDepth = 8

func (w *Store) ownerOf(o *observation.Object) *Entry {
	service := observation.Ref{APIVersion: "v1", Kind: "Service", Namespace: o.Namespace}
	switch {
	case o.Is("Endpoints"):
		service.Name = o.Name
		return w.entry(service)
	case o.Is("EndpointSlice") && o.Labels.Get("kubernetes.io/service-name") != "":
		service.Name = o.Labels.Get("kubernetes.io/service-name")
		return w.entry(service)
	case len(o.Owners) == 0 || o.Owners[0].Kind == "Node" || o.Owners[0].Kind == o.Kind && o.Owners[0].Name == o.Name:
		return nil
	}
	owner := w.entry(o.Owners[0])
	// The name of a ReplicaSet that was not seen still gives that of its Deployment.
	name, found := strings.CutSuffix(owner.Name(), "-"+o.Labels.Get("pod-template-hash"))
	if found && !owner.Known && owner.owner == nil && owner.Kind == "ReplicaSet" {
		deployment := observation.Ref{APIVersion: "apps/v1", Kind: "Deployment", Namespace: o.Namespace, Name: name}
		w.adopt(owner, w.entry(deployment))
	}
	return owner
}

// Subject is the object that is judged for this one: a pod's workload, an
// EndpointSlice's Service, or else the object itself.
func (e *Entry) Subject() *Entry {
	for range maxOwnerDepth {
		if e.owner == nil || !e.partOf(e.owner) {
			break
		}
		e = e.owner
	}
	return e
}

func (e *Entry) partOf(owner *Entry) bool {
	switch e.Kind {
	case "Pod":
		return IsWorkload(owner.Ref())
	case "Job":
		return owner.Kind == "CronJob"
	case "ReplicaSet", "ReplicationController", "ControllerRevision", "Endpoints", "EndpointSlice":
		return e.BuiltIn()
	}
	return false
}

// IsWorkload reports whether objects of that kind exist to run pods.
func IsWorkload(ref observation.Ref) bool {
	switch ref.Kind {
	case "Deployment", "ReplicaSet", "StatefulSet", "DaemonSet", "Job", "CronJob", "ReplicationController":
		return true
	}
	return false
}

// Owners returns the chain of an entry's owners, the nearest first.
func (w *Store) Owners(e *Entry) []*Entry {
	var chain []*Entry
	for len(chain) < maxOwnerDepth && e.owner != nil {
		// An owner reference does not say whether its object has a namespace.
		if e = e.owner; !e.Known {
			if inCluster := w.Get(e.Kind, "", e.Name()); inCluster != nil {
				e = inCluster
			}
		}
		w.readers.read(topic{e.Kind, e.Namespace, e.Name()})
		chain = append(chain, e)
	}
	return chain
}

// Parent is the entry's direct owner, or nil.
func (e *Entry) Parent() *Entry { return e.owner }

// Provisioner is the one that a claim was handed to, if any.
func (e *Entry) Provisioner() string {
	return e.Annotations().Get("volume.kubernetes.io/storage-provisioner")
}

// LostReadiness reports whether a pod stopped being ready well into the present run of a container.
func (e *Entry) LostReadiness(container string) bool {
	const statusLag = 30 * time.Second
	ready := e.Condition("Ready")
	return ready.False() && slices.ContainsFunc(e.Statuses(), func(s observation.ContainerStatus) bool {
		return s.Name == container && !s.Running.IsZero() && ready.Since.Sub(s.Running) > statusLag
	})
}

// IsReady reports whether a pod is ready, by its containers where it has no conditions.
func IsReady(pod *Entry) bool {
	if ready := pod.Condition("Ready"); ready.Status != "" {
		return ready.True()
	}
	isUnready := func(s observation.ContainerStatus) bool { return !s.Ready }
	return len(pod.Statuses()) > 0 && !slices.ContainsFunc(pod.Statuses(), isUnready)
}

// PodsOn returns the pods bound to a node, in order.
func (w *Store) PodsOn(node string) []*Entry {
	w.readers.read(topic{kind: "Pod"})
	return slices.SortedFunc(slices.Values(w.podsByNode[node]), Compare)
}

// IsBatch reports whether the pods of a workload are meant to end.
func (e *Entry) IsBatch() bool { return e.Kind == "Job" || e.Kind == "CronJob" }
