package rules

import (
	"slices"

	"github.com/rootspan/rootspan/internal/model/observation"
)

// Deploys is how a kind that deploys from a repository tells of its work.
type Deploys struct {
	Revision      Names  `yaml:"revision" need:"true" doc:"The fields that change with what it deploys, such as a commit or a chart's version."`
	Manager       string `yaml:"manager" doc:"The field manager that applies for it."`
	OutOfSync     Path   `yaml:"out_of_sync" doc:"The objects that differ from the repository, each with a kind, a name and perhaps a group, a version and a namespace."`
	Heals         Path   `yaml:"heals" doc:"The field that counts how often it has put one revision back."`
	SyncStarted   Path   `yaml:"sync_started" doc:"The field that gets a new value with each sync."`
	SyncSucceeded Path   `yaml:"sync_succeeded" doc:"The time at which the last sync ended, if it succeeded."`
	DiffFix       string `yaml:"diff_fix" doc:"What to do about an object that stays out of sync. It may use {name}, {namespace} and {kind}."`
}

// Deploys returns what the first rule that has a say knows of the kind's deploying. All of it may be empty.
func (known Knowledge) Deploys() Deploys {
	for _, k := range known {
		if len(k.Deploys.Revision) > 0 {
			return k.Deploys
		}
	}
	return Deploys{}
}

// ShowsRevision reports whether an object says which revision it deploys.
func (d Deploys) ShowsRevision(o *observation.Object) bool {
	return slices.ContainsFunc(d.Revision, func(path string) bool { return Path(path).Value(o).Exists() })
}

// IsRevision reports whether a field is, or is part of, the revision.
func (d Deploys) IsRevision(fieldPath string) bool {
	return slices.ContainsFunc(d.Revision, func(path string) bool { return covers(dotted(path), dotted(fieldPath)) })
}

// Drifted returns what an object lists as out of sync.
func (d Deploys) Drifted(o *observation.Object) (refs []observation.Ref) {
	for _, item := range d.OutOfSync.Values(o) {
		refs = append(refs, observation.Ref{
			APIVersion: item.Get("group").Str + "/" + item.Get("version").Str,
			Kind:       item.Get("kind").Str, Namespace: item.Get("namespace").Str, Name: item.Get("name").Str,
		})
	}
	return refs
}

// Mirror is where a kind that stands for something outside the cluster keeps the two states of that.
type Mirror struct {
	Desired  Path `yaml:"desired" need:"true" doc:"The field that holds what is wanted. The rule is for the objects that have it."`
	Observed Path `yaml:"observed" doc:"The field that holds what the provider reports, in the same shape. Without it, that is status.observedState or status."`
}

// Mirror returns where an object keeps the state of something outside the cluster, if it does.
func (known Knowledge) Mirror(o *observation.Object) (m Mirror, mirrors bool) {
	for _, k := range known {
		if k.Mirror.Desired != "" && k.Mirror.Desired.Value(o).Exists() {
			return k.Mirror, true
		}
	}
	return Mirror{}, false
}

// TellsOfUpdate reports whether an event's reason says that something outside the cluster was changed.
func (known Knowledge) TellsOfUpdate(reason string) bool {
	return slices.ContainsFunc(known, func(k *Kind) bool { return k.Updates.fit(reason) })
}

// paths returns those of deploys and mirror, each of which some example must have.
func (k *Kind) paths() []Path {
	d := k.Deploys
	paths := []Path{d.OutOfSync, d.Heals, d.SyncStarted, d.SyncSucceeded, k.Mirror.Desired, k.Mirror.Observed}
	for _, path := range d.Revision {
		paths = append(paths, Path(path))
	}
	return slices.DeleteFunc(paths, func(path Path) bool { return path == "" })
}

func (k *Kind) checkPaths(c *checker) {
	for _, path := range k.paths() {
		path.check(c, c.node.Line)
	}
	if c.has("deploys") && len(k.Deploys.Revision) == 0 {
		c.failf("deploys", "deploys needs its revision: the field that holds the commit or version that it applies")
	}
	if c.has("mirror") && k.Mirror.Desired == "" {
		c.failf("mirror", "mirror needs its desired field, such as spec")
	}
	c.checkPlaceholders("deploys", k.Deploys.DiffFix)
}
