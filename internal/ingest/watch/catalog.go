package watch

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/rootspan/rootspan/internal/ingest/apifault"
	"github.com/rootspan/rootspan/internal/model/observation"
)

// catalog keeps one follower running for each scope that the server serves.
type catalog struct {
	*reading
	changes   chan struct{}
	followers map[string]*follower
	failures  streak
	reported  bool // in this reading, whose reader may have started empty
	// usage is where the latest discovery found PodMetrics.
	usage atomic.Pointer[[]scope]
}

func newCatalog(r *reading) *catalog {
	return &catalog{reading: r, changes: make(chan struct{}, 1), followers: map[string]*follower{}}
}

// suspectChange asks for an early discovery.
func (c *catalog) suspectChange() { nudge(c.changes) }

func (c *catalog) run(ctx context.Context) {
	defer c.kinds.Store(0)
	if c.options.Node != "" {
		c.reconcile(ctx, []kind{podKind}, nil)
		<-ctx.Done()
		return
	}
	// Discovery lags behind the write that announces a change, so each hint
	// is followed by several looks, ever further apart.
	again := c.pace.backoff(c.pace.rediscover)
	for first := true; ctx.Err() == nil && c.server.awaitUp(ctx); {
		next := again.Step()
		if pause, answered := c.refresh(ctx); !answered {
			sleep(ctx, pause)
			continue
		}
		if first {
			first, again.Duration, next = false, c.pace.rediscover, c.pace.rediscover
		}
		select {
		case <-c.changes:
			again = c.pace.backoff(c.pace.rediscover)
			sleep(ctx, c.pace.firstRetry) // CRDs come by the hundred
		case <-time.After(next):
		case <-ctx.Done():
			return
		}
	}
}

// refresh reports whether discovery gave an answer, if only a partial one, and otherwise how long to pause.
func (c *catalog) refresh(ctx context.Context) (pause time.Duration, answered bool) {
	began := time.Now()
	answer, err := c.client.discover(ctx, c.failures.patience(c.pace))
	if err != nil {
		return c.failed(ctx, err, began), false
	}
	c.failures = streak{}
	gaps := map[string]string{}
	var unknownGroups []string
	for version, err := range answer.failed {
		unknownGroups = append(unknownGroups, version.Group)
		gaps[version.String()] = brokenAPIText(version, err)
	}
	kinds := watchable(answer.lists)
	for _, pattern := range c.options.Kinds {
		if !slices.ContainsFunc(kinds, func(k kind) bool { return k.matches([]string{pattern}) }) {
			gaps["kind "+pattern] = "The API server has no such kind to watch. " +
				"See those that it has: kubectl api-resources --verbs=watch"
		}
	}
	c.usage.Store(new(c.options.usageScopes(answer.lists)))
	c.report(ctx, gaps)
	c.reconcile(ctx, kinds, unknownGroups)
	return 0, true
}

func (c *catalog) failed(ctx context.Context, err error, began time.Time) time.Duration {
	if !c.server.confirm(ctx) {
		return c.pace.firstRetry
	}
	pause, lasting := c.failures.add(c.pace, c.pace.coreRetry, err, began)
	if !lasting && !apierrors.IsForbidden(err) {
		return pause
	}
	effect := "new ones are not noticed"
	if len(c.followers) == 0 {
		effect = "none is read"
		c.server.fail(undiscovered(err))
	}
	gaps := map[string]string{}
	maps.Copy(gaps, c.catalogGaps)
	gaps[observation.DiscoverySubject] = fmt.Sprintf(
		"The API server does not say which kinds it serves, so %s: %s", effect, apifault.Explain(err))
	c.report(ctx, gaps)
	return pause
}

// report makes these gaps the open ones. They are given as texts by subject.
func (c *catalog) report(ctx context.Context, gaps map[string]string) {
	for subject := range c.catalogGaps {
		if _, open := gaps[subject]; !open {
			c.cover(ctx, observation.Coverage{Status: observation.Restored, Subject: subject})
		}
	}
	for subject, text := range gaps {
		if !c.reported || c.catalogGaps[subject] != text {
			c.cover(ctx, observation.Coverage{Status: observation.Unavailable, Subject: subject, Text: text})
		}
	}
	c.catalogGaps, c.reported = gaps, true
}

func watchable(lists []*metav1.APIResourceList) []kind {
	var kinds []kind
	for _, list := range lists {
		version, err := schema.ParseGroupVersion(list.GroupVersion)
		if err != nil {
			continue
		}
		for _, r := range list.APIResources {
			if slices.Contains(r.Verbs, "list") && slices.Contains(r.Verbs, "watch") && !strings.Contains(r.Name, "/") {
				kinds = append(kinds, kind{version.WithResource(r.Name), r.Kind, r.ShortNames, r.Namespaced})
			}
		}
	}
	return kinds
}

// reconcile starts and stops followers. The kinds of a group that did not
// answer are unknown, not removed.
func (c *catalog) reconcile(ctx context.Context, kinds []kind, unknownGroups []string) {
	var scopes []scope
	served := map[string]bool{}
	for _, k := range kinds {
		for _, s := range c.options.scopes(k) {
			scopes = append(scopes, s)
			served[s.key()] = true
		}
	}
	c.first.expect(scopes)
	for key, known := range c.inventories {
		if !served[key] && !slices.Contains(unknownGroups, known.scope.Group) && c.reallyGone(ctx, known.scope) {
			c.remove(ctx, known)
		}
	}
	for _, s := range scopes {
		if f := c.followers[s.key()]; f == nil || f.scope.Version != s.Version {
			c.stop(s)
			c.followers[s.key()] = startFollower(ctx, c.reading, s)
		}
	}
	c.kinds.Store(int64(len(c.followers)))
}

// reallyGone asks the kind itself, since a server that has just started leaves
// custom kinds out of discovery. Where that is forbidden, nothing is lost.
func (c *catalog) reallyGone(ctx context.Context, s scope) bool {
	if c.requests.Wait(ctx) != nil {
		return false
	}
	err := c.client.peek(ctx, s, c.pace.patience)
	return apierrors.IsNotFound(err) || apierrors.IsForbidden(err)
}

func (c *catalog) stop(s scope) {
	if f := c.followers[s.key()]; f != nil {
		f.stop()
		delete(c.followers, s.key())
	}
}

func (c *catalog) remove(ctx context.Context, known *inventory) {
	c.stop(known.scope)
	c.first.ended(known.scope)
	delete(c.inventories, known.scope.key())
	known.beginList()
	known.sweep(known.scope, func(ref observation.Ref) {
		c.observe(ctx, c.slimmer.Deleted(now(), ref, ""))
	})
	if known.unwatched {
		c.cover(ctx, known.scope.watchRestored())
	}
	c.cover(ctx, known.scope.coverage(observation.Removed))
}
