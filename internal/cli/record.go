package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/rootspan/rootspan/internal/ingest/recording"
	"github.com/rootspan/rootspan/internal/ingest/watch"
	"github.com/rootspan/rootspan/internal/model/observation"
)

type recordOptions struct {
	live   liveFlags
	rules  rulesFlag
	length time.Duration
}

func newRecordCommand() *cobra.Command {
	var o recordOptions
	cmd := &cobra.Command{
		Use:   "record FILE",
		Short: "Record a cluster, to diagnose it later or elsewhere",
		Long: `Record the cluster's state, its changes and the logs that matter, until
interrupted. The recording is redacted, and 'rootspan diagnose FILE' reads it.

FILE must not exist yet; "-" is standard output.`,
		Example: `  # Ten minutes of one namespace
  rootspan record -n shop --for 10m shop.jsonl

  # Until Ctrl-C, with customer numbers hidden
  rootspan record --redact 'cust-[0-9]+' incident.jsonl`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 1 {
				return errors.New(`name one file to write, or "-" for standard output`)
			}
			return nil
		},
		RunE: o.run,
	}
	cmd.Flags().DurationVar(&o.length, "for", 0, "stop after `DURATION` (default: when interrupted)")
	o.rules.register(cmd)
	o.live.register(cmd)
	return cmd
}

func (o *recordOptions) run(cmd *cobra.Command, args []string) error {
	if o.length < 0 {
		return fmt.Errorf("--for (%s) must not be negative", o.length)
	}
	redactor, err := redactorOf(cmd)
	if err != nil {
		return err
	}
	set, err := o.rules.load()
	if err != nil {
		return err
	}
	watcher, _, err := o.live.connect(redactor, set)
	if err != nil {
		return err
	}
	path, gaps := args[0], newGapLog(cmd.ErrOrStderr())
	if path == "-" {
		_, err := o.record(cmd.Context(), watcher, cmd.OutOrStdout(), gaps)
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if errors.Is(err, os.ErrExist) {
		return fmt.Errorf("%s exists already; remove it, or name another file", path)
	}
	if err != nil {
		return err
	}
	count, err := o.record(cmd.Context(), watcher, file, gaps)
	if err = errors.Join(err, file.Close()); err != nil && count == 0 {
		return errors.Join(err, os.Remove(path))
	}
	cmd.PrintErrf("Recorded %d observations in %s\n", count, path)
	return err
}

// record returns how many observations of the cluster it wrote, coverage aside.
func (o *recordOptions) record(
	ctx context.Context, watcher *watch.Watcher, w io.Writer, gaps *gapLog,
) (count int, err error) {
	writer, err := recording.NewWriter(w)
	if err != nil {
		return 0, err
	}
	length := cmp.Or(o.length, math.MaxInt64)
	err = watcher.Once(ctx, length, func(_ context.Context, batch []observation.Observation) error {
		gaps.observe(batch)
		for _, seen := range batch {
			if err := writer.Write(seen); err != nil {
				return err
			}
			if seen.Coverage == nil {
				count++
			}
		}
		return writer.Flush() // so that a recorder that is killed leaves all it saw
	})
	if err != nil && !errors.Is(err, context.Canceled) {
		return count, err
	}
	end := observation.Observation{Time: time.Now().UTC(), Coverage: &observation.Coverage{Status: observation.End}}
	return count, errors.Join(writer.Write(end), writer.Flush(), gaps.blindness())
}
