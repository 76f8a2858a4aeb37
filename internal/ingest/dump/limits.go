package dump

import "fmt"

// limits bound a whole input. Those on one object are in package document.
type limits struct {
	// bytes bounds the input after decompression.
	bytes int64
	// An archive may expand to freeExpansion, and ratio times its size beyond that.
	freeExpansion, ratio int64
	// nesting counts archives and compressions, one inside another.
	nesting        int
	files, objects int
	// bufferedZip bounds a zip that is not a file of its own, and so has to be held in memory to be read.
	bufferedZip int64
	// packed bounds the compressed events and watch history. Log tails get as much again.
	packed int
	// spans bounds the bytes of what is kept of spans, and exportLine one line of them.
	spans, exportLine int
}

var defaultLimits = limits{
	bytes:         64 << 30,
	freeExpansion: 64 << 20,
	ratio:         250,
	nesting:       6,
	files:         1_000_000,
	objects:       2_000_000,
	bufferedZip:   128 << 20,
	packed:        128 << 20,
	spans:         256 << 20,
	exportLine:    64 << 20,
}

// limitError ends the whole reading, unlike damage, which costs only its part.
type limitError struct{ text string }

func (e *limitError) Error() string { return e.text }

func overLimit(format string, args ...any) error {
	return &limitError{text: fmt.Sprintf(format, args...)}
}
