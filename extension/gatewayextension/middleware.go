package gatewayextension

import (
	"context"
	"strings"
	"time"

	"go.opentelemetry.io/collector/component"
	"go.opentelemetry.io/collector/extension/extensionmiddleware"
	"google.golang.org/grpc"
	"google.golang.org/grpc/resolver"

	"github.com/rootspan/rootspan/internal/leader"
)

// The waits between tries double from firstWait, and add up to 2.5 s: within the exporter's usual timeout.
const (
	firstWait = 10 * time.Millisecond
	maxTries  = 9
)

// lookAgainAfter is how many refusals in a row show that the leader's address is not among those known.
const lookAgainAfter = 3

type middleware struct {
	component.StartFunc
	component.ShutdownFunc
}

var _ extensionmiddleware.GRPCClient = (*middleware)(nil)

func (*middleware) GetGRPCClientOptions(context.Context) ([]grpc.DialOption, error) {
	return dialOptions(resolver.Get("dns")), nil
}

func dialOptions(names resolver.Builder) []grpc.DialOption {
	gateways := &lookup{Builder: names}
	return []grpc.DialOption{grpc.WithResolvers(gateways), grpc.WithChainUnaryInterceptor(gateways.passStandby)}
}

// passStandby repeats a call that a standby refused, which the balancer sends to the
// next address. The exporter would do so too, but logs each refusal as a failure.
func (l *lookup) passStandby(ctx context.Context, method string, request, reply any, conn *grpc.ClientConn, invoke grpc.UnaryInvoker, options ...grpc.CallOption) error {
	for try, wait := 1, firstWait; ; try, wait = try+1, 2*wait {
		err := invoke(ctx, method, request, reply, conn, options...)
		if err == nil || try == maxTries || !strings.Contains(err.Error(), leader.ErrStandby.Error()) {
			return err
		}
		if try == lookAgainAfter {
			l.again()
		}
		select {
		case <-time.After(wait):
		case <-ctx.Done():
			return err
		}
	}
}
