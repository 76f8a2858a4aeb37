package contrib_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/plog"

	"github.com/rootspan/rootspan/internal/ingest/contrib"
	"github.com/rootspan/rootspan/internal/knowledge/clientlog"
	"github.com/rootspan/rootspan/internal/model/observation"
)

// The records here are shaped as the source of the stock receivers shapes them.

type tree = map[string]any

var noon = time.Date(2026, 3, 2, 12, 0, 0, 0, time.UTC)

func record(t *testing.T, at time.Time, body any, onResource, attributes tree) (pcommon.Resource, plog.LogRecord) {
	t.Helper()
	resource, r := pcommon.NewResource(), plog.NewLogRecord()
	require.NoError(t, resource.Attributes().FromRaw(onResource))
	require.NoError(t, r.Attributes().FromRaw(attributes))
	require.NoError(t, r.Body().FromRaw(body))
	r.SetObservedTimestamp(pcommon.NewTimestampFromTime(at))
	return resource, r
}

func widget(name, url string) tree {
	return tree{
		"apiVersion": "example.com/v1", "kind": "Widget", "spec": tree{"url": url},
		"metadata": tree{"namespace": "shop", "name": name, "uid": "u-" + name, "generation": int64(2)},
	}
}

func TestWatchMode(t *testing.T) {
	adapter := contrib.New(nil)
	var seen []observation.Observation
	for _, event := range []tree{
		{"type": "ADDED", "object": widget("w", "https://u:hunter2@a")},
		{"type": "MODIFIED", "object": widget("w", "https://b")},
		{"type": "DELETED", "object": widget("w", "https://b")},
	} {
		observed, understood := adapter.Observe(record(t, noon, event, tree{"k8s.namespace.name": "shop"},
			tree{"k8s.resource.name": "widgets", "event.domain": "k8s", "event.name": "w"}))
		require.True(t, understood)
		seen = append(seen, observed...)
	}
	require.Len(t, seen, 4)
	assert.Equal(t, noon, seen[0].Time)
	assert.Equal(t, "https://u:REDACTED@a", seen[0].State.Get("spec.url").Str)
	assert.Equal(t, "spec.url", seen[2].Change.Fields[0].Path)
	assert.Equal(t, "u-w", seen[3].Gone.UID)
}

func TestPullModeInfersADeletionFromTwoMissedLists(t *testing.T) {
	adapter := contrib.New(nil)
	var gone []string
	for minute, names := range [][]string{{"a", "b"}, {"a", "b"}, {"a"}, {"a"}, {"a"}} {
		for _, name := range names {
			at := noon.Add(time.Duration(minute) * time.Minute)
			observed, understood := adapter.Observe(record(t, at, widget(name, "x"), nil, tree{"k8s.resource.name": "widgets"}))
			require.True(t, understood)
			for _, o := range observed {
				if o.Gone != nil {
					gone = append(gone, o.Gone.Name+" at "+o.Time.Format("15:04"))
				}
			}
		}
	}
	assert.Equal(t, []string{"b at 12:03"}, gone)
}

func TestEventsReceiver(t *testing.T) {
	resource, r := record(t, noon, "pull with token=abc123def failed",
		tree{
			"k8s.node.name": "n1", "k8s.object.kind": "Pod", "k8s.object.name": "api", "k8s.object.uid": "u",
			"k8s.object.fieldpath": "spec.containers{app}", "k8s.object.api_version": "v1",
		},
		tree{
			"k8s.event.reason": "Failed", "k8s.event.start_time": noon.Add(-time.Hour).String(), "k8s.event.name": "api.17",
			"k8s.namespace.name": "shop", "k8s.event.count": int64(12),
		})
	r.SetTimestamp(pcommon.NewTimestampFromTime(noon.Add(-time.Minute)))
	r.SetSeverityNumber(plog.SeverityNumberWarn)

	observed, _ := contrib.New(nil).Observe(resource, r)
	require.Len(t, observed, 1)
	assert.Equal(t, &observation.Event{
		Name: "api.17", Object: observation.Ref{APIVersion: "v1", Kind: "Pod", Namespace: "shop", Name: "api"}, UID: "u", Container: "app",
		Warning: true, Reason: "Failed", Message: "pull with token=REDACTED failed", First: noon.Add(-time.Hour), Last: noon.Add(-time.Minute), Count: 12,
	}, observed[0].Event)
}

func TestAClientLogComesLineByLine(t *testing.T) {
	adapter := contrib.New(nil)
	var text strings.Builder
	for _, line := range []string{
		"Cloning into 'shop'...",
		"+ helm upgrade shop ./chart -n shop --set db.password=hunter2 --wait",
		"-----BEGIN PRIVATE KEY-----", "MIIEvQIBADANBg", "-----END PRIVATE KEY-----",
		"\x1b[31mError: UPGRADE FAILED: context deadline exceeded\x1b[0m",
	} {
		observed, _ := adapter.Observe(record(t, noon, line, nil, tree{"log.file.name": "job.log"}))
		for _, o := range observed {
			assert.Equal(t, "job.log", o.Log.File)
			text.WriteString(o.Log.Text)
		}
	}
	assert.NotRegexp(t, "hunter2|MIIE|Cloning", text.String())
	failures := clientlog.Parse(text.String())
	require.Len(t, failures, 1)
	assert.Equal(t, "shop", failures[0].Release)
}

func TestOtherRecordsAreNotUnderstood(t *testing.T) {
	for name, r := range map[string]struct {
		body     any
		resource tree
	}{
		"an application's line": {"listening on :8080", nil},
		"a structured line":     {tree{"level": "info", "kind": "Pod"}, nil},
		"a controller's error":  {"Error: UPGRADE FAILED: timed out", tree{"k8s.pod.name": "helm-controller-0"}},
	} {
		observed, understood := contrib.New(nil).Observe(record(t, noon, r.body, r.resource, nil))
		assert.Empty(t, observed, name)
		assert.False(t, understood, name)
	}
}
