package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/rootspan/rootspan/internal/engine"
	"github.com/rootspan/rootspan/internal/knowledge/rules"
	"github.com/rootspan/rootspan/internal/model/phrase"
)

func newRulesShowCommand() *cobra.Command {
	var flag rulesFlag
	cmd := &cobra.Command{
		Use:   "show ID",
		Short: "Print a rule as a file, to read or to override",
		Example: `  # Start an override of a built-in rule
  rootspan rules show velero-backup > velero.yaml

  # One of your own
  rootspan rules show --rules ./rules my-rule`,
		Args: cobra.ExactArgs(1),
		ValidArgsFunction: func(_ *cobra.Command, args []string, _ string) (ids []string, _ cobra.ShellCompDirective) {
			if set, err := flag.load(); err == nil && len(args) == 0 {
				for _, s := range set.List() {
					ids = append(ids, cobra.CompletionWithDesc(s.ID, s.About))
				}
			}
			return ids, cobra.ShellCompDirectiveNoFileComp
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			text, err := flag.show(args[0])
			if err == nil {
				_, err = fmt.Fprint(cmd.OutOrStdout(), text)
			}
			return err
		},
	}
	flag.register(cmd)
	return cmd
}

// show returns the rule in force, which is the user's where it replaces a built-in one.
func (r *rulesFlag) show(id string) (string, error) {
	set, err := r.load()
	if err != nil {
		return "", err
	}
	files, err := r.read()
	if err != nil {
		return "", err
	}
	if text, found := rules.ShowOwn(id, files); found {
		return text, nil
	}
	if text, found := rules.Show(id); found {
		return text, nil
	}
	if engine.IsDetector(id) {
		return "", fmt.Errorf("%q is a detector, which is code and has no rule file; "+
			"docs/detectors.md describes the detectors", id)
	}
	var ids []string
	for _, s := range set.List() {
		ids = append(ids, s.ID)
	}
	return "", fmt.Errorf("no rule has the id %q (the closest is %q)", id, phrase.Closest(id, ids))
}
