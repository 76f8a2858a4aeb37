package watch

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"golang.org/x/time/rate"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/rootspan/rootspan/internal/logtail"
	"github.com/rootspan/rootspan/internal/observation"
)

const (
	queueLength = 2048
	maxBatch    = 256
	// maxBatchLogs keeps a batch well under the 4 MiB that a gRPC server takes.
	maxBatchLogs = 8
	// concurrentLists bounds the lists of other kinds than the core ones.
	concurrentLists = 12
	// deliverySubject is the gap that a lost batch opens.
	deliverySubject = "observations"
)

// round is one pass over the cluster: a listing of everything, and the watches
// that follow it. A lost batch or a resend ends it, and the next begins afresh.
type round struct {
	*Watcher
	listOnly bool

	queue     chan observation.Observation
	workers   sync.WaitGroup
	requests  *rate.Limiter
	listSlots chan struct{}
	server    *heartbeat
	catalog   *catalog
	first     *firstLists
	logs      *logtail.Tailer // nil where logs are off
}

func newRound(w *Watcher) *round {
	perSecond := w.options.RequestsPerSecond
	r := &round{
		Watcher:   w,
		queue:     make(chan observation.Observation, queueLength),
		requests:  rate.NewLimiter(rate.Limit(perSecond), max(1, int(3*perSecond))),
		listSlots: make(chan struct{}, concurrentLists),
		first:     newFirstLists(),
	}
	r.server, r.catalog = newHeartbeat(r), newCatalog(r)
	if !w.options.NoLogs {
		r.logs = logtail.New(logtail.Config{
			Open:              logtail.PreferFiles(w.options.LogDirectory, w.client.log),
			ControllersOnly:   w.options.ControllerLogsOnly,
			HearsAgents:       w.hearsAgents.Load,
			Emit:              r.send,
			Redactor:          w.redactor,
			Health:            w.options.Health,
			RequestsPerSecond: w.options.LogRequestsPerSecond,
			Requests:          &w.logRequests,
			Dropped:           &w.logsDropped,
		})
		w.tailer.Store(r.logs)
	}
	return r
}

// run delivers what plan and its workers send, until plan returns or the sink fails.
func (r *round) run(ctx context.Context, sink Sink, plan func(context.Context) error) error {
	working, stop := context.WithCancel(ctx)
	defer stop()
	var planErr error
	go func() {
		planErr = plan(working)
		stop()
		r.workers.Wait()
		close(r.queue)
	}()

	var sinkErr error
	batch := make([]observation.Observation, 0, maxBatch)
	for next := range r.queue {
		// What follows a lost batch is dropped too: a Listed among it would
		// say that the objects in that batch are gone.
		if batch = r.fill(append(batch[:0], next)); sinkErr == nil {
			if sinkErr = sink(ctx, batch); sinkErr != nil {
				stop()
			}
		}
		clear(batch)
	}
	return errors.Join(sinkErr, planErr)
}

// fill adds what is already queued, so that batches grow with load and nothing waits.
func (r *round) fill(batch []observation.Observation) []observation.Observation {
	for logs := 0; len(batch) < maxBatch && logs < maxBatchLogs && len(r.queue) > 0; {
		next := <-r.queue
		if next.Log != nil {
			logs++
		}
		batch = append(batch, next)
	}
	return batch
}

// send queues an observation. Once ctx has ended it queues nothing, so a
// worker's stream has no holes: it only stops.
func (r *round) send(ctx context.Context, o observation.Observation) {
	if ctx.Err() != nil {
		return
	}
	select {
	case r.queue <- o:
	case <-ctx.Done():
	}
}

func (r *round) cover(ctx context.Context, c observation.Coverage) {
	c.Subject, c.Text = r.redactor.Text(c.Subject), r.redactor.Text(c.Text)
	r.send(ctx, observation.Observation{Time: now(), Coverage: &c})
}

