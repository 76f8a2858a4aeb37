package engine_test

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/rootspan/rootspan/internal/engine"
)

// Report judges everything again, and so would hide a subject that a change failed to wake. Neither engine here is asked for one.
func TestJudgingStepByStepEqualsJudgingOnce(t *testing.T) {
	// settled is long enough for each subject with findings to be judged again.
	const settled = time.Minute
	eachCase(t, func(t *testing.T, c incidentCase, _ *rand.Rand) {
		config := engine.Config{Cluster: "test"}
		stepwise, once, end := engine.New(config), engine.New(config), c.Now.Add(settled)
		for _, o := range c.observations {
			once.Observe(o)
			if stepwise.Replay(o); o.Time.IsZero() {
				stepwise.Advance(c.Now)
			}
		}
		for now := c.Now; now.Before(end); now = now.Add(2 * time.Second) {
			stepwise.Advance(now)
		}
		stepwise.Advance(end)
		once.Advance(end)
		expectNone(t, differences(verdicts(once.Judged()), verdicts(stepwise.Judged())))
	})
}
