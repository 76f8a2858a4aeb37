package explain

import (
	"path"
	"slices"
	"strings"

	"github.com/rootspan/rootspan/internal/engine/internal/finding"
	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/observation"
	"github.com/rootspan/rootspan/internal/model/regex"
)

// crashesByItself reports whether a crash lies in the image, and not in what the pod's spec has it run.
func crashesByItself(f *finding.Finding) bool {
	if f.Pod() == nil || !f.Is(diagnosis.BadCommand, diagnosis.Panic, diagnosis.WrongArchitecture) {
		return false
	}
	spec := f.Pod().PodSpec()
	c := spec.Container(f.Container)
	switch {
	case f.Is("wrong_architecture.instruction", "wrong_architecture.pages"):
		return true
	case f.Is("bad_command.post_start"), bringsCode(spec, c):
		return false
	case f.Is("bad_command.usage", "bad_command.subcommand"):
		return onlyImageChanged(f.Subject, c)
	case f.Cause == diagnosis.BadCommand:
		// Flags alone go to the image's own entry point.
		return len(c.Command) == 0 || strings.HasPrefix(c.Command[0], "-") || onlyImageChanged(f.Subject, c)
	}
	return true
}

var settingsFile = regex.New(`\.(ya?ml|json|toml|ini|conf|cfg|config|properties|xml|env|pem|crt|key|sock)$`)

// bringsCode is true where the command holds a script or may lead to one in a volume. Unrelated programs then share an
// interpreter's image.
func bringsCode(spec *observation.PodSpec, c observation.Container) bool {
	return slices.ContainsFunc(c.Command, func(word string) bool {
		if word == "-c" || strings.ContainsAny(word, " \n") {
			return true
		}
		file := word[strings.Index(word, "=")+1:]
		// The working directory is not known, so it may be any mount.
		relative := !path.IsAbs(file) && !strings.HasPrefix(word, "-") && path.Ext(file) != ""
		return !settingsFile.MatchString(file) && slices.ContainsFunc(c.Mounts, func(m observation.Mount) bool {
			under := strings.HasPrefix(file+"/", strings.TrimSuffix(m.Path, "/")+"/")
			return (under || relative) && mayHoldCode(spec, m.Volume)
		})
	})
}

func mayHoldCode(spec *observation.PodSpec, volume string) bool {
	return !slices.ContainsFunc(spec.Volumes, func(v observation.Volume) bool {
		return v.Name == volume && (v.Kind == "Secret" || v.Kind == "Projected")
	})
}

// onlyImageChanged reports whether another revision gave the same command to another image. If so, the command is not
// at fault.
func onlyImageChanged(workload *store.Entry, c observation.Container) bool {
	return workload != nil && slices.ContainsFunc(workload.Revisions(), func(revision *store.Entry) bool {
		former := revision.Template().Spec.Container(c.Name)
		return former.Image != "" && former.Image != c.Image && slices.Equal(former.Command, c.Command)
	})
}
