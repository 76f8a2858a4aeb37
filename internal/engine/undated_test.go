package engine_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rootspan/rootspan/internal/ingest/dump"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/observation"
)

const (
	made     = "2026-03-02T09:00:00Z"
	madeSoon = "2026-03-02T09:00:20Z"
	farAhead = "2031-01-01T00:00:00Z"
)

func datedObject(apiVersion, kind, name, created, rest string) string {
	return fmt.Sprintf("---\napiVersion: %s\nkind: %s\nmetadata: {namespace: shop, name: %s, creationTimestamp: '%s'}\n%s\n", apiVersion, kind, name, created, rest)
}

func waitingPod(waiting string) string {
	return datedObject("v1", "Pod", "web", made, "spec: {nodeName: n1, containers: [{name: app, image: web}]}\n"+
		"status: {phase: Pending, conditions: [{type: Ready, status: 'False', lastTransitionTime: '"+madeSoon+"'}], containerStatuses: [{name: app, state: {waiting: "+waiting+"}}]}")
}

func datedEvent(name, first, last string, count int) string {
	return datedObject("v1", "Event", name, first, fmt.Sprintf(
		"involvedObject: {kind: Pod, namespace: shop, name: web}\ntype: Normal\nreason: Scheduled\nfirstTimestamp: '%s'\nlastTimestamp: '%s'\ncount: %d", first, last, count))
}

func datedWidget(name, ready, since string) string {
	return datedObject("example.com/v1", "Widget", name, made, "status: {conditions: [{type: Ready, status: '"+ready+"', reason: Synced, lastTransitionTime: '"+since+"'}]}")
}

// judgeUndated reads a dump with no --now.
func judgeUndated(t *testing.T, text string) diagnosis.Report {
	t.Helper()
	var observations []observation.Observation
	require.NoError(t, dump.Read(t.Context(), []string{"-"}, dump.Options{Stdin: strings.NewReader(text)}, func(o observation.Observation) error {
		observations = append(observations, o)
		return nil
	}))
	return replay(t, observations, observations[len(observations)-1].Time)
}

func TestAnErrorInAnUndatedDumpGetsNoGrace(t *testing.T) {
	pulling := waitingPod("{reason: ImagePullBackOff, message: 'dial tcp 10.0.0.1:443: i/o timeout'}")
	for name, c := range map[string]struct {
		text           string
		pages, assumed bool
	}{
		"a failed pull":                {pulling, true, true},
		"a pull with no message":       {waitingPod("{reason: ErrImagePull}"), true, true},
		"a missing ConfigMap":          {waitingPod(`{reason: CreateContainerConfigError, message: 'configmap "a" not found'}`), true, true},
		"a start with no error":        {waitingPod("{reason: ContainerCreating}"), false, true},
		"an event dates the dump":      {pulling + datedEvent("a", made, made, 1), false, false},
		"a lease dates the dump":       {pulling + datedObject("coordination.k8s.io/v1", "Lease", "l", made, "spec: {renewTime: '"+madeSoon+"'}"), false, false},
		"nothing waits, so it is moot": {datedWidget("w", "True", made), false, false},
	} {
		t.Run(name, func(t *testing.T) {
			report := judgeUndated(t, c.text)
			assert.Equal(t, c.pages, len(report.Diagnoses) > 0 && report.Diagnoses[0].Pages())
			if assert.Equal(t, c.assumed, len(report.Gaps) == 1) && c.assumed {
				assert.Contains(t, report.Gaps[0].Text, madeSoon)
			}
		})
	}
}

func TestALoneTimeFarAheadDoesNotMoveNow(t *testing.T) {
	starting := waitingPod("{reason: ContainerCreating}")
	for name, ahead := range map[string]string{
		"an event":    datedEvent("b", farAhead, farAhead, 1),
		"its end":     datedEvent("b", made, farAhead, 2),
		"a condition": datedWidget("w", "True", farAhead),
		"a lease":     datedObject("coordination.k8s.io/v1", "Lease", "l", made, "spec: {renewTime: '"+farAhead+"'}"),
		"a log line":  "$ kubectl -n shop logs web\n" + made + " started\n" + farAhead + " working\n",
		"two apart":   datedEvent("b", farAhead, farAhead, 1) + datedWidget("w", "True", "2040-01-01T00:00:00Z"),
	} {
		for _, rest := range []string{starting, starting + datedEvent("a", made, made, 1)} {
			report := judgeUndated(t, rest+ahead)
			assert.Equal(t, madeSoon, report.Now.Format(time.RFC3339), name)
			assert.Empty(t, mistakes(report, nil, nil), name)
			assert.Contains(t, fmt.Sprint(report.Gaps), farAhead, name)
		}
	}
}

func TestALateTimeThatIsBorneOutIsNow(t *testing.T) {
	for name, text := range map[string]string{
		"an event that went on all along": waitingPod("{reason: ContainerCreating}") + datedEvent("a", made, farAhead, 900_000),
		"two objects":                     datedWidget("a", "True", made) + datedWidget("b", "True", farAhead) + datedWidget("c", "True", farAhead),
		"the first fault in years":        datedWidget("a", "True", made) + datedWidget("b", "True", made) + datedWidget("c", "False", farAhead),
	} {
		assert.Equal(t, farAhead, judgeUndated(t, text).Now.Format(time.RFC3339), name)
	}
}

func TestAFailedStatusInAnUndatedDumpIsAWarningWhateverItsCause(t *testing.T) {
	for status, want := range map[string]diagnosis.Severity{
		"conditions: [{type: Ready, status: 'False', reason: ReconcileError, message: no seat on the ring, lastTransitionTime: '" + madeSoon + "'}]": diagnosis.Warning,
		"conditions: [{type: Ready, status: 'False', reason: Creating, lastTransitionTime: '" + madeSoon + "'}]":                                     diagnosis.Info,
	} {
		report := judgeUndated(t, datedObject("example.com/v1", "Widget", "w", made, "status: {"+status+"}"))
		require.Len(t, report.Diagnoses, 1)
		assert.Equal(t, want, report.Diagnoses[0].Severity, status)
	}
}
