package gatewayextension

import (
	"context"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/component"
	"go.uber.org/zap"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/resolver"
	"google.golang.org/grpc/status"

	"github.com/rootspan/rootspan/internal/leader"
)

// cluster is an API server to which the token "NAME.token" is the user NAME. test/operations uses a real one.
type cluster struct {
	*httptest.Server
	leader sync.Map // the Lease's annotations
	down   atomic.Bool
}

func startCluster(t *testing.T) *cluster {
	t.Helper()
	c := &cluster{}
	c.Server = httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		user, known := strings.CutSuffix(strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer "), ".token")
		certificate, _ := c.leader.Load(certificateAnnotation)
		w.Header().Set("Content-Type", "application/json")
		switch {
		case c.down.Load():
			w.WriteHeader(http.StatusServiceUnavailable)
		case !known && r.Method == http.MethodPost:
			w.WriteHeader(http.StatusUnauthorized)
		default:
			assert.NoError(t, json.NewEncoder(w).Encode(map[string]any{
				"metadata": map[string]any{"annotations": map[string]any{certificateAnnotation: certificate}},
				"status":   map[string]any{"userInfo": map[string]any{"username": user}},
			}))
		}
	}))
	t.Cleanup(c.Close)
	return c
}

func (c *cluster) kubeconfig(t *testing.T, token string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "kubeconfig")
	require.NoError(t, os.WriteFile(path, fmt.Appendf(nil, `{current-context: c, contexts: [{name: c, context: {cluster: c, user: u}}],
  clusters: [{name: c, cluster: {server: %q, insecure-skip-tls-verify: true}}], users: [{name: u, user: {token: %q}}]}`, c.URL, token), 0o600))
	return path
}

// pod is a gateway, with its election and its receiver.
type pod struct {
	component.StartFunc
	component.ShutdownFunc
	leader.Election
	grpc_health_v1.UnimplementedHealthServer

	extension   *gateway
	address     resolver.Address
	certificate string
	reached     atomic.Int32
	taken       atomic.Int32
}

func (p *pod) GetExtensions() map[component.ID]component.Component {
	return map[component.ID]component.Component{*p.extension.config.Leader: p}
}

func (p *pod) Annotate(_, value string) { p.certificate = value }

func (p *pod) Check(context.Context, *grpc_health_v1.HealthCheckRequest) (*grpc_health_v1.HealthCheckResponse, error) {
	p.taken.Add(1)
	return &grpc_health_v1.HealthCheckResponse{}, nil
}

func (c *cluster) startGateway(t *testing.T) *pod {
	t.Helper()
	p := &pod{extension: &gateway{logger: zap.NewNop(), config: &Config{
		Kubeconfig: c.kubeconfig(t, "gateway.token"), Leader: new(component.MustNewID("rootspan_leader")), Agents: []string{"agent"},
	}}}
	require.NoError(t, p.extension.Start(t.Context(), p))
	t.Cleanup(func() { assert.NoError(t, p.extension.Shutdown(t.Context())) })
	options, err := p.extension.GetGRPCServerOptions(t.Context())
	require.NoError(t, err)
	server := grpc.NewServer(append(options, grpc.UnaryInterceptor(func(ctx context.Context, request any, _ *grpc.UnaryServerInfo, handle grpc.UnaryHandler) (any, error) {
		p.reached.Add(1)
		return handle(ctx, request)
	}))...)
	grpc_health_v1.RegisterHealthServer(server, p)
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	require.NoError(t, err)
	go func() { _ = server.Serve(listener) }()
	t.Cleanup(server.Stop)
	p.address = resolver.Address{Addr: listener.Addr().String()}
	return p
}

func (c *cluster) elect(p *pod) { c.leader.Store(certificateAnnotation, p.certificate) }

// readyInTurn is a headless Service in which one more pod is ready at each lookup.
type readyInTurn struct {
	pods    []resolver.Address
	lookups atomic.Int32
}

