package cli

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rootspan/rootspan/internal/ingest/rbac"
	"github.com/rootspan/rootspan/internal/output/render"
)

type rbacOptions struct {
	live     liveFlags
	name     string
	accounts []string
}

func newRBACCommand() *cobra.Command {
	var o rbacOptions
	cmd := &cobra.Command{
		Use:   "rbac",
		Short: "Print the least role that lets rootspan read this cluster",
		Long: `Print a role that names each kind that the cluster serves, custom ones included,
with no wildcard, no Secrets and no verb that writes. It asks only for discovery,
and applies nothing. Run it again after installing an operator.`,
		Example: `  # Let the chart's collector read every kind that is installed.
  rootspan rbac --service-account rootspan:rootspan | kubectl apply -f -

  # What does a look at two namespaces need, without logs?
  rootspan rbac -n shop,billing --logs=false`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return o.run(cmd) },
	}
	cmd.Flags().StringVar(&o.name, "name", "",
		"the `NAME` of the roles and their bindings (default: rootspan-reader, and then the accounts)")
	cmd.Flags().StringSliceVar(&o.accounts, "service-account", nil,
		"also print bindings for this `NAMESPACE:NAME` (repeatable)")
	o.live.register(cmd)
	return cmd
}

func (o *rbacOptions) run(cmd *cobra.Command) error {
	var accounts []rbac.Account
	for _, text := range o.accounts {
		namespace, name, _ := strings.Cut(strings.TrimPrefix(text, "system:serviceaccount:"), ":")
		if namespace == "" || name == "" {
			return fmt.Errorf("--service-account (%q) must be NAMESPACE:NAME, as in rootspan:rootspan", text)
		}
		accounts = append(accounts, rbac.Account{Namespace: namespace, Name: name})
	}
	redactor, err := redactorOf(cmd)
	if err != nil {
		return err
	}
	watcher, _, err := o.live.connect(redactor, nil)
	if err != nil {
		return err
	}
	needs, unanswered, err := watcher.Access(cmd.Context())
	if err != nil {
		return err
	}
	for _, version := range unanswered {
		cmd.PrintErrf("rootspan: the API %s does not answer, so its kinds are left out\n", render.Plain(version))
	}
	manifest, err := rbac.Manifest(cmp.Or(o.name, rbac.NameFor(accounts)), needs, accounts)
	if err != nil {
		return err
	}
	_, err = cmd.OutOrStdout().Write(manifest)
	return err
}
