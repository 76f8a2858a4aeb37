package cli

import (
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"github.com/rootspan/rootspan/internal/output/render"
)

// redrawEvery is also how long a run must last to show progress at all.
const redrawEvery = 200 * time.Millisecond

const eraseLine = "\r\x1b[K"

// progress keeps one line of status on a terminal, and is silent elsewhere.
type progress struct {
	out io.Writer

	mu    sync.Mutex
	last  time.Time
	drawn bool
}

func newProgress(out io.Writer) *progress {
	if _, ok := render.TerminalWidth(out); !ok || os.Getenv("TERM") == "dumb" {
		out = io.Discard
	}
	return &progress{out: out, last: time.Now()}
}

func (p *progress) read(files int, bytes int64) {
	p.show("Reading file %d, %.1f MB so far", files, float64(bytes)/1e6)
}

func (p *progress) show(format string, args ...any) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if time.Since(p.last) < redrawEvery {
		return
	}
	p.last, p.drawn = time.Now(), true
	fmt.Fprintf(p.out, eraseLine+format, args...)
}

func (p *progress) clear() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.drawn {
		p.drawn = false
		fmt.Fprint(p.out, eraseLine)
	}
}
