// Package recording is the file format of `rootspan record`: a header line
// with a version, then one observation a line, as JSON. Another header comes
// before the first observation that needs a newer version.
//
// Observations are redacted before they are made, so a recording can be
// attached to a bug report. One that was cut short loses only its last line.
package recording

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/rootspan/rootspan/internal/model/observation"
	"github.com/rootspan/rootspan/internal/model/slim"
)

const formatName = "rootspan-recording"

type header struct {
	Format  string `json:"format"`
	Version int    `json:"version"`
}

// Writer writes a recording. It is not safe for concurrent use.
type Writer struct {
	out     *bufio.Writer
	encoder *json.Encoder
	version int
}

// NewWriter starts a recording by writing its header.
func NewWriter(out io.Writer) (*Writer, error) {
	w := &Writer{out: bufio.NewWriter(out)}
	w.encoder = json.NewEncoder(w.out)
	w.encoder.SetEscapeHTML(false)
	if err := w.require(observation.FirstVersion); err != nil {
		return nil, err
	}
	return w, w.Flush()
}

// require writes a header, unless an earlier one has that version.
func (w *Writer) require(version int) error {
	if version <= w.version {
		return nil
	}
	w.version = version
	if err := w.encoder.Encode(header{Format: formatName, Version: version}); err != nil {
		return fmt.Errorf("write the recording's header: %w", err)
	}
	return nil
}

// Write adds an observation. It is buffered until Flush.
func (w *Writer) Write(o observation.Observation) error {
	if err := w.require(o.Version()); err != nil {
		return err
	}
	if err := w.encoder.Encode(o); err != nil {
		return fmt.Errorf("write the recording: %w", err)
	}
	return nil
}

// Flush writes what is buffered.
func (w *Writer) Flush() error {
	if err := w.out.Flush(); err != nil {
		return fmt.Errorf("write the recording: %w", err)
	}
	return nil
}

// IsHeader reports whether line starts a recording. It fails for a recording
// of a version that this build cannot read.
func IsHeader(line string) (bool, error) {
	var h struct {
		Format  string
		Version any
	}
	if !strings.Contains(line, formatName) || json.Unmarshal([]byte(line), &h) != nil || h.Format != formatName {
		return false, nil //nolint:nilerr // a line that is not JSON is simply not a header
	}
	version, err := strconv.Atoi(fmt.Sprint(h.Version))
	if err != nil || version < 1 || version > observation.FormatVersion {
		return true, fmt.Errorf("the recording has version %v and this build reads up to %d; use a newer rootspan",
			h.Version, observation.FormatVersion)
	}
	return true, nil
}

// Decode reads one line after the header, and screens its values whatever wrote it.
func Decode(line []byte) (observation.Observation, error) {
	var o observation.Observation
	if err := json.Unmarshal(line, &o); err != nil {
		return o, fmt.Errorf("not an observation: %w", err)
	}
	if err := o.Check(); err != nil {
		return o, fmt.Errorf("not an observation: %w", err)
	}
	if s := o.State; s != nil && s.Pod != nil && s.Pod.Spec == nil {
		return o, fmt.Errorf("not an observation: %s has no pod spec", s.Ref)
	}
	slim.Screen(&o)
	return o, nil
}
