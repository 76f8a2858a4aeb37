package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/output/render"
)

type diagnoseOptions struct {
	source
	output string
}

func newDiagnoseCommand() *cobra.Command {
	var o diagnoseOptions
	cmd := &cobra.Command{
		Use:   "diagnose [KIND/NAME...] [PATH...]",
		Short: "Say what is wrong, once",
		Long: `Say what is wrong, with the thing to fix first on top.

A PATH is a file, a folder or an archive of what kubectl printed, logs, or a
recording; "-" is standard input. With no PATH, the cluster of the current
kubeconfig is read.

With KIND/NAME, only what affects that object is told, wherever its root cause
lies. -n then says where the object is, and every namespace is still read. Mutes
do not apply. If you have a folder deploy/api, write deployments.apps/api.

The exit code is 0 when no fault was found or it is too early to tell, and 1
when something above info is open. It is 2 on an error, or when too little was
seen to judge, and nothing is then written to standard output.`,
		Example: `  # The cluster of the current kubeconfig
  rootspan diagnose

  # Why is this one not ready?
  rootspan diagnose -n shop deploy/api

  # How were the root causes chosen?
  rootspan diagnose --why

  # What kubectl printed
  kubectl get all,events -A -o yaml --show-managed-fields | rootspan diagnose -

  # A dump and an installer's log, as a page to pass on
  rootspan diagnose -o html ./dump install.log > report.html

  # For a ticket, with customer numbers hidden
  rootspan diagnose -o markdown --redact 'cust-[0-9]+' ./dump`,
		ValidArgsFunction: o.complete,
		RunE:              o.run,
	}
	registerFormat(cmd, &o.output)
	cmd.Flags().BoolVar(&o.why, "why", false, "show the candidates for each root cause, with their evidence and scores")
	o.register(cmd)
	return cmd
}

func registerFormat(cmd *cobra.Command, output *string) {
	cmd.Flags().StringVarP(output, "output", "o", string(render.FormatText),
		"`FORMAT`: "+strings.Join(render.FormatNames(), ", "))
	completeWith(cmd, "output", render.FormatNames()...)
}

func (o *diagnoseOptions) run(cmd *cobra.Command, args []string) error {
	format, err := render.ParseFormat(o.output)
	if err != nil {
		return fmt.Errorf("--output: %w", err)
	}
	judge, report, refs, err := o.judgeAbout(cmd, args)
	if err == nil && len(refs) > 0 {
		report = judge.Narrow(report, refs)
		err = report.Blindness()
	}
	if err != nil {
		return err
	}
	if err := render.Write(cmd.OutOrStdout(), format, report); err != nil {
		return fmt.Errorf("write the report: %w", err)
	}
	if slices.ContainsFunc(report.Diagnoses, diagnosis.Diagnosis.Pages) {
		return errOpen
	}
	return nil
}
