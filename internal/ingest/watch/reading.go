package watch

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/time/rate"

	"github.com/rootspan/rootspan/internal/ingest/logtail"
	"github.com/rootspan/rootspan/internal/model/observation"
)

const (
	queueLength = 2048
	maxBatch    = 256
	// maxBatchLogs keeps a batch well under the 4 MiB that a gRPC server takes.
	maxBatchLogs = 8
	// deliverySubject is the gap that a lost batch opens.
	deliverySubject = "observations"
)

// A reading is one pass over the cluster: a listing of everything, and the watches
// that follow it. A lost batch or a resend ends it, and the next begins afresh.
type reading struct {
	*Watcher
	listOnly bool

	queue     chan observation.Observation
	workers   sync.WaitGroup
	requests  *rate.Limiter
	listSlots *slots
	server    *heartbeat
	catalog   *catalog
	first     *firstLists
	logs      *logtail.Tailer // nil where logs are off

	// The latest times at which a list brought something, finished or stalled, and at which the connections
	// were dropped.
	listProgress, listFinished, listStalled, reconnected moment

	delivering atomic.Int64 // lists that are held up by the sink, and not by the server
	emptyKinds atomic.Int64 // watches of kinds with no objects
	allPaged   atomic.Bool  // the server, or the way to it, does not stream lists
}

func newReading(w *Watcher) *reading {
	perSecond := w.options.RequestsPerSecond
	r := &reading{
		Watcher:   w,
		queue:     make(chan observation.Observation, queueLength),
		requests:  rate.NewLimiter(rate.Limit(perSecond), max(1, int(3*perSecond))),
		listSlots: newSlots(),
		first:     newFirstLists(),
	}
	r.server, r.catalog = newHeartbeat(r), newCatalog(r)
	if !w.options.NoLogs {
		r.logs = logtail.New(logtail.Config{
			Open:              logtail.PreferFiles(w.options.LogDirectory, w.client.log),
			ControllersOnly:   w.options.ControllerLogsOnly,
			ReadyPods:         w.options.Node == "",
			AskedAbout:        w.options.AskedAbout,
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
func (r *reading) run(ctx context.Context, sink Sink, plan func(context.Context) error) error {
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
		// Waking the pipeline costs more than an update does, so those that follow closely go together.
		if clear(batch); len(r.queue) == 0 {
			sleep(working, r.pace.batchGap)
		}
	}
	return errors.Join(sinkErr, planErr)
}

// fill adds what is already queued, so that batches grow with load.
func (r *reading) fill(batch []observation.Observation) []observation.Observation {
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
func (r *reading) send(ctx context.Context, o observation.Observation) {
	if ctx.Err() != nil {
		return
	}
	select {
	case r.queue <- o:
	case <-ctx.Done():
	}
}

func (r *reading) cover(ctx context.Context, c observation.Coverage) {
	c.Subject, c.Text = r.redactor.Text(c.Subject), r.redactor.Text(c.Text)
	r.send(ctx, observation.Observation{Time: now(), Coverage: &c})
}

func (r *reading) start(ctx context.Context) {
	if r.options.NoLogs {
		r.cover(ctx, observation.Coverage{Status: observation.Skipped, Subject: "pods/log",
			Text: "Logs are switched off, " +
				"so a crash is judged by its exit code, termination message and events alone."})
	}
	if kinds := r.options.Kinds; len(kinds) > 0 {
		r.cover(ctx, observation.Coverage{Status: observation.Skipped, Subject: "other kinds",
			Text: fmt.Sprintf("Only %s are read, as asked. A cause in any other kind is not seen.",
				strings.Join(kinds, ", "))})
	}
	r.workers.Go(func() { r.server.run(ctx) })
	r.workers.Go(func() { r.catalog.run(ctx) })
}

// continuously is the plan of Run. It returns when a resend is due.
func (r *reading) continuously(ctx context.Context, lost error) error {
	if lost != nil {
		r.cover(ctx, observation.Coverage{Status: observation.HistoryLost, Subject: deliverySubject,
			Text: fmt.Sprintf("Observations were lost on their way (%v). "+
				"Everything is being listed again; the writes in between are not seen one by one.", lost)})
	}
	began := time.Now()
	r.start(ctx)
	await(ctx, r.first.core)
	if r.options.SyncAll {
		await(ctx, r.first.all)
	}
	select {
	case <-r.first.all:
	case <-time.After(r.pace.syncGrace):
	case <-ctx.Done():
	}
	r.cover(ctx, observation.Coverage{Status: observation.Synced})
	if r.logs != nil {
		r.workers.Go(func() { r.logs.Run(ctx, nil) })
	}
	if r.options.PodUsage {
		r.workers.Go(func() { r.pollUsage(ctx) })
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
