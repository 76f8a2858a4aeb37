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

// AsksForRestart reports whether a program picks that exit code on purpose, and a rule of the container lists it.
func (c Container) AsksForRestart(exitCode int32) bool {
	listsCode := func(r RestartRule) bool { return !r.NotIn && r.Fits(exitCode) }
	return ChosenExit(exitCode) && slices.ContainsFunc(c.RestartRules, listsCode)
}

// ChosenExit reports whether a program picks that exit code on purpose. This excludes success, the generic
// errors (1 and 2), and the codes of the shell and of signals (126 and up).
func ChosenExit(exitCode int32) bool { return exitCode > 2 && exitCode < 126 }

// Restarts reports whether the kubelet starts a container again after that exit code.
func (s *PodSpec) Restarts(c Container, exitCode int32) bool {
	if c.Sidecar || slices.ContainsFunc(c.RestartRules, func(r RestartRule) bool { return r.Fits(exitCode) }) {
		return true
	}
	policy := cmp.Or(c.RestartPolicy, s.RestartPolicy)
	return policy != "Never" && (exitCode != 0 || policy != "OnFailure" && !c.Init)
}
