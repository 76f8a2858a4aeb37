package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/spf13/cobra"

	"github.com/rootspan/rootspan/internal/model/observation"
	"github.com/rootspan/rootspan/internal/wire"
)

// flushTime is how long the exporters may take to empty their queues at the end.
const flushTime = 10 * time.Second

type watchOptions struct {
	live         liveFlags
	otlp         otlpFlags
	rules        rulesFlag
	output       string
	resolveAfter time.Duration
}

func newWatchCommand() *cobra.Command {
	var o watchOptions
	cmd := &cobra.Command{
		Use:   "watch",
		Short: "Print diagnoses as they open, change and resolve",
		Long: `Follow the cluster of the current kubeconfig until interrupted, and print each
diagnosis as it opens, changes and resolves. A healthy cluster prints nothing.

With --otlp, each is also sent as a trace, as log records and as metrics, just
as the collector sends it.`,
		Example: `  # Keep an eye on a rollout
  rootspan watch -n shop

  # See diagnoses in a Jaeger on this machine
  rootspan watch --otlp localhost:4317 --otlp-signals traces

  # A hosted backend, with its key in the environment
  OTEL_EXPORTER_OTLP_HEADERS=api-key=... rootspan watch --otlp https://otlp.example.com`,
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE:              o.run,
	}
	cmd.Flags().StringVarP(&o.output, "output", "o", "text", "`FORMAT`: text, or json for one revision a line")
	cmd.Flags().DurationVar(&o.resolveAfter, "resolve-after", 2*time.Minute,
		"the quiet `DURATION` after which a diagnosis resolves")
	completeWith(cmd, "output", "text", "json")
	o.rules.register(cmd)
	o.otlp.register(cmd)
	o.live.register(cmd)
	return cmd
}

func (o *watchOptions) run(cmd *cobra.Command, _ []string) (err error) {
	if o.output != "text" && o.output != "json" {
		return fmt.Errorf("--output: %q is no format for a stream; use text or json", o.output)
	}
	if o.resolveAfter < time.Second {
		return fmt.Errorf("--resolve-after (%s) must be at least 1s", o.resolveAfter)
	}
	redactor, err := redactorOf(cmd)
	if err != nil {
		return err
	}
	set, err := o.rules.load()
	if err != nil {
		return err
	}
	watcher, cluster, err := o.live.connect(redactor, set)
	if err != nil {
		return err
	}

	p := newPipeline(cmd.ErrOrStderr(), redactor)
	defer func() {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(cmd.Context()), flushTime)
		defer cancel()
		err = errors.Join(err, p.shutdown(ctx))
	}()
	if err := p.addReport(cmd.Context(), o.output); err != nil {
		return err
	}
	if err := o.otlp.addTo(cmd.Context(), p); err != nil {
		return err
	}
	processor, err := p.addProcessor(cmd.Context(), o.resolveAfter, o.rules.paths())
	if err != nil {
		return err
	}

	cmd.PrintErrf("Watching cluster %q; Ctrl-C stops.\n", cluster)
	encoder := wire.NewEncoder(wire.Origin{Cluster: cluster, Source: "watch", Epoch: time.Now().UnixNano()})
	// The text format has gaps in its stream, and the JSON one only diagnoses.
	gaps := newGapLog(io.Discard)
	if o.output == "json" {
		gaps.out = cmd.ErrOrStderr()
	}
	watcher.Run(cmd.Context(), func(ctx context.Context, batch []observation.Observation) error {
		gaps.observe(batch)
		return processor.ConsumeLogs(ctx, encoder.Encode(batch))
	})
	return gaps.blindness()
}
