package cli

import (
	"encoding/json"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/rootspan/rootspan/internal/cli/objectname"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/output/render"
)

const maxChanges = 1000

func newChangesCommand() *cobra.Command {
	var s source
	var since time.Duration
	var output, address string
	cmd := &cobra.Command{
		Use:   "changes [KIND/NAME...] [PATH...]",
		Short: "List what changed lately, and who changed it",
		Long: `List up to 1,000 rollouts and other writes, the latest first, with their writers.

A cluster or a dump shows what the last rollout changed, and for other objects
only when and by whom they were last written. A running collector or a recording
has each write whole, and deletions too. A collector keeps a week.

With KIND/NAME, only that object is listed, with its ConfigMaps and Secrets, its
Services, its autoscalers, its NetworkPolicies and its roles.`,
		Example: `  # What changed in the last hour?
  rootspan changes

  # And around this workload since last night?
  rootspan changes -n shop deploy/api --since 12h

  # Ask the collector, through kubectl -n rootspan port-forward service/rootspan-page 7668
  rootspan changes --collector http://localhost:7668 --since 72h`,
		ValidArgsFunction: s.complete,
		RunE: func(cmd *cobra.Command, args []string) error {
			if output != "text" && output != "json" {
				return fmt.Errorf("--output: there is no format %q; use text or json", output)
			}
			if since <= 0 {
				return fmt.Errorf("--since (%s) must be above 0, such as 1h", since)
			}
			answer, err := s.changes(cmd, args, address, since)
			if err != nil {
				return err
			}
			if output == "json" {
				return json.NewEncoder(cmd.OutOrStdout()).Encode(answer)
			}
			return render.Changes(cmd.OutOrStdout(), answer)
		},
	}
	cmd.Flags().DurationVar(&since, "since", time.Hour, "how far to look back, as a `DURATION`")
	cmd.Flags().StringVarP(&output, "output", "o", "text", "`FORMAT`: text or json")
	cmd.Flags().StringVar(&address, "collector", "", "ask the collector whose page is at `URL`, and not the cluster")
	completeWith(cmd, "collector")
	completeWith(cmd, "since")
	completeWith(cmd, "output", "text", "json")
	s.register(cmd)
	// Neither a fight nor a log is looked for, so the answer comes with the first lists.
	for name, value := range map[string]string{"for": "0s", "logs": "false"} {
		flag := cmd.Flags().Lookup(name)
		flag.DefValue, flag.Hidden = value, true
	}
	s.window, s.live.logs, s.once = 0, false, true
	return cmd
}

func (s *source) changes(
	cmd *cobra.Command, args []string, address string, since time.Duration,
) (diagnosis.Changes, error) {
	if address == "" {
		judge, report, refs, err := s.judgeAbout(cmd, args)
		if err != nil {
			return diagnosis.Changes{}, err
		}
		return judge.Changes(report, since, refs, maxChanges), nil
	}
	c, err := collectorAt(address)
	if err != nil {
		return diagnosis.Changes{}, err
	}
	namespace, err := s.live.takeNamespace()
	if err != nil {
		return diagnosis.Changes{}, err
	}
	var names []objectname.Name
	for _, arg := range args {
		name, isObject := objectIn(arg)
		if !isObject {
			return diagnosis.Changes{}, fmt.Errorf("%q names no object, and --collector reads no files; "+
				"write KIND/NAME, or leave out --collector", arg)
		}
		names = append(names, name)
	}
	return c.changes(cmd.Context(), since, namespace, names, maxChanges)
}
