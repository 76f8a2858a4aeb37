package cli

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/rootspan/rootspan/internal/engine"
	"github.com/rootspan/rootspan/internal/ingest/dump"
	"github.com/rootspan/rootspan/internal/knowledge/rules"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/observation"
	"github.com/rootspan/rootspan/internal/model/redact"
)

// source is what a one-shot run judges: files, or with none a live cluster.
type source struct {
	why    bool
	live   liveFlags
	rules  rulesFlag
	now    string
	window time.Duration

	// once marks a command that never watches.
	once        bool
	windowGiven bool
	paths       []string
	moment      time.Time
	redactor    *redact.Redactor
	set         *rules.Set
}

func (s *source) register(cmd *cobra.Command) {
	cmd.Flags().StringVar(&s.now, "now", "",
		"judge files as of `TIME`, such as 2026-03-02T10:55:00Z (default: the latest time in them)")
	cmd.Flags().DurationVar(&s.window, "for", defaultWindow,
		"watch a live cluster for `DURATION`, to catch fights over a field; 0 skips that. Without this flag, "+
			"a suspected fight is watched for up to 50s more")
	completeWith(cmd, "now")
	s.rules.register(cmd)
	s.live.register(cmd)
}

// prepare checks the flags against the paths, and loads the rules.
func (s *source) prepare(cmd *cobra.Command, paths []string) (err error) {
	s.windowGiven = s.once || cmd.Flags().Changed("for")
	switch s.paths = paths; {
	case len(paths) > 0:
		err = s.live.refuse()
	case s.now != "":
		err = errors.New("--now is for files; a live cluster is judged as it is")
	case s.window < 0:
		err = fmt.Errorf("--for (%s) must not be negative; 0 skips the watch", s.window)
	}
	if err != nil {
		return err
	}
	if s.moment, err = parseNow(s.now); err != nil {
		return err
	}
	if s.redactor, err = redactorOf(cmd); err != nil {
		return err
	}
	s.set, err = s.rules.load()
	return err
}

// judge returns the engine too, which can say more about its report.
func (s *source) judge(ctx context.Context, cmd *cobra.Command) (*engine.Engine, diagnosis.Report, error) {
	status := newProgress(cmd.ErrOrStderr())
	defer status.clear()
	if len(s.paths) == 0 {
		return s.judgeLive(ctx, status)
	}

	judge, now := engine.New(engine.Config{Rules: s.set, Why: s.why}), s.moment
	options := dump.Options{Redactor: s.redactor, Stdin: cmd.InOrStdin(), Now: now, Progress: status.read}
	err := dump.Read(ctx, s.paths, options, func(seen observation.Observation) error {
		if seen.Coverage != nil && seen.Coverage.Status == observation.End {
			now = seen.Time
		}
		judge.Replay(seen)
		return nil
	})
	if err != nil {
		return nil, diagnosis.Report{}, err
	}
	report, err := judge.Report(now)
	return judge, report, err
}

// parseNow returns the zero time for an empty value.
func parseNow(value string) (time.Time, error) {
	if value == "" {
		return time.Time{}, nil
	}
	now, err := time.Parse(time.RFC3339, value)
	if err != nil {
		return time.Time{}, fmt.Errorf("--now: %q is not a time with its zone; write it like 2026-03-02T10:55:00Z",
			value)
	}
	return now.UTC(), nil
}
