package watch

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/rootspan/rootspan/internal/knowledge/health"
	"github.com/rootspan/rootspan/internal/model/observation"
)

// The request rates that a zero Options stands for.
const (
	DefaultRequestsPerSecond    = 50
	DefaultLogRequestsPerSecond = 2
)

// Options says what to observe. The zero value is the whole cluster but Secrets.
type Options struct {
	// Namespaces narrows the namespaced kinds to these, and the others to
	// those that can hold up a workload, such as nodes and webhooks.
	Namespaces []string
	// ExcludeNamespaces holds patterns with *. Nothing of a namespace that fits one is sent, and no log of it is read.
	ExcludeNamespaces []string
	// FallbackNamespace is read where a list of all namespaces is forbidden.
	FallbackNamespace string
	// AskedAbout names the objects that a person asks about. Their pods' logs are read first, even if they are ready.
	AskedAbout []string
	// Kinds, if set, and ExcludeKinds choose kinds by any name that kubectl
	// takes, or by a pattern such as "*.cert-manager.io".
	Kinds, ExcludeKinds []string
	// AlsoKinds adds cluster-scoped kinds to what Namespaces leaves.
	AlsoKinds []string
	// Node narrows everything to the pods of one node.
	Node string
	// Secrets adds Secrets, whose values never leave the projection.
	Secrets bool
	// PodUsage has Run poll what containers use, where the cluster serves metrics.k8s.io.
	PodUsage bool
	// NoLogs turns log tails off.
	NoLogs bool
	// LogsOnly makes Run send nothing but logs and their gaps, to a gateway that watches the rest.
	LogsOnly bool
	// ControllerLogsOnly leaves the logs of failing containers to agents; see Watcher.AwaitAgents.
	ControllerLogsOnly bool
	// LogDirectory, if set, is where the kubelet of Node keeps its pods' logs.
	LogDirectory string
	// Health, if set, replaces the conventional reading of a status in deciding which controllers' logs to read.
	Health func(*observation.Object) health.Verdict
	// Linger, if set, is asked each second after the window of Once, which goes on watching while it says so.
	Linger func() bool
	// SyncAll makes Synced wait for the first list of every kind, and not only of the core ones.
	SyncAll bool

	// Patience is how long a request may bring nothing, or keep failing, before that is a gap.
	Patience time.Duration
	// RequestsPerSecond limits how often a list or a watch is begun.
	RequestsPerSecond float64
	// LogRequestsPerSecond limits the log tails.
	LogRequestsPerSecond float64
	// ResendInterval, if set, is the longest that a reader who starts empty should wait for the whole state.
	ResendInterval time.Duration
}

// Validate reports every option that cannot work.
func (o Options) Validate() error {
	errs := o.validateExclusions()
	for _, namespace := range o.Namespaces {
		if len(validation.IsDNS1123Label(namespace)) > 0 {
			errs = append(errs, fmt.Errorf("%q is not a namespace's name; "+
				"give each name in full, or none for all namespaces", namespace))
		}
	}
	if o.Node != "" && len(validation.IsDNS1123Subdomain(o.Node)) > 0 {
		errs = append(errs, fmt.Errorf("%q is not a node's name; give it as `kubectl get nodes` prints it", o.Node))
	}
	for _, pattern := range slices.Concat(o.Kinds, o.ExcludeKinds) {
		if !kindPattern.MatchString(strings.ToLower(pattern)) {
			errs = append(errs, fmt.Errorf("%q names no kind; "+
				"write it like pods, Deployment, jobs.batch or *.cert-manager.io", pattern))
		}
	}
	if o.Patience < 0 {
		errs = append(errs, fmt.Errorf("the request timeout (%s) must not be negative", o.Patience))
	}
	return errors.Join(errs...)
}

func (o Options) withDefaults() Options {
	if o.RequestsPerSecond <= 0 {
		o.RequestsPerSecond = DefaultRequestsPerSecond
	}
	if o.LogRequestsPerSecond <= 0 {
		o.LogRequestsPerSecond = DefaultLogRequestsPerSecond
	}
	if o.Patience <= 0 {
		o.Patience = DefaultPatience
	}
	if o.excludes(observation.Ref{Namespace: o.FallbackNamespace}) {
		o.FallbackNamespace = ""
	}
	o.Namespaces = slices.Compact(slices.Sorted(slices.Values(o.Namespaces)))
	return o
}
