package logtail

import (
	"strings"
	"time"

	"github.com/rootspan/rootspan/internal/ingest/nametable"
	"github.com/rootspan/rootspan/internal/model/observation"
)

const (
	// grace is how long a container may be unready, or an object wait, before a log is read.
	grace = 20 * time.Second
	// restartRace is how long a dead container is left alone: its first restart
	// is immediate, and turns the log that we want into the previous one.
	restartRace = time.Second
	// recently is how long a crash stays of interest once its container is ready again.
	recently = time.Hour

	podLines        = 300
	controllerLines = 1000
)

type podName struct{ namespace, name string }

// pods remembers each pod's workload, and which runs were read.
type pods struct {
	byName    map[string]*nametable.Table[pod] // by namespace
	workloads map[string]*workload
	// reads holds, for failing pods only, the latest read of each container.
	reads map[podName]map[readKey]read
}

type pod struct {
	workload *workload
	running  bool
	ready    bool
}

type workload struct {
	share
	key, namespace string
	pods           int
	profile        profile
	// spec is that of its first pod. controlled is when its log was last read as that of a controller.
	spec       *observation.PodSpec
	batch      bool
	controlled time.Time
}

type readKey struct {
	container string
	reason    reason
}

type read struct {
	run, at  time.Time
	previous bool
}

func newPods() *pods {
	return &pods{
		byName:    map[string]*nametable.Table[pod]{},
		workloads: map[string]*workload{},
		reads:     map[podName]map[readKey]read{},
	}
}

func (p *pods) add(o *observation.Object) *workload {
	if p.byName[o.Namespace] == nil {
		p.byName[o.Namespace] = &nametable.Table[pod]{}
	}
	known := p.byName[o.Namespace].At(o.Name)
	w := known.workload
	if w == nil {
		key := workloadKey(o)
		if w = p.workloads[key]; w == nil {
			isJob := len(o.Owners) > 0 && o.Owners[0].Kind == "Job"
			w = &workload{key: key, namespace: o.Namespace, profile: profileOf(o), spec: o.Pod.Spec, batch: isJob}
			p.workloads[key] = w
		}
		w.pods++
	}
	running := o.Pod.Phase == "Running" && o.Deleting.IsZero()
	*known = pod{w, running, running && o.Condition("Ready").True()}
	return w
}

// workloadKey is the same for siblings, and for all the runs of a CronJob.
func workloadKey(o *observation.Object) string {
	switch {
	case len(o.Owners) > 0 && o.Owners[0].Kind == "Job":
		return o.Namespace + "/Job/" + strings.TrimRight(o.Owners[0].Name, "0123456789")
	case len(o.Owners) > 0 && o.Owners[0].Kind != "Node": // a node owns every static pod on it
		return o.Namespace + "/" + o.Owners[0].Kind + "/" + o.Owners[0].Name
	case o.GenerateName != "":
		return o.Namespace + "/Pod/" + o.GenerateName
	}
	return o.Namespace + "/Pod/" + o.Name
}

func (p *pods) markRead(w *wanted, at time.Time) {
	if w.reason == controls {
		w.workload.controlled = at
	}
	if w.reason == controls || w.reason == suspected {
		return
	}
	if p.reads[w.pod()] == nil {
		p.reads[w.pod()] = map[readKey]read{}
	}
	p.reads[w.pod()][readKey{w.Container, w.reason}] = read{w.run, at, w.Previous}
}

// stillWanted reports whether w is still current, now that it has been taken from the queue.
func (p *pods) stillWanted(w *wanted) bool {
	if w.reason == controls {
		return p.byName[w.Namespace].Get(w.Pod).running
	}
	if w.reason == suspected {
		return p.byName[w.Namespace].Get(w.Pod).ready
	}
	last, ok := p.reads[w.pod()][readKey{w.Container, w.reason}]
	return ok && last.run.Equal(w.run) && last.previous == w.Previous
}

func (t *Tailer) forgetPod(name podName) {
	w := t.pods.byName[name.namespace].Get(name.name).workload
	if w == nil {
		return
	}
	t.queue.cancel(w, func(r *wanted) bool { return r.Pod == name.name })
	if t.pods.byName[name.namespace].Delete(name.name); t.pods.byName[name.namespace].Empty() {
		delete(t.pods.byName, name.namespace)
	}
	delete(t.pods.reads, name)
	if w.pods--; w.pods == 0 {
		delete(t.pods.workloads, w.key)
	}
}

func (t *Tailer) observePod(now time.Time, o *observation.Object) {
	w := t.pods.add(o)
	reads := t.pods.reads[podName{o.Namespace, o.Name}]
	for _, status := range o.Pod.Statuses {
		want := func(r *wanted) {
			r.Namespace, r.Pod, r.Container, r.Lines, r.workload = o.Namespace, o.Name, status.Name, podLines, w
			r.Attempt = attemptOf(status, r.Previous)
			if !t.config.ControllersOnly || t.awaitAgent(r, o.Pod.Node) {
				t.queue.put(r)
			}
		}
		if r := deadRun(now, o, status); r != nil && !reads[readKey{status.Name, crashed}].covers(r, status) {
			want(r)
		}
		if r := unreadyRun(o, status); r == nil {
			delete(reads, readKey{status.Name, unready})
			t.queue.cancel(w, func(r *wanted) bool {
				return r.reason == unready && r.Pod == o.Name && r.Container == status.Name
			})
		} else if !reads[readKey{status.Name, unready}].run.Equal(r.run) {
			want(r)
		}
	}
}

// covers reports whether this read got the dead run that w asks for. It did
// not if it asked for the current log when the next run had already begun.
func (r read) covers(w *wanted, status observation.ContainerStatus) bool {
	raced := !r.previous && !status.Running.IsZero() && status.Running.Before(r.at)
	return !r.at.IsZero() && r.run.Equal(w.run) && !raced
}

// deadRun asks for the latest run that failed, if it matters. While a
// container is terminated, "previous" would be the run before that one.
func deadRun(now time.Time, o *observation.Object, status observation.ContainerStatus) *wanted {
	container := o.Pod.Spec.Container(status.Name)
	// Exit 0 is a failure only in a container that is meant to keep running.
	keepsRunning := o.Pod.Spec.Restarts(container, 0)
	switch ended, last := status.Ended, status.Last; {
	case !o.Deleting.IsZero(), o.Pod.Phase == "Succeeded":
		return nil
	case ended != nil && (ended.ExitCode != 0 || keepsRunning) && ended.Reason != "ContainerStatusUnknown":
		return &wanted{reason: crashed, run: ended.Finished, started: ended.Started, due: now.Add(restartRace)}
	case ended == nil && last != nil && (!status.Ready || now.Sub(last.Finished) < recently):
		return &wanted{
			Request: Request{Previous: true}, reason: crashed, run: last.Finished, started: last.Started, due: now,
		}
	}
	return nil
}

// unreadyRun asks for a container that runs and is not ready, such as an init
// container that waits for something.
func unreadyRun(o *observation.Object, status observation.ContainerStatus) *wanted {
	if status.Ready || status.Running.IsZero() || !o.Deleting.IsZero() {
		return nil
	}
	since := status.Running
	if lost := o.Condition("Ready").Since; lost.After(since) {
		since = lost
	}
	return &wanted{reason: unready, run: status.Running, started: status.Running, due: since.Add(grace)}
}
