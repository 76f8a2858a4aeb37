package cli

import (
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/rootspan/rootspan/internal/cli/objectname"
)

const (
	// completionTimeout keeps a cluster that does not answer from freezing the shell.
	completionTimeout = 2 * time.Second
	maxCompletions    = 500
	noFiles           = cobra.ShellCompDirectiveNoFileComp
)

// completeWith completes a flag with these values, and with no file names.
func completeWith(cmd *cobra.Command, flag string, values ...string) {
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(values, noFiles)))
}

// completeNoFiles keeps the shell from offering file names for what is plainly none.
func completeNoFiles(cmd *cobra.Command) {
	cmd.Flags().VisitAll(func(flag *pflag.Flag) {
		if _, set := cmd.GetFlagCompletionFunc(flag.Name); !set && flag.Value.Type() == "duration" {
			completeWith(cmd, flag.Name)
		}
	})
	for _, child := range cmd.Commands() {
		completeNoFiles(child)
	}
}

// completeFlags completes the flags that name something in the kubeconfig or the cluster.
func (l *liveFlags) completeFlags(cmd *cobra.Command) {
	for flag, values := range map[string]func(*cobra.Command) []string{
		"context": l.contexts, "namespace": l.namespaces, "kinds": l.kinds, "exclude-kinds": l.kinds,
	} {
		cobra.CheckErr(cmd.RegisterFlagCompletionFunc(flag, func(
			cmd *cobra.Command, _ []string, typed string,
		) ([]string, cobra.ShellCompDirective) {
			return startingWith(typed, typed[:strings.LastIndex(typed, ",")+1], values(cmd), ""), noFiles
		}))
	}
}

func startingWith(typed, prefix string, values []string, suffix string) []string {
	var fitting []string
	for _, value := range values {
		if strings.HasPrefix(prefix+value, typed) {
			fitting = append(fitting, prefix+value+suffix)
		}
	}
	slices.Sort(fitting)
	return slices.Compact(fitting)
}

// Completion has nowhere to show an error, so these offer nothing in its place.

func (l *liveFlags) contexts(*cobra.Command) []string {
	loader := clientcmd.NewDefaultClientConfigLoadingRules()
	loader.ExplicitPath, loader.MigrationRules = l.kubeconfig, nil
	config, err := loader.Load()
	if err != nil {
		return nil
	}
	return slices.Collect(maps.Keys(config.Contexts))
}

func (l *liveFlags) namespaces(cmd *cobra.Command) []string {
	d, err := l.directory(completionTimeout)
	if err != nil {
		return nil
	}
	names, _ := d.names(cmd.Context(), metav1.APIResource{Version: "v1", Name: "namespaces"}, "", maxCompletions)
	return names
}

func (l *liveFlags) discovered(cmd *cobra.Command) *directory {
	d, err := l.directory(completionTimeout)
	if err != nil || d.discover(cmd.Context(), completionTimeout) != nil {
		return &directory{}
	}
	return d
}

func (l *liveFlags) kinds(cmd *cobra.Command) (names []string) {
	for _, kind := range l.discovered(cmd).kinds {
		names = append(names, strings.TrimSuffix(kind.Name+"."+kind.Group, "."))
	}
	return names
}

// completeObject completes KIND/ and then NAME.
func (l *liveFlags) completeObject(cmd *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
	resource, _, named := strings.Cut(typed, "/")
	if !named {
		return startingWith(typed, "", l.kinds(cmd), "/"), noFiles | cobra.ShellCompDirectiveNoSpace
	}
	name, err := objectname.Parse(resource + "/any")
	if err != nil {
		return nil, noFiles
	}
	d := l.discovered(cmd)
	kind, err := d.kindNamed(name)
	if err != nil {
		return nil, noFiles
	}
	names, _ := d.names(cmd.Context(), kind, append(l.options.Namespaces, d.Namespace)[0], maxCompletions)
	return startingWith(typed, resource+"/", names, ""), noFiles
}
