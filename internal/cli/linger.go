package cli

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/rootspan/rootspan/internal/engine"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/observation"
	"github.com/rootspan/rootspan/internal/model/phrase"
)

const (
	// defaultWindow catches a fight between controllers that answer each other at once.
	defaultWindow = 3 * time.Second
	// longestLinger covers two rounds against an autoscaler, which acts every 15 s, and stays within the minute
	// that assistants wait.
	longestLinger = 50 * time.Second
)

// liveRun feeds an engine from a cluster, and keeps the watch open while a fight is suspected and not yet proven.
type liveRun struct {
	mu     sync.Mutex
	judge  *engine.Engine
	status *progress
	// limit is when lingering ends, once it has begun.
	limit time.Time
}

func (r *liveRun) observe(_ context.Context, batch []observation.Observation) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, seen := range batch {
		r.judge.Observe(seen)
	}
	r.judge.Advance(time.Now().UTC())
	return nil
}

func (r *liveRun) linger() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	now := time.Now().UTC()
	if r.limit.IsZero() {
		r.limit = now.Add(longestLinger)
	}
	leads := r.judge.Leads(now)
	if len(leads) == 0 || now.After(r.limit) {
		return false
	}
	r.status.show("Watching %s for up to %s more, as it may be fought over", leads[0].Kind,
		phrase.Duration(r.limit.Sub(now)))
	return true
}

// report also says which suspicions the watch was too short to settle.
func (r *liveRun) report() (diagnosis.Report, error) {
	now := time.Now().UTC()
	leads := r.judge.Leads(now)
	report, err := r.judge.Report(now)
	for _, lead := range leads {
		report.Gaps = append(report.Gaps, diagnosis.Gap{Reason: string(observation.Skipped), Subject: lead.String(),
			Text: fmt.Sprintf("Several programs have just written %s. To see whether they undo each other, "+
				"watch for longer, as with --for 5m.", phrase.Object(lead))})
	}
	return report, err
}
