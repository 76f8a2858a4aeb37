package engine_test

import (
	"fmt"
	"strings"
	"testing"
	"time"
)

// turn is one write: a manager, and the value that it gives the field. With no value it removes the field and leaves no trace.
type turn struct{ manager, value string }

// take has writers take turns at one field of an object, such as spec.size.
func (c *cluster) take(kind, path string, rounds int, pause time.Duration, turns ...turn) {
	section, field, _ := strings.Cut(path, ".")
	for round := range rounds {
		for _, t := range turns {
			entry, value := "", ""
			if t.value != "" {
				entry = fmt.Sprintf(`{manager: %s, time: @0s, fieldsV1: {"f:%s": {"f:%s": {}}}}`, t.manager, section, field)
				value = field + ": " + strings.ReplaceAll(t.value, "#", fmt.Sprint(round))
			}
			c.apply(kind, "a/thing", fmt.Sprintf(`creationTimestamp: %q, managedFields: [%s]`, epoch.Format(time.RFC3339), entry), fmt.Sprintf("%s: {%s}", section, value))
			c.wait(pause)
		}
	}
}

func TestLoops(t *testing.T) {
	const widget = "example.com/v1/Widget"
	scenarios(t, map[string]func(*cluster){
		"two spellings of a quantity, against Flux": func(c *cluster) {
			c.take(widget, "spec.size", 3, 10*time.Minute, turn{"kustomize-controller", "1024Mi"}, turn{"widgets", "1Gi"})
			c.expect("reconcile_loop field_fight Widget/a/thing", "spec.size", "spelling of one quantity", `set spec.size to "1Gi"`, "op: remove, path: /spec/size")
		},
		"three writers": func(c *cluster) {
			c.take(widget, "spec.mode", 3, 5*time.Second, turn{"red", "a"}, turn{"green", "b"}, turn{"blue", "c"})
			c.expect("reconcile_loop field_fight Widget/a/thing", "blue, green and red")
		},
		"two controllers in the status": func(c *cluster) {
			c.take(widget, "status.address", 4, 5*time.Second, turn{"east", "a"}, turn{"west", "b"})
			c.expect("reconcile_loop field_fight Widget/a/thing", "status.address")
		},
		"one side only removes": func(c *cluster) {
			c.take("ConfigMap", "data.stamp", 3, 5*time.Second, turn{"stamper", `"v#"`}, turn{})
			c.expect("reconcile_loop field_fight ConfigMap/a/thing", "leaves no trace")
		},
		"a Secret, without its values": func(c *cluster) {
			c.take("Secret", "data.url", 3, 5*time.Second, turn{"syncer", "c2VjcmV0LW9uZQ=="}, turn{"rotator", "c2VjcmV0LXR3bw=="})
			c.expect("reconcile_loop field_fight Secret/a/thing", "data.url", "hidden value")
			if printed := fmt.Sprintf("%+v", c.report()); strings.Contains(printed, "c2VjcmV0") {
				c.t.Error("a Secret's value is in the report")
			}
		},
		"a fight that has stopped": func(c *cluster) {
			c.take(widget, "spec.mode", 4, 5*time.Second, turn{"red", "a"}, turn{"green", "b"})
			if last := c.wait(3 * time.Minute); len(last) != 1 || last[0].State != "resolved" {
				c.t.Errorf("want one resolution, got %v", last)
			}
		},
		"one name, deleted and made again": func(c *cluster) {
			for i := range 5 {
				c.remove(widget, "a/thing")
				c.apply(widget, "a/thing", fmt.Sprintf("uid: u%d, creationTimestamp: @0s, managedFields: [{manager: widgets}]", i), "spec: {}")
				c.wait(30 * time.Second)
			}
			c.expect("reconcile_loop recreate_loop Widget/a/thing", "widgets makes it anew about every 30 s")
		},
		"one writer in a hot loop": func(c *cluster) {
			c.take(widget, "spec.nonce", 20, 2*time.Second, turn{"widgets", `"x#"`})
			c.expect("reconcile_loop hot_loop Widget/a/thing", "spec.nonce")
		},
		"a person who tries things": func(c *cluster) {
			c.take(widget, "spec.mode", 3, time.Minute, turn{"kubectl-edit", "a"}, turn{"kubectl-client-side-apply", "b"})
			c.expectSilence()
		},
		"a heartbeat in a ConfigMap": func(c *cluster) {
			c.take("ConfigMap", "data.status", 40, 10*time.Second, turn{"autoscaler", `"healthy at #"`})
			c.expectSilence()
		},
		"a reading that goes back and forth": func(c *cluster) {
			c.take(widget, "status.load", 20, 15*time.Second, turn{"widgets", "48"}, turn{"widgets", "51"})
			c.expectSilence()
		},
		"pods that something keeps deleting": func(c *cluster) {
			c.deployment("a/web", 1, running)
			for i := range 6 {
				c.wait(time.Minute)
				c.remove("Pod", fmt.Sprint("a/web-", i))
				c.pod("Deployment", "a/web", i+1, running, options{metadata: ", creationTimestamp: @0s"})
			}
			c.expect("reconcile_loop recreate_loop Deployment/a/web", "about every 60 s")
		},
		"an agent on nodes that come and go": func(c *cluster) {
			c.workload("DaemonSet", "a/agent", 1, running, options{})
			for i := 1; i <= 6; i++ {
				node := fmt.Sprint("spot", i)
				c.node(node, "", "", "True")
				c.pod("DaemonSet", "a/agent", i, running, options{node: node, metadata: ", creationTimestamp: @0s"})
				c.wait(3 * time.Minute)
				c.remove("Node", node)
				c.wait(40 * time.Second)
				c.remove("Pod", fmt.Sprint("a/agent-", i))
			}
			c.expectSilence()
		},
		"a release that upgrades and rolls back": func(c *cluster) {
			const release = "helm.toolkit.fluxcd.io/v2/HelmRelease"
			c.apply(release, "a/shop", "", failing("RollbackSucceeded", "Helm rollback succeeded"))
			c.event(release, "a/shop", "UpgradeFailed", "Helm upgrade failed: post-upgrade hooks failed", 8)
			c.event(release, "a/shop", "RollbackSucceeded", "Helm rollback succeeded", 8)
			c.expect("reconcile_loop hot_loop HelmRelease/a/shop", "rolled back 8 times", "post-upgrade hooks")
		},
		"a write that a webhook undoes": func(c *cluster) {
			c.apply("admissionregistration.k8s.io/v1/MutatingWebhookConfiguration", "rewriter", "", "webhooks: [{name: a.example.com, rules: [{apiGroups: [apps], resources: [deployments]}]}]")
			c.apply("argoproj.io/v1alpha1/Application", "argocd/shop", "", `status: {resources: [{group: apps, version: v1, kind: Deployment, namespace: a, name: web, status: OutOfSync}],
				operationState: {phase: Succeeded, finishedAt: @1m, operation: {sync: {autoHealAttemptsCount: 40}}}}`)
			c.expect("reconcile_loop field_fight Application/argocd/shop", "Deployment a/web", "mutating webhook rewriter")
		},
	})
}
