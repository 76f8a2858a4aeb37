package watch

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/rootspan/rootspan/internal/ingest/apifault"
	"github.com/rootspan/rootspan/internal/model/observation"
	"github.com/rootspan/rootspan/internal/model/slim"
)

const (
	podMetrics = "pods.metrics.k8s.io"
	// usageFailures is how many polls in a row must fail to open a gap. A metrics server that restarts
	// misses one or two.
	usageFailures = 3
)

// usageScopes returns where to ask for PodMetrics, which is nowhere unless discovery has them.
func (o Options) usageScopes(lists []*metav1.APIResourceList) []scope {
	for _, list := range lists {
		version, _ := schema.ParseGroupVersion(list.GroupVersion) // a bad one names no group
		for _, r := range list.APIResources {
			k := kind{version.WithResource(r.Name), r.Kind, r.ShortNames, r.Namespaced}
			if k.fullName() == podMetrics && slices.Contains(r.Verbs, "list") {
				return o.scopes(k)
			}
		}
	}
	return nil
}

// pollUsage sends what containers use, until ctx ends. The metrics API cannot be watched.
func (r *reading) pollUsage(ctx context.Context) {
	var failures int
	var told bool
	for r.server.awaitUp(ctx) {
		began := time.Now()
		var err error
		if scopes := r.catalog.usage.Load(); scopes != nil {
			for _, s := range *scopes {
				err = cmp.Or(err, r.listUsage(ctx, s))
			}
		}
		pause := max(r.pace.usage, listShare*time.Since(began))
		switch {
		case err == nil, apierrors.IsNotFound(err): // the API was removed since discovery
			if told {
				r.cover(ctx, observation.Coverage{Status: observation.Restored, Subject: podMetrics})
			}
			failures, told = 0, false
		case apierrors.IsForbidden(err), failures >= usageFailures-1:
			r.cover(ctx, usageGap(err, pause))
			told = true
		default:
			failures++
		}
		if !sleep(ctx, pause) {
			return
		}
	}
}

func (r *reading) listUsage(ctx context.Context, s scope) error {
	for token := ""; ; {
		if err := r.requests.Wait(ctx); err != nil {
			return err
		}
		page, err := r.client.page(patient(ctx, longestPatience), s, pageSize, token, func(object metav1.Object) {
			item, ok := object.(*unstructured.Unstructured)
			if !ok || r.options.excludes(s.ref(item.GetNamespace(), item.GetName())) {
				return
			}
			for _, o := range slim.Usage(now(), item.Object) {
				r.send(ctx, o)
			}
		})
		if err != nil || page.Continue == "" || page.Continue == token {
			return err
		}
		token = page.Continue
	}
}

// usageGap names no kind, so it hides no object and keeps nothing from resolving.
// It lapses unless it is repeated, so that it does not outlive its reading.
func usageGap(err error, pause time.Duration) observation.Coverage {
	gap := observation.Coverage{Status: observation.Unavailable, Subject: podMetrics, ValidFor: pause + 3*time.Minute}
	reason := apifault.Reason(err) + ". Look at the metrics server."
	if apierrors.IsForbidden(err) {
		gap.Status = observation.Forbidden
		reason = `access is denied. ` +
			`Grant this rule: {apiGroups: ["metrics.k8s.io"], resources: ["pods"], verbs: [list]}`
	}
	gap.Text = fmt.Sprint("What pods use is not known, so it cannot explain why one is slow: ", reason)
	return gap
}
