package gatewayextension

import (
	"context"
	"errors"
	"net"
	"slices"
	"sync/atomic"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/resolver"
	"google.golang.org/grpc/status"

	"github.com/rootspan/rootspan/internal/leader"
)

func TestOnlyAStandbysRefusalIsTriedAgain(t *testing.T) {
	standby, down := status.Error(codes.Unavailable, leader.ErrStandby.Error()), errors.New("connection refused")
	for name, answers := range map[string][]error{
		"the leader is next": {standby, standby, nil},
		"the next is down":   {standby, down},
		"nobody leads":       slices.Repeat([]error{standby}, maxTries),
	} {
		synctest.Test(t, func(t *testing.T) {
			calls := 0
			err := new(lookup).passStandby(t.Context(), "Export", nil, nil, nil, func(context.Context, string, any, any, *grpc.ClientConn, ...grpc.CallOption) error {
				calls++
				return answers[calls-1]
			})
			assert.Equal(t, answers[len(answers)-1], err, name)
			assert.Len(t, answers, calls, name)
		})
	}
}

// gateway answers every call with one error, or with none.
type gateway struct {
	grpc_health_v1.UnimplementedHealthServer
	refusal error
}

func (g gateway) Check(context.Context, *grpc_health_v1.HealthCheckRequest) (*grpc_health_v1.HealthCheckResponse, error) {
	return &grpc_health_v1.HealthCheckResponse{}, g.refusal
}

func (g gateway) serve(t *testing.T) resolver.Address {
	t.Helper()
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	require.NoError(t, err)
	server := grpc.NewServer()
	grpc_health_v1.RegisterHealthServer(server, g)
	go func() { _ = server.Serve(listener) }()
	t.Cleanup(server.Stop)
	return resolver.Address{Addr: listener.Addr().String()}
}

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

func TestALeaderThatGotReadyAfterTheStandbyIsFound(t *testing.T) {
	standby := gateway{refusal: status.Error(codes.Unavailable, leader.ErrStandby.Error())}
	service := &readyInTurn{pods: []resolver.Address{standby.serve(t), gateway{}.serve(t)}}
	conn, err := grpc.NewClient("dns:///rootspan:4317", append(dialOptions(service),
		grpc.WithTransportCredentials(insecure.NewCredentials()), grpc.WithDefaultServiceConfig(`{"loadBalancingPolicy": "round_robin"}`))...)
	require.NoError(t, err)
	defer conn.Close()

	_, err = grpc_health_v1.NewHealthClient(conn).Check(t.Context(), &grpc_health_v1.HealthCheckRequest{})
	require.NoError(t, err)
	assert.EqualValues(t, 2, service.lookups.Load())
}
