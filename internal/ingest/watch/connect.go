package watch

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	_ "k8s.io/client-go/plugin/pkg/client/auth/oidc" // as kubectl has it
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/rootspan/rootspan/internal/ingest/apifault"
)

// UnnamedCluster stands in where a cluster's name cannot be had.
const UnnamedCluster = "kubernetes"

// Connection says how to reach a cluster.
type Connection struct {
	Config *rest.Config
	// Cluster is the kubeconfig's name for it, or empty where there is none.
	Cluster string
	// Namespace is the context's namespace, or in a pod that pod's.
	Namespace string
}

// Connect reads a kubeconfig as kubectl does: from the path if there is one,
// else from $KUBECONFIG or ~/.kube/config, else from the pod's ServiceAccount.
// It makes no request.
func Connect(path string, overrides *clientcmd.ConfigOverrides) (Connection, error) {
	rules := clientcmd.NewDefaultClientConfigLoadingRules()
	rules.ExplicitPath = path
	rules.MigrationRules = nil // we only read
	loader := clientcmd.NewNonInteractiveDeferredLoadingClientConfig(rules, overrides)
	config, err := loader.ClientConfig()
	if clientcmd.IsEmptyConfig(err) {
		return Connection{}, errors.New("no cluster is configured: " +
			"there is no kubeconfig with a current context, and this is not a pod; " +
			"set KUBECONFIG, or name a kubeconfig and a context")
	}
	if err != nil {
		return Connection{}, fmt.Errorf("read the kubeconfig: %w", err)
	}
	namespace, _, err := loader.Namespace()
	if err != nil {
		return Connection{}, fmt.Errorf("read the kubeconfig's namespace: %w", err)
	}
	connection := Connection{Config: config, Cluster: overrides.Context.Cluster, Namespace: namespace}
	if raw, err := loader.RawConfig(); err == nil && connection.Cluster == "" {
		if current := raw.Contexts[cmp.Or(overrides.CurrentContext, raw.CurrentContext)]; current != nil {
			connection.Cluster = current.Cluster
		}
	}
	return connection, nil
}

// ErrClusterUIDDenied means that asking again for the cluster's UID is of no use.
var ErrClusterUIDDenied = errors.New("the namespace kube-system may not be read")

// ClusterUID returns the UID of kube-system, which by convention is the cluster's.
func (w *Watcher) ClusterUID(ctx context.Context) (string, error) {
	defer w.client.close()
	uid, err := w.client.namespaceUID(ctx, metav1.NamespaceSystem, w.pace.patience)
	if apierrors.IsForbidden(err) {
		return "", ErrClusterUIDDenied
	}
	if err != nil {
		return "", fmt.Errorf("read the UID of kube-system: %s", w.redactor.Text(apifault.Explain(err)))
	}
	return uid, nil
}
