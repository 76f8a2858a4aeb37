package diagnosisprocessor

import (
	"fmt"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/component/componenttest"

	"github.com/rootspan/rootspan/internal/engine"
	"github.com/rootspan/rootspan/internal/model/observation"
	"github.com/rootspan/rootspan/internal/wire"
)

// breakPod sends a pod whose image cannot be, in a namespace of the same name.
func (h *harness) breakPod(source *wire.Encoder, name string) {
	h.feed(source.Encode([]observation.Observation{{Time: time.Now(), State: &observation.Object{
		Ref:     observation.Ref{APIVersion: "v1", Kind: "Pod", Namespace: name, Name: name},
		Created: time.Now().Add(-time.Hour),
		Pod: &observation.Pod{
			Phase: "Pending", Node: name, Scheduled: true,
			Spec:     &observation.PodSpec{Containers: []observation.Container{{Name: "app", Image: name + ":"}}},
			Statuses: []observation.ContainerStatus{{Name: "app", Waiting: "InvalidImageName"}},
		},
	}}}))
}

func tellsOf(records []wire.Record, name string) bool {
	return slices.ContainsFunc(records, func(r wire.Record) bool {
		return r.Diagnosis != nil && r.Diagnosis.Root.Name == name
	})
}

// Rounds of blame are 1 ms apart for each finding, so the second fault of a pair comes while the next round must wait.
func TestAFaultBetweenTwoRoundsDoesNotWaitForATick(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		h, source := startReal(t, defaultConfig(), componenttest.NewNopHost()), liveSource(1)
		for i := range 30 {
			first, second := fmt.Sprint("web", i), fmt.Sprint("api", i)
			h.breakPod(source, first)
			h.breakPod(source, second)
			require.True(t, tellsOf(h.after(time.Duration(2*i+10)*time.Millisecond), second), second)
		}
	})
}

func TestAFaultDuringARoundDoesNotWaitForATick(t *testing.T) {
	for moment := range 12 {
		synctest.Test(t, func(t *testing.T) {
			h, source := startReal(t, defaultConfig(), componenttest.NewNopHost()), liveSource(1)
			h.newEngine = func(config engine.Config) judge {
				config.Slice = 1
				return engine.New(config)
			}
			h.breakPod(source, "web")
			require.False(t, tellsOf(h.after(time.Duration(moment)*sliceGap), "web"), "the round has not ended")
			h.breakPod(source, "api")
			require.True(t, tellsOf(h.after(tickInterval*3/4), "api"), "after %d slices", moment)
		})
	}
}
