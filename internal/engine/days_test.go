package engine_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/rootspan/rootspan/internal/model/observation"
)

// note records an event that has come count times over a span, up to now.
func (c *cluster) note(kind, name, reason, message string, count int, span time.Duration, warning bool) {
	c.observe(observation.Observation{Time: c.now, Event: &observation.Event{
		Name: name + reason + message, Object: refOf(kind, name), Warning: warning, Reason: reason, Message: message, First: c.now.Add(-span), Last: c.now, Count: count,
	}})
}

const justMade = ", creationTimestamp: @0s"

func starting(reason string) string {
	return strings.ReplaceAll(waiting(reason, ""), "@30m", "@0s")
}

func exitedAfter(restarts int, run string) string {
	return notReady("@0s", fmt.Sprintf(`restartCount: %d, state: {waiting: {reason: CrashLoopBackOff}}, lastState: {terminated: {exitCode: 1, reason: Error, startedAt: %s, finishedAt: @0s}}`, restarts, run))
}

func TestAnOrdinaryDay(t *testing.T) {
	scenarios(t, map[string]func(*cluster){
		"a spot node is taken away and replaced": func(c *cluster) {
			c.workload("DaemonSet", "kube-system/agent", 2, running, options{})
			c.apply("Node", "n0", "", `spec: {taints: [{key: cloud.google.com/impending-node-termination, effect: NoSchedule}]}, status: {conditions: [{type: Ready, status: "Unknown", lastTransitionTime: @0s}]}`)
			c.wait(4 * time.Minute)
			c.remove("Pod", "kube-system/agent-0")
			c.remove("Node", "n0")
			c.wait(3 * time.Minute)
			c.expectSilence()
		},
		"a new node takes four minutes to get its network": func(c *cluster) {
			c.apply("Node", "n2", justMade, `status: {conditions: [{type: Ready, status: "False", message: "cni plugin not initialized", lastTransitionTime: @0s}]}`)
			c.workload("DaemonSet", "a/logs", 1, starting("ContainerCreating"), options{node: "n2", metadata: justMade})
			c.note("Pod", "a/logs-0", "NetworkNotReady", "network is not ready: cni plugin not initialized", 9, 0, true)
			c.wait(4 * time.Minute)
			c.node("n2", "", "", "True")
			c.pod("DaemonSet", "a/logs", 0, running, options{node: "n2"})
			c.wait(3 * time.Minute)
			c.expectSilence()
		},
		"clients crash four times while their database starts": func(c *cluster) {
			c.service("a/db", "10.96.0.5")
			c.workload("StatefulSet", "a/db", 1, starting("ContainerCreating"), options{metadata: justMade})
			for restarts := range 4 {
				c.workload("Deployment", "a/web", 1, exitedAfter(restarts, "@2s"), options{metadata: ", creationTimestamp: " + fmt.Sprintf("@%ds", restarts*40+5)})
				c.log("a/web-0", true, refused)
				c.wait(40 * time.Second)
			}
			c.pod("StatefulSet", "a/db", 0, running, options{metadata: ", creationTimestamp: @160s"})
			c.wait(50 * time.Second) // the client is still backing off
			c.pod("Deployment", "a/web", 0, running, options{})
			c.wait(3 * time.Minute)
			c.expectSilence()
		},
		"a replica that copies its data, and says how far it is": func(c *cluster) {
			c.workload("StatefulSet", "a/db", 2, running, options{})
			c.pod("StatefulSet", "a/db", 1, notReady("@12m", `state: {running: {startedAt: @12m}}`), options{})
			c.log("a/db-1", false, "INFO restored 1200/9000 MB (13%)\nINFO restored 4100/9000 MB (45%)\nINFO restored 6300/9000 MB (70%)")
			c.expectSilence()
		},
		"a pod that a pipeline made has failed its tests": func(c *cluster) {
			c.apply("Pod", "ci/runner-x", `creationTimestamp: @9m, ownerReferences: [{apiVersion: tekton.dev/v1, kind: TaskRun, name: test, controller: true}]`,
				`spec: {nodeName: n0, restartPolicy: Never, containers: [{name: app, image: a}]}, status: {phase: Failed, containerStatuses: [{name: app, state: {terminated: {exitCode: 1}}}]}`)
			c.expectSilence()
		},
		"the steps of a pipeline's pod end one by one": func(c *cluster) {
			c.apply("Pod", "ci/build-x", `creationTimestamp: @25m`, `spec: {nodeName: n0, restartPolicy: Never, containers: [{name: app, image: a}, {name: build, image: b}]}, status: {`+
				notReady("@20m", `state: {terminated: {exitCode: 0, finishedAt: @20m}}}, {name: build, ready: true, state: {running: {startedAt: @25m}}`)+"}")
			c.expectSilence()
		},
		"pods that a node's shutdown left behind": func(c *cluster) {
			c.deployment("a/web", 1, running)
			for i := 1; i < 4; i++ {
				c.pod("Deployment", "a/web", i, `phase: Failed, reason: NodeAffinity, message: "Pod was rejected: Predicate NodeAffinity failed", conditions: [{type: Ready, status: "False", lastTransitionTime: @9m}]`, options{})
			}
			c.expectSilence()
		},
		"a load balancer is ensured as nodes come and go": func(c *cluster) {
			c.apply("Service", "a/web", "", "spec: {type: LoadBalancer}, status: {loadBalancer: {ingress: [{ip: 192.0.2.1}]}}")
			c.note("Service", "a/web", "EnsuredLoadBalancer", "Ensured load balancer", 40, 30*time.Hour, false)
			c.expectSilence()
		},
		"placeholders that wait for room by design": func(c *cluster) {
			c.apply("Pod", "a/overprovisioning-0", ownedBy("apps/v1", "Deployment", "overprovisioning"), `spec: {containers: [{name: app, image: "registry.k8s.io/pause:3.10"}]}, status: {`+unschedulable("0/2 nodes are available: 2 Insufficient cpu.")+"}")
			c.expectSilence()
		},
		"a container that was killed for memory once, a minute ago": func(c *cluster) {
			c.deployment("a/web", 1, `phase: Running, conditions: [{type: Ready, status: "True"}], containerStatuses: [{name: app, ready: true, restartCount: 7, state: {running: {startedAt: @1m}},
				lastState: {terminated: {exitCode: 137, reason: OOMKilled, startedAt: @70h, finishedAt: @1m}}}]`)
			c.expectSilence()
		},
		"a pod that takes its hour of grace": func(c *cluster) {
			c.workload("Deployment", "a/web", 1, notReady("@30m", unready), options{metadata: `, deletionTimestamp: "2026-03-02T12:30:00Z"`})
			c.expectSilence()
		},
		"a Secret that its operator makes within two minutes": func(c *cluster) {
			c.apply("cert-manager.io/v1/Certificate", "a/site", justMade, `spec: {secretName: site-tls}, status: {conditions: [{type: Ready, status: "False", reason: DoesNotExist, message: "Issuing certificate as Secret does not exist", lastTransitionTime: @0s}]}`)
			c.workload("Deployment", "a/web", 1, starting("ContainerCreating"), options{metadata: justMade})
			c.note("Pod", "a/web-0", "FailedMount", `MountVolume.SetUp failed for volume "tls" : secret "site-tls" not found`, 3, 0, true)
			c.wait(2 * time.Minute)
			c.expectSilence()
		},
	})
}

