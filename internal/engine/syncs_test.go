package engine_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

// gitOpsTool is a field manager, and the object through which it deploys the Deployment and the ConfigMap of these tests.
type gitOpsTool struct {
	manager, kind string
	// status takes the revision.
	status string
}

const (
	readyCondition = `conditions: [{type: Ready, status: "True"}]`
	webAndThing    = `[{kind: Deployment, namespace: a, name: web}, {kind: ConfigMap, namespace: a, name: thing}]`
	kustomization  = "kustomize.toolkit.fluxcd.io/v1/Kustomization"
)

var gitOpsTools = map[string]gitOpsTool{
	"Argo CD":                   {"argocd-controller", "argoproj.io/v1alpha1/Application", `health: {status: Healthy}, sync: {revision: r%d}, resources: ` + webAndThing},
	"Argo CD with many sources": {"argocd-controller", "argoproj.io/v1alpha1/Application", `health: {status: Healthy}, sync: {revisions: [r%d, v1]}, resources: ` + webAndThing},
	"a Kustomization":           {"kustomize-controller", kustomization, `lastAttemptedRevision: r%d, lastAppliedRevision: r0, ` + readyCondition + `, resources: ` + webAndThing},
	"a HelmRelease":             {"helm-controller", "helm.toolkit.fluxcd.io/v2/HelmRelease", `lastAttemptedRevision: v1, lastAttemptedConfigDigest: r%d, ` + readyCondition + `, resources: ` + webAndThing},
}

func (c *cluster) deploys(tool gitOpsTool, revision int) {
	c.apply(tool.kind, "ops/shop", "", "status: {"+fmt.Sprintf(tool.status, revision)+"}")
}

// syncTargets each give one field a new value, and return the object.
var syncTargets = map[string]func(c *cluster, manager string, value int) string{
	"a pod template": func(c *cluster, manager string, value int) string {
		c.write(manager, "", "stamp", 1, fmt.Sprint("v", value))
		return "Deployment/a/web"
	},
	"a ConfigMap": func(c *cluster, manager string, value int) string {
		c.take("ConfigMap", "data.version", 1, 0, turn{manager, fmt.Sprint("v", value)})
		return "ConfigMap/a/thing"
	},
}

func TestSyncsAreALoopOnlyOnEvidence(t *testing.T) {
	unseen := func(int) int { return -1 }
	streams := map[string]struct {
		pause    time.Duration
		revision func(sync int) int
		loops    bool
	}{
		"a commit for each sync":               {2 * time.Minute, func(i int) int { return i }, false},
		"a burst of commits":                   {10 * time.Second, func(i int) int { return i }, false},
		"two syncs for each commit":            {time.Minute, func(i int) int { return i / 2 }, false},
		"no deployer in view":                  {2 * time.Minute, unseen, false},
		"one revision":                         {2 * time.Minute, func(int) int { return 1 }, true},
		"one revision after some commits":      {2 * time.Minute, func(i int) int { return min(i, 5) }, true},
		"no deployer in view, and a wild pace": {6 * time.Second, unseen, true},
	}
	all := map[string]func(*cluster){}
	for toolName, tool := range gitOpsTools {
		for targetName, write := range syncTargets {
			for streamName, stream := range streams {
				all[toolName+", "+targetName+", "+streamName] = func(c *cluster) {
					var object string
					for i := range 15 {
						if revision := stream.revision(i); revision >= 0 {
							c.deploys(tool, revision)
						}
						object = write(c, tool.manager, i)
						c.wait(stream.pause)
					}
					if stream.loops {
						c.expect("reconcile_loop hot_loop "+object, tool.manager)
					} else {
						c.expectSilence()
						assert.Empty(c.t, c.revisions)
					}
				}
			}
		}
	}
	scenarios(t, all)
}

func TestADeployerThatComesIntoViewLateProvesNothing(t *testing.T) {
	c, tool := newCluster(t, epoch), gitOpsTools["Argo CD"]
	for i := range 8 {
		c.write(tool.manager, "", "stamp", 1, fmt.Sprint("v", i))
		c.wait(2 * time.Minute)
	}
	c.deploys(tool, 7)
	c.wait(time.Minute)
	c.expectSilence()
}

func TestAHookThatRunsAtEachSync(t *testing.T) {
	runs := func(c *cluster, revision func(int) int) {
		tool := gitOpsTools["Argo CD"]
		for i := range 10 {
			c.deploys(tool, revision(i))
			c.remove("batch/v1/Job", "a/migrate")
			c.apply("batch/v1/Job", "a/migrate", fmt.Sprintf(`uid: u%d, creationTimestamp: @0s, annotations: {argocd.argoproj.io/tracking-id: "shop:batch/Job:a/migrate"},
				managedFields: [{manager: %s}]`, i, tool.manager), `status: {conditions: [{type: Complete, status: "True"}]}`)
			c.wait(3 * time.Minute)
		}
	}
	scenarios(t, map[string]func(*cluster){
		"of a new commit": func(c *cluster) {
			runs(c, func(i int) int { return i })
			c.expectSilence()
		},
		"of one revision": func(c *cluster) {
			runs(c, func(int) int { return 1 })
			c.expect("reconcile_loop recreate_loop Job/a/migrate")
		},
	})
}

