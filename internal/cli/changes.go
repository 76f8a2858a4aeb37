package cli

import (
	"encoding/json"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/rootspan/rootspan/internal/output/render"
)

const maxChanges = 1000

func newChangesCommand() *cobra.Command {
	var s source
	var since time.Duration
	var output string
	cmd := &cobra.Command{
		Use:   "changes [KIND/NAME...] [PATH...]",
		Short: "List what changed lately, and who changed it",
		Long: `List rollouts and other writes, the latest first, each with its writer.

A cluster or a dump shows what the last rollout changed, and for other objects
only when and by whom they were last written. A recording has each write whole.

With KIND/NAME, only that object is listed, with its ConfigMaps and Secrets, its
Services, its autoscalers and its NetworkPolicies.`,
		Example: `  # What changed in the last hour?
  rootspan changes

  # And around this workload since last night?
  rootspan changes -n shop deploy/api --since 12h`,
		ValidArgsFunction: s.complete,
		RunE: func(cmd *cobra.Command, args []string) error {
			if output != "text" && output != "json" {
				return fmt.Errorf("--output: there is no format %q; use text or json", output)
			}
			if since <= 0 {
				return fmt.Errorf("--since (%s) must be above 0, such as 1h", since)
			}
			judge, report, refs, err := s.judgeAbout(cmd, args)
			if err != nil {
				return err
			}
			answer := judge.Changes(report, since, refs, maxChanges)
			if output == "json" {
				return json.NewEncoder(cmd.OutOrStdout()).Encode(answer)
			}
			return render.Changes(cmd.OutOrStdout(), answer)
		},
	}
	cmd.Flags().DurationVar(&since, "since", time.Hour, "how far to look back, as a `DURATION`")
	cmd.Flags().StringVarP(&output, "output", "o", "text", "`FORMAT`: text or json")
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
