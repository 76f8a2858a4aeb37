package diagnosisprocessor

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/rootspan/rootspan/internal/engine"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/observation"
	"github.com/rootspan/rootspan/internal/wire"
)

const (
	stateVersion = 1
	// maxEpisodeBytes lets a ConfigMap hold the episodes and a damaged copy of them.
	maxEpisodeBytes = 480 << 10
	// maxEpisodeText is about what compresses to that.
	maxEpisodeText = 8 << 20
	// fewResolved is too few to be worth leaving out before the detail of what is open.
	fewResolved = 64
	// stockSyncTime is how long restored episodes wait for a receiver that never says when its lists are in.
	stockSyncTime = time.Minute

	episodesPart = "episodes"
	historyPart  = "history"
)

// state is one part of a cluster's state.
type state struct {
	Version int             `json:"version"`
	Cluster string          `json:"cluster"`
	Saved   time.Time       `json:"saved"`
	Engine  json.RawMessage `json:"engine"`
	// Sender is the run that saved it. State without one has not had its values screened.
	Sender string `json:"sender,omitempty"`
	// Resolved is sent again, since it may have been lost with the process or its queue.
	Resolved []diagnosis.Diagnosis `json:"resolved,omitempty"`
}

// stateKey fits a ConfigMap, whatever the cluster is called.
func stateKey(part, cluster string) string {
	sum := sha256.Sum256([]byte(cluster))
	return fmt.Sprintf("%s-%x.json.gz", part, sum[:8])
}

func (s state) encode() ([]byte, error) {
	s.Version = stateVersion
	return wire.Pack(s)
}

func decodeState(data []byte) (s state, err error) {
	err = wire.Unpack(data, "state", stateVersion, &s)
	return s, err
}

// saveEpisodes leaves out older resolutions, then detail, and then the mildest episodes, until they fit.
func (c *cluster) saveEpisodes() ([]byte, error) {
	for limit, resolved := maxEpisodeText, maxResolved; ; resolved /= 4 {
		s := state{Cluster: c.origin.Cluster, Saved: time.Now().UTC(), Sender: c.announcer.sender}
		var err error
		c.mu.Lock()
		s.Engine, err = c.engine.SaveEpisodes(limit)
		s.Resolved = c.announcer.resolved.toSave(s.Saved, resolved)
		c.mu.Unlock()
		if err != nil {
			return nil, err
		}
		if data, err := s.encode(); err != nil || len(data) <= maxEpisodeBytes {
			return data, err
		}
		if len(s.Resolved) <= fewResolved {
			limit /= 2
		}
	}
}

// hasLoop reports whether the saved episodes hold loop history, which changes without a revision.
func (c *cluster) hasLoop() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	isLoop := func(d diagnosis.Diagnosis) bool { return d.Class == diagnosis.ReconcileLoop }
	return slices.ContainsFunc(c.engine.Open(), isLoop)
}

func (c *cluster) saveHistory() ([]byte, error) {
	c.mu.Lock()
	history, err := c.engine.SaveHistory()
	c.mu.Unlock()
	if err != nil {
		return nil, err
	}
	return state{Cluster: c.origin.Cluster, Saved: time.Now().UTC(), Engine: history}.encode()
}

// restore is called before the cluster has observed anything.
func (c *cluster) restore(now time.Time) {
	if c.origin.Recorded {
		return
	}
	c.mu.Lock() // so that nothing is saved until all is restored
	defer c.mu.Unlock()
	c.keeper.keep(c)
	// These come first, since the history on this disk may be from an earlier term.
	c.restoreEpisodes(now, func(s state) bool { return c.pool != nil && c.pool.overtook(c.announcer.name(), s) })
	c.keeper.load(c.keeper.history, historyPart, c, func(s state) error { return c.adopt(s, now) })
}

func (c *cluster) adopt(s state, now time.Time) error {
	c.awaitStock(now)
	return c.engine.Restore(s.Engine)
}

func (c *cluster) awaitStock(now time.Time) {
	if c.origin.Source == "" {
		c.assumeSynced = now.Add(stockSyncTime)
	}
}

// restoreEpisodes passes over those that are outdated.
func (c *cluster) restoreEpisodes(now time.Time, outdated func(state) bool) {
	c.keeper.load(c.keeper.episodes, episodesPart, c, func(s state) error {
		if s.Sender != c.announcer.sender {
			c.keeper.revised(c) // Saves it again under this run's name, which pool.overtook goes by.
		}
		if outdated(s) {
			return nil
		}
		if err := c.adopt(s, now); err != nil {
			return err
		}
		if s.Sender == "" {
			for i, d := range s.Resolved {
				s.Resolved[i] = engine.Screened(d)
			}
		}
		c.announcer.resolved = s.Resolved
		if len(c.engine.Open()) > 0 {
			c.observe(observation.Observation{Time: now, Coverage: &observation.Coverage{
				Status: observation.HistoryLost, Subject: "a restart or a change of leader",
				Text: "The open diagnoses were taken over from saved state. " +
					"The writes made while no collector was watching are not seen one by one.",
			}})
		}
		return nil
	})
}
