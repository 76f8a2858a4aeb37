package gatewayextension

import (
	"context"
	"crypto/tls"
	"fmt"
	"sync"
	"time"

	"go.opentelemetry.io/collector/component"
	"go.opentelemetry.io/collector/extension/extensionmiddleware"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/resolver"
	"google.golang.org/grpc/status"

	"github.com/rootspan/rootspan/internal/leader"
)

// leasePause is the least time between two reads of the Lease.
const leasePause = time.Second

// agent is the side of an exporter.
type agent struct {
	config *Config
	api    *apiServer

	mu sync.Mutex
	// leader is the digest of the leader's certificate, as of read. It is read again once in doubt.
	leader  string
	read    time.Time
	doubted bool
	failure error
}

var (
	_ extensionmiddleware.GRPCClient = (*agent)(nil)
	_ credentials.PerRPCCredentials  = (*agent)(nil)
)

func (a *agent) Start(context.Context, component.Host) (err error) {
	a.api, err = connect(a.config.Kubeconfig)
	return err
}

func (a *agent) Shutdown(context.Context) error {
	a.api.close()
	return nil
}

func (a *agent) GetGRPCClientOptions(context.Context) ([]grpc.DialOption, error) {
	return a.dialOptions(resolver.Get("dns")), nil
}

func (a *agent) dialOptions(names resolver.Builder) []grpc.DialOption {
	gateways := &lookup{Builder: names}
	return []grpc.DialOption{
		grpc.WithResolvers(gateways),
		grpc.WithChainUnaryInterceptor(passStandby(gateways.again, a.doubt)),
		// The certificate is checked before each call, so that a connection to the standby is ready when it takes over.
		grpc.WithTransportCredentials(credentials.NewTLS(&tls.Config{
			InsecureSkipVerify: true, //nolint:gosec // See above.
			MinVersion:         tls.VersionTLS13,
		})),
		grpc.WithPerRPCCredentials(a),
	}
}

func (*agent) RequireTransportSecurity() bool { return true }

// GetRequestMetadata runs before anything of a call is sent. Only the holder of the Lease gets the token and the logs.
func (a *agent) GetRequestMetadata(ctx context.Context, _ ...string) (map[string]string, error) {
	call, _ := credentials.RequestInfoFromContext(ctx)
	peer, _ := call.AuthInfo.(credentials.TLSInfo)
	if len(peer.State.PeerCertificates) == 0 {
		return nil, status.Error(codes.Unavailable, "the gateway has shown no certificate")
	}
	authorization, err := a.api.authorization()
	if err == nil {
		err = a.verify(ctx, authorization, digest(peer.State.PeerCertificates[0].Raw))
	}
	if err != nil {
		return nil, status.Error(codes.Unavailable, err.Error())
	}
	return map[string]string{"authorization": authorization}, nil
}

func (a *agent) verify(ctx context.Context, authorization, certificate string) error {
	a.mu.Lock()
	defer a.mu.Unlock()
	if certificate != a.leader && (a.doubted || a.leader == "") && time.Since(a.read) >= leasePause {
		lease, err := a.api.lease(ctx, authorization, a.config.Lease)
		if a.read, a.failure = time.Now(), err; err == nil {
			a.leader, a.doubted = lease.Annotations[certificateAnnotation], false
		}
	}
	switch {
	case certificate == a.leader:
		return nil
	case a.failure != nil && (a.doubted || a.leader == ""):
		return fmt.Errorf("read the Lease %s, which tells the gateway from a stranger: %w", a.config.Lease, a.failure)
	}
	return leader.ErrStandby
}

func (a *agent) doubt() {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.doubted = true
}
