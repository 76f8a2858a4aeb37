package rules

import (
	"cmp"

	"github.com/rootspan/rootspan/internal/model/observation"
)

// Release is the Helm release that an object is part of.
type Release struct {
	// Title is what a diagnosis calls it, and Manager the field manager of its upgrades.
	Title, Manager string
	// Rollback takes back its last upgrade.
	Rollback []string
}

// ReleaseOf goes by the annotations that Helm puts on all that it installs.
func ReleaseOf(o *observation.Object) (Release, bool) {
	name := o.Annotations.Get("meta.helm.sh/release-name")
	namespace := cmp.Or(o.Annotations.Get("meta.helm.sh/release-namespace"), o.Namespace)
	rollback := []string{"helm", "rollback", name, "-n", namespace}
	return Release{Title: "Helm release " + name, Manager: "helm", Rollback: rollback}, name != ""
}
