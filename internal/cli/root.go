// Package cli is the rootspan command line.
package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/rootspan/rootspan/internal/model/redact"
	"github.com/rootspan/rootspan/internal/output/render"
)

// Exit codes.
const (
	exitHealthy = 0
	exitOpen    = 1
	exitError   = 2
)

// errOpen ends a command that worked and found something to fix.
var errOpen = errors.New("something is open")

// Main runs the command line, program name first, and returns the exit code.
func Main(args []string) int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	// A second interrupt kills a command that is stuck in a read.
	context.AfterFunc(ctx, stop)

	root := NewRootCommand()
	root.SetArgs(args[1:])
	switch strings.TrimSuffix(filepath.Base(args[0]), ".exe") {
	case "kubectl-rootspan":
		becomePlugin(root)
	case "kubectl_complete-rootspan":
		root.SetArgs(append([]string{cobra.ShellCompRequestCmd}, args[1:]...))
	}

	switch err := root.ExecuteContext(ctx); {
	case err == nil:
		return exitHealthy
	case errors.Is(err, errOpen):
		return exitOpen
	default:
		printError(err)
		return exitError
	}
}

// printError takes care because errors quote their input.
func printError(err error) {
	for line := range strings.Lines("rootspan: " + strings.TrimSpace(err.Error())) {
		fmt.Fprintln(os.Stderr, render.Plain(strings.TrimSuffix(line, "\n")))
	}
}

// NewRootCommand returns the command with all its subcommands.
func NewRootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "rootspan",
		Short: "Say why a Kubernetes cluster is not converging",
		Long: `rootspan says why a Kubernetes cluster is not converging: it names the thing to
fix, shows its evidence and admits what it could not see. It only ever reads.

Commands that read a cluster take kubectl's connection flags. A kind that cannot
be listed within about 16 s becomes a gap, with the reason. With no pods
readable, a command says that it is blind, and never that all is well.

All times are UTC. On a terminal, text is coloured and wrapped. NO_COLOR turns
colour off, CLICOLOR_FORCE=1 colours a pipe too, and COLUMNS sets the width.

To use it as a kubectl plugin, link it onto your PATH as kubectl-rootspan. A
second link called kubectl_complete-rootspan gives kubectl its completion.`,
		Example: `  # What is wrong in the cluster of the current kubeconfig?
  rootspan diagnose

  # What was wrong in the cluster that this dump came from?
  rootspan diagnose ./dump`,
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetVersionTemplate("rootspan {{.Version}}\n")
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w\nSee '%s --help'", err, cmd.CommandPath())
	})
	root.PersistentFlags().StringArray("redact", nil,
		"also hide the text that matches the regular expression `PATTERN` (repeatable)")
	root.AddCommand(
		newDiagnoseCommand(),
		newChangesCommand(),
		newWaitCommand(),
		newWatchCommand(),
		newRecordCommand(),
		newRulesCommand(),
		newMCPCommand(),
		newExplainCommand(),
		newRBACCommand(),
		newVersionCommand(),
	)
	addCompletion(root)
	completeWith(root, "redact")
	completeNoFiles(root)
	return root
}

// redactorOf returns a redactor with the patterns of --redact.
func redactorOf(cmd *cobra.Command) (*redact.Redactor, error) {
	patterns, err := cmd.Flags().GetStringArray("redact")
	if err != nil {
		return nil, err
	}
	redactor, err := redact.New(patterns)
	if err != nil {
		return nil, fmt.Errorf("--redact: %w", err)
	}
	return redactor, nil
}

func addCompletion(root *cobra.Command) {
	root.InitDefaultCompletionCmd()
	for _, cmd := range root.Commands() {
		if cmd.Name() != "completion" {
			continue
		}
		cmd.Example = "  source <(rootspan completion bash)"
		for _, shell := range cmd.Commands() {
			shell.Example = "  rootspan completion " + shell.Name() + " > completion." + shell.Name()
		}
	}
}

// becomePlugin makes help and examples say "kubectl rootspan".
func becomePlugin(root *cobra.Command) {
	root.Annotations = map[string]string{cobra.CommandDisplayNameAnnotation: "kubectl rootspan"}
	var rename func(cmd *cobra.Command)
	rename = func(cmd *cobra.Command) {
		cmd.Example = strings.ReplaceAll(cmd.Example, " rootspan ", " kubectl rootspan ")
		for _, child := range cmd.Commands() {
			rename(child)
		}
	}
	rename(root)
}
