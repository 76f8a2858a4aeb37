package engine_test

import (
	"fmt"
	"testing"
	"time"
)

// finalize has a manager set an object's finalizers. An update that only removes one names no manager.
func (c *cluster) finalize(kind, manager, finalizers string, pause time.Duration) {
	entry := ""
	if manager != "" {
		entry = fmt.Sprintf(`{manager: %s, time: @0s, fieldsV1: {"f:metadata": {"f:finalizers": {}}}}`, manager)
	}
	c.apply(kind, "a/thing", fmt.Sprintf(`creationTimestamp: %q, finalizers: [%s], managedFields: [%s]`, epoch.Format(time.RFC3339), finalizers, entry), "spec: {}")
	c.wait(pause)
}

func TestFinalizers(t *testing.T) {
	const widget, guard = "example.com/v1/Widget", "example.com/guard"
	rounds := func(c *cluster, kind, remover string, held, free time.Duration) {
		for range 14 {
			c.finalize(kind, remover, "", free)
			c.finalize(kind, "guard", guard, held)
		}
	}
	silent := func(kind, remover string, held, free time.Duration) func(*cluster) {
		return func(c *cluster) {
			rounds(c, kind, remover, held, free)
			if c.expectSilence(); len(c.revisions) > 0 {
				c.t.Errorf("for a while: %s", c.revisions[0].Title)
			}
		}
	}
	scenarios(t, map[string]func(*cluster){
		"one that is stripped and put back at once": func(c *cluster) {
			rounds(c, widget, "", time.Minute, time.Second)
			c.expect("reconcile_loop field_fight Widget/a/thing", "metadata.finalizers", "guard")
		},
		"two controllers that each replace the list": func(c *cluster) {
			for range 5 {
				c.finalize(widget, "red", "example.com/red", time.Second)
				c.finalize(widget, "green", "example.com/green", 30*time.Second)
			}
			c.expect("reconcile_loop field_fight Widget/a/thing", "metadata.finalizers", "green and red")
		},
		"one that guards a short task now and then":    silent(widget, "", time.Second, time.Minute),
		"one that guards long tasks with short breaks": silent(widget, "", time.Minute, 10*time.Second),
		"one that its own controller takes off":        silent(widget, "guard", time.Second, time.Second),
		"a claim that is cloned time after time":       silent("PersistentVolumeClaim", "", 20*time.Second, time.Second),
	})
}

func (c *cluster) expectOne(verdict string, more ...string) {
	c.t.Helper()
	c.expect(verdict, more...)
	if all := c.report().Diagnoses; len(all) != 1 {
		c.t.Errorf("%d diagnoses, not 1", len(all))
	}
}

func TestOneLoopOnTwoObjects(t *testing.T) {
	const certificate = "cert-manager.io/v1/Certificate"
	fight := func(c *cluster, manager string, each func(round int)) {
		for i := range 10 {
			c.take("ConfigMap", "data.mode", 1, 30*time.Second, turn{manager, "a"}, turn{"tuner", "b"})
			each(i)
		}
	}
	shareSecret := func(c *cluster) {
		for _, name := range []string{"a/site", "a/shop"} {
			c.apply(certificate, name, "generation: 1", "spec: {secretName: thing}, status: {"+readyCondition+"}")
			c.note(certificate, name, "Issuing", "The certificate has been successfully issued", 90, 45*time.Minute, false)
		}
	}
	scenarios(t, map[string]func(*cluster){
		"an Application that heals, and the object fought over": func(c *cluster) {
			fight(c, "argocd-controller", func(round int) {
				c.apply("argoproj.io/v1alpha1/Application", "argocd/shop", "", fmt.Sprintf(`status: {sync: {revision: r1}, resources: [{version: v1, kind: ConfigMap, namespace: a, name: thing, status: OutOfSync}],
					operationState: {phase: Succeeded, startedAt: @2s, finishedAt: @1s, operation: {sync: {autoHealAttemptsCount: %d}}}}`, round))
			})
			c.expectOne("reconcile_loop field_fight ConfigMap/a/thing", "+Application/argocd/shop")
		},
		"a Kustomization that heals, and the object fought over": func(c *cluster) {
			c.apply(kustomization, "flux/apps", "generation: 1", "spec: {interval: 1m}, status: {"+readyCondition+"}")
			fight(c, "kustomize-controller", func(round int) {
				c.note(kustomization, "flux/apps", "Progressing", "ConfigMap/a/thing configured", round+1, time.Duration(round)*time.Minute, false)
			})
			c.expectOne("reconcile_loop field_fight ConfigMap/a/thing", "+Kustomization/flux/apps")
		},
		"two Certificates, with their Secret out of view": func(c *cluster) {
			shareSecret(c)
			c.expectOne("reconcile_loop hot_loop Certificate/a/shop", "+Certificate/a/site")
		},
		"an autoscaler that flaps, and its workload": func(c *cluster) {
			c.autoscale("kube-controller-manager")
			c.expectOne("reconcile_loop scale_flapping Deployment/a/web", "+HorizontalPodAutoscaler/a/web")
		},
		"an autoscaler whose workload a GitOps tool scales back": func(c *cluster) {
			c.autoscale("argocd-controller")
			c.expectOne("reconcile_loop field_fight Deployment/a/web", "Argo CD")
		},
		"two Certificates, and the Secret that both write": func(c *cluster) {
			c.take("Secret", "data.crt", 6, 15*time.Second, turn{"cert-manager-certificates-issuing", "b25l"}, turn{"cert-manager-certificates-issuing", "dHdv"})
			shareSecret(c)
			c.expectOne("reconcile_loop field_fight Secret/a/thing", "+Certificate/a/site", "+Certificate/a/shop")
		},
	})
}

// autoscale has an autoscaler take a/web up, and a manager take it down again, time after time.
func (c *cluster) autoscale(down string) {
	const hpa = "autoscaling/v2/HorizontalPodAutoscaler"
	c.apply(hpa, "a/web", "", "spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}}")
	for i := range 8 {
		span := time.Duration(i) * 4 * time.Minute
		c.write("kube-controller-manager", "scale", "replicas", 6, "a")
		c.note(hpa, "a/web", "SuccessfulRescale", "New size: 6; reason: cpu resource utilization (percentage of request) above target", i+1, span, false)
		c.wait(2 * time.Minute)
		if down == "kube-controller-manager" {
			c.write(down, "scale", "replicas", 2, "a")
			c.note(hpa, "a/web", "SuccessfulRescale", "New size: 2; reason: All metrics below target", i+1, span, false)
		} else {
			c.write(down, "", "replicas", 2, "a")
		}
		c.wait(2 * time.Minute)
	}
}
