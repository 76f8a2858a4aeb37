package wire

import (
	"context"

	"github.com/rootspan/rootspan/internal/model/observation"
)

// Listener is a gateway's own receiver, which learns from the processor what logs its agents have sent.
// Neither method may block.
type Listener interface {
	// Attach says that a processor will call Heard. One in another collector never does.
	Attach()
	Heard(source string, log *observation.Log)
}

type listenerKey struct{}

// WithListener offers a listener to whoever consumes logs under the returned context.
func WithListener(ctx context.Context, l Listener) context.Context {
	return context.WithValue(ctx, listenerKey{}, l)
}

// ListenerIn returns the listener on offer in a context, or nil.
func ListenerIn(ctx context.Context) Listener {
	l, _ := ctx.Value(listenerKey{}).(Listener)
	return l
}
