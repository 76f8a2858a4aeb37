package engine_test

import (
	"maps"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/observation"
)

// finalListing is what a fresh list would show at the end of a case.
func finalListing(c incidentCase) (listing []observation.Observation) {
	items := map[string]observation.Observation{}
	for _, o := range c.observations {
		switch o.Time = (time.Time{}); {
		case o.Gone != nil:
			delete(items, o.Gone.String())
		case o.Coverage != nil && o.Coverage.Status == observation.Listed:
			items["listed "+o.Coverage.Kind+" "+o.Coverage.Namespace] = o
		case listItem(o) != "":
			items[listItem(o)] = o
		}
	}
	for _, key := range slices.Sorted(maps.Keys(items)) {
		listing = append(listing, items[key])
	}
	return listing
}

func pagingRoots(diagnoses []diagnosis.Diagnosis) (roots []string) {
	for _, d := range diagnoses {
		if d.Pages() {
			roots = append(roots, d.Root.String())
		}
	}
	slices.Sort(roots)
	return roots
}

func TestAnyOrderOfArrivalOpensWhatAFreshListingDoes(t *testing.T) {
	// Long enough for what half a cluster opened to resolve.
	const settled = 12 * time.Minute
	// Nothing arrives any more, so long ticks will do.
	settle := func(c *cluster, end time.Time) {
		for ; !c.now.After(end); c.now = c.now.Add(time.Minute) {
			c.engine.Advance(c.now)
		}
	}
	eachCase(t, func(t *testing.T, c incidentCase, random *rand.Rand) {
		listing, end := finalListing(c), c.Now.Add(settled)
		fresh := newCluster(t, c.Now)
		fresh.observe(listing...)
		settle(fresh, end)
		for range 2 {
			live := newCluster(t, c.Now)
			for _, i := range random.Perm(len(listing)) {
				live.observe(listing[i])
				live.wait(time.Minute / time.Duration(len(listing)))
			}
			live.now = c.Now.Add(time.Minute)
			settle(live, end)
			require.Equal(t, pagingRoots(fresh.engine.Open()), pagingRoots(live.engine.Open()))
		}
	})
}

func TestAVerdictFollowsTheObjectsThatItRestsOn(t *testing.T) {
	const route = `spec: {rules: [{http: {paths: [{backend: {service: {name: web, port: {number: 5432}}}}]}}]}, status: {loadBalancer: {ingress: [{ip: 10.0.0.9}]}}`
	selects := func(c *cluster, app, ports string) {
		c.apply("Service", "a/web", "", `spec: {selector: {app: `+app+`}, ports: [`+ports+`]}`)
	}
	// then plays a change of other objects than the root, in a cluster that was silent.
	then := func(c *cluster, root string, change func()) {
		require.Empty(c.t, c.wait(10*time.Minute))
		change()
		c.wait(3 * time.Minute)
		assert.Equal(c.t, []string{root}, pagingRoots(c.engine.Open()))
		assert.Equal(c.t, []string{root}, pagingRoots(c.report().Diagnoses))
	}
	scenarios(t, map[string]func(*cluster){
		"the pods that a selector misses get ready": func(c *cluster) {
			selects(c, "webapp", "{port: 80}")
			then(c, "Service/a/web", func() { c.deployment("a/web", 1, running) })
		},
		"pods come that lack the target port": func(c *cluster) {
			selects(c, "web", "{port: 80, targetPort: http}")
			then(c, "Service/a/web", func() { c.deployment("a/web", 1, running) })
		},
		"a running pod is labelled otherwise": func(c *cluster) {
			label := func(app string) {
				c.apply("Pod", "a/web", "labels: {app: "+app+"}", "spec: {nodeName: n0, containers: [{name: app}]}, status: {"+running+"}")
			}
			label("web")
			selects(c, "web", "{port: 80}")
			then(c, "Service/a/web", func() { label("www") })
		},
		"an Ingress sends traffic to an empty Service": func(c *cluster) {
			c.service("a/web", "10.96.0.5")
			then(c, "Service/a/web", func() { c.apply("networking.k8s.io/v1/Ingress", "a/site", "", route) })
		},
		"the Service of an Ingress is deleted": func(c *cluster) {
			c.deployment("a/web", 1, running)
			c.service("a/web", "10.96.0.5")
			c.apply("networking.k8s.io/v1/Ingress", "a/site", "", route)
			then(c, "Ingress/a/site", func() { c.remove("Service", "a/web") })
		},
		"the Service of an Ingress loses its port": func(c *cluster) {
			c.deployment("a/web", 1, running)
			c.service("a/web", "10.96.0.5")
			c.apply("networking.k8s.io/v1/Ingress", "a/site", "", route)
			then(c, "Ingress/a/site", func() { selects(c, "web", "{port: 80}") })
		},
		"a kind turns out to get a status": func(c *cluster) {
			c.apply("example.com/v1/Widget", "a/ignored", "", "spec: {size: 1}")
			then(c, "Widget/a/ignored", func() {
				c.apply("example.com/v1/Widget", "b/served", "", `status: {conditions: [{type: Ready, status: "True"}]}`)
			})
		},
		"an uninstall deletes the Service first": func(c *cluster) {
			c.deployment("a/web", 1, running)
			c.service("a/web", "10.96.0.5")
			c.apply("networking.k8s.io/v1/Ingress", "a/site", "", route)
			c.wait(time.Minute)
			c.remove("Service", "a/web")
			c.wait(10 * time.Second)
			c.remove("networking.k8s.io/v1/Ingress", "a/site")
			c.wait(time.Minute)
			assert.Empty(c.t, c.revisions)
		},
	})
}
