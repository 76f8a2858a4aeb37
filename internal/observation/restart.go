package observation

import (
	"cmp"
	"slices"
)

// RestartRule restarts a container that exits with one of the codes or, with NotIn, with any other.
type RestartRule struct {
	Codes []int32 `json:"codes,omitempty"`
	NotIn bool    `json:"notIn,omitempty"`
	// All restarts every container of the pod with it.
	All bool `json:"all,omitempty"`
}

// Fits reports whether the rule applies to an exit code.
func (r RestartRule) Fits(exitCode int32) bool { return slices.Contains(r.Codes, exitCode) != r.NotIn }

// Restarts reports whether the kubelet starts a container again after that exit code.
func (s *PodSpec) Restarts(c Container, exitCode int32) bool {
	if c.Sidecar || slices.ContainsFunc(c.RestartRules, func(r RestartRule) bool { return r.Fits(exitCode) }) {
		return true
	}
	policy := cmp.Or(c.RestartPolicy, s.RestartPolicy)
	return policy != "Never" && (exitCode != 0 || policy != "OnFailure" && !c.Init)
}
