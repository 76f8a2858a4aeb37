package logtail

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/rootspan/rootspan/internal/model/observation"
	"github.com/rootspan/rootspan/internal/model/phrase"
)

const (
	agentsSubject = "logs from agents"
	// agentPatience is within the engine's hold, so that a crash still opens with its log.
	agentPatience = 10 * time.Second
	// agentPause is how long a working agent may hold a log back because its workload's allowance is used up.
	agentPause = allowanceEvery + agentPatience
	// missedFor outlasts the kubelet's back-off, so that the gap stays open from one crash to the next.
	missedFor = 10 * time.Minute
)

// agents is what a gateway knows of the agents that read logs for it. It holds a node for at most missedFor.
type agents struct {
	began time.Time
	// heard is when each node's agent last sent a log, and missed when it last failed to.
	heard, missed map[string]time.Time
	// told holds the nodes that the open gap names.
	told  []string
	swept time.Time
}

func newAgents() *agents {
	return &agents{
		began: time.Now().Truncate(time.Second), heard: map[string]time.Time{}, missed: map[string]time.Time{},
	}
}

// Supplied takes note of a log that came from a node's agent. It makes no request.
func (t *Tailer) Supplied(node string, log *observation.Log) {
	t.mu.Lock()
	defer t.mu.Unlock()
	now, name := time.Now(), podName{log.Object.Namespace, log.Object.Name}
	w := t.pods.byName[name.namespace].Get(name.name).workload
	if w == nil {
		return
	}
	t.agents.heard[node] = now
	delete(t.agents.missed, node)
	request := Request{Namespace: name.namespace, Pod: name.name, Container: log.Container}
	t.pods.markRead(&wanted{Request: request, reason: supplied, run: log.Started}, now)
	// The agent too reads only a few of the pods that fail alike.
	t.queue.cancel(w, func(r *wanted) bool {
		isOfEarlierRun := r.Pod == name.name && !log.Started.IsZero() && log.Started.Before(r.started)
		served := r.node == node && r.Container == log.Container && !isOfEarlierRun
		if served {
			// Mark it as a read of the previous log, since such a read cannot have lost a race with the restart.
			r.Previous = r.reason == crashed
			t.pods.markRead(r, now)
		}
		return served
	})
}

// awaitAgent puts a request off until its node's agent has had time to send the log. It returns false if
// the agent sent it before our own watch asked for it.
func (t *Tailer) awaitAgent(w *wanted, node string) bool {
	now := time.Now()
	sent := t.pods.reads[w.pod()][readKey{w.Container, supplied}]
	if sent.run.Equal(w.started) && now.Sub(sent.at) < agentPatience {
		w.Previous = w.reason == crashed
		t.pods.markRead(w, now)
		return false
	}
	w.node, w.backlog = node, w.run.Before(t.agents.began)
	if w.due = w.due.Add(agentPatience); w.due.Before(now) {
		w.due = now.Add(agentPatience)
	}
	return node != ""
}

// leftToAgent reports whether a log is left to its node's agent. That is so while the agent is seen to work,
// and also if we have no way to hear from agents.
func (t *Tailer) leftToAgent(w *wanted, now time.Time) bool {
	return w.node != "" && (!t.config.HearsAgents() || !w.backlog && now.Sub(t.agents.heard[w.node]) < agentPause)
}

// missedAgent notes that an agent failed to send a log that was there to be read. An empty log does not count.
func (t *Tailer) missedAgent(w *wanted) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if w.node != "" && !w.backlog {
		t.agents.missed[w.node] = time.Now()
	}
}

// reportAgents opens, rewords or closes the gap of the nodes whose logs the gateway has had to read.
func (t *Tailer) reportAgents(ctx context.Context, now time.Time) {
	switch nodes, news := t.missedNodes(now); {
	case !news:
	case len(nodes) == 0:
		t.cover(ctx, &observation.Coverage{Status: observation.Restored, Subject: agentsSubject})
	default:
		t.cover(ctx, &observation.Coverage{Status: observation.Unavailable, Subject: agentsSubject, Text: fmt.Sprintf(
			"No agent sent the log of a failing container on %s (%s), "+
				"so the gateway reads those through the API server, %s late. "+
				"Check that an agent runs there and can reach the gateway.",
			phrase.Count(len(nodes), "node"), phrase.List(nodes), phrase.Duration(agentPatience))})
	}
}

func (t *Tailer) missedNodes(now time.Time) (nodes []string, news bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	a := t.agents
	if !t.config.ControllersOnly || now.Sub(a.swept) < time.Second {
		return nil, false
	}
	// The tailer of an earlier reading may have left the gap open.
	first := a.swept.IsZero()
	a.swept = now
	for _, times := range []map[string]time.Time{a.heard, a.missed} {
		maps.DeleteFunc(times, func(_ string, at time.Time) bool { return now.Sub(at) > missedFor })
	}
	nodes = slices.Sorted(maps.Keys(a.missed))
	news, a.told = first || !slices.Equal(nodes, a.told), nodes
	return nodes, news
}
