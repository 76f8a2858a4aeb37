package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rootspan/rootspan/internal/cli/headroom"
	"github.com/rootspan/rootspan/internal/cli/objectname"
	"github.com/rootspan/rootspan/internal/engine"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
)

// judgeAbout takes arguments that are objects or paths, judges the source, and finds those objects in it.
func (s *source) judgeAbout(
	cmd *cobra.Command, args []string,
) (judge *engine.Engine, report diagnosis.Report, refs []diagnosis.Ref, err error) {
	var names []objectname.Name
	var paths []string
	for _, arg := range args {
		if name, isObject := objectIn(arg); isObject {
			names = append(names, name)
		} else {
			paths = append(paths, arg)
		}
	}
	if len(paths) > 0 {
		headroom.Set(headroom.ForFiles)
	}
	if err := errors.Join(s.place(names), s.prepare(cmd, paths)); err != nil {
		return nil, report, nil, err
	}
	if judge, report, err = s.judge(cmd.Context(), cmd); err != nil {
		return nil, report, nil, err
	}
	for _, name := range names {
		ref, err := name.Find(judge, s.live.contextNamespace)
		mayHideIt := func(gap diagnosis.Gap) bool { return gap.Reason != "skipped" }
		if err != nil && slices.ContainsFunc(report.Gaps, mayHideIt) {
			err = fmt.Errorf("%w\nNot everything could be read; leave out the object to see the gaps", err)
		}
		if err != nil {
			return nil, report, nil, err
		}
		refs = append(refs, ref)
	}
	return judge, report, refs, nil
}

// complete offers files, until what was typed can only be an object.
func (s *source) complete(cmd *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
	if _, isObject := objectIn(typed + "x"); isObject {
		return s.live.completeObject(cmd, args, typed)
	}
	return nil, cobra.ShellCompDirectiveDefault
}

var fileExtensions = []string{".yaml", ".yml", ".json", ".jsonl", ".log", ".txt", ".gz", ".tgz", ".tar", ".zip", ".zst"}

// objectIn takes an argument for an object unless it is a path, or looks like a misspelt one.
func objectIn(arg string) (objectname.Name, bool) {
	name, err := objectname.Parse(arg)
	if _, absent := os.Lstat(arg); err != nil || absent == nil || slices.Contains(fileExtensions, filepath.Ext(arg)) {
		return name, false
	}
	// A repository may well have a folder called deploy.
	folder, _, _ := strings.Cut(arg, "/")
	_, absent := os.Lstat(folder)
	return name, absent != nil || name.WellKnown()
}

// place takes -n for where the objects are, and no longer for what to read.
func (s *source) place(names []objectname.Name) error {
	if len(names) == 0 {
		return nil
	}
	namespace, err := s.live.takeNamespace()
	for i := range names {
		names[i].Namespace = cmp.Or(names[i].Namespace, namespace)
		s.live.options.AskedAbout = append(s.live.options.AskedAbout, names[i].Name)
	}
	s.live.options.FallbackNamespace = names[0].Namespace
	return err
}
