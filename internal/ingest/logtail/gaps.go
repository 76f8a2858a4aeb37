package logtail

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/rootspan/rootspan/internal/ingest/apifault"
	"github.com/rootspan/rootspan/internal/model/observation"
)

const (
	subject = "pods/log"
	// deniedFor is how long a namespace is left alone after a 403.
	deniedFor = 30 * time.Second
	// failureLasts is how long one kubelet's failure outweighs the others' answers.
	failureLasts = 5 * time.Minute
)

// gap is the latest request that failed.
type gap struct {
	pod       podName
	forbidden bool
	at        time.Time
}

func (t *Tailer) openGap(ctx context.Context, w *wanted, err error) {
	latest := &gap{pod: w.pod(), forbidden: apierrors.IsForbidden(err), at: time.Now()}
	t.mu.Lock()
	if latest.forbidden {
		maps.DeleteFunc(t.denied, func(_ string, until time.Time) bool { return until.Before(latest.at) })
		t.denied[w.Namespace] = latest.at.Add(deniedFor)
	}
	// A denial says more than a failure, and stays until it is lifted.
	news := t.gap == nil || latest.forbidden && !t.gap.forbidden
	if news || !t.gap.forbidden {
		t.gap = latest
	}
	t.mu.Unlock()

	switch {
	case !news:
	case latest.forbidden:
		t.cover(ctx, &observation.Coverage{Status: observation.Forbidden, Subject: subject, Text: fmt.Sprintf(
			`Access to logs in namespace %s is denied, so a crash is judged without them. `+
				`Grant this rule: {apiGroups: [""], resources: ["pods/log"], verbs: [get]}`, w.Namespace)})
	default:
		text := fmt.Sprintf("The log of %s/%s could not be read: %v. %s", w.Namespace, w.Pod, err, advice(err))
		t.cover(ctx, &observation.Coverage{
			Status: observation.Unavailable, Subject: subject, Text: t.config.Redactor.Text(text),
		})
	}
}

func advice(err error) string {
	if apierrors.IsTooManyRequests(err) {
		return apifault.Advice(err)
	}
	return "The API server has to reach the kubelet of that pod's node."
}

// closeGap closes the open gap, if reading w shows that it is over.
func (t *Tailer) closeGap(ctx context.Context, w *wanted) {
	t.mu.Lock()
	over := t.gap != nil && t.gap.disprovedBy(w)
	if over {
		t.gap = nil
	}
	t.mu.Unlock()
	if over {
		t.cover(ctx, &observation.Coverage{Status: observation.Restored, Subject: subject})
	}
}

func (g *gap) disprovedBy(w *wanted) bool {
	if g.forbidden {
		return g.pod.namespace == w.Namespace
	}
	return g.pod == w.pod() || time.Since(g.at) > failureLasts
}

// reportUnread names how many workloads a one-shot run had no budget for.
func (t *Tailer) reportUnread(ctx context.Context) {
	t.mu.Lock()
	unread := 0
	for w := range t.queue.workloads {
		if w.served == 0 && slices.ContainsFunc(w.waiting, func(r *wanted) bool { return r.reason != suspected }) {
			unread++
		}
		t.config.Dropped.Add(int64(len(w.waiting)))
	}
	t.mu.Unlock()
	if unread > 0 {
		t.cover(ctx, &observation.Coverage{Status: observation.Skipped, Subject: subject, Text: fmt.Sprintf(
			"One run reads at most %d logs in %s, which left those of %d workloads unread. "+
				"Narrow it to a namespace to read them.", drainRequests, drainTime, unread)})
	}
}

func (t *Tailer) cover(ctx context.Context, c *observation.Coverage) {
	t.config.Emit(ctx, observation.Observation{Time: time.Now().UTC(), Coverage: c})
}
