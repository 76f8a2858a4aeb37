package leaderextension

import (
	"context"
	"encoding/json"
	"net/http"

	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	utilnet "k8s.io/apimachinery/pkg/util/net"
	"k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/rest"
)

const manager = "rootspan"

// apiServer reads and writes the Lease and the ConfigMaps. A write creates what is absent.
type apiServer interface {
	lease(ctx context.Context) (*coordinationv1.Lease, error)
	// putLease fails with a conflict if the Lease has changed since it was read.
	putLease(ctx context.Context, lease *coordinationv1.Lease) error
	// values and putValues are of the ConfigMap whose name has that suffix.
	values(ctx context.Context, suffix string) (map[string][]byte, error)
	putValues(ctx context.Context, suffix string, values map[string][]byte) error
	close()
}

// client names the object in every request, even one that creates it, so that a role can be held to that name.
type client struct {
	http            *http.Client
	rest            *rest.RESTClient
	namespace, name string
}

func newClient(config *rest.Config, namespace, name string) (*client, error) {
	config = rest.CopyConfig(config)
	config.QPS, config.UserAgent, config.WarningHandlerWithContext = -1, manager, rest.NoWarnings{}
	config.NegotiatedSerializer = scheme.Codecs.WithoutConversion()
	httpClient, err := rest.HTTPClientFor(config)
	if err != nil {
		return nil, err
	}
	restClient, err := rest.UnversionedRESTClientForConfigAndClient(config, httpClient)
	return &client{http: httpClient, rest: restClient, namespace: namespace, name: name}, err
}

func (c *client) close() { utilnet.CloseIdleConnectionsFor(c.http.Transport) }

func (c *client) forLease(request *rest.Request) *rest.Request {
	return request.AbsPath("/apis/coordination.k8s.io/v1/namespaces", c.namespace, "leases", c.name).MaxRetries(0)
}

func (c *client) forConfigMap(request *rest.Request, suffix string) *rest.Request {
	return request.AbsPath("/api/v1/namespaces", c.namespace, "configmaps", c.name+suffix).MaxRetries(0)
}

func (c *client) lease(ctx context.Context) (*coordinationv1.Lease, error) {
	var lease coordinationv1.Lease
	return &lease, c.forLease(c.rest.Get()).Do(ctx).Into(&lease)
}

func (c *client) putLease(ctx context.Context, lease *coordinationv1.Lease) error {
	lease.APIVersion, lease.Kind, lease.Name = "coordination.k8s.io/v1", "Lease", c.name
	return send(ctx, c.forLease(c.rest.Put()).SetHeader("Content-Type", "application/json"), lease)
}

func (c *client) values(ctx context.Context, suffix string) (map[string][]byte, error) {
	var configMap corev1.ConfigMap
	err := c.forConfigMap(c.rest.Get(), suffix).Do(ctx).Into(&configMap)
	return configMap.BinaryData, err
}

func (c *client) putValues(ctx context.Context, suffix string, values map[string][]byte) error {
	request := c.forConfigMap(c.rest.Patch(types.ApplyYAMLPatchType), suffix).
		Param("fieldManager", manager).Param("force", "true")
	return send(ctx, request, corev1.ConfigMap{
		TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "ConfigMap"},
		// It is rewritten with every revision, which is not a reconcile loop.
		ObjectMeta: metav1.ObjectMeta{Name: c.name + suffix,
			Annotations: map[string]string{"rootspan.io/mute": "true"}},
		BinaryData: values,
	})
}

func send(ctx context.Context, request *rest.Request, object any) error {
	body, err := json.Marshal(object)
	if err != nil {
		return err
	}
	return request.Body(body).Do(ctx).Error()
}
