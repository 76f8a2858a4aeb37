package cli

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/spf13/cobra"

	"github.com/rootspan/rootspan/internal/cli/mcpserver"
	"github.com/rootspan/rootspan/internal/cli/objectname"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
)

func newMCPCommand() *cobra.Command {
	var s source
	var address string
	cmd := &cobra.Command{
		Use:   "mcp [PATH...]",
		Short: "Offer diagnoses to an assistant, over the Model Context Protocol",
		Long: `Serve the read-only tools list_diagnoses, get_diagnosis, list_changes and
explain_cause on standard input and output. An assistant starts this itself.
Most take a setting such as:

    {"mcpServers": {"rootspan": {"command": "rootspan", "args": ["mcp"]}}}

Files are read once, at the start. With no PATH, the cluster of the current
kubeconfig is read when a tool is called, and again once that is 30 s old.

No tool changes anything or takes a path. The answers are redacted and quote the
cluster's logs, which go to whoever runs the assistant. This is tested with the
Go SDK's client, and has not been tried with an assistant.`,
		Example: `  # The command to give your assistant, for a cluster
  rootspan mcp --context prod

  # The same for a dump, with your own rules
  rootspan mcp --rules ./rules ./must-gather.tar.gz`,
		RunE: func(cmd *cobra.Command, paths []string) error {
			if slices.Contains(paths, "-") {
				return errors.New("standard input carries the protocol; save the dump to a file and name that")
			}
			if err := s.prepare(cmd, paths); err != nil {
				return err
			}
			config, err := s.serverConfig(cmd)
			if err != nil {
				return err
			}
			if config.Changes, err = changesFrom(address); err != nil {
				return err
			}
			if err := mcpserver.New(config).Run(cmd.Context(), &mcp.StdioTransport{}); cmd.Context().Err() == nil {
				return err
			}
			return nil
		},
	}
	cmd.Flags().StringVar(&address, "collector", "", "answer list_changes from the collector whose page is at `URL`")
	completeWith(cmd, "collector")
	s.register(cmd)
	return cmd
}

// serverConfig fails on what no later call could put right: unreadable files, or no kubeconfig.
func (s *source) serverConfig(cmd *cobra.Command) (mcpserver.Config, error) {
	config := mcpserver.Config{Version: version(), Live: len(s.paths) == 0}
	config.Read = func(ctx context.Context) (mcpserver.Reading, error) {
		judge, report, err := s.judge(ctx, cmd)
		return mcpserver.Reading{Engine: judge, Report: report}, err
	}
	if config.Live {
		_, _, err := s.live.connect(s.redactor, s.set)
		return config, err
	}
	reading, err := config.Read(cmd.Context())
	config.Read = func(context.Context) (mcpserver.Reading, error) { return reading, nil }
	return config, err
}

// changesFrom is nil where no collector is named.
func changesFrom(address string) (ask mcpserver.ChangeSource, err error) {
	if address == "" {
		return ask, nil
	}
	c, err := collectorAt(address)
	return func(ctx context.Context, since time.Duration, names []objectname.Name, limit int) (diagnosis.Changes,
		error) {
		return c.changes(ctx, since, "", names, limit)
	}, err
}
