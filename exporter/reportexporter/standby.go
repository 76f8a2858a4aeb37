package reportexporter

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/rootspan/rootspan/internal/leader"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/output/history"
)

const (
	// copyLasts is how long one reading answers, however many have the page open.
	copyLasts = 2 * time.Second
	// leaderSilentAfter allows for the longest pause between two saves.
	leaderSilentAfter = saveAtLeastEvery + 2*time.Minute
)

// mirror is the page of a standby: what the leader saved. So any replica's address will do, and none has to reach
// another.
type mirror struct {
	store leader.Store

	mu      sync.Mutex
	read    time.Time
	saved   history.Saved
	failure error
}

// show returns the leader's report, with a gap where that may be out of date.
func (m *mirror) show(now time.Time) (diagnosis.Report, history.View) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if now.Sub(m.read) >= copyLasts {
		m.failure = m.refresh()
		m.read = time.Now()
	}
	report := m.saved.Present
	stale := func(why string) {
		gap := diagnosis.Gap{
			Reason: "silent", Subject: "the whole cluster", Text: "This replica is the standby, and " + why,
		}
		report.Gaps = append(slices.Clip(report.Gaps), gap)
	}
	switch {
	case m.failure != nil:
		stale("cannot read what the leader saved: " + m.failure.Error())
	case report.Now.IsZero():
		stale("the leader has saved nothing yet.")
	case now.Sub(report.Now) > leaderSilentAfter:
		savedAt := report.Now.UTC().Format(time.RFC3339)
		stale("the leader last saved at " + savedAt + ", so what is shown may be out of date.")
	default:
		report.Now = now.UTC()
	}
	return report, m.saved.View
}

func (m *mirror) refresh() error {
	ctx, cancel := context.WithTimeout(context.Background(), storeTimeout)
	defer cancel()
	data, err := m.store.Get(ctx, savedKey)
	if data == nil || err != nil {
		return err
	}
	saved, err := history.Decode(data)
	if err == nil {
		m.saved = saved
	}
	return err
}
