package storageextension

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"go.opentelemetry.io/collector/extension/xextension/storage"
	"go.uber.org/zap"
)

const (
	// maxHeld leaves an agent's memory limit room for its two queues and its state.
	maxHeld = 32 << 20
	// diskRetry is how long a disk that failed is left alone.
	diskRetry = 10 * time.Second
)

// client holds in memory the writes that the disk does not take. An export
// queue sends only what it has stored, so a full disk would otherwise stop all exports.
type client struct {
	disk   storage.Client // nil if the file could not be opened
	logger *zap.Logger

	mu sync.Mutex
	// held has nil for a key that is deleted, and is still on the disk.
	held    map[string][]byte
	bytes   int
	retryAt time.Time // zero while the disk works
}

func (c *client) Get(ctx context.Context, key string) ([]byte, error) {
	get := storage.GetOperation(key)
	err := c.Batch(ctx, get)
	return get.Value, err
}

func (c *client) Set(ctx context.Context, key string, value []byte) error {
	return c.Batch(ctx, storage.SetOperation(key, value))
}

func (c *client) Delete(ctx context.Context, key string) error {
	return c.Batch(ctx, storage.DeleteOperation(key))
}

func (c *client) Batch(ctx context.Context, operations ...*storage.Operation) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.disk == nil || time.Now().Before(c.retryAt) {
		return c.hold(ctx, operations)
	}
	err := c.disk.Batch(ctx, append(c.unwritten(), operations...)...)
	switch failing := !c.retryAt.IsZero(); {
	case err == nil:
		if failing {
			c.logger.Info("The disk takes writes again")
		}
		clear(c.held)
		c.bytes, c.retryAt = 0, time.Time{}
		return nil
	case errors.Is(err, storage.ErrStorageFull) && !failing:
		return err // That is max_size, which the user chose.
	case !failing:
		c.logger.Warn("Cannot write to a storage file, so keeping its data in memory until the disk has room",
			zap.Error(err))
	}
	c.retryAt = time.Now().Add(diskRetry)
	return c.hold(ctx, operations)
}

func (c *client) unwritten() (writes []*storage.Operation) {
	for key, value := range c.held {
		if value == nil {
			writes = append(writes, storage.DeleteOperation(key))
		} else {
			writes = append(writes, storage.SetOperation(key, value))
		}
	}
	return writes
}

// hold does a batch in memory, or none of it.
func (c *client) hold(ctx context.Context, operations []*storage.Operation) error {
	growth := 0
	for _, op := range operations {
		if op.Type == storage.Set {
			growth += len(op.Value) - len(c.held[op.Key])
		}
	}
	// A queue must still be able to note that it has sent something.
	isNoWrite := func(op *storage.Operation) bool { return op.Type != storage.Set }
	if c.bytes+growth > maxHeld && !slices.ContainsFunc(operations, isNoWrite) {
		return storage.ErrStorageFull
	}
	for _, op := range operations {
		value, held := c.held[op.Key]
		switch op.Type {
		case storage.Get:
			if op.Value = slices.Clone(value); !held {
				op.Value = c.onDisk(ctx, op.Key)
			}
		case storage.Set:
			c.held[op.Key] = append([]byte{}, op.Value...)
			c.bytes += len(op.Value) - len(value)
		case storage.Delete:
			delete(c.held, op.Key)
			if c.bytes -= len(value); c.onDisk(ctx, op.Key) != nil {
				c.held[op.Key] = nil
			}
		}
	}
	return nil
}

// onDisk gives nil for what cannot be read, since the failure has been reported.
func (c *client) onDisk(ctx context.Context, key string) []byte {
	if c.disk == nil {
		return nil
	}
	value, _ := c.disk.Get(ctx, key)
	return value
}

func (c *client) Close(ctx context.Context) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.disk == nil {
		return nil
	}
	if len(c.held) > 0 {
		if err := c.disk.Batch(ctx, c.unwritten()...); err != nil {
			c.logger.Warn("Shutting down with data that the disk did not take", zap.Int("bytes", c.bytes),
				zap.Error(err))
		}
	}
	return c.disk.Close(ctx)
}
