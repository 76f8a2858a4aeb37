package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

const (
	// steady is how long all must stay ready, since a container with no probe is ready until it crashes.
	steady = 5 * time.Second
	// startLimit is how long the lab's own workloads may take to get ready.
	startLimit = 10 * time.Minute
)

// awaitReady waits until a namespace's workloads are ready. It must not ask rootspan, which is under test.
func (r *recorder) awaitReady(ctx context.Context, namespace string, limit time.Duration) error {
	since := time.Now()
	return await(ctx, limit, func() error {
		inNamespace := func(o *unstructured.Unstructured) bool { return o.GetNamespace() == namespace }
		for _, object := range r.present(inNamespace) {
			if object.GetDeletionTimestamp() == nil && !isReady(object) {
				since = time.Now()
				return fmt.Errorf("%s %s/%s did not get ready in %s",
					object.GetKind(), namespace, object.GetName(), limit)
			}
		}
		if time.Since(since) < steady {
			return fmt.Errorf("the workloads of %s do not stay ready", namespace)
		}
		return nil
	})
}

func (r *recorder) nodeReady(name string) error {
	if len(r.present(func(o *unstructured.Unstructured) bool {
		return o.GetKind() == "Node" && o.GetName() == name && hasCondition(o, "Ready")
	})) == 0 {
		return errors.New("its node is not Ready")
	}
	return nil
}

func isReady(o *unstructured.Unstructured) bool {
	number := func(path ...string) int64 {
		n, _, _ := unstructured.NestedInt64(o.Object, path...)
		return n
	}
	allAre := func(want int64, fields ...string) bool {
		return number("status", "observedGeneration") >= o.GetGeneration() &&
			!slices.ContainsFunc(fields, func(field string) bool { return number("status", field) != want })
	}
	owned := metav1.GetControllerOfNoCopy(o) != nil
	switch o.GetKind() {
	case "Deployment", "StatefulSet":
		return allAre(number("spec", "replicas"), "replicas", "updatedReplicas", "availableReplicas")
	case "DaemonSet":
		return allAre(number("status", "desiredNumberScheduled"), "updatedNumberScheduled", "numberAvailable")
	case "Job":
		return owned || hasCondition(o, "Complete") || hasCondition(o, "Suspended")
	case "Pod":
		phase, _, _ := unstructured.NestedString(o.Object, "status", "phase")
		return owned || phase == "Succeeded" || hasCondition(o, "Ready")
	}
	return true
}

func hasCondition(o *unstructured.Unstructured, name string) bool {
	conditions, _, _ := unstructured.NestedSlice(o.Object, "status", "conditions")
	return slices.ContainsFunc(conditions, func(item any) bool {
		condition, _ := item.(map[string]any)
		return condition["type"] == name && condition["status"] == "True"
	})
}
