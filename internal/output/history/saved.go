package history

import (
	"slices"

	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/wire"
)

const (
	version = 1
	// MaxBytes lets a ConfigMap hold a saved page and a damaged copy of one.
	MaxBytes = 480 << 10
	// fewOpen is how many open diagnoses keep their detail however little room there is.
	fewOpen = 50
)

// Saved is all that a page shows.
type Saved struct {
	Version int `json:"version"`
	// Present has what was open, for a standby to show. Its Now is the time of saving.
	Present diagnosis.Report `json:"present"`
	View
}

// Encode returns at most MaxBytes. To fit, it leaves out the detail of the less urgent
// and the older diagnoses, then the oldest days, and last the least urgent of those open.
func (s Saved) Encode() ([]byte, error) {
	s.Version, s.Resolved = version, slices.Clone(s.Resolved)
	notOpen := func(d diagnosis.Diagnosis) bool { return d.State != diagnosis.Open }
	s.Present.Diagnoses = slices.DeleteFunc(slices.Clone(s.Present.Diagnoses), notOpen)
	for round := 0; ; round++ {
		if data, err := wire.Pack(s); err != nil || len(data) <= MaxBytes {
			return data, err
		}
		switch open, past := s.Present.Diagnoses, len(s.Resolved)+len(s.Changes); {
		case round == 0:
			abridge(open[min(len(open), fewOpen):])
			abridge(s.Resolved[len(s.Resolved)/4:])
		case len(open) > max(fewOpen, len(s.Resolved)), len(open) > 0 && past == 0:
			s.Present.Diagnoses = open[:len(open)/2]
			s.noteLeftOut(len(open) - len(open)/2)
		case past > 0:
			s.forgetOldest()
		default:
			s.Present.Gaps = s.Present.Gaps[:len(s.Present.Gaps)/2]
		}
	}
}

func abridge(diagnoses []diagnosis.Diagnosis) {
	for i := range diagnoses {
		d := &diagnoses[i]
		d.Evidence, d.Symptoms = d.Evidence[:min(len(d.Evidence), 1)], d.Symptoms[:min(len(d.Symptoms), 3)]
		d.Timeline, d.Unlisted, d.Earlier, d.NotSeen, d.Facts = nil, nil, nil, nil, nil
		d.SetActions(nil)
	}
}

func (s *Saved) noteLeftOut(count int) {
	const subject = "the least urgent diagnoses"
	gaps := slices.Clone(s.Present.Gaps)
	if len(gaps) == 0 || gaps[0].Subject != subject {
		gaps = slices.Insert(gaps, 0, diagnosis.Gap{
			Reason: "skipped", Subject: subject,
			Text: "They did not fit in what the leader saves. Its own page has them.",
		})
	}
	gaps[0].Count += count
	s.Present.Gaps = gaps
}

// forgetOldest drops the oldest quarter of both lists.
func (s *Saved) forgetOldest() {
	if kept := len(s.Resolved) * 3 / 4; kept < len(s.Resolved) {
		s.Remembers, s.Resolved = s.Resolved[kept].ResolvedAt, s.Resolved[:kept]
	}
	s.Changes = s.Changes[:len(s.Changes)*3/4]
}

// Decode is the inverse of Encode.
func Decode(data []byte) (s Saved, err error) {
	err = wire.Unpack(data, "history", version, &s)
	return s, err
}
