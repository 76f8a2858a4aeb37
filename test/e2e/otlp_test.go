package e2e

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/test/controlplane"
	"github.com/rootspan/rootspan/test/otlpsink"
)

// otlpEndpoint adds the waits and checks that the tests share.
type otlpEndpoint struct{ *otlpsink.Sink }

func (e otlpEndpoint) hasTaken(signal string) error {
	if e.Bytes(signal) == 0 {
		return fmt.Errorf("no %s have come", signal)
	}
	return nil
}

func (e otlpEndpoint) in(namespace string) []otlpsink.Revision {
	return e.Revisions(func(d diagnosis.Diagnosis) bool { return d.Root.Namespace == namespace })
}

func (e otlpEndpoint) await(t *testing.T, fits func(diagnosis.Diagnosis) bool) diagnosis.Diagnosis {
	t.Helper()
	controlplane.Eventually(t, func() error {
		if len(e.Revisions(fits)) == 0 {
			return fmt.Errorf("none fits among %q", summaries(e.Revisions(everything)))
		}
		return nil
	})
	found := e.Revisions(fits)[0].Diagnosis
	assert.NoError(t, e.Err())
	assert.True(t, e.HasTraceID(found.ID), "the log record bears the trace id")
	return found
}

// awaitOpen waits for a diagnosis that would page.
func (e otlpEndpoint) awaitOpen(t *testing.T, root diagnosis.Ref, cause diagnosis.Cause) diagnosis.Diagnosis {
	t.Helper()
	return e.await(t, func(d diagnosis.Diagnosis) bool {
		return d.Pages() && d.Root.String() == root.String() && d.Cause.Base() == cause
	})
}

// awaitResolved also checks that nothing else paged in the namespace.
func (e otlpEndpoint) awaitResolved(t *testing.T, open diagnosis.Diagnosis) {
	t.Helper()
	resolved := e.await(t, func(d diagnosis.Diagnosis) bool { return d.ID == open.ID && d.State == diagnosis.Resolved })
	assert.Greater(t, resolved.Revision, open.Revision)
	assert.Empty(t, summaries(e.Revisions(func(d diagnosis.Diagnosis) bool { return d.ID == resolved.FoldedInto })), "it was folded, not resolved")
	others := slices.DeleteFunc(e.in(open.Root.Namespace), func(r otlpsink.Revision) bool { return r.ID == open.ID || !r.Pages() })
	assert.Empty(t, summaries(others), "one fault is one diagnosis")
}

func everything(diagnosis.Diagnosis) bool { return true }

func summaries(revisions []otlpsink.Revision) []string {
	var all []string
	for _, r := range revisions {
		all = append(all, fmt.Sprintf("%s %s %s/%s of %s", r.State, r.Severity, r.Class, r.Cause, r.Root))
	}
	return slices.Compact(all)
}
