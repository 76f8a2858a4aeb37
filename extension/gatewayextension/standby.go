package gatewayextension

import (
	"context"
	"strings"
	"time"

	"google.golang.org/grpc"

	"github.com/rootspan/rootspan/internal/leader"
)

// The waits between tries double from firstWait, and add up to 2.5 s: within the exporter's usual timeout.
const (
	firstWait = 10 * time.Millisecond
	maxTries  = 9
)

// lookAgainAfter is how many refusals in a row show that the leader is not the one known.
const lookAgainAfter = 3

// passStandby repeats a call that met a standby, which the balancer sends to the
// next address. The exporter would do so too, but logs each refusal as a failure.
func passStandby(resolveAgain, doubtLeader func()) grpc.UnaryClientInterceptor {
	return func(
		ctx context.Context, method string, request, reply any,
		conn *grpc.ClientConn, invoke grpc.UnaryInvoker, options ...grpc.CallOption,
	) error {
		for try, wait := 1, firstWait; ; try, wait = try+1, 2*wait {
			err := invoke(ctx, method, request, reply, conn, options...)
			if err == nil || try == maxTries || !strings.Contains(err.Error(), leader.ErrStandby.Error()) {
				return err
			}
			if try == lookAgainAfter {
				resolveAgain()
			}
			if try >= lookAgainAfter {
				doubtLeader()
			}
			select {
			case <-time.After(wait):
			case <-ctx.Done():
				return err
			}
		}
	}
}
