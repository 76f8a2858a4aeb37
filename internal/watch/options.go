package watch

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/rootspan/rootspan/internal/health"
	"github.com/rootspan/rootspan/internal/observation"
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
	// FallbackNamespace is read where a list of all namespaces is forbidden.
	FallbackNamespace string
	// Kinds, if set, and ExcludeKinds choose kinds by any name that kubectl
	// takes, or by a pattern such as "*.cert-manager.io".
	Kinds, ExcludeKinds []string
	// AlsoKinds adds cluster-scoped kinds to what Namespaces leaves.
	AlsoKinds []string
	// Node narrows everything to the pods of one node.
	Node string
	// Secrets adds Secrets, whose values never leave the projection.
	Secrets bool
	// NoLogs turns log tails off.
	NoLogs bool
	// LogsOnly makes Run send nothing but logs and their gaps, to a gateway that watches the rest.
	LogsOnly bool
	// ControllerLogsOnly leaves the logs of failing containers to agents; see Watcher.AwaitAgents.
	ControllerLogsOnly bool
	// LogDirectory, if set, is where the kubelet of Node keeps its pods' logs.
	LogDirectory string
	// Health, if set, stands in for convention in telling whose controller's log is worth reading.
	Health func(*observation.Object) health.Verdict
	// Linger, if set, is asked each second after the window of Once, which goes on watching while it says so.
	Linger func() bool

	// RequestsPerSecond limits how often a list or a watch is begun.
	RequestsPerSecond float64
	// LogRequestsPerSecond limits the log tails.
	LogRequestsPerSecond float64
	// ResendInterval, if set, is the longest that a reader who starts empty should wait for the whole state.
	ResendInterval time.Duration
}

// Validate reports every option that cannot work.
func (o Options) Validate() error {
	var errs []error
	for _, namespace := range o.Namespaces {
		if len(validation.IsDNS1123Label(namespace)) > 0 {
			errs = append(errs, fmt.Errorf("%q is not a namespace's name; give each name in full, or none for all namespaces", namespace))
		}
	}
	if o.Node != "" && len(validation.IsDNS1123Subdomain(o.Node)) > 0 {
		errs = append(errs, fmt.Errorf("%q is not a node's name; give it as `kubectl get nodes` prints it", o.Node))
	}
	for _, pattern := range slices.Concat(o.Kinds, o.ExcludeKinds) {
		if !kindPattern.MatchString(strings.ToLower(pattern)) {
			errs = append(errs, fmt.Errorf("%q names no kind; write it like pods, Deployment, jobs.batch or *.cert-manager.io", pattern))
		}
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
	o.Namespaces = slices.Compact(slices.Sorted(slices.Values(o.Namespaces)))
	return o
}

// pace holds the waits, which tests shorten.
type pace struct {
	heartbeat  time.Duration // between Alive coverages
	rediscover time.Duration // between discoveries that nothing asked for
	firstRetry time.Duration
	coreRetry  time.Duration // the longest wait before a core kind is tried again
	otherRetry time.Duration // the same for the others, of which there may be hundreds
	syncGrace  time.Duration // how long Synced waits for the others after the core kinds
	patience   time.Duration // how long Once waits for one more list to end
}

var defaultPace = pace{
	heartbeat:  10 * time.Second,
	rediscover: time.Minute,
	firstRetry: 500 * time.Millisecond,
	coreRetry:  30 * time.Second,
	otherRetry: 3 * time.Minute,
	syncGrace:  3 * time.Second,
	patience:   30 * time.Second,
}

func (p pace) backoff(limit time.Duration) *wait.Backoff {
	return &wait.Backoff{Duration: p.firstRetry, Factor: 2, Jitter: 0.3, Steps: math.MaxInt, Cap: limit}
}

// sleep reports whether d passed before ctx ended.
func sleep(ctx context.Context, d time.Duration) bool {
	return await(ctx, time.After(d))
}

// await reports whether c was ready before ctx ended.
func await[T any](ctx context.Context, c <-chan T) bool {
	select {
	case <-c:
		return true
	case <-ctx.Done():
		return false
	}
}

// nudge wakes the reader of c, a channel of one slot, unless it is already due to wake.
func nudge(c chan<- struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}

// now is the time that an observation bears.
func now() time.Time { return time.Now().UTC() }
