package engine

import (
	"slices"

	"github.com/rootspan/rootspan/internal/engine/internal/detect"
	"github.com/rootspan/rootspan/internal/engine/internal/detect/controlplane"
)

// otherChecks are the names that some findings give in place of their detector's.
var otherChecks = []string{
	"client-wait", "endless-self-heal", "high-generation", "log-alone", "wait", controlplane.OutageRule,
}

// IsDetector reports whether the rule that a diagnosis names is code, and so in no rule file.
func IsDetector(id string) bool {
	return slices.Contains(otherChecks, id) ||
		slices.ContainsFunc(detectors, func(d *detect.Detector) bool { return d.ID == id })
}
