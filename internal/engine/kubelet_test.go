package engine_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/observation"
)

// kubelet plays the one pod of a Deployment through the states that a real kubelet reports.
type kubelet struct {
	*cluster
	name     string
	options  options
	restarts int
	last     string
	backOff  time.Duration
	started  time.Time
}

func (c *cluster) kubelet() *kubelet {
	const name = "a/web"
	c.deployment(name, 1, running)
	return &kubelet{cluster: c, name: name, restarts: -1, options: options{metadata: ", creationTimestamp: " + quoted(c.now)}}
}

func quoted(at time.Time) string { return `"` + at.Format(time.RFC3339) + `"` }

func (k *kubelet) report(ready bool, state string) {
	k.pod("Deployment", k.name, 0, fmt.Sprintf(
		`phase: Running, conditions: [{type: Ready, status: %q, lastTransitionTime: @0s}], containerStatuses: [{name: app, ready: %t, restartCount: %d, state: {%s}, lastState: {%s}}]`,
		map[bool]string{true: "True", false: "False"}[ready], ready, k.restarts, state, k.last), k.options)
}

func (k *kubelet) start() {
	k.restarts, k.started = k.restarts+1, k.now
	k.report(true, "running: {startedAt: @0s}")
}

func (k *kubelet) ended(code int) string {
	return fmt.Sprintf("terminated: {exitCode: %d, reason: Error, startedAt: %s, finishedAt: @0s}", code, quoted(k.started))
}

// crash plays a run up to the start of its back-off. An empty log is never read.
func (k *kubelet) crash(length time.Duration, log string) {
	k.start()
	k.wait(length)
	ended := fmt.Sprintf("terminated: {exitCode: 1, reason: Error, startedAt: %s, finishedAt: %s}", quoted(k.started), quoted(k.now))
	k.report(false, ended)
	if k.wait(2 * time.Second); log != "" {
		k.observe(observation.Observation{Time: k.now, Log: &observation.Log{Object: refOf("Pod", k.name+"-0"), Container: "app", Started: k.started, Text: log}})
	}
	k.last, k.backOff = ended, min(max(2*k.backOff, 10*time.Second), 5*time.Minute)
	k.report(false, "waiting: {reason: CrashLoopBackOff}")
}

func (k *kubelet) loop(runs int, length time.Duration, log string) {
	for range runs {
		k.wait(k.backOff)
		k.crash(length, log)
	}
}

func (c *cluster) episodes() (roots []string) {
	for _, d := range c.revisions {
		if d.Revision == 1 {
			roots = append(roots, d.Root.String())
		}
	}
	return roots
}

const badFlag = "flag provided but not defined: -colour"

func TestACrashLoopIsOneEpisode(t *testing.T) {
	scenarios(t, map[string]func(*cluster){
		"though its runs differ in length": func(c *cluster) {
			k := c.kubelet()
			for _, seconds := range []int{5, 100, 5, 5, 240, 5, 400, 5} {
				k.loop(1, time.Duration(seconds)*time.Second, badFlag)
			}
			assert.Equal(c.t, []string{"Deployment/a/web"}, c.episodes())
		},
		"though it passes for another fault between two runs": func(c *cluster) {
			k := c.kubelet()
			k.loop(4, 5*time.Second, badFlag)
			k.report(false, `waiting: {reason: InvalidImageName, message: "couldn't parse image name"}`)
			c.wait(4 * time.Second)
			k.report(false, "waiting: {reason: CrashLoopBackOff}")
			k.loop(2, 5*time.Second, badFlag)
			assert.Equal(c.t, []string{"Deployment/a/web"}, c.episodes())
		},
		"though its log lags behind that of one that fails alike": func(c *cluster) {
			k := c.kubelet()
			k.loop(4, 5*time.Second, badFlag)
			c.apply("Pod", "a/copy", "creationTimestamp: @0s", "spec: {nodeName: n0, "+podSpec("web", options{})+"}, status: {"+crashing(3, 1, "Error")+"}")
			c.log("a/copy", true, badFlag)
			k.loop(4, 5*time.Second, badFlag)
			c.wait(time.Minute)
			assert.Equal(c.t, []string{"Deployment/a/web"}, c.episodes())
		},
		"and waits longer to resolve once it has come back": func(c *cluster) {
			k := c.kubelet()
			k.loop(4, 5*time.Second, badFlag)
			k.loop(1, 160*time.Second, badFlag)
			c.wait(4 * time.Second)
			require.Len(c.t, c.episodes(), 2)
			c.remove("Pod", "a/web-0")
			c.deployment("a/web", 1, running)
			c.wait(3 * time.Minute)
			assert.Len(c.t, c.engine.Open(), 1)
			c.wait(6 * time.Minute)
			assert.Empty(c.t, c.engine.Open())
		},
	})
}

