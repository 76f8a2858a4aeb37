package cli

import (
	"fmt"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/rootspan/rootspan/internal/knowledge/causes"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/phrase"
)

func newExplainCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "explain [CAUSE]",
		Short: "Explain a cause, or list them all",
		Example: `  # What does this cause mean, and how do I check it?
  rootspan explain dns_timeout

  # Which causes are there?
  rootspan explain`,
		Args: cobra.MaximumNArgs(1),
		ValidArgsFunction: func(
			_ *cobra.Command, args []string, _ string,
		) (names []string, _ cobra.ShellCompDirective) {
			for _, entry := range causes.All() {
				if len(args) == 0 {
					names = append(names, cobra.CompletionWithDesc(string(entry.Cause), entry.Meaning))
				}
			}
			return names, noFiles
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				return listCauses(cmd)
			}
			entry, known := causes.Lookup(diagnosis.Cause(args[0]))
			if !known {
				return fmt.Errorf("unknown cause %q (the closest is %q); '%s' lists them all", args[0],
					phrase.Closest(args[0], causes.Names()), cmd.CommandPath())
			}
			_, err := fmt.Fprintf(cmd.OutOrStdout(), "%s: %s", entry.Cause, entry.Explain())
			return err
		},
	}
}

func listCauses(cmd *cobra.Command) error {
	table := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
	for _, entry := range causes.All() {
		if _, err := fmt.Fprintf(table, "%s\t%s\n", entry.Cause, entry.Meaning); err != nil {
			return err
		}
	}
	return table.Flush()
}