func TestADeployersOwnStatus(t *testing.T) {
	pass := func(c *cluster, spec string, revision int, ready string) {
		c.apply(kustomization, "ops/shop", "", fmt.Sprintf(`spec: {%s}, status: {lastAppliedRevision: r%d, conditions: [{type: Ready, status: %q, lastTransitionTime: @0s}]}`, spec, revision, ready))
	}
	waits := func(c *cluster, revision func(int) int) {
		for i := range 8 {
			for _, ready := range []string{"False", "Unknown", "True"} {
				pass(c, "", revision(i), ready)
				c.wait(20 * time.Second)
			}
		}
	}
	polls := func(c *cluster, spec string) {
		for range 40 {
			pass(c, spec, 1, "True")
			c.wait(5 * time.Second)
		}
	}
	scenarios(t, map[string]func(*cluster){
		"moves with each poll": func(c *cluster) {
			polls(c, "interval: 5s")
			c.expectSilence()
		},
		"moves far more often than it polls": func(c *cluster) {
			polls(c, "interval: 10m")
			c.expect("reconcile_loop hot_loop Kustomization/ops/shop")
		},
		"waits for a dependency at each commit": func(c *cluster) {
			waits(c, func(i int) int { return i })
			c.expectSilence()
		},
		"fails and recovers on one revision": func(c *cluster) {
			waits(c, func(int) int { return 1 })
			c.expect("reconcile_loop hot_loop Kustomization/ops/shop", "back and forth")
		},
		"tells of commits that come faster than its interval": func(c *cluster) {
			pass(c, "interval: 1h", 1, "True")
			c.note(kustomization, "ops/shop", "Progressing", "Deployment/a/web configured", 20, 5*time.Hour, false)
			c.expectSilence()
		},
	})
}

func TestUsersDeployers(t *testing.T) {
	const shipment = "example.com/v1/Shipment"
	teach := func(c *cluster) {
		c.teach(`
managers: [{id: shipit, names: ShipIt, type: gitops, title: Ship It, ignore_fix: 'Skip {pointer} of {name}', matches: shipit}]
roles: [{id: shipments, role: deployer, group: example.com, kind: Shipment, matches: [{group: example.com}]}]
kinds:
  - id: shipment
    group: example.com
    kind: Shipment
    deploys: {revision: status.commit, manager: shipit, heals: status.tries, out_of_sync: 'status.resources[drifted=true]', sync_succeeded: status.syncedAt}
    examples: [{state: unknown, object: {}}]`)
	}
	scenarios(t, map[string]func(*cluster){
		"are named in a fight, with their own fix": func(c *cluster) {
			teach(c)
			c.take("ConfigMap", "data.mode", 3, time.Minute, turn{"shipit", "a"}, turn{"tuner", "b"})
			c.expect("reconcile_loop field_fight ConfigMap/a/thing", "Ship It", "Skip /data/mode of thing")
		},
		"show a loop by their revision": func(c *cluster) {
			teach(c)
			c.deploys(gitOpsTool{kind: shipment, status: "commit: r%d, resources: " + webAndThing}, 1)
			c.take("ConfigMap", "data.version", 8, time.Minute, turn{"shipit", "v#"})
			c.expect("reconcile_loop hot_loop ConfigMap/a/thing", "every sync of one revision")
		},
		"heal without end": func(c *cluster) {
			teach(c)
			c.apply(shipment, "ops/shop", "", "status: {tries: 9, syncedAt: @1m, resources: [{kind: Service, name: db}, {kind: Deployment, namespace: a, name: web, drifted: true}]}")
			c.expect("reconcile_loop field_fight Shipment/ops/shop", "Deployment a/web", "Ship It has applied one revision 9 times")
		},
	})
}

func TestIngressBackendsThatAreActions(t *testing.T) {
	route := func(c *cluster, port string) {
		c.apply("networking.k8s.io/v1/Ingress", "a/site", "", `spec: {ingressClassName: alb, rules: [{http: {paths: [{backend: {service: {name: redirect, port: {name: `+port+`}}}}]}}]},
			status: {loadBalancer: {ingress: [{ip: 192.0.2.1}]}}`)
	}
	scenarios(t, map[string]func(*cluster){
		"an action": func(c *cluster) {
			route(c, "use-annotation")
			c.expectSilence()
		},
		"a Service that does not exist": func(c *cluster) {
			route(c, "http")
			c.expect("stuck missing_reference Ingress/a/site", "redirect")
		},
	})
}