func TestLoopsSeenOnlyInEvents(t *testing.T) {
	const sql = "sql.cnrm.cloud.google.com/v1beta1/SQLInstance"
	const ready = `status: {conditions: [{type: Ready, status: "True"}]}`
	scenarios(t, map[string]func(*cluster){
		"Config Connector updates every ten minutes": func(c *cluster) {
			c.apply(sql, "a/db", "generation: 2", `spec: {settings: {tier: small}}, status: {observedState: {settings: {tier: SMALL}}, conditions: [{type: Ready, status: "True"}]}`)
			c.note(sql, "a/db", "Updating", "Update in progress", 18, 3*time.Hour, false)
			c.expect("reconcile_loop external_update_loop SQLInstance/a/db", "settings.tier")
		},
		"a load balancer's rules are rewritten all the time": func(c *cluster) {
			c.apply("Service", "a/web", "", "spec: {type: LoadBalancer}, status: {loadBalancer: {ingress: [{ip: 192.0.2.1}]}}")
			c.note("Service", "a/web", "UpdatedLoadBalancer", "Updated load balancer with new hosts", 170, 2*time.Hour, false)
			c.expect("reconcile_loop external_update_loop Service/a/web")
		},
		"a certificate is issued again and again": func(c *cluster) {
			c.apply("cert-manager.io/v1/Certificate", "a/site", "generation: 1", ready)
			c.note("cert-manager.io/v1/Certificate", "a/site", "Issuing", "The certificate has been successfully issued", 90, 45*time.Minute, false)
			c.note("cert-manager.io/v1/Certificate", "a/site", "Issuing", "Renewing certificate as renewal was scheduled at 2026-03-01", 90, 45*time.Minute, false)
			c.expect("reconcile_loop hot_loop Certificate/a/site", "90 times")
		},
		"Flux corrects the same drift at every pass": func(c *cluster) {
			const kind = "kustomize.toolkit.fluxcd.io/v1/Kustomization"
			c.apply(kind, "flux/apps", "generation: 3", ready)
			c.note(kind, "flux/apps", "Progressing", "Deployment/a/web configured", 36, 6*time.Hour, false)
			c.expect("reconcile_loop field_fight Kustomization/flux/apps", "Deployment a/web")
		},
		"Flux applies a new commit now and then": func(c *cluster) {
			const kind = "kustomize.toolkit.fluxcd.io/v1/Kustomization"
			c.apply(kind, "flux/apps", "generation: 3", "spec: {interval: 10m}, "+ready)
			c.note(kind, "flux/apps", "Progressing", "Deployment/a/web configured", 6, 5*time.Hour, false)
			c.note(kind, "flux/apps", "ReconciliationSucceeded", "Reconciliation finished in 1s, next run in 10m0s", 300, 50*time.Hour, false)
			c.expectSilence()
		},
		"a release that is upgraded at every pass": func(c *cluster) {
			const kind = "helm.toolkit.fluxcd.io/v2/HelmRelease"
			c.apply(kind, "a/web", "generation: 3", ready)
			c.note(kind, "a/web", "DriftCorrected", "Cluster state of release a/web.v3 has been corrected:\nDeployment/a/web configured", 30, 150*time.Minute, false)
			c.expect("reconcile_loop field_fight HelmRelease/a/web", "Deployment a/web")
		},
	})
}

