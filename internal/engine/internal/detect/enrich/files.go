package enrich

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/rootspan/rootspan/internal/engine/internal/detect"
	"github.com/rootspan/rootspan/internal/engine/internal/finding"
	"github.com/rootspan/rootspan/internal/engine/internal/patch"
	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/knowledge/rules"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/observation"
	"github.com/rootspan/rootspan/internal/model/phrase"
	"github.com/rootspan/rootspan/internal/model/regex"
)

// mountOf returns the innermost of the container's mounts that a text names, and its volume.
func mountOf(f *finding.Finding, text string) (mount observation.Mount, v observation.Volume) {
	for _, m := range container(f).Mounts {
		if strings.Contains(text, m.Path) && len(m.Path) > len(mount.Path) {
			mount = m
		}
	}
	return mount, volumeOf(f, mount)
}

func volumeOf(f *finding.Finding, mount observation.Mount) observation.Volume {
	for _, v := range f.Pod().PodSpec().Volumes {
		if v.Name == mount.Volume {
			return v
		}
	}
	return observation.Volume{}
}

func volume(p *detect.Pass, f *finding.Finding) {
	if f.Pod() == nil || f.Match == nil {
		return
	}
	mount, v := mountOf(f, cmp.Or(f.Match.Group("path"), f.Message))
	if v.Name == "" {
		return
	}
	f.Explain("%s is the volume %s (%s)", mount.Path, v.Name, strings.TrimSpace(v.Kind+" "+v.Source))
	claim := p.Get("PersistentVolumeClaim", f.Pod().Namespace, v.Claim(f.Pod().Name()))
	if claim != nil && f.Cause.Base() == diagnosis.DiskFull {
		size := cmp.Or(claim.Get("status.capacity.storage").Str, claim.Get("spec.resources.requests.storage").Str)
		f.AddEvidence(diagnosis.FromStatus, claim.Ref(), time.Time{}, "capacity %s", size)
		f.AddFirstFix("Grow the claim beyond "+size+", or free space on it", phrase.KubectlOn(claim.Ref(), "edit"))
	}
}

// settingsFile names the ConfigMap or Secret that a rejected file is mounted from.
func settingsFile(p *detect.Pass, f *finding.Finding) {
	if f.Pod() == nil || len(f.Fixes) > 0 {
		return
	}
	if mount, v := mountOf(f, f.Message+" "+f.Around); v.Kind == "ConfigMap" || v.Kind == "Secret" {
		source := diagnosis.Ref{APIVersion: "v1", Kind: v.Kind, Namespace: p.Subject.Namespace, Name: v.Source}
		f.AddFix("Correct what the error names in "+v.Kind+" "+v.Source+", which is mounted at "+mount.Path,
			phrase.KubectlOn(source, "edit"))
	}
}

const (
	notExecutable diagnosis.Cause = "permission_denied.not_executable"
	// cannotExecute is a shell's exit code for a command that it may not run. The message is that of any denied file.
	cannotExecute = 126
)

// executable says how to make a command executable, which depends on where the file is from.
func executable(p *detect.Pass, f *finding.Finding) {
	if f.Pod() == nil || f.Match == nil || f.Match.Group("path") == "" {
		return
	}
	file := f.Match.Group("path")
	couldNotExecute := f.ExitCode == cannotExecute || strings.Contains(f.Message, "exited with 126")
	if f.Cause == diagnosis.PermissionDenied && couldNotExecute {
		f.Cause = notExecutable
		f.Why = strings.Replace(f.Why, f.Match.Fill(f.Match.Title), file+" is not executable", 1)
		f.AddFix("Make "+file+" executable in the image, or run it through its interpreter", nil)
	}
	_, v := mountOf(f, file)
	if f.Cause == notExecutable && (v.Kind == "ConfigMap" || v.Kind == "Secret" || v.Kind == "Projected") {
		f.Fixes = nil
		source := fieldOf(v.Kind)
		mode := map[string]any{"name": v.Name, source: phrase.Nest("defaultMode", 0o755)}
		f.AddFix("Set defaultMode to 0755 on the volume "+v.Name+", whose files are otherwise not executable",
			patch.Pods(p.Subject, phrase.Nest("volumes", []any{mode})))
	}
}

