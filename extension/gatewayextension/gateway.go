package gatewayextension

import (
	"context"
	"crypto/ed25519"
	"crypto/rand"
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"slices"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
	"go.opentelemetry.io/collector/component"
	"go.opentelemetry.io/collector/extension/extensionmiddleware"
	"go.uber.org/zap"
	"golang.org/x/time/rate"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/rootspan/rootspan/internal/leader"
)

const (
	// certificateAnnotation is where the Lease has the SHA-256 of the leader's certificate.
	certificateAnnotation = "rootspan.io/gateway-certificate"

	// A token is checked again after trustFor, or after trustInOutage if the API server does not answer.
	trustFor      = 5 * time.Minute
	trustInOutage = time.Hour
	// maxTokens is two for each of 5,000 agents.
	maxTokens = 10000
	// reviewsPerSecond keeps a stranger from reaching the API server through the gateway at any speed.
	reviewsPerSecond = 50
)

// gateway is the side of a receiver.
type gateway struct {
	config      *Config
	logger      *zap.Logger
	api         *apiServer
	certificate tls.Certificate
	reviews     *rate.Limiter
	// checked has when each agent's token, by its hash, was last found good.
	checked *lru.Cache[[sha256.Size]byte, time.Time]
}

var _ extensionmiddleware.GRPCServer = (*gateway)(nil)

func (g *gateway) Start(_ context.Context, host component.Host) error {
	election, err := leader.Find(host, *g.config.Leader)
	if err != nil {
		return err
	}
	if g.api, err = connect(g.config.Kubeconfig); err != nil {
		return err
	}
	if g.certificate, err = newCertificate(); err != nil {
		return fmt.Errorf("make a certificate: %w", err)
	}
	election.Annotate(certificateAnnotation, digest(g.certificate.Certificate[0]))
	g.reviews = rate.NewLimiter(reviewsPerSecond, 4*reviewsPerSecond)
	g.checked, err = lru.New[[sha256.Size]byte, time.Time](maxTokens)
	return err
}

func (g *gateway) Shutdown(context.Context) error {
	g.api.close()
	return nil
}

// newCertificate needs no name or dates, since agents know it by its digest.
func newCertificate() (tls.Certificate, error) {
	public, private, err := ed25519.GenerateKey(rand.Reader)
	if err != nil {
		return tls.Certificate{}, err
	}
	der, err := x509.CreateCertificate(rand.Reader, &x509.Certificate{}, &x509.Certificate{}, public, private)
	return tls.Certificate{Certificate: [][]byte{der}, PrivateKey: private}, err
}

func digest(certificate []byte) string { return fmt.Sprintf("%x", sha256.Sum256(certificate)) }

func (g *gateway) GetGRPCServerOptions(context.Context) ([]grpc.ServerOption, error) {
	encrypted := credentials.NewTLS(&tls.Config{
		Certificates: []tls.Certificate{g.certificate}, MinVersion: tls.VersionTLS13,
	})
	return []grpc.ServerOption{grpc.Creds(encrypted), grpc.ChainUnaryInterceptor(
		func(ctx context.Context, request any, _ *grpc.UnaryServerInfo, handle grpc.UnaryHandler) (any, error) {
			if err := g.admit(ctx); err != nil {
				return nil, err
			}
			return handle(ctx, request)
		})}, nil
}

func (g *gateway) admit(ctx context.Context) error {
	given := metadata.ValueFromIncomingContext(ctx, "authorization")
	if len(given) != 1 {
		return status.Error(codes.Unauthenticated,
			"only rootspan's agents may send here, with their ServiceAccount's token")
	}
	token := sha256.Sum256([]byte(given[0]))
	last, _ := g.checked.Get(token)
	if time.Since(last) < trustFor {
		return nil
	}
	err := g.review(ctx, given[0])
	switch code := status.Code(err); {
	case code == codes.OK:
		g.checked.Add(token, time.Now())
	case code != codes.Unavailable:
		g.checked.Remove(token)
	case time.Since(last) < trustInOutage:
		return nil
	}
	return err
}

func (g *gateway) review(ctx context.Context, authorization string) error {
	if !g.reviews.Allow() {
		return status.Error(codes.Unavailable, "too many new tokens to check")
	}
	switch user, err := g.api.userOf(ctx, authorization); {
	case apierrors.IsUnauthorized(err):
		return status.Error(codes.Unauthenticated, "the API server does not know this token")
	case err != nil:
		g.logger.Warn("Cannot check an agent's token", zap.Error(err))
		return status.Error(codes.Unavailable, "the gateway cannot ask the API server whose token this is")
	case !slices.Contains(g.config.Agents, user):
		return status.Errorf(codes.PermissionDenied, "%s is not among the gateway's agents", user)
	}
	return nil
}
