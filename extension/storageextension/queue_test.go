package storageextension

import (
	"context"
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/component"
	"go.opentelemetry.io/collector/config/configoptional"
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

// The Collector's own queue writes the metadata, so a change of its format shows here.
func TestAQueueWithADamagedIndexIsSetAside(t *testing.T) {
	directory := t.TempDir()
	queue, _ := open(t, NewFactory(), directory)
	config, taken := exporterhelper.NewDefaultQueueConfig(), make(chan struct{})
	config.StorageID, config.NumConsumers = &storageID, 1
	exporter, err := exporterhelper.NewLogs(t.Context(), exportertest.NewNopSettings(exportertest.NopType), struct{}{}, func(context.Context, plog.Logs) error {
		<-taken
		return nil
	}, exporterhelper.WithQueue(configoptional.Some(config)))
	require.NoError(t, err)
	require.NoError(t, exporter.Start(t.Context(), oneClient{Client: queue}))
	logs := plog.NewLogs()
	logs.ResourceLogs().AppendEmpty().ScopeLogs().AppendEmpty().LogRecords().AppendEmpty()
	for range 5 {
		require.NoError(t, exporter.ConsumeLogs(t.Context(), logs))
	}
	taken <- struct{}{}
	metadata, err := queue.Get(t.Context(), queueKey)
	close(taken)
	require.NoError(t, errors.Join(err, exporter.Shutdown(t.Context())))
	assert.Contains(t, []uint64{3, 4}, queueLength(metadata))

	const readIndex = 2*9 + 1 // after two sizes and its own tag
	metadata[readIndex+2]++
	require.NoError(t, errors.Join(queue.Set(t.Context(), queueKey, metadata), queue.Close(t.Context())))
	_, warnings := open(t, NewFactory(), directory)
	assert.Equal(t, 1, warnings.FilterMessageSnippet("Setting a damaged storage file aside").Len())
}
