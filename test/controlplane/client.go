package controlplane

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/dynamic"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/yaml"
)

// Patience is how long a test waits for anything. It is long for the sake of a busy machine.
const Patience = 2 * time.Minute

// Client acts as the cluster's administrator.
type Client struct {
	Core    corev1client.CoreV1Interface
	dynamic dynamic.Interface
}

func newClient(config *rest.Config) (*Client, error) {
	config = rest.CopyConfig(config)
	config.WarningHandlerWithContext = rest.NoWarnings{}
	core, err := corev1client.NewForConfig(config)
	if err != nil {
		return nil, err
	}
	untyped, err := dynamic.NewForConfig(config)
	return &Client{Core: core, dynamic: untyped}, err
}

// Object parses one YAML document, made as by fmt.Sprintf.
func Object(tb testing.TB, format string, args ...any) *unstructured.Unstructured {
	tb.Helper()
	object := &unstructured.Unstructured{}
	require.NoError(tb, yaml.Unmarshal(fmt.Appendf(nil, format, args...), object))
	return object
}

// Resource returns the client for objects of that one's kind and namespace.
// The kind's plural must be the regular one.
func (c *Client) Resource(object *unstructured.Unstructured) dynamic.ResourceInterface {
	resource, _ := meta.UnsafeGuessKindToResource(object.GroupVersionKind())
	return c.dynamic.Resource(resource).Namespace(object.GetNamespace())
}

// Apply applies one YAML document, made as by fmt.Sprintf, and returns it as
// written. It waits for a kind whose CRD is not yet established.
func (c *Client) Apply(tb testing.TB, format string, args ...any) *unstructured.Unstructured {
	tb.Helper()
	object := Object(tb, format, args...)
	Eventually(tb, func() error {
		options := metav1.ApplyOptions{FieldManager: "kubectl", Force: true}
		_, err := c.Resource(object).Apply(tb.Context(), object.GetName(), object, options)
		return err
	})
	return object
}

// Delete deletes an object. It may be called from a test's clean-up.
func (c *Client) Delete(tb testing.TB, object *unstructured.Unstructured) {
	tb.Helper()
	require.NoError(tb, c.Resource(object).Delete(context.Background(), object.GetName(), metav1.DeleteOptions{}))
}

// Namespace makes a namespace, and returns its name.
func (c *Client) Namespace(tb testing.TB, name string) string {
	tb.Helper()
	return c.Apply(tb, `{apiVersion: v1, kind: Namespace, metadata: {name: %s}}`, name).GetName()
}

// Define installs a namespaced kind at v1 that takes any fields, with a status subresource.
func (c *Client) Define(tb testing.TB, group, kind string) *unstructured.Unstructured {
	tb.Helper()
	return c.Apply(tb, `
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: %[1]s.%[2]s}
spec:
  group: %[2]s
  scope: Namespaced
  names: {kind: %[3]s, plural: %[1]s}
  versions:
    - name: v1
      served: true
      storage: true
      subresources: {status: {}}
      schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
`, strings.ToLower(kind)+"s", group, kind)
}

// Eventually fails the test with the last error, unless try succeeds within Patience.
func Eventually(tb testing.TB, try func() error) {
	tb.Helper()
	for deadline := time.Now().Add(Patience); ; time.Sleep(100 * time.Millisecond) {
		err := try()
		if err == nil {
			return
		}
		if time.Now().After(deadline) {
			require.NoError(tb, err, "still, after %s", Patience)
		}
	}
}
