package cli

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/rootspan/rootspan/internal/knowledge/rules"
	"github.com/rootspan/rootspan/internal/model/phrase"
	"github.com/rootspan/rootspan/internal/output/render"
)

// rulesVariable lists rule files and folders, as PATH lists programs.
const rulesVariable = "ROOTSPAN_RULES"

// rulesFlag is --rules.
type rulesFlag struct{ given []string }

func (r *rulesFlag) register(cmd *cobra.Command) {
	cmd.Flags().StringArrayVar(&r.given, "rules", nil,
		"add the rules in `PATH`, a file or a folder (repeatable; default: $"+rulesVariable+")")
	cobra.CheckErr(cmd.MarkFlagFilename("rules", ruleExtensions...))
}

var ruleExtensions = []string{"yaml", "yml", "json"}

func (r *rulesFlag) paths() []string {
	if len(r.given) > 0 {
		return r.given
	}
	return slices.DeleteFunc(filepath.SplitList(os.Getenv(rulesVariable)), func(path string) bool { return path == "" })
}

func (r *rulesFlag) read() ([]rules.File, error) {
	files, err := rules.ReadFiles(r.paths())
	if err == nil && len(files) == 0 && len(r.paths()) > 0 {
		err = fmt.Errorf("%s: holds no file that ends in .yaml, .yml or .json", strings.Join(r.paths(), ", "))
	}
	return files, err
}

func (r *rulesFlag) load() (*rules.Set, error) {
	if len(r.paths()) == 0 {
		return rules.Builtin(), nil
	}
	files, err := r.read()
	if err != nil {
		return nil, fmt.Errorf("read the rules: %w", err)
	}
	set, err := rules.Load(files...)
	if err != nil {
		return nil, fmt.Errorf("the rules are refused:\n%w", err)
	}
	return set, nil
}

func newRulesCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "rules",
		Short: "Test and list the rules that teach rootspan errors and kinds",
		Example: `  # Check your rules, then use them
  rootspan rules test ./rules
  rootspan diagnose --rules ./rules`,
		// Without these, a misspelt subcommand would print help and pass in CI.
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(newRulesTestCommand(), newRulesListCommand(), newRulesShowCommand(), newRulesSchemaCommand())
	return cmd
}

func newRulesTestCommand() *cobra.Command {
	var flag rulesFlag
	cmd := &cobra.Command{
		Use:   "test PATH...",
		Short: "Check rule files and run their examples",
		Long: `Check rule files and run their examples, and print every mistake with its file
and line. The exit code is 1 if there is any.`,
		Example: "  rootspan rules test pipelines.yaml ./rules",
		ValidArgsFunction: func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
			return ruleExtensions, cobra.ShellCompDirectiveFilterFileExt
		},
		RunE: func(cmd *cobra.Command, paths []string) error {
			if flag.given = append(flag.given, paths...); len(flag.paths()) == 0 {
				return errors.New("name the rule files or folders to test")
			}
			files, err := flag.read()
			if err != nil {
				return err
			}
			outcome := rules.Test(files...)
			var text strings.Builder
			for _, mistake := range outcome.Mistakes {
				text.WriteString(render.Plain(mistake.String()) + "\n")
			}
			if len(outcome.Mistakes) == 0 {
				fmt.Fprintf(&text, "ok: %s, %s\n", phrase.Count(outcome.Rules, "rule"),
					phrase.Count(outcome.Examples, "example"))
			}
			if _, err := fmt.Fprint(cmd.OutOrStdout(), text.String()); err != nil || len(outcome.Mistakes) == 0 {
				return err
			}
			return errOpen
		},
	}
	flag.register(cmd)
	return cmd
}

func newRulesListCommand() *cobra.Command {
	var flag rulesFlag
	var output string
	cmd := &cobra.Command{
		Use:   "list [WORD]",
		Short: "List the rules in force, yours first",
		Example: `  # With your own
  rootspan rules list --rules ./rules

  # What is known of Flux?
  rootspan rules list flux`,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, args []string) error {
			set, err := flag.load()
			if err != nil {
				return err
			}
			listed := slices.DeleteFunc(set.List(), func(s rules.Summary) bool {
				searched := strings.ToLower(s.ID + " " + s.About + " " + s.File + " " + s.Team)
				return len(args) > 0 && !strings.Contains(searched, strings.ToLower(args[0]))
			})
			switch output {
			case "text":
				return printRules(cmd, listed)
			case "json":
				encoder := json.NewEncoder(cmd.OutOrStdout())
				encoder.SetIndent("", "  ")
				return encoder.Encode(map[string]any{"rules": listed})
			}
			return fmt.Errorf("--output: unknown format %q; use text or json", output)
		},
	}
	cmd.Flags().StringVarP(&output, "output", "o", "text", "`FORMAT`: text or json")
	completeWith(cmd, "output", "text", "json")
	flag.register(cmd)
	return cmd
}

func printRules(cmd *cobra.Command, listed []rules.Summary) error {
	const widest = 70
	table := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "ID\tTYPE\tSOURCE\tABOUT")
	for _, s := range listed {
		source := fmt.Sprintf("%s:%d", s.File, s.Line)
		if s.BuiltIn {
			source = "built-in"
		} else if s.Replaces {
			source += " (replaces built-in)"
		}
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\n", s.ID, s.Type, render.Plain(source),
			render.Plain(phrase.Clip(s.About, widest)))
	}
	return table.Flush()
}

func newRulesSchemaCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "schema",
		Short: "Print the JSON Schema of a rule file, for an editor",
		Example: `  # Then start each rule file with: # yaml-language-server: $schema=.schema.json
  rootspan rules schema > rules/.schema.json`,
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, _ []string) error {
			text, err := rules.Schema()
			if err == nil {
				_, err = cmd.OutOrStdout().Write(text)
			}
			return err
		},
	}
}
