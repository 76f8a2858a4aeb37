package engine_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/rootspan/rootspan/internal/engine"
	"github.com/rootspan/rootspan/internal/ingest/dump"
	"github.com/rootspan/rootspan/internal/model/observation"
)

// reportOn returns the report as JSON, and how many diagnoses it has. It is empty for input that is refused.
func reportOn(t *testing.T, text string) (string, int) {
	t.Helper()
	e := engine.New(engine.Config{})
	err := dump.Read(t.Context(), []string{"-"}, dump.Options{Stdin: strings.NewReader(text), Now: epoch}, func(o observation.Observation) error {
		e.Replay(o)
		return nil
	})
	if err != nil {
		return "", 0
	}
	report, _ := e.Report(epoch) // one of too little must be as repeatable
	printed, err := json.Marshal(report)
	require.NoError(t, err)
	return string(printed), len(report.Diagnoses)
}

// Whatever the scheduler, the kubelet or a controller says, the fault is told, once.
func FuzzMessages(f *testing.F) {
	statuses := []string{
		`"phase":"Pending","conditions":[{"type":"PodScheduled","status":"False","reason":"Unschedulable","message":%s}]`,
		`"phase":"Pending","containerStatuses":[{"name":"app","state":{"waiting":{"reason":"ErrImagePull","message":%s}}}]`,
		`"phase":"Pending","containerStatuses":[{"name":"app","state":{"waiting":{"reason":"CreateContainerConfigError","message":%s}}}]`,
		`"phase":"Running","containerStatuses":[{"name":"app","restartCount":9,"state":{"waiting":{"reason":"CrashLoopBackOff"}},"lastState":{"terminated":{"exitCode":1,"message":%s}}}]`,
	}
	f.Add(uint8(0), "0/3 nodes are available: 1 Insufficient cpu, 2 node(s) had untolerated taint {a: b}. preemption: 0/3 nodes are available")
	f.Add(uint8(0), `0/1 nodes are available: persistentvolumeclaim "data" not found, 1 node(s) didn't have free ports`)
	f.Add(uint8(1), `failed to pull and unpack image "a:1": 401 Unauthorized`)
	f.Add(uint8(2), `couldn't find key a in Secret shop/b`)
	f.Add(uint8(3), "panic: dial tcp: lookup db.shop.svc on 10.96.0.10:53: no such host")
	f.Fuzz(func(t *testing.T, which uint8, message string) {
		quoted, err := json.Marshal(message)
		require.NoError(t, err)
		text := `{"apiVersion":"v1","kind":"Node","metadata":{"name":"n1"},"status":{"allocatable":{"cpu":"1"}}}` + "\n" +
			`{"apiVersion":"v1","kind":"Pod","metadata":{"namespace":"shop","name":"a"},"spec":{"containers":[{"name":"app"}]},"status":{` +
			fmt.Sprintf(statuses[int(which)%len(statuses)], quoted) + "}}\n"
		printed, count := reportOn(t, text)
		require.Equal(t, 1, count, printed)
		require.True(t, strings.Contains(message, "%") || !strings.Contains(printed, "%!"), printed)
	})
}

func FuzzTheSameInputGivesTheSameReport(f *testing.F) {
	for _, member := range crowds {
		f.Add("apiVersion: v1\nkind: List\nitems:\n" + member(0) + member(1))
	}
	f.Add(`{"format":"rootspan-recording","version":1}` + "\n" + `{"state":{"apiVersion":"v1","kind":"Pod","name":"a","pod":{"spec":{},"phase":"Pending"}}}` + "\n")
	f.Add(`{"format":"rootspan-recording","version":1}` + "\n" + `{"state":{"apiVersion":"v1","kind":"Pod","name":"a"}}` + "\n" + `{"event":{"object":{"kind":"Pod","name":"a"}}}`)
	f.Fuzz(func(t *testing.T, text string) {
		first, _ := reportOn(t, text)
		second, _ := reportOn(t, text)
		require.Equal(t, first, second)
	})
}