func (r *round) start(ctx context.Context) {
	if r.options.NoLogs {
		r.cover(ctx, observation.Coverage{Status: observation.Skipped, Subject: "pods/log",
			Text: "Logs are switched off, so a crash is judged by its exit code, termination message and events alone."})
	}
	if kinds := r.options.Kinds; len(kinds) > 0 {
		r.cover(ctx, observation.Coverage{Status: observation.Skipped, Subject: "other kinds",
			Text: fmt.Sprintf("Only %s are read, as asked. A cause in any other kind is not seen.", strings.Join(kinds, ", "))})
	}
	r.workers.Go(func() { r.server.run(ctx) })
	r.workers.Go(func() { r.catalog.run(ctx) })
}

// continuously is the plan of Run. It returns when a resend is due.
func (r *round) continuously(ctx context.Context, lost error) error {
	if lost != nil {
		r.cover(ctx, observation.Coverage{Status: observation.HistoryLost, Subject: deliverySubject,
			Text: fmt.Sprintf("Observations were lost on their way (%v). Everything is being listed again; the writes in between are not seen one by one.", lost)})
	}
	began := time.Now()
	r.start(ctx)
	await(ctx, r.first.core)
	select {
	case <-r.first.all:
	case <-time.After(r.pace.syncGrace):
	case <-ctx.Done():
	}
	r.cover(ctx, observation.Coverage{Status: observation.Synced})
	if r.logs != nil {
		r.workers.Go(func() { r.logs.Run(ctx, nil) })
	}
	await(ctx, r.first.all)
	if lost != nil {
		r.cover(ctx, observation.Coverage{Status: observation.Restored, Subject: deliverySubject})
	}
	if r.options.ResendInterval > 0 {
		sleep(ctx, pauseBeforeResend(r.options.ResendInterval, time.Since(began)))
	} else {
		<-ctx.Done()
	}
	return nil
}

// pauseBeforeResend begins the next listing early enough that a gateway which just
// missed the start of the last has all it needs within the interval: the rest of
// that listing, the pause, a whole listing, and time to read logs and to hold.
// A listing too slow for that still leaves the API server a third of the interval.
func pauseBeforeResend(interval, listing time.Duration) time.Duration {
	const toJudge = 30 * time.Second
	return max(interval-2*listing-toJudge, interval/3)
}

// once is the plan of Once.
func (r *round) once(ctx context.Context, window time.Duration) error {
	r.start(ctx)
	select {
	case <-r.first.core:
	case err := <-r.server.failures:
		return fmt.Errorf("the API server at %s cannot be read: %s", r.redactor.Text(r.client.host), r.redactor.Text(err.Error()))
	case <-ctx.Done():
	}
	watched := time.After(window)
	for _, namespace := range r.options.Namespaces {
		// A misspelt namespace lists as an empty one, which would pass for healthy.
		if _, err := r.client.namespaceUID(ctx, namespace); apierrors.IsNotFound(err) {
			return fmt.Errorf("there is no namespace %q; see those that there are: kubectl get namespaces", namespace)
		}
	}
	for _, s := range r.first.stragglers(ctx, r.pace.patience) {
		r.cover(ctx, s.unavailable(fmt.Errorf("its list was not in after %s", r.pace.patience)))
	}
	r.cover(ctx, observation.Coverage{Status: observation.Synced})
	if r.options.Linger != nil {
		watched = r.linger(ctx, watched)
	}
	if r.logs == nil {
		await(ctx, watched)
		return nil
	}
	r.logs.Run(ctx, watched)
	r.logs.Drain(ctx)
	return nil
}

// linger returns a channel that is ready once the window is over and Options.Linger wants no more.
func (r *round) linger(ctx context.Context, window <-chan time.Time) <-chan time.Time {
	over := make(chan time.Time)
	r.workers.Go(func() {
		defer close(over)
		// Where the lists outlasted the window, the pause lets the last of them reach the sink.
		more := sleep(ctx, time.Second/4) && await(ctx, window)
		for more && r.options.Linger() {
			more = sleep(ctx, time.Second)
		}
	})
	return over
}
