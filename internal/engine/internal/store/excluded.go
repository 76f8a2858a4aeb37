package store

import (
	"slices"

	"github.com/rootspan/rootspan/internal/knowledge/rules"
)

// An excluded namespace is left out on purpose, so it is no gap. What is in it is unknown all the same.

// Exclusions returns the patterns of the namespaces that the source leaves out.
func (c *Coverage) Exclusions() []string { return c.excluded }

// ExcludesSome reports whether any namespace may be left out, so that no count over the cluster or a node is whole.
func (c *Coverage) ExcludesSome() bool { return len(c.excluded) > 0 }

// Excludes reports whether the source leaves a namespace out.
func (c *Coverage) Excludes(namespace string) bool {
	matches := func(pattern string) bool { return rules.Wildcard(pattern, namespace) }
	return namespace != "" && slices.ContainsFunc(c.excluded, matches)
}