func TestASymptomDoesNotOpenOnItsOwnWhileItBacksOff(t *testing.T) {
	outage := func(c *cluster, log string) *kubelet {
		c.service("data/db", "10.96.0.5")
		c.workload("StatefulSet", "data/db", 1, crashing(9, 137, "OOMKilled"), options{})
		k := c.kubelet()
		k.options.container = "env: [{name: DB, value: db.data}]"
		k.loop(7, 4*time.Second, log)
		c.wait(10 * time.Second)
		c.workload("StatefulSet", "data/db", 1, running, options{})
		c.wait(k.backOff - 10*time.Second)
		return k
	}
	scenarios(t, map[string]func(*cluster){
		"and then recovers": func(c *cluster) {
			outage(c, refused).start()
			c.wait(10 * time.Minute)
			assert.Equal(c.t, []string{"StatefulSet/data/db"}, c.episodes())
			assert.Empty(c.t, c.engine.Open())
		},
		"nor in a report": func(c *cluster) {
			outage(c, refused)
			assert.Empty(c.t, pagingRoots(c.report().Diagnoses))
		},
		"but does once its next run fails": func(c *cluster) {
			outage(c, refused).crash(4*time.Second, badFlag)
			c.wait(30 * time.Second)
			assert.Equal(c.t, []string{"StatefulSet/data/db", "Deployment/a/web"}, c.episodes())
			assert.Contains(c.t, c.engine.Open()[0].Explanation, "-colour")
		},
		"nor where the server is only seen to be ready since": func(c *cluster) {
			c.service("data/db", "10.96.0.5")
			c.deployment("data/db", 1, `phase: Running, conditions: [{type: Ready, status: "True", lastTransitionTime: @1s}], containerStatuses: [{name: app, ready: true, state: {running: {startedAt: @1m}}}]`)
			c.crashes("a/web", refused)
			c.expectSilence()
		},
	})
}

func TestALogExplainsOnlyItsOwnRun(t *testing.T) {
	scenarios(t, map[string]func(*cluster){
		"a later run's log is not read": func(c *cluster) {
			k := c.kubelet()
			k.loop(5, 4*time.Second, badFlag)
			k.loop(1, 4*time.Second, "")
			d := c.report().Diagnoses[0]
			assert.NotContains(c.t, fmt.Sprint(d.Explanation, d.Evidence), "-colour")
			assert.Contains(c.t, d.NotSeen, "the log of the run that ended")
		},
		"an older log comes late": func(c *cluster) {
			k := c.kubelet()
			k.loop(4, 4*time.Second, "")
			older := k.started
			k.loop(1, 4*time.Second, badFlag)
			c.observe(observation.Observation{Time: c.now, Log: &observation.Log{Object: refOf("Pod", "a/web-0"), Container: "app", Previous: true, Started: older, Text: refused}})
			c.expect("crashloop bad_config Deployment/a/web", "-colour")
		},
		"a loop too fast to read borrows the log before, and says so": func(c *cluster) {
			k := c.kubelet()
			k.loop(2, 2*time.Second, badFlag)
			k.loop(1, 2*time.Second, "")
			d := c.report().Diagnoses[0]
			assert.Equal(c.t, diagnosis.BadConfig, d.Cause.Base())
			assert.Contains(c.t, fmt.Sprint(d.NotSeen), "its very last run")
		},
	})
}

func TestExitsAreCountedAsTheKubeletMakesThem(t *testing.T) {
	const killedAgain = `phase: Running, conditions: [{type: Ready, status: "True"}], containerStatuses: [{name: app, ready: true, restartCount: %d,
		state: {running: {startedAt: @14s}}, lastState: {terminated: {exitCode: 137, reason: Error, startedAt: @45s, finishedAt: @15s}}}]`
	probed := options{container: "livenessProbe: {exec: {command: [check]}, periodSeconds: 10, failureThreshold: 3}"}
	tell := func(c *cluster, reason, message string, count int, first, last time.Duration) {
		c.observe(observation.Observation{Time: c.now, Event: &observation.Event{
			Name: reason, Object: refOf("Pod", "a/web-0"), Reason: reason, Message: message, Count: count, First: c.now.Add(-first), Last: c.now.Add(-last),
		}})
	}
	scenarios(t, map[string]func(*cluster){
		"an old pod that its probe kills is caught running": func(c *cluster) {
			c.workload("Deployment", "a/web", 1, fmt.Sprintf(killedAgain, 4), probed)
			tell(c, "Killing", "Container app failed liveness probe, will be restarted", 4, 2*time.Minute, 17*time.Second)
			c.expect("crashloop liveness_probe Deployment/a/web")
		},
		"a young one is, with no event": func(c *cluster) {
			young := probed
			young.metadata = ", creationTimestamp: @150s"
			c.workload("Deployment", "a/web", 1, fmt.Sprintf(killedAgain, 4), young)
			c.expect("crashloop liveness_probe Deployment/a/web")
		},
		"a kill every hour is no loop of short runs": func(c *cluster) {
			c.workload("Deployment", "a/web", 1, fmt.Sprintf(killedAgain, 3), probed)
			tell(c, "Killing", "Container app failed liveness probe, will be restarted", 3, 2*time.Hour, 17*time.Second)
			c.expectSilence()
		},
		"the sandbox was made again": func(c *cluster) {
			c.deployment("a/web", 1, notReady("@1s", "restartCount: 2, state: {terminated: {exitCode: 137, reason: Error, startedAt: @45s, finishedAt: @1s}}"))
			tell(c, "SandboxChanged", "Pod sandbox changed, it will be killed and re-created.", 1, 3*time.Second, 3*time.Second)
			c.expectSilence()
		},
		"two false starts and one kill much later": func(c *cluster) {
			k := c.kubelet()
			k.loop(2, 2*time.Second, refused)
			k.start()
			c.wait(150 * time.Second)
			k.report(false, k.ended(137))
			c.wait(30 * time.Second)
			assert.Empty(c.t, c.revisions)
		},
		"updates skip a run": func(c *cluster) {
			k := c.kubelet()
			k.loop(1, 7*time.Hour, refused)
			k.restarts++
			k.loop(1, 2*time.Second, refused)
			c.wait(30 * time.Second)
			assert.Equal(c.t, []string{"Deployment/a/web"}, c.episodes())
		},
	})
}
