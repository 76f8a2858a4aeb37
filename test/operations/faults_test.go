//go:build linux

package operations

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/wire"
	"github.com/rootspan/rootspan/test/controlplane"
	"github.com/rootspan/rootspan/test/otlpsink"
)

// fault is a workload that crashes because a host of its own refuses it. A
// cause that faults shared would rightly make one diagnosis of them all.
type fault struct {
	cluster         *cluster
	namespace, name string
}

func (f fault) host() string  { return f.name + "." + f.namespace + ".example.net" }
func (f fault) image() string { return "registry.example.com/" + f.namespace + "/" + f.name + ":1" }

func (f fault) lastWords() string {
	return fmt.Sprintf(`fatal: Get "https://%[1]s/config": dial tcp %[1]s:443: connect: connection refused`, f.host())
}

func (f fault) play(script controlplane.Script) {
	for _, node := range f.cluster.nodes {
		node.Play(f.image(), script)
	}
}

func (f fault) fix() { f.play(controlplane.Script{}) }

func (f fault) about(d diagnosis.Diagnosis) bool {
	return d.Root.Namespace == f.namespace && d.Root.Name == f.name
}

func (c *cluster) newFault(t *testing.T, namespace, name string) fault {
	t.Helper()
	f := fault{c, namespace, name}
	f.play(controlplane.Script{ExitCode: 1, LastWords: f.lastWords() + "\n"})
	t.Cleanup(f.fix)
	return f
}

// podSpec passes restricted Pod Security.
const podSpec = `{%s containers: [{name: main, image: %q, securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}}],
  securityContext: {runAsNonRoot: true, seccompProfile: {type: RuntimeDefault}}}`

// crashingPod needs no controller.
func (c *cluster) crashingPod(t *testing.T, namespace, name string) fault {
	t.Helper()
	return c.newFault(t, namespace, name).onOneNode(t)
}

func (f fault) onOneNode(t *testing.T) fault {
	t.Helper()
	f.cluster.Apply(t, `{apiVersion: v1, kind: Pod, metadata: {namespace: %s, name: %s}, spec: `+podSpec+`}`, f.namespace, f.name, "nodeName: node-1,", f.image())
	return f
}

func (f fault) onEveryNode(t *testing.T) fault {
	t.Helper()
	f.cluster.Apply(t, `{apiVersion: apps/v1, kind: DaemonSet, metadata: {namespace: %s, name: %[2]s},
  spec: {selector: {matchLabels: {app: %[2]s}}, template: {metadata: {labels: {app: %[2]s}}, spec: `+podSpec+`}}}`, f.namespace, f.name, "", f.image())
	return f
}

// backend adds the waits and checks that the tests share.
type backend struct{ *otlpsink.Sink }

func startBackend(t *testing.T) backend {
	t.Helper()
	return closedAfter(t, otlpsink.Start())
}

func closedAfter(t *testing.T, sink *otlpsink.Sink) backend {
	t.Helper()
	t.Cleanup(func() {
		sink.Close()
		assert.NoError(t, sink.Err())
	})
	return backend{sink}
}

func (b backend) await(t *testing.T, fits func(diagnosis.Diagnosis) bool) diagnosis.Diagnosis {
	t.Helper()
	controlplane.Eventually(t, func() error {
		if len(b.Revisions(fits)) > 0 {
			return nil
		}
		var all []string
		for _, r := range b.Revisions(func(diagnosis.Diagnosis) bool { return true }) {
			all = append(all, fmt.Sprint(r.Root, " ", r.State, " ", r.Cause))
		}
		slices.Sort(all)
		return fmt.Errorf("no diagnosis fits among %q", slices.Compact(all))
	})
	return b.Revisions(fits)[0].Diagnosis
}

// awaitOpen waits for the cause, which only the log gives.
func (b backend) awaitOpen(t *testing.T, f fault) diagnosis.Diagnosis {
	t.Helper()
	return b.await(t, func(d diagnosis.Diagnosis) bool {
		return f.about(d) && d.Pages() && d.Cause.Base() == diagnosis.ConnectionRefused
	})
}

func (b backend) awaitResolved(t *testing.T, open diagnosis.Diagnosis) {
	t.Helper()
	resolved := b.await(t, func(d diagnosis.Diagnosis) bool { return d.ID == open.ID && d.State == diagnosis.Resolved })
	assert.Empty(t, resolved.FoldedInto)
}

// awaitResent waits until an open diagnosis has come twice more, which takes a collector that has it.
func (b backend) awaitResent(t *testing.T, open diagnosis.Diagnosis) {
	t.Helper()
	same := func(d diagnosis.Diagnosis) bool { return d.ID == open.ID }
	before := len(b.Revisions(same))
	controlplane.Eventually(t, func() error {
		if len(b.Revisions(same)) < before+2 {
			return fmt.Errorf("the diagnosis of %s is no longer sent", open.Root)
		}
		return nil
	})
}

// assertOneEpisode checks that a fault opened once, and that it is as open as it should be.
func (b backend) assertOneEpisode(t *testing.T, f fault, state diagnosis.State) {
	t.Helper()
	revisions := b.Revisions(f.about)
	require.NotEmpty(t, revisions)
	for i, r := range revisions[1:] {
		assert.Equal(t, revisions[0].ID, r.ID, f.name)
		assert.Equal(t, revisions[0].OpenedAt, r.OpenedAt, f.name)
		assert.False(t, revisions[i].State == diagnosis.Resolved && r.State == diagnosis.Open, "%s opened again", f.name)
	}
	assert.Equal(t, state, revisions[len(revisions)-1].State, f.name)
}

func (b backend) awaitGap(t *testing.T, state diagnosis.State, reason, subject string) {
	t.Helper()
	controlplane.Eventually(t, func() error {
		if !slices.ContainsFunc(b.Gaps(), func(g wire.Gap) bool { return g.State == state && g.Reason == reason && g.Subject == subject }) {
			return fmt.Errorf("no %s gap %s of %s is among %v", state, reason, subject, b.Gaps())
		}
		return nil
	})
}

// forbidden returns what access was ever denied to, less the tests' own kinds.
func (b backend) forbidden() (subjects []string) {
	for _, gap := range b.Gaps() {
		if gap.Reason == "forbidden" && !strings.HasSuffix(gap.Subject, ".example.com") {
			subjects = append(subjects, gap.Subject)
		}
	}
	return subjects
}