func (r *readyInTurn) Build(_ resolver.Target, conn resolver.ClientConn, _ resolver.BuildOptions) (resolver.Resolver, error) {
	return r, conn.UpdateState(resolver.State{Addresses: r.pods[:min(int(r.lookups.Add(1)), len(r.pods))]})
}
func (*readyInTurn) Scheme() string                        { return "dns" }
func (*readyInTurn) ResolveNow(resolver.ResolveNowOptions) {}
func (*readyInTurn) Close()                                {}

// startAgent returns a function that makes one call.
func (c *cluster) startAgent(t *testing.T, token string, gateways ...resolver.Address) func() error {
	t.Helper()
	a := &agent{config: &Config{Kubeconfig: c.kubeconfig(t, token), Lease: "rootspan-leader"}}
	require.NoError(t, a.Start(t.Context(), nil))
	t.Cleanup(func() { assert.NoError(t, a.Shutdown(t.Context())) })
	return dial(t, "dns:///rootspan:4317", a.dialOptions(&readyInTurn{pods: gateways})...)
}

func dial(t *testing.T, target string, options ...grpc.DialOption) func() error {
	t.Helper()
	conn, err := grpc.NewClient(target, append(options, grpc.WithDefaultServiceConfig(`{"loadBalancingPolicy": "round_robin"}`))...)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, conn.Close()) })
	return func() error {
		_, err := grpc_health_v1.NewHealthClient(conn).Check(t.Context(), &grpc_health_v1.HealthCheckRequest{})
		return err
	}
}

func TestOnlyTheHolderOfTheLeaseIsSentAnything(t *testing.T) {
	c := startCluster(t)
	stranger, holder := c.startGateway(t), c.startGateway(t)
	c.elect(holder)
	send := c.startAgent(t, "agent.token", stranger.address, holder.address)
	for range 4 {
		require.NoError(t, send())
	}
	assert.EqualValues(t, 4, holder.taken.Load())
	assert.Zero(t, stranger.reached.Load())
}

func TestAnAgentFollowsTheLease(t *testing.T) {
	c := startCluster(t)
	next := c.startGateway(t)
	c.elect(c.startGateway(t))
	send := c.startAgent(t, "agent.token", next.address)
	require.ErrorContains(t, send(), "standby")
	c.elect(next)
	require.NoError(t, send())

	c.down.Store(true)
	assert.NoError(t, send(), "what both sides know outlasts the API server")
	assert.ErrorContains(t, c.startAgent(t, "agent.token", next.address)(), "read the Lease rootspan-leader")
}

func TestOnlyAgentsAreLetIn(t *testing.T) {
	c := startCluster(t)
	p := c.startGateway(t)
	c.elect(p)
	assert.Equal(t, codes.Unavailable, status.Code(dial(t, p.address.Addr, grpc.WithTransportCredentials(insecure.NewCredentials()))()))
	assert.Equal(t, codes.Unauthenticated, status.Code(p.extension.admit(t.Context())))
	assert.Equal(t, codes.Unauthenticated, status.Code(c.startAgent(t, "invented", p.address)()))
	assert.Equal(t, codes.PermissionDenied, status.Code(c.startAgent(t, "shop.token", p.address)()))
	assert.Zero(t, p.taken.Load())
}

func TestATokenIsTrustedThroughAnOutageButNotForEver(t *testing.T) {
	c := startCluster(t)
	p := c.startGateway(t)
	c.elect(p)
	send := c.startAgent(t, "agent.token", p.address)
	require.NoError(t, send())
	c.down.Store(true)
	for age, want := range map[time.Duration]codes.Code{trustFor: codes.OK, trustInOutage: codes.Unavailable} {
		p.extension.checked.Add(p.extension.checked.Keys()[0], time.Now().Add(-age))
		assert.Equal(t, want, status.Code(send()))
	}
}
