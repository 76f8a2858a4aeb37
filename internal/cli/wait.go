package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/rootspan/rootspan/internal/cli/wait"
	"github.com/rootspan/rootspan/internal/engine"
	"github.com/rootspan/rootspan/internal/model/observation"
	"github.com/rootspan/rootspan/internal/model/redact"
	"github.com/rootspan/rootspan/internal/output/render"
)

type waitOptions struct {
	live     liveFlags
	rules    rulesFlag
	files    []string
	selector string
	output   string
	config   wait.Config
}

func newWaitCommand() *cobra.Command {
	var o waitOptions
	cmd := &cobra.Command{
		Use:   "wait [KIND/NAME... | -f FILE | -n NAMESPACE]",
		Short: "Wait until objects are ready, or say why they are not",
		Long: `Wait until objects are ready: workloads rolled out, Jobs complete, and any other
kind healthy by its own status or by your rules. With only -n, wait for all
that is in the namespace.

An object that does not exist yet is waited for. One that its spec pauses counts
as ready. So does a custom object whose status nothing can read, with a note.
With -f, Helm hooks, Secrets and kinds that you may not list are passed over.

If they do not get ready, print the diagnosis. That happens before the timeout
where the fault cannot heal by itself, such as an image that does not exist.
Progress goes to standard error.

The exit code is 0 when all are ready, 1 when not, and 2 on an error or when the
objects cannot be seen.`,
		Example: `  # In place of kubectl rollout status
  rootspan wait -n shop deploy/api --timeout 10m

  # Everything that was just applied
  kubectl apply -f app.yaml && rootspan wait -f app.yaml

  # A Helm release, with the diagnosis in the job's summary
  helm get manifest api -n shop | rootspan wait -n shop -f - -o markdown >> "$GITHUB_STEP_SUMMARY"

  # A part of a namespace
  rootspan wait -n shop -l app.kubernetes.io/instance=api`,
		ValidArgsFunction: o.live.completeObject,
		RunE:              o.run,
	}
	flags := cmd.Flags()
	flags.StringSliceVarP(&o.files, "filename", "f", nil,
		"wait for the objects in `FILE`, a folder of manifests, or - (repeatable)")
	flags.StringVarP(&o.selector, "selector", "l", "", "wait for the objects of the namespace that have these `LABELS`")
	flags.DurationVar(&o.config.Timeout, "timeout", 10*time.Minute, "give up after `DURATION`; 0 looks once")
	flags.DurationVar(&o.config.StableFor, "stable-for", 3*time.Second,
		"how long everything must stay ready, as a `DURATION`")
	flags.BoolVar(&o.config.FailFast, "fail-fast", true, "give up at once on a fault that cannot heal by itself")
	cobra.CheckErr(cmd.MarkFlagFilename("filename", "yaml", "yml", "json"))
	completeWith(cmd, "selector")
	registerFormat(cmd, &o.output)
	o.rules.register(cmd)
	o.live.register(cmd)
	flags.Lookup("namespace").Usage = "the `NAMESPACE` of the objects, or with none named those to wait for whole"
	flags.Lookup("all-namespaces").Usage = "wait for what is in all namespaces"
	return cmd
}

func (o *waitOptions) check(args []string) (err error) {
	named := len(args)+len(o.files) > 0
	switch {
	case o.config.Timeout < 0 || o.config.StableFor < 0:
		return errors.New("--timeout and --stable-for must not be negative")
	case named && (o.selector != "" || o.live.allNamespaces):
		return errors.New("--selector and --all-namespaces choose among all objects; leave them out, " +
			"or name no object and no file")
	case !named && o.selector == "" && !o.live.allNamespaces && len(o.live.options.Namespaces) == 0:
		return errors.New("say what to wait for: KIND/NAME, -f FILE or -n NAMESPACE")
	}
	if o.config.Selector, err = labels.Parse(o.selector); err != nil {
		return fmt.Errorf("--selector: %w", err)
	}
	return o.live.options.Validate()
}

func (o *waitOptions) run(cmd *cobra.Command, args []string) error {
	format, err := render.ParseFormat(o.output)
	if err != nil {
		return fmt.Errorf("--output: %w", err)
	}
	if err := o.check(args); err != nil {
		return err
	}
	redactor, err := redactorOf(cmd)
	if err != nil {
		return err
	}
	log := &waitLog{out: cmd.ErrOrStderr(), began: time.Now()}
	if err := o.aim(cmd, args, log); err != nil {
		return errors.New(redactor.Text(err.Error()))
	}
	if err := o.connect(redactor, newGapLog(cmd.ErrOrStderr())); err != nil {
		return err
	}
	o.config.Pending = log.tellNews
	result, err := wait.Run(cmd.Context(), o.config)
	if err != nil {
		return err
	}
	log.ended(result)
	if result.Outcome != wait.Ready || format != render.FormatText {
		if err := writeResult(cmd.OutOrStdout(), format, result); err != nil {
			return fmt.Errorf("write the report: %w", err)
		}
	}
	if result.Outcome != wait.Ready {
		return errOpen
	}
	return nil
}

// writeResult adds a passing wait's last line to Markdown, since a job's summary does not show standard error.
func writeResult(out io.Writer, format render.Format, result wait.Result) error {
	if result.Outcome != wait.Ready || format != render.FormatMarkdown {
		return render.Write(out, format, result.Report)
	}
	var page strings.Builder
	if err := render.Write(&page, format, result.Report); err != nil {
		return err
	}
	heading, rest, _ := strings.Cut(page.String(), "\n")
	_, err := fmt.Fprintf(out, "%s\n\n%s\n%s", heading, readyLine(result), rest)
	return err
}

// connect watches only the objects' namespaces, so that a pipeline does not
// list a whole cluster. The rest is read once, if there is a failure to explain.
func (o *waitOptions) connect(redactor *redact.Redactor, gaps *gapLog) error {
	set, err := o.rules.load()
	if err != nil {
		return err
	}
	o.live.options.SyncAll = len(o.config.Namespaces) > 0 // any kind may hold something to wait for
	watcher, cluster, err := o.live.connect(redactor, set)
	if err != nil {
		return err
	}
	o.config.Engine = engine.New(engine.Config{Cluster: cluster, Rules: set})
	o.config.Watch = func(ctx context.Context, sink wait.Sink) {
		watcher.Run(ctx, func(ctx context.Context, batch []observation.Observation) error {
			gaps.observe(batch)
			return sink(ctx, batch)
		})
	}
	if o.live.allNamespaces {
		return nil
	}
	whole := o.live
	whole.allNamespaces, whole.options.FallbackNamespace = true, o.live.options.Namespaces[0]
	wide, _, err := whole.connect(redactor, set)
	o.config.Widen = func(ctx context.Context, sink wait.Sink) error { return wide.Once(ctx, 0, sink) }
	return err
}
