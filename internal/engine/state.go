package engine

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/rootspan/rootspan/internal/engine/internal/detect/controlplane"
	"github.com/rootspan/rootspan/internal/engine/internal/finding"
	"github.com/rootspan/rootspan/internal/engine/internal/incident"
	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/engine/internal/traffic"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
)

// StateVersion is the version of the format that SaveHistory and SaveEpisodes write.
const StateVersion = 1

// OutageRule is the Rule of the diagnosis that says that the API server is out of reach.
const OutageRule = controlplane.OutageRule

type state struct {
	Version int `json:"version"`
	// Screened says that sensitive values were hidden before saving. Where it is not set, Restore hides them.
	Screened bool                `json:"screened,omitempty"`
	Episodes []*incident.Episode `json:"episodes,omitempty"`
	Past     incident.Past       `json:"past,omitempty"`
	Traffic  []traffic.Saved     `json:"traffic,omitempty"`
	Store    store.Saved         `json:"world,omitzero"`
}

// SaveHistory returns what a fresh list cannot bring back: loop history and learned times.
func (e *Engine) SaveHistory() ([]byte, error) {
	return json.Marshal(state{Version: StateVersion, Screened: true, Store: e.store.Save()})
}

// SaveEpisodes returns the open episodes, the history of their loops and the episodes of the past, in at most limit
// bytes. To fit, it first leaves out that history and past, the evidence and the symptoms, and then the mildest
// episodes.
func (e *Engine) SaveEpisodes(limit int) ([]byte, error) {
	s := state{
		Version: StateVersion, Screened: true,
		Episodes: e.tracker.Episodes(), Past: e.tracker.Past, Traffic: e.judge.traffic.Save(),
	}
	s.Store = e.store.SaveOf(looping(s.Episodes))
	for stripped := false; ; stripped = true {
		data, err := json.Marshal(s)
		if err != nil || len(data) <= limit || len(s.Episodes) == 0 {
			return data, err
		}
		if stripped {
			kept := len(s.Episodes) * limit / len(data)
			e.tracker.Dropped += int64(len(s.Episodes) - kept)
			s.Episodes = s.Episodes[:kept]
		}
		s.Store, s.Past = store.Saved{}, nil
		for i, episode := range s.Episodes {
			bare := *episode
			d := &bare.Published
			d.Evidence, d.Symptoms, d.Timeline, d.Explanation = d.Evidence[:0], d.Symptoms[:0], nil, ""
			d.Unlisted, d.Changes, d.Earlier = nil, nil, nil
			d.SetActions(nil)
			bare.RevisionKey = incident.RevisionKey{} // so that the next revision brings them back
			s.Episodes[i] = &bare
		}
	}
}

// looping returns the objects of the reconcile loops.
func looping(episodes []*incident.Episode) (refs []diagnosis.Ref) {
	for _, episode := range episodes {
		if d := episode.Published; d.Class == diagnosis.ReconcileLoop {
			refs = append(refs, d.Root)
			for _, symptom := range d.Symptoms {
				refs = append(refs, symptom.Object)
			}
		}
	}
	return refs
}

// Inherit takes over diagnoses that another engine left open. It says whether any was
// new, and returns the resolutions of those that are open here under another id.
func (e *Engine) Inherit(open []diagnosis.Diagnosis, now time.Time) (took bool, doubled []diagnosis.Diagnosis) {
	before := e.tracker.Count()
	doubled = e.tracker.Inherit(open, now)
	if took = e.tracker.Count() > before; took {
		e.store.AwaitSync()
		e.unblamed = ofFaults
	}
	return took, doubled
}

// Restore merges in what SaveHistory or SaveEpisodes returned. On error nothing changes.
func (e *Engine) Restore(data []byte) error {
	var s state
	if err := json.Unmarshal(data, &s); err != nil {
		return fmt.Errorf("the saved state is damaged: %w", err)
	}
	if s.Version != StateVersion {
		return fmt.Errorf("the saved state has format version %d, and this rootspan reads version %d",
			s.Version, StateVersion)
	}
	if slices.ContainsFunc(s.Episodes, func(episode *incident.Episode) bool {
		return episode == nil || episode.Published.ID == "" || episode.Published.Fingerprint == ""
	}) {
		return errors.New("the saved state is damaged: an episode has no id")
	}
	remembered := map[string]bool{}
	for _, h := range s.Store.Histories {
		remembered[h.Ref.String()] = true
	}
	for _, episode := range s.Episodes {
		if !remembered[episode.Published.Root.String()] {
			episode.AllowRelearning()
		}
	}
	if !s.Screened { // after AllowRelearning, which reads the timelines that this drops
		s.screen()
	}
	e.tracker.Adopt(s.Episodes)
	e.tracker.Past.Merge(s.Past)
	e.store.Restore(s.Store)
	e.judge.traffic.Restore(s.Traffic)
	if len(s.Episodes)+len(s.Store.Histories) > 0 {
		e.store.AwaitSync()
	}
	e.unblamed = ofFaults
	return nil
}

// AwaitSync holds back all judgement until a source says Synced, unless one has already.
func (e *Engine) AwaitSync() { e.store.AwaitSync() }

// judgeable keeps only an outage until the first lists are complete, since half a cluster would give wrong roots.
func (e *Engine) judgeable(findings []*finding.Finding) []*finding.Finding {
	if !e.store.Syncing() || e.judge.final {
		return findings
	}
	return slices.DeleteFunc(findings, func(f *finding.Finding) bool { return f.Rule != OutageRule })
}
