package logtail

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rootspan/rootspan/internal/model/observation"
)

func onGateway(t *testing.T, name string, test func(*testing.T, *bench)) {
	t.Helper()
	t.Run(name, func(t *testing.T) {
		onBench(t, func(t *testing.T, b *bench) {
			b.config.ControllersOnly, b.config.HearsAgents = true, func() bool { return true }
			b.pass(time.Millisecond)
			require.Equal(t, observation.Restored, b.agentGaps()[0].Status)
			b.emitted = nil
			test(t, b)
		})
	})
}

// crashOn shows a run that ended a while ago, and returns the log that an agent would send.
func (b *bench) crashOn(node, pod string, ago time.Duration) *observation.Log {
	run := &observation.Run{ExitCode: 1, Started: time.Now().Add(-ago - time.Second), Finished: time.Now().Add(-ago)}
	o := podOf(pod, observation.ContainerStatus{Waiting: "CrashLoopBackOff", Last: run})
	o.Pod.Node = node
	b.see(o)
	return &observation.Log{Object: o.Ref, Container: "main", Previous: true, Started: run.Started}
}

func (b *bench) agentGaps() (gaps []*observation.Coverage) {
	for _, o := range b.emitted {
		if o.Coverage != nil && o.Coverage.Subject == agentsSubject {
			gaps = append(gaps, o.Coverage)
		}
	}
	return gaps
}

func TestGatewayReadsWhatNoAgentSends(t *testing.T) {
	onGateway(t, "and says so until the agent is back", func(t *testing.T, b *bench) {
		missing := b.crashOn("n1", "web-1", 0)
		b.Supplied("n2", b.crashOn("n2", "api-1", 0))
		assert.Empty(t, b.pass(9*time.Second))
		assert.Equal(t, []string{"web-1 previous"}, b.pass(time.Minute))
		assert.Equal(t, missing.Started, b.emitted[0].Log.Started)
		require.Len(t, b.agentGaps(), 1)
		assert.Contains(t, b.agentGaps()[0].Text, "1 node (n1)")

		b.Supplied("n1", b.crashOn("n1", "web-1", 0))
		assert.Empty(t, b.pass(time.Minute))
		assert.Equal(t, observation.Restored, b.agentGaps()[1].Status)
	})
	onGateway(t, "though the status keeps changing", func(t *testing.T, b *bench) {
		var asked []string
		for range 3 {
			b.crashOn("n1", "web-1", 0)
			asked = append(asked, b.pass(4*time.Second)...)
		}
		assert.Len(t, asked, 1)
	})
	onGateway(t, "of the run that died and of the next, which is not ready", func(t *testing.T, b *bench) {
		o := podOf("web-1", observation.ContainerStatus{Running: time.Now(), Last: crash()})
		o.Pod.Node = "n1"
		b.see(o)
		assert.Equal(t, []string{"web-1 previous", "web-1"}, b.pass(40*time.Second))
	})
	onGateway(t, "with no gap for what an earlier leader was sent", func(t *testing.T, b *bench) {
		b.crashOn("n1", "web-1", time.Minute)
		assert.Len(t, b.pass(time.Minute), 1)
		assert.Empty(t, b.agentGaps())
	})
	onGateway(t, "nor for an empty log", func(t *testing.T, b *bench) {
		b.answer = ""
		b.crashOn("n1", "web-1", 0)
		assert.Len(t, b.pass(time.Minute), 1)
		assert.Empty(t, b.agentGaps())
	})
	onGateway(t, "but waits for an agent that keeps to its allowance", func(t *testing.T, b *bench) {
		for i := range 30 {
			if log := b.crashOn("n1", "web-1", 0); i%6 == 0 {
				b.Supplied("n1", log)
			}
			assert.Empty(t, b.pass(5*time.Second))
		}
	})
	onGateway(t, "and reads nothing where it cannot know what they send", func(t *testing.T, b *bench) {
		b.config.HearsAgents = func() bool { return false }
		b.crashOn("n1", "web-1", 0)
		assert.Empty(t, b.pass(time.Minute))
	})
}
