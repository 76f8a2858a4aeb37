package apifault

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"time"
)

// StallError is a request that was given up because nothing arrived.
type StallError struct {
	After time.Duration
	// Midway is set where a part of the body had come.
	Midway bool
}

func (e *StallError) Error() string {
	if e.Midway {
		return fmt.Sprintf("the answer stopped partway, and timed out after %s more", e.After.Round(time.Second))
	}
	return fmt.Sprintf("the request timed out, with no answer in %s", e.After.Round(time.Second))
}

// Stalled reports whether err is a StallError.
func Stalled(err error) bool {
	_, stalled := errors.AsType[*StallError](err)
	return stalled
}

// Patience limits how long a request may wait for its next bytes. Unlike a
// deadline it lets a long answer finish, and does not count the time in which
// the reader is busy.
type Patience struct {
	// Idle is the longest wait.
	Idle time.Duration
	// NotBefore, if set, is when waiting begins to count: a watch may be quiet until it is due to end.
	NotBefore time.Time
	// Progress, if set, is called whenever a part of a successful answer arrives.
	Progress func()
}

func (p Patience) limit() time.Duration { return p.Idle + max(0, time.Until(p.NotBefore)) }

type patienceKey struct{}

// WithPatience returns a context whose requests a Guard limits by p.
func WithPatience(ctx context.Context, p Patience) context.Context {
	return context.WithValue(ctx, patienceKey{}, p)
}

// Guard wraps a transport, and fails a request with a StallError when its Patience runs out.
func Guard(next http.RoundTripper) http.RoundTripper { return guard{next} }

type guard struct{ next http.RoundTripper }

// WrappedRoundTripper lets client-go reach the connections.
func (g guard) WrappedRoundTripper() http.RoundTripper { return g.next }

func (g guard) RoundTrip(request *http.Request) (*http.Response, error) {
	patience, limited := request.Context().Value(patienceKey{}).(Patience)
	if !limited {
		return g.next.RoundTrip(request)
	}
	ctx, cancel := context.WithCancel(request.Context())
	limit := patience.limit()
	timer := time.AfterFunc(limit, cancel)
	response, err := g.next.RoundTrip(request.WithContext(ctx))
	if expired := !timer.Stop(); expired {
		if err == nil {
			_ = response.Body.Close() // it was cancelled already
		}
		return nil, &StallError{After: limit}
	}
	if err != nil {
		cancel()
		return nil, err
	}
	if response.StatusCode != http.StatusOK {
		patience.Progress = nil
	}
	response.Body = &guardedBody{ReadCloser: response.Body, patience: patience, timer: timer, cancel: cancel}
	return response, nil
}

type guardedBody struct {
	io.ReadCloser
	patience Patience
	timer    *time.Timer // runs only during a Read
	cancel   context.CancelFunc
	begun    bool
	stall    *StallError
}

func (b *guardedBody) Read(p []byte) (int, error) {
	if b.stall != nil {
		return 0, b.stall
	}
	limit := b.patience.limit()
	b.timer.Reset(limit)
	n, err := b.ReadCloser.Read(p)
	if expired := !b.timer.Stop(); expired && !errors.Is(err, io.EOF) {
		b.stall = &StallError{After: limit, Midway: b.begun}
		return n, b.stall
	}
	if b.begun = b.begun || n > 0; n > 0 && b.patience.Progress != nil {
		b.patience.Progress()
	}
	return n, err
}

func (b *guardedBody) Close() error {
	defer b.cancel()
	return b.ReadCloser.Close()
}
