// Package watch turns a live API server into observations.
//
// It runs one list-and-watch loop for each kind, and keeps no copy of any
// object: each is projected as it is decoded. Whatever it cannot see, it says
// as coverage, and it keeps trying until it can.
package watch

import (
	"cmp"
	"context"
	"fmt"
	"sync/atomic"
	"time"

	"k8s.io/client-go/rest"

	"github.com/rootspan/rootspan/internal/ingest/logtail"
	"github.com/rootspan/rootspan/internal/model/observation"
	"github.com/rootspan/rootspan/internal/model/redact"
	"github.com/rootspan/rootspan/internal/model/slim"
)

// Sink takes a batch of observations, which it must not keep. While it blocks,
// reading from the API server waits. An error means that the batch is lost.
type Sink func(context.Context, []observation.Observation) error

// Stats is a Watcher's own health.
type Stats struct {
	// Kinds is how many kinds are followed at present.
	Kinds int64
	// Lists counts the full lists that were read.
	Lists int64
	// LogRequests counts the log tails asked for, and LogsDropped those left
	// out to keep within the limits.
	LogRequests, LogsDropped int64
}

// Watcher observes one cluster. Run and Once may each be called once.
type Watcher struct {
	options  Options
	client   *client
	redactor *redact.Redactor
	slimmer  *slim.Slimmer
	pace     pace

	// inventories outlives a reading, as the slimmer's memory does. The catalog alone uses it.
	inventories map[string]*inventory // by scope.key()
	// catalogGaps holds the texts of the catalog's open gaps by subject, for a later reading to close.
	catalogGaps map[string]string

	kinds, lists, logRequests, logsDropped atomic.Int64

	tailer      atomic.Pointer[logtail.Tailer] // of the present reading
	hearsAgents atomic.Bool
}

// New returns a Watcher that has made no request yet.
func New(config *rest.Config, redactor *redact.Redactor, options Options) (*Watcher, error) {
	if err := options.Validate(); err != nil {
		return nil, err
	}
	client, err := newClient(config)
	if err != nil {
		return nil, fmt.Errorf("make a client for %s: %w", redactor.Text(config.Host), err)
	}
	options = options.withDefaults()
	pace := defaultPace
	pace.patience = options.Patience
	return &Watcher{
		options:     options,
		client:      client,
		redactor:    redactor,
		slimmer:     slim.New(redactor),
		pace:        pace,
		inventories: map[string]*inventory{},
	}, nil
}

// Stats returns the Watcher's own health. It may be called at any time.
func (w *Watcher) Stats() Stats {
	return Stats{
		Kinds:       w.kinds.Load(),
		Lists:       w.lists.Load(),
		LogRequests: w.logRequests.Load(),
		LogsDropped: w.logsDropped.Load(),
	}
}

// AwaitAgents promises a call of Supplied for each log that an agent sends.
// With ControllerLogsOnly, the Watcher then reads those that none sends in time.
func (w *Watcher) AwaitAgents() { w.hearsAgents.Store(true) }

// Supplied takes note of a log that came from a node's agent. It may be called at any time.
func (w *Watcher) Supplied(node string, log *observation.Log) {
	if tailer := w.tailer.Load(); tailer != nil {
		tailer.Supplied(node, log)
	}
}

// Run observes until ctx ends. No failure stops it: when the sink loses a
// batch, everything is listed afresh behind a HistoryLost coverage.
func (w *Watcher) Run(ctx context.Context, sink Sink) {
	defer w.client.close()
	var lost error
	retry := w.pace.backoff(w.pace.coreRetry)
	for ctx.Err() == nil {
		r := newReading(w)
		previous := lost
		began := time.Now()
		lost = r.run(ctx, w.shape(sink), func(ctx context.Context) error { return r.continuously(ctx, previous) })
		if lost == nil || time.Since(began) > w.pace.coreRetry {
			retry = w.pace.backoff(w.pace.coreRetry)
		}
		if lost != nil {
			sleep(ctx, retry.Step())
		}
	}
}

// Once lists everything, watches until window has passed since the core kinds
// came in, reads the logs that are called for, and returns. It fails if the
// API server does not answer or the sink does.
func (w *Watcher) Once(ctx context.Context, window time.Duration, sink Sink) error {
	defer w.client.close()
	r := newReading(w)
	r.listOnly = window == 0
	err := r.run(ctx, sink, func(ctx context.Context) error { return r.once(ctx, window) })
	return cmp.Or(err, ctx.Err())
}
