package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/rest"
	"k8s.io/klog/v2"

	"github.com/rootspan/rootspan/internal/cli/objectname"
	"github.com/rootspan/rootspan/internal/ingest/watch"
	"github.com/rootspan/rootspan/internal/model/phrase"
)

// directory asks a cluster which kinds it serves, and for the names of objects.
type directory struct {
	watch.Connection
	client *discovery.DiscoveryClient
	// kinds holds those that can be listed, in the server's order of preference.
	kinds []metav1.APIResource
}

// directory returns one that has made no request yet.
func (l *liveFlags) directory(timeout time.Duration) (*directory, error) {
	klog.SetLogger(klog.Logger{})
	connection, err := watch.Connect(l.kubeconfig, &l.overrides)
	if err != nil {
		return nil, err
	}
	config := rest.CopyConfig(connection.Config)
	config.Timeout, config.QPS = timeout, watch.DefaultRequestsPerSecond
	config.WarningHandlerWithContext = rest.NoWarnings{}
	client, err := discovery.NewDiscoveryClientForConfig(config)
	return &directory{Connection: connection, client: client}, err
}

func (d *directory) discover(ctx context.Context, patience time.Duration) error {
	watcher, err := watch.New(d.Config, nil, watch.Options{Patience: patience})
	if err != nil {
		return err
	}
	lists, err := watcher.Discover(ctx)
	if err != nil {
		return err
	}
	for _, list := range lists {
		version, _ := schema.ParseGroupVersion(list.GroupVersion) // client-go has parsed it before
		for _, kind := range list.APIResources {
			kind.Group, kind.Version = version.Group, version.Version
			if slices.Contains(kind.Verbs, "list") && slices.Contains(kind.Verbs, "watch") {
				d.kinds = append(d.kinds, kind)
			}
		}
	}
	return nil
}

// kindNamed picks as kubectl does: the first that fits.
func (d *directory) kindNamed(name objectname.Name) (metav1.APIResource, error) {
	var names []string
	for _, kind := range d.kinds {
		if name.FitsKind(kind.Group, kind.Kind, append([]string{kind.Name}, kind.ShortNames...)...) {
			return kind, nil
		}
		names = append(names, strings.ToLower(kind.Kind))
	}
	return metav1.APIResource{}, fmt.Errorf("%s: the cluster has no such kind (the closest is %s)", name,
		phrase.Closest(name.Resource, names))
}

func (d *directory) kindOf(group, kind string) (metav1.APIResource, bool) {
	i := slices.IndexFunc(d.kinds, func(k metav1.APIResource) bool { return k.Group == group && k.Kind == kind })
	if i < 0 {
		return metav1.APIResource{}, false
	}
	return d.kinds[i], true
}

func apiVersionOf(kind metav1.APIResource) string {
	return schema.GroupVersion{Group: kind.Group, Version: kind.Version}.String()
}

// names lists metadata alone, so that no Secret's value is ever fetched.
func (d *directory) names(ctx context.Context, kind metav1.APIResource, namespace string, limit int) ([]string, error) {
	prefix := "/apis"
	if kind.Group == "" {
		prefix = "/api"
	}
	body, err := d.client.RESTClient().Get().AbsPath(prefix, apiVersionOf(kind)).
		NamespaceIfScoped(namespace, kind.Namespaced).Resource(kind.Name).
		SetHeader("Accept", "application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1").
		Param("limit", fmt.Sprint(limit)).MaxRetries(0).DoRaw(ctx)
	if err != nil {
		return nil, err
	}
	var list metav1.PartialObjectMetadataList
	err = json.Unmarshal(body, &list)
	names := make([]string, len(list.Items))
	for i, item := range list.Items {
		names[i] = item.Name
	}
	return names, err
}
