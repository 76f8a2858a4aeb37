package reportexporter

import (
	"context"
	"errors"
	"sync"
	"time"

	"go.uber.org/zap"

	"github.com/rootspan/rootspan/internal/leader"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/output/history"
	"github.com/rootspan/rootspan/internal/output/ledger"
)

const (
	savedKey = "page.json.gz"
	// A save is followed by a pause that grows with its size, so that a storm does not become one for etcd.
	saveBytesPerSecond = 16 << 10
	// Changes can wait longer than a diagnosis. With no news, a save only shows a standby that the leader is at work.
	saveChangesEvery = 30 * time.Second
	saveAtLeastEvery = 5 * time.Minute
	retryAfter       = 5 * time.Second
	storeTimeout     = 10 * time.Second
)

// keeper holds the week, and saves it with what is open.
type keeper struct {
	logger *zap.Logger
	// store is nil where nothing is saved. Term has ended on a standby.
	store   leader.Store
	term    func() context.Context
	present func() diagnosis.Report
	dropped func(count int64)

	mu   sync.Mutex
	week *history.Week
	// revised and changed say what has come since the last save.
	revised, changed bool
	sees             bool
	triedIn          context.Context

	// These belong to whoever calls keepUp.
	loadedIn      context.Context
	saved, paused time.Time
	failing       bool
}

func (k *keeper) take(arrivals []ledger.Arrival, now time.Time) {
	k.mu.Lock()
	defer k.mu.Unlock()
	for _, a := range arrivals {
		switch {
		case a.Recorded: // it is of another time, and is sent for as long as the collector runs
		case a.Status != nil:
			// The first lists are in, or all is lost from sight.
			sees := a.Status.Seen.Objects > 0
			k.revised, k.sees = k.revised || sees != k.sees, sees
		case a.Change != nil:
			k.week.AddChange(*a.Change, now)
			k.changed = true
		case a.Diagnosis != nil && k.week.AddResolved(*a.Diagnosis, now), a.Outcome == ledger.New:
			k.revised = true
		}
	}
}

func (k *keeper) view(now time.Time) history.View {
	k.mu.Lock()
	defer k.mu.Unlock()
	view := k.week.View(now)
	k.dropped(k.week.Dropped)
	k.week.Dropped = 0
	return view
}

func (k *keeper) run(ctx context.Context) {
	ticker := time.NewTicker(time.Second)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case now := <-ticker.C:
			if now.After(k.paused) {
				k.keepUp(ctx, now, false)
			}
		}
	}
}

// keepUp takes over what the last leader saved, and from then on saves when that is due.
func (k *keeper) keepUp(ctx context.Context, now time.Time, last bool) {
	term := k.term()
	if term.Err() != nil {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, storeTimeout)
	defer cancel()
	var err error
	if k.loadedIn != term {
		if err = k.load(ctx, now); err == nil {
			k.loadedIn, k.saved = term, time.Time{}
		}
		k.mu.Lock()
		k.triedIn = term
		k.mu.Unlock()
	}
	if err == nil {
		err = k.save(ctx, now, last)
	}
	if err != nil && !k.failing && !errors.Is(err, context.Canceled) {
		k.logger.Warn("Cannot keep the page's history; will retry", zap.Error(err))
	}
	if k.failing = err != nil; k.failing {
		k.paused = now.Add(retryAfter)
	}
}

// load sets aside what cannot be used.
func (k *keeper) load(ctx context.Context, now time.Time) error {
	data, err := k.store.Get(ctx, savedKey)
	if data == nil || err != nil {
		return err
	}
	saved, err := history.Decode(data)
	if err != nil {
		k.logger.Warn("Setting the page's history aside, and starting without it",
			zap.String("kept_as", savedKey+".damaged"), zap.Error(err))
		return errors.Join(k.store.Set(ctx, savedKey+".damaged", data), k.store.Delete(ctx, savedKey))
	}
	k.merge(saved.View, now)
	return nil
}

func (k *keeper) merge(saved history.View, now time.Time) {
	k.mu.Lock()
	defer k.mu.Unlock()
	k.week.Merge(saved, now)
}

// isNew is true until this term's first try at loading.
func (k *keeper) isNew() bool {
	k.mu.Lock()
	defer k.mu.Unlock()
	return k.triedIn != k.term()
}

func (k *keeper) save(ctx context.Context, now time.Time, last bool) error {
	k.mu.Lock()
	since := now.Sub(k.saved)
	due := k.revised || k.changed && (last || since >= saveChangesEvery) || since >= saveAtLeastEvery
	if due {
		k.revised, k.changed = false, false
	}
	k.mu.Unlock()
	if !due {
		return nil
	}
	data, err := history.Saved{Present: k.present(), View: k.view(now)}.Encode()
	if err == nil {
		err = k.store.Set(ctx, savedKey, data)
	}
	k.saved, k.paused = now, now.Add(time.Duration(len(data))*time.Second/saveBytesPerSecond)
	if err != nil {
		k.saved = time.Time{} // due again
	}
	return err
}
