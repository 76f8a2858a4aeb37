package storageextension

import (
	"bytes"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/open-telemetry/opentelemetry-collector-contrib/extension/storage/filestorage"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/component"
	"go.opentelemetry.io/collector/component/componenttest"
	"go.opentelemetry.io/collector/extension"
	"go.opentelemetry.io/collector/extension/extensiontest"
	"go.opentelemetry.io/collector/extension/xextension/storage"
	"go.uber.org/zap"
	"go.uber.org/zap/zaptest/observer"
)

const (
	queueFile = "exporter_otlp_http__logs"
	items     = 60
	page      = 4096
)

var seeds = flag.Int("seeds", 100, "how many damaged files to try")

// open starts an extension on a directory, and returns a queue's client and the warnings.
func open(t *testing.T, factory extension.Factory, directory string) (storage.Client, *observer.ObservedLogs) {
	t.Helper()
	config, ok := factory.CreateDefaultConfig().(*filestorage.Config)
	require.True(t, ok)
	config.Directory = directory
	core, warnings := observer.New(zap.WarnLevel)
	settings := extensiontest.NewNopSettings(factory.Type())
	settings.Logger = zap.New(core)
	made, err := factory.Create(t.Context(), settings, config)
	require.NoError(t, err)
	require.NoError(t, made.Start(t.Context(), componenttest.NewNopHost()))
	store, ok := made.(storage.Extension)
	require.True(t, ok)
	queue, err := store.GetClient(t.Context(), component.KindExporter, component.MustNewID("otlp_http"), "logs")
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, queue.Close(t.Context())) })
	return queue, warnings
}

func item(i int) []byte { return bytes.Repeat([]byte{byte(i)}, 100+i*i) }

// soundFile is a queue as contrib's extension writes it.
func soundFile(t *testing.T) []byte {
	t.Helper()
	directory := t.TempDir()
	queue, _ := open(t, filestorage.NewFactory(), directory)
	for i := range items {
		require.NoError(t, queue.Set(t.Context(), fmt.Sprint(i), item(i)))
	}
	data, err := os.ReadFile(filepath.Join(directory, queueFile))
	require.NoError(t, err)
	return data
}

func directoryWith(t *testing.T, data []byte, suffixes ...string) string {
	t.Helper()
	directory := t.TempDir()
	for _, suffix := range append(suffixes, "") {
		require.NoError(t, os.WriteFile(filepath.Join(directory, queueFile+suffix), data, 0o600))
	}
	return directory
}

func TestASoundFileOpensWholeEvenAfterAKillWhileItWasChecked(t *testing.T) {
	for _, leftOver := range [][]string{nil, {copySuffix}} {
		directory := directoryWith(t, soundFile(t), leftOver...)
		queue, warnings := open(t, NewFactory(), directory)
		for i := range items {
			value, err := queue.Get(t.Context(), fmt.Sprint(i))
			require.NoError(t, err)
			require.Equal(t, item(i), value)
		}
		assert.Empty(t, warnings.All())
		files, err := os.ReadDir(directory)
		require.NoError(t, err)
		assert.Len(t, files, 1)
	}
}

func TestADamagedFileIsSetAsideWithAWarning(t *testing.T) {
	sound := soundFile(t)
	for name, damage := range map[string]struct {
		data     []byte
		leftOver []string
	}{
		"cut in its header":        {data: sound[:100]},
		"cut after its header":     {data: sound[:3*page]},
		"garbage after its header": {data: slices.Concat(sound[:2*page], bytes.Repeat([]byte("garbage!"), len(sound)/8))},
		"zeros after its header":   {data: slices.Concat(sound[:2*page], make([]byte, len(sound)))},
		"text":                     {data: bytes.Repeat([]byte("damaged "), page)},
		"two deaths":               {data: sound, leftOver: []string{copySuffix, deathSuffix}},
	} {
		directory := directoryWith(t, damage.data, damage.leftOver...)
		queue, warnings := open(t, NewFactory(), directory)
		require.NoError(t, queue.Set(t.Context(), "new", item(1)), name)
		require.Equal(t, 1, warnings.FilterMessageSnippet("Setting a damaged storage file aside").Len(), name)
		assert.Equal(t, 1, warnings.Len(), name)
		kept, err := os.ReadFile(filepath.Join(directory, queueFile+damagedSuffix))
		require.NoError(t, err, name)
		assert.True(t, bytes.Equal(damage.data, kept), name)
	}
}

func TestNoDamageKeepsAQueueFromWorking(t *testing.T) {
	sound := soundFile(t)
	used := len(bytes.TrimRight(sound, "\x00")) / page
	for seed := range uint64(*seeds) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			random, data := rand.New(rand.NewPCG(seed, 0)), slices.Clone(sound)
			for range 1 + random.IntN(8) {
				at := random.IntN(used) * page
				switch random.IntN(3) {
				case 0: // where a page says what it holds
					data[at+random.IntN(96)] ^= 1 << random.IntN(8)
				case 1:
					data[at+random.IntN(96)] = byte(random.Uint32())
				default:
					copy(data[at:at+page], sound[random.IntN(used)*page:])
				}
			}
			queue, warnings := open(t, NewFactory(), directoryWith(t, data))
			for i := range items {
				require.NoError(t, queue.Batch(t.Context(), storage.GetOperation(fmt.Sprint(i)), storage.DeleteOperation(fmt.Sprint(i)), storage.SetOperation(fmt.Sprint("new", i), item(i))))
			}
			assert.Zero(t, warnings.FilterMessageSnippet("Cannot").Len(), "it works on the disk")
		})
	}
}
