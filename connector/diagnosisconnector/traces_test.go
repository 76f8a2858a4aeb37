package diagnosisconnector

import (
	"errors"
	"math/rand/v2"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/connector/connectortest"
	"go.opentelemetry.io/collector/consumer"
	"go.opentelemetry.io/collector/consumer/consumertest"
	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/plog"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/rootspan/rootspan/connector/diagnosisconnector/internal/metadata"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/diagnosistest"
	"github.com/rootspan/rootspan/internal/wire/wiretest"
)

func newTraces(t *testing.T, next consumer.Traces) *tracesConnector {
	t.Helper()
	base, err := newBase(connectortest.NewNopSettings(metadata.Type), defaultConfig())
	require.NoError(t, err)
	c, err := newTracesConnector(base, next)
	require.NoError(t, err)
	return c
}

func spansIn(sink *consumertest.TracesSink) (spans []ptrace.Span) {
	for _, traces := range sink.AllTraces() {
		for _, resource := range traces.ResourceSpans().All() {
			for _, span := range resource.ScopeSpans().At(0).Spans().All() {
				spans = append(spans, span)
			}
		}
	}
	return spans
}

func waterfall(spans []ptrace.Span, parent pcommon.SpanID, depth int) string {
	var text strings.Builder
	for _, span := range spans {
		if span.ParentSpanID() == parent {
			text.WriteString(strings.Repeat("  ", depth) + span.Name() + "\n" + waterfall(spans, span.SpanID(), depth+1))
		}
	}
	return text.String()
}

func TestTheWaterfallTellsTheStory(t *testing.T) {
	var sink consumertest.TracesSink
	c, opened := newTraces(t, &sink), diagnosistest.CrashLoop(time.Now())
	sharpened := diagnosistest.Sharpened(opened, time.Now())
	for _, d := range []diagnosis.Diagnosis{opened, opened, sharpened, diagnosistest.Resolved(sharpened, time.Now())} {
		require.NoError(t, c.ConsumeLogs(t.Context(), wiretest.Diagnoses(t, d)))
	}
	assert.Equal(t, `Deployment net/operator crash-loops
  operator crash-loops: looking up api.example.net times out
    changed just before: helm changed dnsPolicy
    run: exit code 1
    run: exit code 1
    log: Get "https://api.example.net:443/api": dial tcp: i/o timeout
    event: Back-off restarting failed container
    Deployment net/typha: 0 of 2 replicas are ready
      Service net/typha: has no endpoints
    Pod net/operator-5d8f7: restarted 718 times
  still open
  the name api.example.net does not exist
  still open
  resolved: It recovered after helm changed dnsPolicy.
`, waterfall(spansIn(&sink), pcommon.SpanID{}, 0))
	for _, span := range spansIn(&sink) {
		assert.Equal(t, opened.ID, span.TraceID().String())
		assert.Equal(t, ptrace.SpanKindInternal, span.Kind())
	}
}

func TestNoDeliveryOrRestartMakesOrphansOrIDsThatDiffer(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		d := diagnosistest.CrashLoop(time.Now())
		var records []plog.Logs
		for hour := range 8 {
			records = append(records, wiretest.Diagnoses(t, d))
			time.Sleep(7 * time.Hour)
			d = diagnosistest.Sharpened(d, time.Now())
			d.Since, d.Facts = d.Since.Add(-time.Minute), map[string]any{"restarts": hour}
		}
		records = append(records, wiretest.Diagnoses(t, diagnosistest.Resolved(d, time.Now())))
		// A processor that lost its state may open the same id again.
		records = append(records, wiretest.Diagnoses(t, diagnosistest.CrashLoop(time.Now())))

		for seed := range uint64(50) {
			var sink consumertest.TracesSink
			random, c := rand.New(rand.NewPCG(seed, 0)), newTraces(t, &sink)
			for range 10 {
				if random.IntN(4) == 0 {
					c = newTraces(t, &sink)
				}
				require.NoError(t, c.ConsumeLogs(t.Context(), records[random.IntN(len(records))]))
			}
			requireSoundTraces(t, spansIn(&sink))
		}
	})
}

func requireSoundTraces(t *testing.T, spans []ptrace.Span) {
	t.Helper()
	byID, traces := map[pcommon.SpanID]ptrace.Span{}, map[pcommon.TraceID]bool{}
	for _, span := range spans {
		if earlier, doubled := byID[span.SpanID()]; doubled {
			require.Equal(t, earlier, span)
		}
		byID[span.SpanID()], traces[span.TraceID()] = span, true
	}
	for _, span := range spans {
		require.Greater(t, span.EndTimestamp(), span.StartTimestamp())
		if !span.ParentSpanID().IsEmpty() {
			require.Contains(t, byID, span.ParentSpanID())
		}
		for _, link := range span.Links().All() {
			require.Contains(t, traces, link.TraceID())
		}
	}
}

func TestALongIncidentStaysFindableInFewSpans(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var sink consumertest.TracesSink
		c, d := newTraces(t, &sink), diagnosistest.CrashLoop(time.Now())
		for range 718 {
			time.Sleep(5 * time.Minute)
			d.Revision, d.UpdatedAt = d.Revision+1, time.Now()
			d.Timeline = []diagnosis.Moment{{Time: time.Now().Add(-30 * time.Second), End: time.Now(), Text: "exit code 1"}}
			require.NoError(t, c.ConsumeLogs(t.Context(), wiretest.Diagnoses(t, d)))
		}
		sizes, latest := map[pcommon.TraceID]int{}, time.Time{}
		for _, span := range spansIn(&sink) {
			sizes[span.TraceID()]++
			if span.Name() == "still open" {
				latest = span.StartTimestamp().AsTime()
			}
		}
		assert.Len(t, sizes, 3, "a trace for each day")
		for _, size := range sizes {
			assert.Less(t, size, 75)
		}
		assert.WithinDuration(t, time.Now(), latest, 30*time.Minute)
	})
}

func TestSpansThatCouldNotBeSentComeAgain(t *testing.T) {
	var sink consumertest.TracesSink
	c, logs := newTraces(t, consumertest.NewErr(errors.New("down"))), wiretest.Diagnoses(t, diagnosistest.Fight(time.Now()))
	require.ErrorContains(t, c.ConsumeLogs(t.Context(), logs), "down")
	c.next = &sink
	require.NoError(t, c.ConsumeLogs(t.Context(), logs))
	assert.Len(t, spansIn(&sink), 5)
}
