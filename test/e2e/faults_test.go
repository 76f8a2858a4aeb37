package e2e

import (
	"context"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/test/controlplane"
)

// password is in each crashing container's log, and must come out nowhere.
const password = "marzipan-4711"

func refOf(object *unstructured.Unstructured) diagnosis.Ref {
	return diagnosis.Ref{APIVersion: object.GetAPIVersion(), Kind: object.GetKind(), Namespace: object.GetNamespace(), Name: object.GetName()}
}

// deploy makes a Deployment of one pod, and returns it with the image, which is the namespace's own.
func deploy(t *testing.T, namespace string, script controlplane.Script, progressDeadline int) (deployment diagnosis.Ref, image string) {
	t.Helper()
	image = "registry.example.com/" + namespace + ":1"
	node.Play(image, script)
	return refOf(cluster.Apply(t, `
apiVersion: apps/v1
kind: Deployment
metadata: {namespace: %s, name: app}
spec:
  progressDeadlineSeconds: %d
  selector: {matchLabels: {app: app}}
  template:
    metadata: {labels: {app: app}}
    spec: {containers: [{name: main, image: %q}]}
`, cluster.Namespace(t, namespace), progressDeadline, image)), image
}

// crashLoop deploys a program that dies because its own backend refuses it. A
// cause that tests shared, such as DNS, would rightly make one diagnosis of them all.
func crashLoop(t *testing.T, namespace string) (deployment diagnosis.Ref, fix func()) {
	t.Helper()
	return crashes(t, namespace, 0)
}

// backingOff is a crashLoop that stays down after its third exit. One look at a container that the
// stand-in node restarted within seconds, as no kubelet would, shows no loop.
func backingOff(t *testing.T, namespace string) (deployment diagnosis.Ref, fix func()) {
	t.Helper()
	return crashes(t, namespace, 2)
}

func crashes(t *testing.T, namespace string, maxRestarts int32) (deployment diagnosis.Ref, fix func()) {
	t.Helper()
	deployment, image := deploy(t, namespace, controlplane.Script{
		ExitCode:    1,
		MaxRestarts: maxRestarts,
		Log:         "starting with password=" + password + "\n",
		LastWords:   `fatal: Get "https://` + namespace + `.example.net/config": dial tcp ` + namespace + ".example.net:443: connect: connection refused\n",
	}, 600)
	return deployment, func() { node.Play(image, controlplane.Script{}) }
}

// A writer sets spec.url of a Widget in its own way.
type writer func(context.Context, *unstructured.Unstructured) error

// updates reads and writes the whole object. With no url it removes the field.
func updates(manager, url string) writer {
	return func(ctx context.Context, widget *unstructured.Unstructured) error {
		live, err := cluster.Resource(widget).Get(ctx, widget.GetName(), metav1.GetOptions{})
		if err != nil {
			return err
		}
		if url == "" {
			unstructured.RemoveNestedField(live.Object, "spec", "url")
		} else if err := unstructured.SetNestedField(live.Object, url, "spec", "url"); err != nil {
			return err
		}
		_, err = cluster.Resource(widget).Update(ctx, live, metav1.UpdateOptions{FieldManager: manager})
		return err
	}
}

// forces applies on the server side, and takes the field from whoever owns it. It shares the other field, and so stays a manager.
func forces(manager, url string) writer {
	return func(ctx context.Context, widget *unstructured.Unstructured) error {
		wanted := widget.DeepCopy()
		wanted.Object["spec"] = map[string]any{"url": url, "size": int64(1)}
		_, err := cluster.Resource(widget).Apply(ctx, widget.GetName(), wanted, metav1.ApplyOptions{FieldManager: manager, Force: true})
		return err
	}
}

func newWidget(t *testing.T, namespace string) *unstructured.Unstructured {
	t.Helper()
	cluster.Define(t, "shop.example.com", "Widget")
	return cluster.Apply(t, `{apiVersion: shop.example.com/v1, kind: Widget, metadata: {namespace: %s, name: front}, spec: {size: 1}}`,
		cluster.Namespace(t, namespace))
}

// fight has two writers disagree about a trailing slash, until stop.
func fight(t *testing.T, namespace string) (widget diagnosis.Ref, stop func()) {
	t.Helper()
	return fightEvery(t, namespace, 300*time.Millisecond, updates)
}

func fightEvery(t *testing.T, namespace string, pause time.Duration, writes func(manager, url string) writer) (widget diagnosis.Ref, stop func()) {
	t.Helper()
	object := newWidget(t, namespace)
	sides := []writer{writes("argocd-controller", "https://shop.example.com/"), writes("widget-operator", "https://shop.example.com")}
	stopped := make(chan struct{})
	var writing sync.WaitGroup
	writing.Go(func() {
		for turn := 0; ; turn++ {
			assert.NoError(t, sides[turn%2](context.Background(), object))
			select {
			case <-time.After(pause):
			case <-stopped:
				return
			}
		}
	})
	stop = sync.OnceFunc(func() {
		close(stopped)
		writing.Wait()
	})
	t.Cleanup(stop)
	return refOf(object), stop
}
