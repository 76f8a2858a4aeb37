package storageextension

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/component"
	"go.opentelemetry.io/collector/config/configoptional"
	"go.opentelemetry.io/collector/config/configretry"
	"go.opentelemetry.io/collector/exporter"
	"go.opentelemetry.io/collector/exporter/exporterhelper"
	"go.opentelemetry.io/collector/exporter/exportertest"
	"go.opentelemetry.io/collector/extension/xextension/storage"
	"go.opentelemetry.io/collector/pdata/plog"
)

// oneClient is a host, and its storage extension.
type oneClient struct {
	component.StartFunc
	component.ShutdownFunc
	storage.Client
}

var storageID = component.MustNewID("file_storage")

func (o oneClient) GetExtensions() map[component.ID]component.Component {
	return map[component.ID]component.Component{storageID: o}
}

func (o oneClient) GetClient(context.Context, component.Kind, component.ID, string) (storage.Client, error) {
	return o, nil
}

func (oneClient) Close(context.Context) error { return nil }

func numbered(n int64) plog.Logs {
	logs := plog.NewLogs()
	logs.ResourceLogs().AppendEmpty().ScopeLogs().AppendEmpty().LogRecords().AppendEmpty().Body().SetInt(n)
	return logs
}

// startExporter gives the Collector's own queue a client, so that a change of its format shows here.
func startExporter(t *testing.T, queue storage.Client, push func(context.Context, plog.Logs) error) exporter.Logs {
	t.Helper()
	config := exporterhelper.NewDefaultQueueConfig()
	config.StorageID, config.NumConsumers, config.Sizer, config.QueueSize = &storageID, 1, exporterhelper.RequestSizerTypeBytes, 1<<20
	made, err := exporterhelper.NewLogs(t.Context(), exportertest.NewNopSettings(exportertest.NopType), struct{}{}, push,
		exporterhelper.WithQueue(configoptional.Some(config)), exporterhelper.WithRetry(configretry.NewDefaultBackOffConfig()))
	require.NoError(t, err)
	require.NoError(t, made.Start(t.Context(), oneClient{Client: queue}))
	return made
}

func TestAQueueSendsAllItsItemsInOrderWhateverItsMetadataSays(t *testing.T) {
	const sent, queued = 3, 12
	for damaged := -1; damaged < 4*9; damaged++ {
		synctest.Test(t, func(t *testing.T) {
			directory := t.TempDir()
			queue, _ := open(t, NewFactory(), directory)
			var got []int64
			push := func(limit int) func(context.Context, plog.Logs) error {
				return func(_ context.Context, logs plog.Logs) error {
					if len(got) == limit {
						return errors.New("the backend is down")
					}
					got = append(got, logs.ResourceLogs().At(0).ScopeLogs().At(0).LogRecords().At(0).Body().Int())
					return nil
				}
			}
			first := startExporter(t, queue, push(sent))
			var want []int64
			for n := range int64(queued) {
				require.NoError(t, first.ConsumeLogs(t.Context(), numbered(n)))
				want = append(want, n)
			}
			synctest.Wait()
			require.NoError(t, first.Shutdown(t.Context()))
			metadata, err := queue.Get(t.Context(), queueKey)
			require.NoError(t, err)
			if damaged >= 0 {
				metadata[damaged] ^= 0x40
			}
			require.NoError(t, errors.Join(queue.Set(t.Context(), queueKey, metadata), queue.Close(t.Context())))

			queue, _ = open(t, NewFactory(), directory)
			second := startExporter(t, queue, push(-1))
			require.NoError(t, second.ConsumeLogs(t.Context(), numbered(queued)))
			synctest.Wait()
			require.NoError(t, second.Shutdown(t.Context()))
			assert.Equal(t, append(want, queued), got, "byte %d", damaged)
		})
	}
}
