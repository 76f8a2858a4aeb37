package diagnosisprocessor

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"time"

	"go.opentelemetry.io/collector/extension/xextension/storage"
	"go.uber.org/zap"

	"github.com/rootspan/rootspan/internal/leader"
)

const (
	// saveWait is the longest that a revision waits to be saved before it is sent.
	saveWait = 500 * time.Millisecond
	// A save is followed by a pause that grows with its size, so that a storm does not become one for etcd.
	minSavePause       = 100 * time.Millisecond
	saveBytesPerSecond = 64 << 10
	saveRetry          = 3 * time.Second
	saveTimeout        = 10 * time.Second
	historyEvery       = 30 * time.Second
)

// keeper saves the state of the live clusters. An episode is saved before it is
// announced, so that however the process ends, its successor knows every id that is out.
type keeper struct {
	logger *zap.Logger
	// episodes and history are nil where they are not kept.
	episodes leader.Store
	history  storage.Client
	wake     chan struct{}
	failing  bool

	mu       sync.Mutex
	clusters map[*cluster]bool // true while its episodes are unsaved
	// written is closed by the save that covers the latest revision, or after saveWait.
	written      chan struct{}
	closeWritten func() // nil once that save has begun
}

func newKeeper(logger *zap.Logger) *keeper {
	k := &keeper{logger: logger, wake: make(chan struct{}, 1), clusters: map[*cluster]bool{},
		written: make(chan struct{})}
	close(k.written)
	return k
}

func (k *keeper) keep(c *cluster) {
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.episodes != nil {
		k.clusters[c] = false
	}
}

// release stops saving a cluster, and leaves what is saved.
func (k *keeper) release(c *cluster) {
	k.mu.Lock()
	defer k.mu.Unlock()
	delete(k.clusters, c)
}

// forget removes what is saved too, so that clusters that come and go do not fill the store.
func (k *keeper) forget(c *cluster) {
	k.release(c)
	ctx, cancel := context.WithTimeout(context.Background(), saveWait)
	defer cancel()
	for part, store := range map[string]leader.Store{episodesPart: k.episodes, historyPart: k.history} {
		if store == nil {
			continue
		}
		if err := store.Delete(ctx, stateKey(part, c.origin.Cluster)); err != nil {
			k.logger.Warn("Cannot remove the state of a forgotten cluster", zap.String("cluster", c.origin.Cluster),
				zap.Error(err))
		}
	}
}

func (k *keeper) revised(c *cluster) {
	k.mu.Lock()
	defer k.mu.Unlock()
	if _, kept := k.clusters[c]; !kept {
		return
	}
	k.clusters[c] = true
	if k.closeWritten == nil {
		written := make(chan struct{})
		k.written, k.closeWritten = written, sync.OnceFunc(func() { close(written) })
		time.AfterFunc(saveWait, k.closeWritten)
	}
	select {
	case k.wake <- struct{}{}:
	default:
	}
}

func (k *keeper) saved() <-chan struct{} {
	k.mu.Lock()
	defer k.mu.Unlock()
	return k.written
}

func (k *keeper) run(ctx context.Context) {
	ticker := time.NewTicker(historyEvery)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
			k.saveHistory(ctx)
			continue
		case <-k.wake:
		}
		select {
		case <-ctx.Done():
		case <-time.After(k.saveEpisodes(ctx)):
		}
	}
}

// saveEpisodes returns how long to pause.
func (k *keeper) saveEpisodes(ctx context.Context) time.Duration {
	k.mu.Lock()
	var unsaved []*cluster
	for c, revised := range k.clusters {
		if k.clusters[c] = false; revised {
			unsaved = append(unsaved, c)
		}
	}
	if k.closeWritten != nil {
		defer k.closeWritten()
	}
	k.closeWritten = nil
	k.mu.Unlock()

	var total int
	var failures error
	for _, c := range unsaved {
		size, err := k.write(ctx, k.episodes, episodesPart, c, c.saveEpisodes)
		if total += size; err != nil {
			failures = errors.Join(failures, err)
			k.revised(c)
		}
	}
	if failures != nil && !k.failing && !errors.Is(failures, context.Canceled) {
		k.logger.Warn("Cannot save the open diagnoses; will retry", zap.Error(failures))
	}
	if k.failing = failures != nil; k.failing {
		return saveRetry
	}
	return max(minSavePause, time.Duration(total)*time.Second/saveBytesPerSecond)
}

func (k *keeper) saveHistory(ctx context.Context) {
	k.mu.Lock()
	clusters := slices.Collect(maps.Keys(k.clusters))
	k.mu.Unlock()
	for _, c := range clusters {
		if c.hasLoop() {
			k.revised(c)
		}
		if k.history == nil {
			continue
		}
		if _, err := k.write(ctx, k.history, historyPart, c, c.saveHistory); err != nil {
			k.logger.Warn("Cannot save loop history and learned times", zap.String("cluster", c.origin.Cluster),
				zap.Error(err))
		}
	}
}

func (*keeper) write(
	ctx context.Context, store leader.Store, part string, c *cluster, save func() ([]byte, error),
) (int, error) {
	data, err := save()
	if err != nil || c.term.Err() != nil {
		return 0, err
	}
	ctx, cancel := context.WithTimeout(ctx, saveTimeout)
	defer cancel()
	return len(data), store.Set(ctx, stateKey(part, c.origin.Cluster), data)
}

// load hands a saved part to use. One that cannot be used is set aside, and the cluster starts without it.
func (k *keeper) load(store leader.Store, part string, c *cluster, use func(state) error) {
	if store == nil {
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), saveTimeout)
	defer cancel()
	key := stateKey(part, c.origin.Cluster)
	logger := k.logger.With(zap.String("cluster", c.origin.Cluster), zap.String("key", key))
	data, err := store.Get(ctx, key)
	if err != nil {
		logger.Warn("Cannot read the saved state, so starting without it", zap.Error(err))
	}
	if data == nil {
		return
	}
	s, err := decodeState(data)
	if err == nil {
		err = use(s)
	}
	if err == nil {
		logger.Info("Took over saved state", zap.Time("saved", s.Saved))
		return
	}
	logger.Warn("Setting the saved state aside, and starting without it", zap.String("kept_as", key+".damaged"),
		zap.Error(err))
	if err := errors.Join(store.Delete(ctx, key), store.Set(ctx, key+".damaged", data)); err != nil {
		logger.Warn("Cannot set the saved state aside", zap.Error(err))
	}
}

// close makes the last save.
func (k *keeper) close(ctx context.Context) {
	k.saveHistory(ctx) // first, since it marks the episodes of open loops as unsaved
	k.saveEpisodes(ctx)
	if k.history == nil {
		return
	}
	if err := k.history.Close(ctx); err != nil {
		k.logger.Warn("Cannot close the storage", zap.Error(err))
	}
}
