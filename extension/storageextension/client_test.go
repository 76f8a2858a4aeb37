package storageextension

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/extension/xextension/storage"
)

// fillable is a disk that refuses every write while it is full.
type fillable struct {
	storage.Client
	full bool
}

func (f *fillable) Batch(ctx context.Context, operations ...*storage.Operation) error {
	if f.full && slices.ContainsFunc(operations, func(op *storage.Operation) bool { return op.Type != storage.Get }) {
		return syscall.ENOSPC
	}
	return f.Client.Batch(ctx, operations...)
}

func valuesOf(t *testing.T, store storage.Client, keys ...string) (values []string) {
	t.Helper()
	for _, key := range keys {
		value, err := store.Get(t.Context(), key)
		require.NoError(t, err)
		values = append(values, string(value))
	}
	return values
}

func TestWritesWaitInMemoryUntilTheDiskHasRoom(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		queue, warnings := open(t, NewFactory(), t.TempDir())
		own, ok := queue.(*client)
		require.True(t, ok)
		disk := &fillable{Client: own.disk}
		own.disk = disk
		require.NoError(t, queue.Batch(t.Context(), storage.SetOperation("kept", []byte("1")), storage.SetOperation("sent", []byte("2"))))

		disk.full = true
		require.NoError(t, queue.Set(t.Context(), "new", []byte("3")))
		require.NoError(t, queue.Delete(t.Context(), "sent"))
		time.Sleep(diskRetry)
		assert.Equal(t, []string{"1", "", "3"}, valuesOf(t, queue, "kept", "sent", "new"))
		assert.Equal(t, 1, warnings.Len())

		disk.full = false
		time.Sleep(diskRetry)
		require.NoError(t, queue.Set(t.Context(), "last", []byte("4")))
		assert.Equal(t, []string{"1", "", "3", "4"}, valuesOf(t, disk, "kept", "sent", "new", "last"))
	})
}

func TestAQueueWithNoFileWorksInBoundedMemory(t *testing.T) {
	directory := t.TempDir()
	require.NoError(t, os.Mkdir(filepath.Join(directory, queueFile), 0o700))
	queue, warnings := open(t, NewFactory(), directory)
	assert.Equal(t, 1, warnings.FilterMessageSnippet("in memory").Len())
	half := make([]byte, maxHeld/2+1)
	require.NoError(t, queue.Set(t.Context(), "first", half))
	require.ErrorIs(t, queue.Set(t.Context(), "second", half), storage.ErrStorageFull)
	require.NoError(t, queue.Delete(t.Context(), "first"))
	require.NoError(t, queue.Set(t.Context(), "second", half))
	assert.Len(t, valuesOf(t, queue, "second")[0], len(half))
}
