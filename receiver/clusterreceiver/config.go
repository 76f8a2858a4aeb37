package clusterreceiver

import (
	"errors"
	"fmt"
	"time"

	"go.opentelemetry.io/collector/component"

	"github.com/rootspan/rootspan/internal/ingest/watch"
	"github.com/rootspan/rootspan/internal/model/redact"
)

// minResendInterval keeps a slip of the unit from listing the cluster without pause.
const minResendInterval = 5 * time.Second

// Config is the receiver's configuration.
type Config struct {
	// Kubeconfig is the path of a kubeconfig. Without it, kubectl's usual places are tried, and then the pod's
	// ServiceAccount.
	Kubeconfig string `mapstructure:"kubeconfig"`
	// Context replaces the kubeconfig's current context.
	Context string `mapstructure:"context"`
	// ClusterName names the cluster, and is part of every fingerprint. Without it, that is the context's cluster,
	// or in a pod the UID of `kube-system`.
	ClusterName string `mapstructure:"cluster_name"`
	// ClusterUID is the UID of `kube-system`. With it, a pod that starts during an outage need not wait for the API
	// server to tell it.
	ClusterUID string `mapstructure:"cluster_uid"`
	// ClusterAlias is the name to show for a cluster that goes by its UID, followed by the start of that UID. It is
	// no part of a fingerprint.
	ClusterAlias string `mapstructure:"cluster_alias"`

	// Namespaces narrows what is read to these, and to the cluster-scoped kinds that can hold up a workload, such
	// as nodes.
	Namespaces []string `mapstructure:"namespaces"`
	// ExcludeNamespaces leaves out the namespaces that fit these patterns, such as `ci-*`. Give agents the same as
	// their gateway.
	ExcludeNamespaces []string `mapstructure:"exclude_namespaces"`
	// Kinds narrows what is read to these kinds, such as `pods`, `jobs.batch` or `*.cert-manager.io`.
	Kinds []string `mapstructure:"kinds"`
	// ExcludeKinds leaves these kinds out.
	ExcludeKinds []string `mapstructure:"exclude_kinds"`
	// Node narrows what is read to the pods of one node, for a DaemonSet.
	Node string `mapstructure:"node"`
	// Secrets adds Secrets, without their values.
	Secrets bool `mapstructure:"secrets"`
	// PodUsage polls what containers use every 30 s, where the cluster serves `metrics.k8s.io`. That helps to
	// explain a slow service.
	PodUsage bool `mapstructure:"pod_usage"`
	// LogsOnly sends nothing but log tails, to a gateway that watches the cluster itself.
	LogsOnly bool `mapstructure:"logs_only"`
	// InProcess lets a diagnosis processor of this collector take the observations without decoding their records.
	InProcess bool `mapstructure:"in_process"`
	// Leader names a `rootspan_leader` extension. The cluster is then read only while this collector leads.
	Leader *component.ID `mapstructure:"leader"`
	// Logs controls the reading of container logs.
	Logs LogsConfig `mapstructure:"logs"`
	// Redact lists regular expressions whose matches are hidden, besides what SECURITY.md#what-is-hidden lists.
	Redact []string `mapstructure:"redact"`

	// RequestsPerSecond limits how often a list or a watch is begun, after a burst of three seconds' worth.
	RequestsPerSecond float64 `mapstructure:"requests_per_second"`
	// ResendInterval has everything listed and sent again, so that a new gateway has its diagnoses within this
	// time. Set it where a gateway does the diagnosing.
	ResendInterval time.Duration `mapstructure:"resend_interval"`

	_ struct{} // so that fields can be added
}

// LogsConfig controls the reading of container logs.
type LogsConfig struct {
	// Enabled turns the reading of logs on.
	Enabled bool `mapstructure:"enabled"`
	// ControllersOnly leaves the logs of failing containers to agents, and reads only those that none sends within
	// 10 s. It needs a diagnosis processor in the same pipeline, with no batching before it.
	ControllersOnly bool `mapstructure:"controllers_only"`
	// Directory is the kubelet's `/var/log/pods`. With `node`, its files are tried before the API server.
	Directory string `mapstructure:"directory"`
	// RequestsPerSecond limits the log requests of the whole receiver, after a burst of 20.
	RequestsPerSecond float64 `mapstructure:"requests_per_second"`

	_ struct{}
}

// Validate reports every key that cannot work.
func (c *Config) Validate() error {
	_, badPattern := redact.New(c.Redact)
	errs := []error{badPattern, c.options().Validate()}
	if c.RequestsPerSecond <= 0 {
		errs = append(errs, fmt.Errorf("requests_per_second (%g) must be above 0", c.RequestsPerSecond))
	}
	if c.Logs.RequestsPerSecond <= 0 {
		errs = append(errs, fmt.Errorf("logs::requests_per_second (%g) must be above 0; to read no logs, "+
			"set logs::enabled to false", c.Logs.RequestsPerSecond))
	}
	if c.ResendInterval != 0 && c.ResendInterval < minResendInterval {
		errs = append(errs, fmt.Errorf("resend_interval (%s) must be at least %s, or 0 for never", c.ResendInterval,
			minResendInterval))
	}
	if c.LogsOnly && !c.Logs.Enabled {
		errs = append(errs, errors.New("logs_only with logs::enabled off would send nothing; change one of them"))
	}
	if c.PodUsage && (c.Node != "" || c.LogsOnly) {
		errs = append(errs, errors.New("pod_usage cannot go with node or logs_only; "+
			"set it where the cluster is watched"))
	}
	if c.Logs.Directory != "" && c.Node == "" {
		errs = append(errs, errors.New("logs::directory holds the logs of one node's pods; name that node under node"))
	}
	return errors.Join(errs...)
}

func (c *Config) options() watch.Options {
	return watch.Options{
		Namespaces:           c.Namespaces,
		ExcludeNamespaces:    c.ExcludeNamespaces,
		Kinds:                c.Kinds,
		ExcludeKinds:         c.ExcludeKinds,
		Node:                 c.Node,
		Secrets:              c.Secrets,
		PodUsage:             c.PodUsage,
		NoLogs:               !c.Logs.Enabled,
		LogsOnly:             c.LogsOnly,
		ControllerLogsOnly:   c.Logs.ControllersOnly,
		LogDirectory:         c.Logs.Directory,
		RequestsPerSecond:    c.RequestsPerSecond,
		LogRequestsPerSecond: c.Logs.RequestsPerSecond,
		ResendInterval:       c.ResendInterval,
	}
}
