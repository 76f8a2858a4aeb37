package synthetic

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"runtime"
	"strconv"
	"strings"
	"sync"

	"google.golang.org/protobuf/encoding/protowire"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	k8sruntime "k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/rootspan/rootspan/test/bench/fleet"
)

// collection is the objects of one kind. They are encoded beforehand, since that costs more than reading them.
type collection struct {
	schema.GroupVersionKind
	namespaced bool
	// protobuf is set for the kinds that the collector asks for in that form.
	protobuf bool
	items    [][]byte
}

func collections(f fleet.Fleet) []*collection {
	const revisions = 1 + fleet.OldRevisions
	workloads, settings := f.Workloads(), f.Workloads()+f.Leftovers()
	all := []*collection{
		collect("v1", "Pod", f.Pods, func(i int) metav1.Object { return f.Pod(i, fleet.Ready) }),
		collect("v1", "Event", f.Events(), f.Event),
		collect("v1", "Node", f.Nodes(), fleet.Node),
		collect("v1", "Namespace", fleet.Fleet{Pods: fleet.FirstPod(settings)}.Namespaces(), fleet.Namespace),
		collect("v1", "Service", settings, fleet.Service),
		collect("v1", "ConfigMap", settings, fleet.ConfigMap),
		collect("v1", "PersistentVolumeClaim", f.Claims(), fleet.Claim),
		collect("v1", "PersistentVolume", f.Claims(), fleet.Volume),
		collect("apps/v1", "Deployment", workloads, fleet.Deployment),
		collect("apps/v1", "ReplicaSet", revisions*workloads, func(i int) metav1.Object {
			return fleet.Revision(i/revisions, i%revisions)
		}),
		collect("batch/v1", "CronJob", f.CronJobs(), fleet.CronJob),
		collect("batch/v1", "Job", f.Jobs(), fleet.Job),
		collect("discovery.k8s.io/v1", "EndpointSlice", workloads, func(i int) metav1.Object {
			return fleet.EndpointSlice(i, 0)
		}),
		collect("apiextensions.k8s.io/v1", "CustomResourceDefinition", fleet.CustomKinds, fleet.Definition),
	}
	all[0].items = append(all[0].items, collect("v1", "Pod", f.Jobs(), f.JobPod).items...)
	for n := range fleet.CustomKinds {
		apiVersion, kind := fleet.CustomKind(n).ToAPIVersionAndKind()
		object := func(i int) metav1.Object { return f.CustomObject(n, i) }
		all = append(all, collect(apiVersion, kind, f.CustomObjects(), object))
	}
	return all
}

func collect[T metav1.Object](apiVersion, kind string, count int, object func(int) T) *collection {
	first := object(0)
	c := &collection{
		GroupVersionKind: schema.FromAPIVersionAndKind(apiVersion, kind), namespaced: first.GetNamespace() != "",
		protobuf: kind == "Pod" || kind == "Event", items: make([][]byte, count),
	}
	managed, cores := managedFields(apiVersion, first), runtime.NumCPU()
	var encoding sync.WaitGroup
	for core := range cores {
		encoding.Go(func() {
			for i := core; i < count; i += cores {
				o := object(i)
				o.SetManagedFields(managed)
				c.items[i] = must(c.encode(o))
			}
		})
	}
	encoding.Wait()
	return c
}

func (c *collection) encode(object any) ([]byte, error) {
	if message, ok := object.(interface{ Marshal() ([]byte, error) }); ok && c.protobuf {
		return message.Marshal()
	}
	return json.Marshal(object)
}

func (c *collection) resource() string { return strings.ToLower(c.Kind) + "s" }

// list answers with the page that a request asks for.
func (c *collection) list(w http.ResponseWriter, r *http.Request) error {
	from, _ := strconv.Atoi(r.FormValue("continue"))
	items, meta := c.items[from:], metav1.ListMeta{ResourceVersion: "1"}
	if limit, _ := strconv.Atoi(r.FormValue("limit")); limit > 0 && limit < len(items) {
		items, meta.Continue = items[:limit], strconv.Itoa(from+limit)
	}
	if !c.protobuf {
		joined := bytes.Join(items, []byte(","))
		_, err := fmt.Fprintf(w, `{"metadata":%s,"items":[%s]}`, must(json.Marshal(meta)), joined)
		return err
	}
	const metadataField, itemsField = 1, 2
	page := protowire.AppendBytes(protowire.AppendTag(nil, metadataField, protowire.BytesType), must(meta.Marshal()))
	for _, item := range items {
		page = protowire.AppendBytes(protowire.AppendTag(page, itemsField, protowire.BytesType), item)
	}
	return encoder.Encode(&k8sruntime.Unknown{Raw: page}, w)
}

// must is for encoding the fleet's own objects, which fails only through a mistake here.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
