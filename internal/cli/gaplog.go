package cli

import (
	"errors"
	"fmt"
	"io"

	"github.com/rootspan/rootspan/internal/model/observation"
	"github.com/rootspan/rootspan/internal/output/render"
)

// maxGapsTold keeps a server that fails for every kind from filling a log.
const maxGapsTold = 20

// gapLog says on standard error what a long command cannot see, as that
// happens. It leaves out what is as it was set up: kinds that are forbidden or skipped, but for pods.
type gapLog struct {
	out io.Writer
	// open holds the subjects that were told of, by the scope or subject that closes them.
	open       map[[3]string]string
	overflowed bool

	sawPods bool
	// podsHiddenBy is the text of the latest gap that keeps pods from being read.
	podsHiddenBy string
}

func newGapLog(out io.Writer) *gapLog { return &gapLog{out: out, open: map[[3]string]string{}} }

func (l *gapLog) observe(batch []observation.Observation) {
	for _, seen := range batch {
		if seen.Coverage != nil {
			l.cover(seen.Coverage)
		}
	}
}

func (l *gapLog) cover(c *observation.Coverage) {
	key, pods := [3]string{c.APIVersion, c.Kind, c.Namespace}, c.Kind == "Pod" && c.APIVersion == "v1"
	if c.Kind == "" {
		key = [3]string{c.Subject}
	}
	switch c.Status {
	case observation.Listed, observation.Removed, observation.Restored:
		l.sawPods = l.sawPods || pods
		l.close(key)
	case observation.Alive:
		l.close([3]string{})
	case observation.Unreachable:
		l.podsHiddenBy = fmt.Sprintf("The API server at %s cannot be read: %s", c.Subject, c.Text)
		l.tell([3]string{}, "the API server", l.podsHiddenBy, true)
	case observation.Unavailable, observation.Forbidden:
		blinding := pods || c.Subject == observation.DiscoverySubject
		if blinding {
			l.podsHiddenBy = c.Text
		}
		if blinding || c.Status == observation.Unavailable {
			l.tell(key, c.Subject, c.Text, blinding)
		}
	}
}

func (l *gapLog) tell(key [3]string, subject, text string, always bool) {
	switch _, told := l.open[key]; {
	case told:
	case always || len(l.open) < maxGapsTold:
		l.open[key] = subject
		fmt.Fprintln(l.out, "Not seen:", render.Plain(text))
	case !l.overflowed:
		l.overflowed = true
		fmt.Fprintln(l.out, "Not seen: more than is told here; 'rootspan diagnose' lists it all.")
	}
}

func (l *gapLog) close(key [3]string) {
	if subject, told := l.open[key]; told {
		delete(l.open, key)
		fmt.Fprintln(l.out, "Seen again:", render.Plain(subject))
	}
}

// blindness returns an error if something kept pods from being read for the whole run.
func (l *gapLog) blindness() error {
	if l.sawPods || l.podsHiddenBy == "" {
		return nil
	}
	return errors.New("no pod was read at any time.\n" + l.podsHiddenBy)
}
