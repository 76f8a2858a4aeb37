// Package dump turns whatever a user saved into observations: objects as YAML
// or JSON, watch streams, recordings, descriptions, tables, logs, exported
// spans and metrics, whole bug reports, and folders or archives of any of these.
//
// The format is told by content; a path only says whose log a file is. Input
// is read once, as a stream. What is kept until the end is the slim form of
// each object and the compressed tail of each log. Whatever is not understood
// becomes a gap that names the file and line.
package dump

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/rootspan/rootspan/internal/model/observation"
	"github.com/rootspan/rootspan/internal/model/redact"
)

// Options says how to read. The zero value is the default.
type Options struct {
	Redactor *redact.Redactor
	// Stdin is read for the path "-".
	Stdin io.Reader
	// Now is the moment of the dump, which ages such as 99s count back from.
	// Zero means the input's own latest time.
	Now time.Time
	// Progress, if set, is told often how much has been read.
	Progress func(files int, bytes int64)
}

// ErrNothingUnderstood is returned for input that holds no object and no log.
var ErrNothingUnderstood = errors.New("nothing in the input was understood")

// Read reads files, folders and archives, and emits, in this order: the timed
// observations by time; the snapshot, logs and gaps; Listed coverage for the
// kinds that the input holds whole; and one End, whose time is the dump's "now".
// Where reading fails, nothing is emitted.
func Read(ctx context.Context, paths []string, options Options, emit func(observation.Observation) error) error {
	return read(ctx, paths, options, defaultLimits, emit)
}

func read(
	ctx context.Context, paths []string, options Options, limits limits, emit func(observation.Observation) error,
) error {
	store, err := newStore(options.Redactor, limits)
	if err != nil {
		return err
	}
	defer store.packer.close()

	w := &walker{ctx: ctx, options: options, limits: limits, store: store}
	for _, path := range paths {
		if err = w.path(path); err != nil {
			break
		}
	}
	if store.catchUp(); err != nil {
		return err
	}
	if store.garbled != "" && len(store.snapshot)+len(store.views.all)+len(store.timelines) == 0 {
		return fmt.Errorf("%w: %s", ErrNothingUnderstood, store.garbled)
	}
	if store.understood == 0 {
		return nothingUnderstood(paths, store.gaps.first(3))
	}
	return store.replay(options.Now, func(o observation.Observation) error {
		if err := ctx.Err(); err != nil {
			return err
		}
		return emit(o)
	})
}

func nothingUnderstood(paths, reasons []string) error {
	if len(reasons) == 0 {
		reasons = []string{strings.Join(paths, ", ") + ": empty"}
	}
	return fmt.Errorf("%w (%s); "+
		"supply the output of `kubectl get -o yaml`, `kubectl describe` or `kubectl logs`, or a cluster dump",
		ErrNothingUnderstood, strings.Join(reasons, "; "))
}
