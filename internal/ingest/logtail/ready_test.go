package logtail

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rootspan/rootspan/internal/model/observation"
)

// ready adds a workload with one ready pod, which calls a host.
func (b *bench) ready(namespace, name, calls string) {
	b.config.ReadyPods = true
	pod := podOf(name+"-0", observation.ContainerStatus{Ready: true, Running: time.Now().Add(-time.Hour)})
	pod.Namespace, pod.Conditions = namespace, []observation.Condition{{Type: "Ready", Status: "True"}}
	pod.Pod.Spec = &observation.PodSpec{Containers: []observation.Container{{Name: "main", Env: observation.EnvOf(observation.EnvVar{Name: "ADDR", Value: calls + ":80"})}}}
	b.see(pod)
}

func (b *bench) changed(kind, namespace, name string) {
	ref := observation.Ref{APIVersion: "v1", Kind: kind, Namespace: namespace, Name: name}
	b.Observe(observation.Observation{Time: time.Now(), Change: &observation.Change{Object: ref, Fields: []observation.FieldChange{{Path: "spec.ports"}}}})
}

func TestReadyPodsAreReadOnlyUnderSuspicion(t *testing.T) {
	onBench(t, func(t *testing.T, b *bench) {
		for i := range 40 {
			b.ready("shop", fmt.Sprint("app", i), "other")
		}
		b.ready("shop", "web", "cart")
		b.ready("blog", "site", "cart")
		assert.Empty(t, b.pass(time.Hour))

		b.changed("Service", "shop", "cart")
		asked := b.pass(time.Minute)
		assert.Len(t, asked, perRecheck)
		assert.Contains(t, asked, "web-0", "it names what was changed")
		assert.NotContains(t, asked, "site-0")
		assert.Len(t, b.pass(10*time.Minute), 2*perRecheck)
		assert.Empty(t, b.pass(time.Hour))
		assert.Empty(t, b.rechecks.byNamespace)
	})
}

func TestAReadyPodIsReadAgainWhileItsErrorsGoOn(t *testing.T) {
	onBench(t, func(t *testing.T, b *bench) {
		b.ready("shop", "web", "cart")
		b.changed("ConfigMap", "shop", "web")
		for range 40 {
			b.answer = strings.Repeat(time.Now().Format(time.RFC3339)+" ERROR dial tcp 10.96.0.5:80: connect: connection refused\n", 100)
			require.NotEmpty(t, b.pass(rereadAfter+time.Second))
		}
		assert.Equal(t, b.answer, b.emitted[len(b.emitted)-1].Log.Text)

		b.answer = strings.Repeat(time.Now().Format(time.RFC3339)+" error: GET http://cart:8080/items failed: Request failed with status code 500\n", 100)
		require.NotEmpty(t, b.pass(rereadAfter+time.Second))
		assert.Equal(t, b.answer, b.emitted[len(b.emitted)-1].Log.Text, "a call that fails in words that no signature knows")

		b.answer = strings.Repeat("INFO served a page\n", readyLines)
		assert.Len(t, b.pass(time.Hour), 1)
		assert.LessOrEqual(t, len(b.emitted[len(b.emitted)-1].Log.Text), calmBytes)
	})
}

func TestReadyPodsKeepToTheirRateAndYieldToCrashes(t *testing.T) {
	onBench(t, func(t *testing.T, b *bench) {
		for i := range 1000 {
			b.ready(fmt.Sprint("team", i), "web", "cart")
			b.changed("Service", fmt.Sprint("team", i), "cart")
		}
		assert.LessOrEqual(t, len(b.pass(2*time.Minute)), readyBurst+int(2*time.Minute/readyEvery))
		assert.LessOrEqual(t, len(b.queue.workloads), maxReadyWaiting)
		assert.Positive(t, b.config.Dropped.Load())

		b.see(podOf("api-0", observation.ContainerStatus{Waiting: "CrashLoopBackOff", Last: &observation.Run{ExitCode: 1, Finished: time.Now()}}))
		assert.Contains(t, b.pass(time.Second), "api-0 previous")
	})
}

func TestOneRunReadsTheSuspectedReadyPodsFirst(t *testing.T) {
	onBench(t, func(t *testing.T, b *bench) {
		for i := range 3 * drainReady {
			b.ready("apps", fmt.Sprint("app", i), "other")
		}
		b.ready("shop", "web", "cart")
		b.changed("Service", "shop", "cart")
		b.Drain(context.Background())
		assert.Len(t, b.asked, drainReady)
		assert.Contains(t, b.asked, "web-0")
	})
}

func TestOneRunReadsTheWorkloadThatIsAskedAbout(t *testing.T) {
	onBench(t, func(t *testing.T, b *bench) {
		for i := range 3 * drainReady {
			b.ready("apps", fmt.Sprint("app", i), "other")
		}
		b.ready("shop", "web", "cart")
		b.config.AskedAbout = []string{"web"}
		b.Drain(context.Background())
		assert.Contains(t, b.asked, "web-0")
	})
}
