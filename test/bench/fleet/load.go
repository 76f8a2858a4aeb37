package fleet

import (
	"context"
	"errors"
	"sync"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	appsv1client "k8s.io/client-go/kubernetes/typed/apps/v1"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/rest"
)

const writers = 8

// Loader writes a Fleet to a real API server that has no controllers.
type Loader struct {
	Fleet
	core corev1client.CoreV1Interface
	apps appsv1client.AppsV1Interface
}

// NewLoader returns a Loader that has written nothing.
func NewLoader(f Fleet, config *rest.Config) (*Loader, error) {
	core, coreErr := corev1client.NewForConfig(config)
	apps, appsErr := appsv1client.NewForConfig(config)
	return &Loader{f, core, apps}, errors.Join(coreErr, appsErr)
}

// Load creates every object, with its status.
func (l *Loader) Load(ctx context.Context) error {
	return errors.Join(
		each(l.Namespaces(), func(i int) error {
			return create[*corev1.Namespace](ctx, l.core.Namespaces(), Namespace(i))
		}),
		each(l.Nodes(), func(i int) error { return create[*corev1.Node](ctx, l.core.Nodes(), Node(i)) }),
		each(l.Workloads(), func(i int) error {
			d := Deployment(i)
			return errors.Join(
				create[*appsv1.Deployment](ctx, l.apps.Deployments(d.Namespace), d),
				create[*appsv1.ReplicaSet](ctx, l.apps.ReplicaSets(d.Namespace), ReplicaSet(i)))
		}),
		each(l.Pods, func(i int) error {
			pod := l.Pod(i, Ready)
			return create[*corev1.Pod](ctx, l.core.Pods(pod.Namespace), pod)
		}))
}

// Set writes a pod's status, as its kubelet would.
func (l *Loader) Set(ctx context.Context, i int, state State) error {
	pod := l.Pod(i, state)
	pod.UID, pod.ResourceVersion = "", ""
	_, err := l.core.Pods(pod.Namespace).UpdateStatus(ctx, pod, metav1.UpdateOptions{FieldManager: "kubelet"})
	return err
}

// Churn makes that many updates: pod after pod misses a readiness probe and recovers.
func (l *Loader) Churn(ctx context.Context, updates int) error {
	return each(updates/2, func(i int) error {
		return errors.Join(l.Set(ctx, i%l.Pods, Unready), l.Set(ctx, i%l.Pods, Ready))
	})
}

type writable[T any] interface {
	Create(context.Context, T, metav1.CreateOptions) (T, error)
	UpdateStatus(context.Context, T, metav1.UpdateOptions) (T, error)
}

func create[T metav1.Object](ctx context.Context, client writable[T], object T) error {
	object.SetUID("")
	object.SetResourceVersion("")
	if _, err := client.Create(ctx, object, metav1.CreateOptions{FieldManager: "kube-controller-manager"}); err != nil {
		return err
	}
	_, err := client.UpdateStatus(ctx, object, metav1.UpdateOptions{FieldManager: "kubelet"})
	return err
}

// each calls write for 0 to n-1 from several goroutines, each of which stops at its first error.
func each(n int, write func(i int) error) error {
	errs := make([]error, writers)
	var running sync.WaitGroup
	for w := range writers {
		running.Go(func() {
			for i := w; i < n && errs[w] == nil; i += writers {
				errs[w] = write(i)
			}
		})
	}
	running.Wait()
	return errors.Join(errs...)
}