func TestOneDiagnosisThroughAnIncident(t *testing.T) {
	scenarios(t, map[string]func(*cluster){
		"a pull that flips between its two reasons": func(c *cluster) {
			for i := range 12 {
				reason := []string{"ErrImagePull", "ImagePullBackOff"}[i%2]
				message := []string{`failed to pull image "a:1": a:1: not found`, `Back-off pulling image "a:1"`}[i%2]
				c.deployment("a/web", 1, waiting(reason, message))
				c.wait(150 * time.Second)
			}
			assert.Len(c.t, c.revisions, 1)
		},
		"a node that comes and goes": func(c *cluster) {
			for i := range 12 {
				c.apply("Node", "n0", "", fmt.Sprintf(`status: {conditions: [{type: Ready, status: %q, message: "PLEG is not healthy", lastTransitionTime: @0s}]}`, []string{"False", "True"}[i%2]))
				c.note("Node", "n0", "NodeNotReady", "Node n0 status is now: NodeNotReady", i/2+1, time.Duration(i/2)*3*time.Minute, false)
				c.wait(90 * time.Second)
			}
			c.expect("stuck node_not_ready Node//n0", "6 times")
		},
		"a pod that keeps dropping out of its Service": func(c *cluster) {
			c.workload("Deployment", "a/web", 1, notReady("@20s", `state: {running: {startedAt: @3h}}`), options{container: "readinessProbe: {httpGet: {port: 80, path: /ready}}"})
			c.note("Pod", "a/web-0", "Unhealthy", `Readiness probe failed: Get "http://10.0.0.4:80/ready": context deadline exceeded (Client.Timeout exceeded while awaiting headers)`, 400, 2*time.Hour, true)
			c.expect("timeout readiness_probe Deployment/a/web", "timeout of 1 s")
		},
	})
}
