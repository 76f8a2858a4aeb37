package gatewayextension

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"os"
	"strings"
	"time"

	authenticationv1 "k8s.io/api/authentication/v1"
	coordinationv1 "k8s.io/api/coordination/v1"
	utilnet "k8s.io/apimachinery/pkg/util/net"
	"k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/rootspan/rootspan/internal/ingest/watch"
)

// apiTimeout leaves an export time for its own call.
const apiTimeout = 3 * time.Second

// apiServer is whom both sides trust. Its client has no credentials of its own: each request brings a token.
type apiServer struct {
	watch.Connection
	http *http.Client
	rest *rest.RESTClient
}

// connect makes no request: a cluster that is down must not keep the collector from starting.
func connect(kubeconfig string) (*apiServer, error) {
	connection, err := watch.Connect(kubeconfig, &clientcmd.ConfigOverrides{})
	if err != nil {
		return nil, err
	}
	config := rest.AnonymousClientConfig(connection.Config)
	config.QPS, config.Timeout, config.UserAgent = -1, apiTimeout, "rootspan"
	config.NegotiatedSerializer = scheme.Codecs.WithoutConversion()
	a := &apiServer{Connection: connection}
	if a.http, err = rest.HTTPClientFor(config); err == nil {
		a.rest, err = rest.UnversionedRESTClientForConfigAndClient(config, a.http)
	}
	return a, err
}

func (a *apiServer) close() {
	if a != nil {
		utilnet.CloseIdleConnectionsFor(a.http.Transport)
	}
}

// authorization is this collector's own. The kubelet replaces the token in its file each hour.
func (a *apiServer) authorization() (string, error) {
	var token []byte
	if file := a.Config.BearerTokenFile; file != "" {
		var err error
		if token, err = os.ReadFile(file); err != nil {
			return "", fmt.Errorf("read the ServiceAccount's token: %w", err)
		}
	}
	return "Bearer " + cmp.Or(strings.TrimSpace(string(token)), a.Config.BearerToken), nil
}

func (a *apiServer) lease(ctx context.Context, authorization, name string) (*coordinationv1.Lease, error) {
	var lease coordinationv1.Lease
	request := a.rest.Get().AbsPath("/apis/coordination.k8s.io/v1/namespaces", a.Namespace, "leases", name)
	return &lease, request.SetHeader("Authorization", authorization).MaxRetries(0).Do(ctx).Into(&lease)
}

// userOf asks as the bearer of a token who that is, which needs no role.
func (a *apiServer) userOf(ctx context.Context, authorization string) (string, error) {
	var review authenticationv1.SelfSubjectReview
	err := a.rest.Post().AbsPath("/apis/authentication.k8s.io/v1/selfsubjectreviews").MaxRetries(0).
		SetHeader("Authorization", authorization).SetHeader("Content-Type", "application/json").
		Body([]byte(`{"apiVersion": "authentication.k8s.io/v1", "kind": "SelfSubjectReview"}`)).Do(ctx).Into(&review)
	return review.Status.UserInfo.Username, err
}
