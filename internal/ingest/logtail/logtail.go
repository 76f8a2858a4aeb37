// Package logtail decides which container logs are worth reading, and reads
// them within a budget.
//
// It reads the run that crashed, containers that run and stay unready, the
// controller of an object that makes no progress, and the ready pods beside a
// change or a failure, which may be failing their work. Each workload has a small
// allowance and workloads take turns, so a storm costs no more requests than
// the rate allows, and one large workload cannot crowd out the others.
package logtail

import (
	"context"
	"io"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/time/rate"

	"github.com/rootspan/rootspan/internal/knowledge/health"
	"github.com/rootspan/rootspan/internal/model/observation"
	"github.com/rootspan/rootspan/internal/model/redact"
)

const (
	// burst lets the first failures of an incident be read at once.
	burst = 20
	// concurrency keeps one kubelet that hangs from holding up the rest.
	concurrency = 8
	tick        = 200 * time.Millisecond

	// A one-shot run has no rate, but a budget of requests and of time.
	drainRequests = 200
	drainTime     = 20 * time.Second
)

// Request names the end of one container's log.
type Request struct {
	Namespace, Pod, Container string
	Previous                  bool
	Lines                     int
	// Timestamps asks for the time of each line, which tells a present error from an old one.
	Timestamps bool
	// Attempt numbers the run that is meant, from 0. It is 0 for a controller, which only the API server is asked for.
	Attempt int32
}

// Config is what a Tailer needs.
type Config struct {
	// Open fails with the API server's status error where there is one.
	Open              func(context.Context, Request) (io.ReadCloser, error)
	Emit              func(context.Context, observation.Observation)
	Redactor          *redact.Redactor
	RequestsPerSecond float64
	// ControllersOnly leaves the containers that fail or stay unready to agents. While
	// HearsAgents is true, those whose log is not Supplied in time are read all the same.
	ControllersOnly bool
	HearsAgents     func() bool
	// ReadyPods also reads ready pods that are under suspicion. It needs sight of more than one node's pods.
	ReadyPods bool
	// AskedAbout names the workloads or pods that come before all other ready ones.
	AskedAbout []string
	// Health says how an object is doing. By default its status is read by convention.
	Health func(*observation.Object) health.Verdict
	// Requests and Dropped count the tails asked for, and those left out.
	Requests, Dropped *atomic.Int64
}

// Tailer reads the logs that observations call for. It is safe for concurrent use.
type Tailer struct {
	config Config

	mu       sync.Mutex
	pods     *pods
	queue    *queue
	suspects *suspects
	rechecks *rechecks
	agents   *agents
	gap      *gap // the one that is open, if any
	// denied holds when each namespace's logs may be tried again.
	denied map[string]time.Time
}

// New returns a Tailer that has seen nothing.
func New(config Config) *Tailer {
	return &Tailer{
		config: config, pods: newPods(), queue: newQueue(config.Dropped),
		suspects: newSuspects(config.Health), agents: newAgents(), rechecks: newRechecks(),
		denied: map[string]time.Time{},
	}
}

// Observe takes note of an observation. It makes no request.
func (t *Tailer) Observe(o observation.Observation) {
	t.mu.Lock()
	defer t.mu.Unlock()
	switch {
	case o.State != nil && o.State.Pod != nil:
		t.observePod(o.Time, o.State)
	case o.Gone != nil && o.Gone.Kind == "Pod" && o.Gone.Group() == "":
		t.forgetPod(podName{o.Gone.Namespace, o.Gone.Name})
	default:
		t.suspects.observe(o)
		if t.config.ReadyPods {
			t.rechecks.observe(o)
		}
	}
}

// Run reads logs as they fall due, until ctx ends or until fires, which may be
// nil. In the second case it lets the reads that have begun finish.
func (t *Tailer) Run(ctx context.Context, until <-chan time.Time) {
	var readers sync.WaitGroup
	defer readers.Wait()
	limiter := rate.NewLimiter(rate.Limit(t.config.RequestsPerSecond), burst)
	slots := make(chan struct{}, concurrency)
	ticker := time.NewTicker(tick)
	defer ticker.Stop()
	for {
		now := time.Now()
		t.queueControllers(now)
		t.queueRechecks(now)
		t.reportAgents(ctx, now)
		for len(slots) < concurrency && limiter.TokensAt(now) >= 1 {
			next := t.take(now)
			if next == nil {
				break
			}
			limiter.AllowN(now, 1)
			slots <- struct{}{}
			readers.Go(func() {
				t.finish(ctx, next, t.read(ctx, ctx, next))
				<-slots
			})
		}
		select {
		case <-ticker.C:
		case <-until:
			return
		case <-ctx.Done():
			return
		}
	}
}

// Drain reads, once, every log that is called for or soon would be.
func (t *Tailer) Drain(ctx context.Context) {
	limited, cancel := context.WithTimeout(ctx, drainTime)
	defer cancel()
	soon := time.Now().Add(grace)
	t.queueControllers(soon)
	t.queueAllReady(soon)
	var readers sync.WaitGroup
	var budget atomic.Int64
	budget.Store(drainRequests)
	for range concurrency {
		readers.Go(func() {
			for limited.Err() == nil && budget.Add(-1) >= 0 {
				next := t.take(soon)
				if next == nil {
					budget.Add(1)
					return
				}
				if err := t.read(limited, ctx, next); err != nil {
					t.openGap(ctx, next, err)
				}
			}
		})
	}
	readers.Wait()
	if limited.Err() != nil || budget.Load() < 0 {
		t.reportUnread(ctx)
	}
}

// take returns the request whose turn it is, if any is due.
func (t *Tailer) take(now time.Time) *wanted {
	t.mu.Lock()
	defer t.mu.Unlock()
	next := t.queue.take(now, func(w *wanted) bool {
		return !t.denied[w.Namespace].After(now) && !t.leftToAgent(w, now) && t.rechecks.allows(w, now)
	})
	if next != nil {
		t.rechecks.took(next, now)
		t.pods.markRead(next, time.Now())
	}
	return next
}

// finish queues a request again if it failed, or if its container goes on logging.
func (t *Tailer) finish(ctx context.Context, w *wanted, err error) {
	if ctx.Err() != nil {
		return
	}
	if err != nil {
		t.openGap(ctx, w, err)
	} else {
		t.closeGap(ctx, w)
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if w.repeat(time.Now(), err) && t.pods.stillWanted(w) {
		t.queue.put(w)
	}
}
