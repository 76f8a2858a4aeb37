package gatewayextension

import (
	"sync"

	"google.golang.org/grpc/resolver"
)

// lookup is a resolver that can be made to look its target up again. gRPC itself does so only when a connection
// breaks, so an agent that first looked while only the standby was ready would never learn of the leader.
// It serves one connection.
type lookup struct {
	resolver.Builder

	mu      sync.Mutex
	build   func() (resolver.Resolver, error) // nil while the connection has no resolver
	current resolver.Resolver
}

func (l *lookup) Build(
	target resolver.Target, conn resolver.ClientConn, options resolver.BuildOptions,
) (resolver.Resolver, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	build := func() (resolver.Resolver, error) { return l.Builder.Build(target, conn, options) }
	first, err := build()
	if err != nil {
		return nil, err
	}
	l.build, l.current = build, first
	return l, nil
}

// again replaces the resolver, since the one for DNS would put a further lookup off for up to 30 s.
func (l *lookup) again() {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.build == nil {
		return
	}
	if next, err := l.build(); err == nil {
		l.current.Close()
		l.current = next
	}
}

func (l *lookup) ResolveNow(options resolver.ResolveNowOptions) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.current.ResolveNow(options)
}

func (l *lookup) Close() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.current.Close()
	l.build = nil
}
