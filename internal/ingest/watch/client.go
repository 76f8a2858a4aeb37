package watch

import (
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"strconv"
	"time"

	"github.com/tidwall/gjson"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	utilnet "k8s.io/apimachinery/pkg/util/net"
	apiwatch "k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/util/connrotation"

	"github.com/rootspan/rootspan/internal/ingest/apifault"
	"github.com/rootspan/rootspan/internal/ingest/logtail"
)

const (
	pageSize = 500
	// longestStream ends a streaming list on a server that never says where the list ends.
	longestStream = 30 * time.Minute
)

// client makes every request of this package. It repeats none, so that its
// callers learn the true reason for a failure at once.
type client struct {
	host      string
	dialer    *connrotation.Dialer
	discovery *discovery.DiscoveryClient
	// Watches have connections of their own, which are read lazily.
	requests, watches channel
}

type channel struct {
	singleTry
	http *http.Client
}

func newClient(config *rest.Config) (*client, error) {
	config = rest.CopyConfig(config)
	config.QPS = -1    // a reading has its own limits, which count watches too
	config.Timeout = 0 // it would cut off watches
	config.UserAgent = "rootspan"
	config.WarningHandlerWithContext = rest.NoWarnings{}
	config.Wrap(apifault.Guard)
	if config.Dial == nil {
		config.Dial = (&net.Dialer{Timeout: 30 * time.Second, KeepAlive: 30 * time.Second}).DialContext
	}
	dialer := connrotation.NewDialer(config.Dial)
	requests, err := newChannel(config, dialer.DialContext)
	if err != nil {
		return nil, err
	}
	watches, err := newChannel(config, func(ctx context.Context, network, address string) (net.Conn, error) {
		connection, err := dialer.DialContext(ctx, network, address)
		if err != nil {
			return nil, err
		}
		return &coalescingConn{Conn: connection}, nil
	})
	return &client{config.Host, dialer, discovery.NewDiscoveryClient(requests), requests, watches}, err
}

func newChannel(config *rest.Config, dial utilnet.DialFunc) (channel, error) {
	config = rest.CopyConfig(config)
	config.Dial = dial
	httpClient, err := rest.HTTPClientFor(config)
	if err != nil {
		return channel{}, err
	}
	discoverer, err := discovery.NewDiscoveryClientForConfigAndClient(config, httpClient)
	if err != nil {
		return channel{}, err
	}
	return channel{singleTry{discoverer.RESTClient()}, httpClient}, nil
}

// singleTry turns off client-go's own retries and timeout.
type singleTry struct{ rest.Interface }

func (s singleTry) Get() *rest.Request { return s.Interface.Get().Timeout(0).MaxRetries(0) }

func (c *client) close() {
	utilnet.CloseIdleConnectionsFor(c.requests.http.Transport)
	utilnet.CloseIdleConnectionsFor(c.watches.http.Transport)
}

func (c *client) get(path ...string) *rest.Request { return c.requests.Get().AbsPath(path...) }

// patient returns a context whose requests are given up once nothing has arrived for the time idle.
func patient(ctx context.Context, idle time.Duration) context.Context {
	return apifault.WithPatience(ctx, apifault.Patience{Idle: idle})
}

func (c channel) collection(s scope) *rest.Request {
	accept := runtime.ContentTypeJSON
	if _, typed := protobufKinds[s.fullName()]; typed {
		accept = runtime.ContentTypeProtobuf + "," + accept
	}
	request := c.Get().AbsPath(s.path()).SetHeader("Accept", accept)
	if selector := s.fieldSelector(); selector != "" {
		request.Param("fieldSelector", selector)
	}
	return request
}

// page reads up to limit objects from where the token points, or all of them if there is no limit. It names
// a resource version only for one node's few pods, since at version 0 the server ignores the limit.
func (c *client) page(
	ctx context.Context, s scope, limit int, token string, each func(metav1.Object),
) (metav1.ListMeta, error) {
	request := c.requests.collection(s)
	if limit > 0 {
		request.Param("limit", strconv.Itoa(limit))
	}
	if token != "" {
		request.Param("continue", token)
	} else if s.node != "" {
		// As a kubelet asks: the server's cache has an index by node, and etcd has none.
		request.Param("resourceVersion", "0")
	}
	body, err := request.Stream(ctx)
	if err != nil {
		return metav1.ListMeta{}, err
	}
	defer body.Close()
	return decodeList(body, s.kind, each)
}

// peek returns the error that a list of s would get, without reading the list.
func (c *client) peek(ctx context.Context, s scope, patience time.Duration) error {
	_, err := c.page(patient(ctx, patience), s, 1, "", func(metav1.Object) {})
	return err
}

var (
	errListed      = errors.New("the list is whole")
	errNotStreamed = errors.New("the watch did not say where its list ends")
)

// stream reads every object of s as the first events of a watch, and returns the list's resource version.
func (c *client) stream(ctx context.Context, s scope, each func(metav1.Object)) (version string, err error) {
	request := c.requests.collection(s).Param("sendInitialEvents", "true").
		Param("resourceVersionMatch", string(metav1.ResourceVersionMatchNotOlderThan))
	err = c.events(ctx, request, s, longestStream, func(what apiwatch.EventType, object metav1.Object) error {
		switch {
		case what == apiwatch.Added:
			each(object)
		case what != apiwatch.Bookmark: // a server that ignores sendInitialEvents
			return errNotStreamed
		case object.GetAnnotations()[metav1.InitialEventsAnnotationKey] == "true":
			version = object.GetResourceVersion()
			return errListed
		}
		return nil
	})
	switch {
	case errors.Is(err, errListed):
		return version, nil
	case err == nil:
		return "", errNotStreamed
	}
	return "", err
}

// watch passes on the writes after a resource version, and asks the server to end the stream after length.
func (c *client) watch(ctx context.Context, s scope, version string, length time.Duration, each eventFunc) error {
	return c.events(ctx, c.watches.collection(s).Param("resourceVersion", version), s, length, each)
}

func (*client) events(ctx context.Context, request *rest.Request, s scope, length time.Duration, each eventFunc) error {
	body, err := request.
		Param("watch", "true").
		Param("allowWatchBookmarks", "true").
		Param("timeoutSeconds", strconv.Itoa(int(length.Seconds()))).
		Stream(ctx)
	if err != nil {
		return err
	}
	defer body.Close()
	return decodeWatch(body, s.kind, each)
}

func (c *client) namespaceUID(ctx context.Context, name string, patience time.Duration) (string, error) {
	result := c.get("/api/v1/namespaces", name).SetHeader("Accept", runtime.ContentTypeJSON).Do(patient(ctx, patience))
	body, _ := result.Raw() // Error has the same failure, with the server's own message
	return gjson.GetBytes(body, "metadata.uid").String(), result.Error()
}

// log opens a container's log. It sets no limitBytes, which would cut off the last line.
func (c *client) log(ctx context.Context, r logtail.Request) (io.ReadCloser, error) {
	return c.get("/api/v1/namespaces", r.Namespace, "pods", r.Pod, "log").
		Param("container", r.Container).
		Param("previous", strconv.FormatBool(r.Previous)).
		Param("timestamps", strconv.FormatBool(r.Timestamps)).
		Param("tailLines", strconv.Itoa(r.Lines)).
		Stream(ctx)
}
