package engine_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rootspan/rootspan/internal/engine"
	"github.com/rootspan/rootspan/internal/ingest/dump"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/observation"
)

// word is a name that is like no other.
func word(seed int) string {
	random := rand.New(rand.NewPCG(uint64(seed), 1))
	var name []byte
	for range 5 {
		name = append(name, "bcdfghjklmnpqrst"[random.IntN(16)], "aeiou"[random.IntN(5)])
	}
	return string(name)
}

func item(apiVersion, kind, name, meta, rest string) string {
	return fmt.Sprintf("- {apiVersion: %s, kind: %s, metadata: {namespace: shop, name: %s, creationTimestamp: '2020-01-01T00:00:00Z', %s}, %s}\n", apiVersion, kind, name, meta, rest)
}

func ownerIs(apiVersion, kind, name string) string {
	return fmt.Sprintf("ownerReferences: [{apiVersion: %s, kind: %s, name: %s, controller: true}]", apiVersion, kind, name)
}

// app is a StatefulSet with one pod, whose container has that status.
func app(name, status string) string {
	labels, spec, ready := "labels: {app: "+name+"}", "spec: {nodeName: n1, containers: [{name: app, image: "+name+"}]}", "False"
	if status == "" {
		status, ready = "ready: true, state: {running: {}}", "True"
	}
	return item("apps/v1", "StatefulSet", name, labels, "spec: {template: {metadata: {"+labels+"}, "+spec+"}}") +
		item("v1", "Pod", name+"-0", labels+", "+ownerIs("apps/v1", "StatefulSet", name),
			spec+", status: {phase: Running, conditions: [{type: Ready, status: '"+ready+"'}], containerStatuses: [{name: app, "+status+"}]}")
}

func panicking(message string) string {
	return "restartCount: 9, state: {waiting: {reason: CrashLoopBackOff}}, lastState: {terminated: {exitCode: 1, message: 'panic: " + message + "'}}"
}

func serviceFor(name string) string {
	return item("v1", "Service", name, "", "spec: {selector: {app: "+name+"}, ports: [{port: 80}]}")
}

func pendingClaim(name, class, meta string) string {
	return item("v1", "PersistentVolumeClaim", name, meta, "spec: {storageClassName: '"+class+"'}, status: {phase: Pending}")
}

// crowds gives the objects that each further member of a namespace brings.
var crowds = map[string]func(i int) string{
	"leftover Services": func(i int) string { return app(word(i), "") + serviceFor(word(i)) + serviceFor(word(-i-1)) },
	"unserved pods":     func(i int) string { return app(word(i), "") + serviceFor(word(-i-1)) },
	"near misses":       func(i int) string { return app(word(i), "") + serviceFor(word(i)+"x") },
	"Ingresses": func(i int) string {
		return serviceFor(word(i)) + item("networking.k8s.io/v1", "Ingress", word(i), "", "spec: {defaultBackend: {service: {name: "+word(i)+"}}}")
	},
	"missing ConfigMaps": func(i int) string {
		return app(word(i), `state: {waiting: {reason: CreateContainerConfigError, message: 'configmap "`+word(-i-1)+`" not found'}}`) + item("v1", "ConfigMap", word(i), "", "")
	},
	"unknown hosts": func(i int) string {
		return app(word(i), panicking("dial tcp: lookup "+word(-i-1)+" on 10.96.0.10:53: no such host")) + serviceFor(word(i))
	},
	"failing callers": func(i int) string {
		return app(word(i), panicking("dial tcp "+word(i/2)+".shop.svc:80: connect: connection refused")) + serviceFor(word(i))
	},
	"deleted claims": func(i int) string {
		return app(word(i), "") + pendingClaim(word(i), "a", "deletionTimestamp: '2020-01-01T00:00:00Z', finalizers: [kubernetes.io/pvc-protection]")
	},
	"claims that no volume fits": func(i int) string {
		return pendingClaim(word(i), "", "") + item("v1", "PersistentVolume", word(i), "", "spec: {claimRef: {name: old}}, status: {phase: Released}")
	},
	"a chain of owners": func(i int) string {
		return item("example.com/v1", "Widget", word(i), ownerIs("example.com/v1", "Widget", word(i-1)),
			"status: {conditions: [{type: Ready, status: 'False', reason: ReconcileError, message: sync failed}]}")
	},
}

func crowd(t testing.TB, member func(int) string, size int) (observations []observation.Observation) {
	t.Helper()
	var text strings.Builder
	text.WriteString("apiVersion: v1\nkind: List\nitems:\n" + app("first", ""))
	for i := range size {
		text.WriteString(member(i))
	}
	require.NoError(t, dump.Read(t.Context(), []string{"-"}, dump.Options{Stdin: strings.NewReader(text.String()), Now: epoch}, func(o observation.Observation) error {
		observations = append(observations, o)
		return nil
	}))
	return observations
}

func judgeOnce(t testing.TB, observations []observation.Observation) diagnosis.Report {
	t.Helper()
	e := engine.New(engine.Config{})
	for _, o := range observations {
		e.Replay(o)
	}
	report, err := e.Report(epoch)
	require.NoError(t, err)
	return report
}

// Work is counted in allocations, which do not depend on the machine.
func TestWorkGrowsWithTheNamespace(t *testing.T) {
	for name, member := range crowds {
		work := func(size int) float64 {
			observations := crowd(t, member, size)
			return testing.AllocsPerRun(1, func() { judgeOnce(t, observations) })
		}
		assert.Less(t, work(400)/work(100), 6.0, name)
	}
}

func BenchmarkCrowdedNamespace(b *testing.B) {
	for name, member := range crowds {
		for _, size := range []int{300, 3000} {
			b.Run(fmt.Sprint(name, "/", size), func(b *testing.B) {
				observations := crowd(b, member, size)
				for b.Loop() {
					judgeOnce(b, observations)
				}
			})
		}
	}
}
