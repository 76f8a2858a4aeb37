package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/klog/v2"

	"github.com/rootspan/rootspan/internal/engine"
	"github.com/rootspan/rootspan/internal/ingest/watch"
	"github.com/rootspan/rootspan/internal/knowledge/health"
	"github.com/rootspan/rootspan/internal/knowledge/rules"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/observation"
	"github.com/rootspan/rootspan/internal/model/redact"
)

// liveFlags say which cluster to read, and how much of it.
type liveFlags struct {
	flags         *pflag.FlagSet
	kubeconfig    string
	overrides     clientcmd.ConfigOverrides
	options       watch.Options
	allNamespaces bool
	logs          bool
	// contextNamespace is the kubeconfig's, once connect has read it.
	contextNamespace string
}

// register adds kubectl's flags, and ours, to cmd.
func (l *liveFlags) register(cmd *cobra.Command) {
	flags := pflag.NewFlagSet("live", pflag.ContinueOnError)
	flags.StringVar(&l.kubeconfig, "kubeconfig", "", "Path to the kubeconfig file to use")
	names := clientcmd.RecommendedConfigOverrideFlags("")
	names.ClusterOverrideFlags.APIServer.ShortName = "s"
	// A flag with no name is left out: ours replace these two.
	names.ContextOverrideFlags.Namespace.LongName, names.Timeout.LongName = "", ""
	clientcmd.BindOverrideFlags(&l.overrides, flags, names)
	flags.VisitAll(func(flag *pflag.Flag) {
		flag.Hidden = flag.Name != "kubeconfig" && flag.Name != "context" && flag.Name != "as"
	})

	flags.StringSliceVarP(&l.options.Namespaces, "namespace", "n", nil,
		"read only these `NAMESPACES`, and what surrounds them, such as nodes (default: all)")
	flags.BoolVarP(&l.allNamespaces, "all-namespaces", "A", false, "read all namespaces, which is the default")
	flags.StringSliceVar(&l.options.ExcludeNamespaces, "exclude-namespaces", nil,
		"leave out the namespaces that fit these `PATTERNS`, such as ci-*,sandbox")
	flags.StringSliceVar(&l.options.Kinds, "kinds", nil, "read only these `KINDS`, such as pods,events,*.apps")
	flags.StringSliceVar(&l.options.ExcludeKinds, "exclude-kinds", nil, "leave out these `KINDS`")
	flags.BoolVar(&l.options.Secrets, "secrets", false, "also read Secrets; their values are never shown")
	flags.BoolVar(&l.logs, "logs", true, "read the logs of failing containers, their controllers and some ready pods")
	flags.DurationVar(&l.options.Patience, "request-timeout", watch.DefaultPatience,
		"how long a request may bring nothing, or keep failing, as a `DURATION`")
	l.flags = flags
	cmd.Flags().AddFlagSet(flags)
	l.completeFlags(cmd)
	cmd.Long += "\n\nkubectl's other connection flags work too: --server, --token, --user, --cluster\nand the rest."
}

// refuse fails if a flag for a live cluster was given.
func (l *liveFlags) refuse() (err error) {
	l.flags.VisitAll(func(flag *pflag.Flag) {
		if flag.Changed {
			err = fmt.Errorf("--%s is for a live cluster; leave out the flag, or the paths", flag.Name)
		}
	})
	return err
}

// connect returns a watcher that has made no request, and the cluster's name. One that will not watch needs no rules.
func (l *liveFlags) connect(redactor *redact.Redactor, set *rules.Set) (*watch.Watcher, string, error) {
	// What client-go would log, the watcher says as a gap.
	klog.SetLogger(klog.Logger{})
	connection, err := watch.Connect(l.kubeconfig, &l.overrides)
	if err != nil {
		return nil, "", err
	}
	options := l.options
	if named := options.FallbackNamespace; named != "" { // that of an object asked about, which would pass for absent
		scope := watch.Options{Namespaces: []string{named}, ExcludeNamespaces: options.ExcludeNamespaces}
		if err := scope.Validate(); err != nil && len(options.ExcludeNamespaces) > 0 {
			return nil, "", err
		}
	}
	options.FallbackNamespace, options.NoLogs = cmp.Or(options.FallbackNamespace, connection.Namespace), !l.logs
	if set != nil {
		// The controller's log is also read for objects that only a rule can tell are in trouble.
		options.Health = func(o *observation.Object) health.Verdict {
			verdict, _ := set.For(o.Ref).Health(o)
			return verdict
		}
	}
	l.contextNamespace = connection.Namespace
	if l.allNamespaces {
		options.Namespaces = nil
	}
	watcher, err := watch.New(connection.Config, redactor, options)
	return watcher, cmp.Or(connection.Cluster, watch.UnnamedCluster), err
}

// takeNamespace makes -n say where the objects named are, and no longer what to read.
func (l *liveFlags) takeNamespace() (string, error) {
	given := l.options.Namespaces
	if err := l.options.Validate(); err != nil || len(given) == 0 {
		return "", err
	}
	if len(given) > 1 {
		return "", errors.New("-n says where the objects are, so it takes one namespace; " +
			"for others write KIND/NAMESPACE/NAME")
	}
	l.options.Namespaces, l.flags.Lookup("namespace").Changed = nil, false
	return given[0], nil
}

func (s *source) judgeLive(ctx context.Context, status *progress) (*engine.Engine, diagnosis.Report, error) {
	run := &liveRun{status: status}
	if !s.windowGiven {
		s.live.options.Linger = run.linger
	}
	watcher, cluster, err := s.live.connect(s.redactor, s.set)
	if err != nil {
		return nil, diagnosis.Report{}, err
	}
	run.judge = engine.New(engine.Config{Cluster: cluster, Rules: s.set, Why: s.why})
	if err := watcher.Once(ctx, s.window, run.observe); err != nil {
		return nil, diagnosis.Report{}, err
	}
	report, err := run.report()
	return run.judge, report, err
}
