package e2e

import (
	"errors"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/test/controlplane"
)

const (
	// reversals is all that each loop gets: nothing more is written while the test waits.
	reversals = 4
	turn      = time.Second
)

func TestFightIsNamedWithinFourReversals(t *testing.T) {
	t.Parallel()
	// Writes are seen one by one only once the collector has found the new kind.
	canary, stop := fight(t, "canary")
	backend.awaitOpen(t, canary, diagnosis.FieldFight)
	stop()

	for name, c := range map[string]struct {
		sides [2]writer
		named []string
	}{
		"update": {[2]writer{updates("argocd-controller", "a.example.com"), updates("widget-operator", "b.example.com")}, []string{"argocd-controller", "widget-operator"}},
		"apply":  {[2]writer{forces("kustomize-controller", "a.example.com"), forces("widget-operator", "b.example.com")}, []string{"kustomize-controller", "widget-operator"}},
		// A removal leaves no trace of its writer.
		"removal": {[2]writer{updates("argocd-controller", "a.example.com"), updates("widget-operator", "")}, []string{"argocd-controller"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			widget := newWidget(t, "fight-"+name)
			// After a write by each side, every further one is a reversal.
			for i := range 2 + reversals {
				time.Sleep(turn)
				require.NoError(t, c.sides[i%2](t.Context(), widget))
			}

			d := backend.awaitOpen(t, refOf(widget), diagnosis.FieldFight)
			assertFight(t, d, c.named...)
			backend.awaitResolved(t, d)
		})
	}
}

func TestRecreateLoopIsNamedWithinFourReversals(t *testing.T) {
	t.Parallel()
	// The controller manager puts this ConfigMap back in every namespace.
	object := controlplane.Object(t, `{apiVersion: v1, kind: ConfigMap, metadata: {namespace: %s, name: kube-root-ca.crt}}`, cluster.Namespace(t, "recreate"))
	var deleted types.UID
	for range reversals {
		controlplane.Eventually(t, func() error {
			live, err := cluster.Resource(object).Get(t.Context(), object.GetName(), metav1.GetOptions{})
			if err != nil || live.GetUID() == deleted {
				return errors.Join(err, errors.New("it is not back yet"))
			}
			deleted = live.GetUID()
			return nil
		})
		time.Sleep(turn)
		cluster.Delete(t, object)
	}

	d := backend.awaitOpen(t, refOf(object), diagnosis.RecreateLoop)
	assert.Equal(t, diagnosis.ReconcileLoop, d.Class)
	assert.Contains(t, asJSON(t, d), "kube-controller-manager")
	backend.awaitResolved(t, d)
}
