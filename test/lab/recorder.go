package main

import (
	"context"
	"slices"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/dynamic/dynamicinformer"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/cache"
)

// unrecorded lists Secrets, the second API for Events, and what says nothing of use.
var unrecorded = []string{"secrets", "events.events.k8s.io", "componentstatuses"}

// change is a line of a timed watch, as docs/inputs.md describes it.
type change struct {
	Time   time.Time                  `json:"time"`
	Type   watch.EventType            `json:"type"`
	Object *unstructured.Unstructured `json:"object"`
}

// recorder keeps every write to the cluster whole, so that a saved case can serve
// an engine that reads more than today's does. It shares no code with rootspan.
type recorder struct {
	skipped []string

	mu      sync.Mutex
	changes []change
	objects map[types.UID]*unstructured.Unstructured
}

// startRecorder keeps Leases only on request, since they are written all the time.
func startRecorder(ctx context.Context, config *rest.Config, leases bool) (*recorder, error) {
	config = rest.CopyConfig(config)
	config.WarningHandlerWithContext = rest.NoWarnings{}
	client, err := dynamic.NewForConfig(config)
	if err != nil {
		return nil, err
	}
	kinds, err := discovery.NewDiscoveryClientForConfig(config)
	if err != nil {
		return nil, err
	}
	r := &recorder{skipped: unrecorded, objects: map[types.UID]*unstructured.Unstructured{}}
	if !leases {
		r.skipped = append(slices.Clone(unrecorded), "leases.coordination.k8s.io")
	}
	go r.follow(ctx, kinds, dynamicinformer.NewDynamicSharedInformerFactory(client, 0))
	return r, nil
}

// follow watches every kind, and looks for new ones as scenarios install them.
func (r *recorder) follow(
	ctx context.Context, kinds discovery.DiscoveryInterface, informers dynamicinformer.DynamicSharedInformerFactory,
) {
	followed := map[schema.GroupResource]bool{}
	handler := cache.ResourceEventHandlerFuncs{
		AddFunc:    func(object any) { r.keep(watch.Added, object) },
		UpdateFunc: func(_, object any) { r.keep(watch.Modified, object) },
		DeleteFunc: func(object any) { r.keep(watch.Deleted, object) },
	}
	for ok := true; ok; ok = sleep(ctx, 10*time.Second) == nil {
		lists, _ := kinds.ServerPreferredResources() // a group that fails is asked again in the next round
		watchable := discovery.SupportsAllVerbs{Verbs: []string{"list", "watch"}}
		resources, err := discovery.GroupVersionResources(discovery.FilteredBy(watchable, lists))
		logError(err)
		for resource := range resources {
			if kind := resource.GroupResource(); !followed[kind] && !slices.Contains(r.skipped, kind.String()) {
				followed[kind] = true
				_, err := informers.ForResource(resource).Informer().AddEventHandler(handler)
				logError(err)
			}
		}
		informers.Start(ctx.Done())
	}
}

func (r *recorder) keep(what watch.EventType, item any) {
	if missed, ok := item.(cache.DeletedFinalStateUnknown); ok {
		item = missed.Obj
	}
	object, ok := item.(*unstructured.Unstructured)
	if !ok {
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.changes = append(r.changes, change{time.Now().UTC().Truncate(time.Millisecond), what, object})
	r.objects[object.GetUID()] = object
	if what == watch.Deleted {
		delete(r.objects, object.GetUID())
	}
}

type filter func(*unstructured.Unstructured) bool

func everything(*unstructured.Unstructured) bool { return true }

// present returns the objects that fit, as they are now and in no order.
func (r *recorder) present(fits filter) []*unstructured.Unstructured {
	r.mu.Lock()
	defer r.mu.Unlock()
	var found []*unstructured.Unstructured
	for _, object := range r.objects {
		if fits(object) {
			found = append(found, object)
		}
	}
	return found
}

func (r *recorder) history(fits filter) []change {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(r.changes), func(c change) bool { return !fits(c.Object) })
}