// subPath finds a subPath that is no key of its ConfigMap or Secret, for which the kubelet mounts an empty directory.
func subPath(p *detect.Pass, f *finding.Finding) {
	ofFiles := []diagnosis.Cause{
		diagnosis.BadConfig, diagnosis.BadCommand, diagnosis.PermissionDenied, diagnosis.Panic, diagnosis.Unknown,
	}
	if f.Pod() == nil || !slices.Contains(ofFiles, f.Cause.Base()) {
		return
	}
	for _, mount := range container(f).Mounts {
		v := volumeOf(f, mount)
		holdsKeys := v.Kind == "ConfigMap" || v.Kind == "Secret"
		if mount.SubPath == "" || !holdsKeys || !strings.Contains(f.Message, path.Base(mount.Path)) {
			continue
		}
		files, seen := filesOf(p, f.Pod(), v)
		holds := func(file string) bool {
			folder := strings.TrimSuffix(path.Join("/", mount.SubPath), "/") + "/"
			return strings.HasPrefix(path.Join("/", file)+"/", folder)
		}
		switch {
		case seen && !slices.ContainsFunc(files, holds):
			f.Because("bad_config.sub_path", finding.Stated,
				"its subPath %s is no file of %s %s", mount.SubPath, v.Kind, v.Source)
			f.Explain("The volume holds %s, so the kubelet mounts an empty directory at %s",
				cmp.Or(phrase.List(files), "nothing"), mount.Path)
			f.AddEvidence(diagnosis.FromStatus, f.Pod().Ref(), time.Time{},
				"mounts subPath %s of volume %s, which holds %v", mount.SubPath, v.Name, files)
			f.Fixes, f.OwnCheck = nil, true
			f.AddFix("Set subPath to the name of the file that is meant", phrase.KubectlOn(p.Subject.Ref(), "edit"))
			return
		case !seen && f.Cause == "bad_config.mount":
			f.Explain("It mounts subPath %s of %s %s at %s, which gives a directory unless that is one of its keys",
				mount.SubPath, v.Kind, v.Source, mount.Path)
		}
	}
}

func filesOf(p *detect.Pass, pod *store.Entry, v observation.Volume) (files []string, seen bool) {
	if len(v.Files) > 0 {
		return v.Files, true
	}
	// A description does not show the volume's items.
	source := p.Get(v.Kind, pod.Namespace, v.Source)
	if source == nil || source.Partial() || pod.Partial() {
		return nil, false
	}
	for _, key := range source.Get("keys").Array() {
		files = append(files, key.Str)
	}
	// Not all keys are known where a dump had its data taken out, or where the list is very long.
	const allKept = 256
	return files, len(files) > 0 && len(files) < allKept
}

var (
	migrationScript = regex.New(`[\w.-]+\.sql\b`)
	awaits          = regex.New(`(?i)wait|check`)
)

// ownMigration tells a migration that fails from a program that waits for one.
func ownMigration(p *detect.Pass, f *finding.Finding) {
	if f.Cause != finding.OldSchema || f.Pod() == nil {
		return
	}
	c, script := container(f), migrationScript.FindString(f.Message)
	name := c.Name
	if p.Subject.Kind == "Job" {
		name += " " + p.Subject.Name()
	}
	runsOnce := c.Init && !c.Sidecar || p.Subject.Kind == "Job"
	// Only names count, since what waits for a migration often has the same image and command.
	migrates := p.Rules.ContainerHasRole(observation.Container{Name: name}, rules.Migration) &&
		!awaits.MatchString(name)
	if script == "" && (!runsOnce || !migrates) {
		return
	}
	f.Cause, f.Why = "version_mismatch.migration", strings.TrimSpace("its migration "+script)+" fails, as "+f.Why
	f.Fixes, f.OwnCheck = nil, true
	f.AddFix("Correct "+cmp.Or(script, "the migration")+", or apply the earlier one that makes what it needs; "+
		"check also that this is the right database", nil)
}
