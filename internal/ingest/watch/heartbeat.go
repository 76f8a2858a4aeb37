package watch

import (
	"bytes"
	"context"
	"errors"
	"sync"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/rootspan/rootspan/internal/ingest/apifault"
	"github.com/rootspan/rootspan/internal/model/observation"
)

// heartbeat says whether the API server answers. While it does not, the loops
// wait here, so that an outage costs one request at a time, not one per kind.
type heartbeat struct {
	*reading
	doubts   chan struct{}
	failures chan error // holds the first failure that nobody has read

	mu     sync.Mutex
	up     chan struct{} // closed while the server answers
	probed chan struct{} // closed after the next probe that has not yet begun
}

func newHeartbeat(r *reading) *heartbeat {
	return &heartbeat{
		reading:  r,
		doubts:   make(chan struct{}, 1),
		failures: make(chan error, 1),
		up:       make(chan struct{}),
		probed:   make(chan struct{}),
	}
}

// confirm asks for an early probe, and reports whether the server answered it.
func (h *heartbeat) confirm(ctx context.Context) bool {
	h.mu.Lock()
	probed := h.probed
	h.mu.Unlock()
	nudge(h.doubts)
	await(ctx, probed)
	h.mu.Lock()
	defer h.mu.Unlock()
	return closed(h.up)
}

// awaitUp reports whether the server answered before ctx ended.
func (h *heartbeat) awaitUp(ctx context.Context) bool {
	h.mu.Lock()
	up := h.up
	h.mu.Unlock()
	return await(ctx, up)
}

func (h *heartbeat) returnsWithin(ctx context.Context, d time.Duration) bool {
	ctx, cancel := context.WithTimeout(ctx, d)
	defer cancel()
	return h.awaitUp(ctx)
}

// setUp records whether the server answers, and reports whether that has changed.
func (h *heartbeat) setUp(up bool) bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	switch {
	case up == closed(h.up):
		return false
	case up:
		close(h.up)
	default:
		h.up = make(chan struct{})
	}
	return true
}

func closed(c <-chan struct{}) bool {
	select {
	case <-c:
		return true
	default:
		return false
	}
}

func (h *heartbeat) run(ctx context.Context) {
	var told time.Time
	for ctx.Err() == nil {
		h.mu.Lock()
		probed := h.probed
		h.probed = make(chan struct{})
		h.mu.Unlock()
		version, err := h.probe(ctx)
		if err != nil && sleep(ctx, h.pace.firstRetry) { // one dropped connection is no outage
			if errors.Is(err, context.DeadlineExceeded) {
				h.reconnect()
			}
			version, err = h.probe(ctx)
		}
		if h.setUp(err == nil) || time.Since(told) >= h.pace.heartbeat {
			h.cover(ctx, h.verdict(version, err))
			told = time.Now()
		}
		close(probed)
		if err != nil {
			h.fail(explained(err))
			sleep(ctx, 2*h.pace.firstRetry)
			continue
		}
		select {
		case <-h.doubts:
			sleep(ctx, h.pace.firstRetry) // one probe serves all who doubt meanwhile
		case <-time.After(h.pace.heartbeat - time.Since(told)):
		case <-ctx.Done():
		}
	}
}

func (h *heartbeat) fail(err error) {
	select {
	case h.failures <- err:
	default:
	}
}

func (h *heartbeat) verdict(version string, err error) observation.Coverage {
	// It must outlast a missed beat and a probe that times out twice.
	validFor := 2*h.pace.heartbeat + 30*time.Second
	if err != nil {
		return observation.Coverage{
			Status: observation.Unreachable, Subject: h.client.host, Text: err.Error(),
			Node: h.options.Node, ValidFor: validFor,
		}
	}
	return observation.Coverage{
		Status: observation.Alive, ServerVersion: version, Node: h.options.Node, ValidFor: validFor,
	}
}

// explainedError is a probe's failure whose text already says what is wrong, and needs no advice added.
type explainedError string

func (e explainedError) Error() string { return string(e) }

func explained(err error) error {
	if _, plain := errors.AsType[explainedError](err); plain {
		return err
	}
	return errors.New(apifault.Explain(err))
}

// probe returns the server's version, if the server can be read.
func (h *heartbeat) probe(ctx context.Context) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, h.pace.probe)
	defer cancel()
	info, err := h.client.discovery.ServerVersionWithContext(ctx)
	switch {
	case apierrors.IsForbidden(err), apierrors.IsNotFound(err), apierrors.IsTooManyRequests(err):
		return "", nil // a refusal is an answer
	case errors.Is(err, context.DeadlineExceeded) && h.listProgress.within(h.pace.probe):
		return "", nil // a large list fills a slow link
	case apierrors.IsUnauthorized(err):
		return "", explainedError("it answers 401 Unauthorized: the credentials are wrong or have expired")
	case err != nil:
		return "", err
	}
	// A server that has lost etcd still tells its version, and keeps its
	// watches open and silent. One that is starting denies what RBAC allows.
	// Any other failing check leaves it readable.
	checks, _ := h.client.get("/readyz").DoRaw(ctx)
	switch {
	case bytes.Contains(checks, []byte("[-]etcd")):
		return "", explainedError("it answers, but cannot reach etcd: /readyz says that its etcd check failed")
	case bytes.Contains(checks, []byte("[-]informer-sync")):
		return "", explainedError("it is still starting: /readyz says that its informer-sync check failed")
	}
	return info.GitVersion, nil
}
