package engine_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/rootspan/rootspan/internal/model/observation"
)

// series plays ten ownerless objects with one generateName, each deleted after 20 s and followed after a gap.
func (c *cluster) series(kind, maker, rest string, gap time.Duration) {
	for i := range 10 {
		name := fmt.Sprint("a/check-", i)
		c.apply(kind, name, fmt.Sprintf("generateName: check-, creationTimestamp: @0s, managedFields: [{manager: %s}]", maker), rest)
		c.wait(20 * time.Second)
		c.remove(kind, name)
		c.wait(gap)
	}
}

func (c *cluster) notice(kind, name, reason, message string, count int) {
	c.events++
	c.observe(observation.Observation{Time: c.now, Event: &observation.Event{
		Name: fmt.Sprint("e", c.events), Object: refOf(kind, name), Reason: reason, Message: message, First: c.now.Add(-25 * time.Minute), Last: c.now, Count: count,
	}})
}

func TestMadeAgainAndAgain(t *testing.T) {
	const widget = "example.com/v1/Widget"
	const podWith = "spec: {nodeName: n0, containers: [{name: app}]}, status: {%s}"
	expiring := func(c *cluster, metadata string) {
		for i := range 5 {
			c.remove("batch/v1/Job", "a/migrate")
			c.apply("batch/v1/Job", "a/migrate", fmt.Sprintf("uid: u%d, creationTimestamp: @0s, managedFields: [{manager: argocd-controller}] %s", i, metadata),
				`spec: {ttlSecondsAfterFinished: 60}, status: {conditions: [{type: Complete, status: "True"}]}`)
			c.wait(3 * time.Minute)
		}
	}
	nodes := func(c *cluster, why string) {
		c.apply("example.com/v1/NodePool", "main", "", "spec: {}")
		for i := range 5 {
			name := fmt.Sprint("main-", i)
			c.apply("example.com/v1/NodeClaim", name, "creationTimestamp: @0s, ownerReferences: [{apiVersion: example.com/v1, kind: NodePool, name: main}]", `status: {conditions: [{type: Ready, status: "True"}]}`)
			c.wait(4 * time.Minute)
			c.notice("example.com/v1/NodeClaim", name, "DisruptionTerminating", "Disrupting NodeClaim: "+why, 1)
			c.remove("example.com/v1/NodeClaim", name)
		}
	}
	scenarios(t, map[string]func(*cluster){
		"one generateName and no owner": func(c *cluster) {
			c.series(widget, "widgets", "spec: {}", 2*time.Second)
			c.expect("reconcile_loop recreate_loop Widget/a/check-*", "widgets makes a new one about every 22 s")
		},
		"bare pods that are lost before they start": func(c *cluster) {
			c.series("Pod", "agents", fmt.Sprintf(podWith, "phase: Pending"), 0)
			c.expect("reconcile_loop recreate_loop Pod/a/check-*")
		},
		"the pods of a CI runner": func(c *cluster) {
			c.series("Pod", "runner", fmt.Sprintf(podWith, running), 0)
			c.expectSilence()
		},
		"the ConfigMaps of a CI runner": func(c *cluster) {
			c.series("ConfigMap", "runner", "data: {}", 0)
			c.expectSilence()
		},
		"a check that is run now and then": func(c *cluster) {
			c.series(widget, "widgets", "spec: {}", 2*time.Minute)
			c.expectSilence()
		},
		"a Job in Git that deletes itself": func(c *cluster) {
			expiring(c, "")
			c.expect("reconcile_loop recreate_loop Job/a/migrate", "ttlSecondsAfterFinished")
		},
		"a hook that deletes itself": func(c *cluster) {
			expiring(c, ", annotations: {argocd.argoproj.io/hook: PreSync}")
			c.expectSilence()
		},
		"nodes that drift as soon as they are made": func(c *cluster) {
			nodes(c, "Drifted")
			c.expect("reconcile_loop recreate_loop NodePool//main", "Drifted")
		},
		"nodes that have done their work": func(c *cluster) {
			nodes(c, "Empty")
			c.expectSilence()
		},
		"an evictor whose events are not warnings": func(c *cluster) {
			c.deployment("a/web", 1, running)
			for i := range 6 {
				c.wait(time.Minute)
				c.notice("Pod", fmt.Sprint("a/web-", i), "EvictedByVPA", "Pod was evicted by VPA Updater to apply resource recommendation.", 1)
				c.remove("Pod", fmt.Sprint("a/web-", i))
				c.pod("Deployment", "a/web", i+1, running, options{metadata: ", creationTimestamp: @0s"})
			}
			c.expect("reconcile_loop recreate_loop Deployment/a/web", "VPA Updater")
		},
		"one ReplicaSet that is scaled down time after time": func(c *cluster) {
			c.apply("apps/v1/Deployment", "a/web", "generation: 900", "spec: {replicas: 0}, status: {observedGeneration: 900}")
			c.notice("apps/v1/Deployment", "a/web", "ScalingReplicaSet", "Scaled down replica set web-5d from 3 to 0", 60)
			c.expect("reconcile_loop field_fight Deployment/a/web", "replicas", "60 times")
		},
		"updates at the pace that the spec asks for": func(c *cluster) {
			c.apply(widget, "a/thing", "", "spec: {refreshInterval: 15s}")
			c.notice(widget, "a/thing", "Updated", "Updated Secret", 100)
			c.expectSilence()
		},
		"updates far faster than the spec asks for": func(c *cluster) {
			c.apply(widget, "a/thing", "", "spec: {refreshInterval: 1h}")
			c.notice(widget, "a/thing", "Updated", "Updated Secret", 100)
			c.expect("reconcile_loop external_update_loop Widget/a/thing")
		},
	})
}

func TestReadyJustNow(t *testing.T) {
	// The event spans 25 minutes, which is 150 probes.
	failed := func(c *cluster, times int) {
		probed := options{container: "readinessProbe: {httpGet: {path: /health, port: 80}, periodSeconds: 10}"}
		c.workload("Deployment", "a/web", 1, running, probed)
		c.event("Pod", "a/web-0", "Unhealthy", "Readiness probe failed: HTTP probe failed with statuscode: 503", times)
		c.pod("Deployment", "a/web", 0, running, probed)
	}
	scenarios(t, map[string]func(*cluster){
		"in and out of service": func(c *cluster) {
			failed(c, 60)
			c.expect("stuck readiness_probe Deployment/a/web", "keeps dropping out", "60 of about 150")
		},
		"steady since": func(c *cluster) {
			failed(c, 60)
			c.wait(30 * time.Minute)
			for _, d := range c.report().Diagnoses {
				if d.State != "resolved" {
					c.t.Errorf("still open: %s", d.Title)
				}
			}
		},
		"a few hiccups":           func(c *cluster) { failed(c, 31); c.expectSilence() },
		"one outage that is over": func(c *cluster) { failed(c, 150); c.expectSilence() },
	})
}

func TestSharedAccountsAndServers(t *testing.T) {
	refused := func(c *cluster, name, secret string) {
		c.workload("Deployment", name, 1, crashing(9, 1, "Error"), options{container: fmt.Sprintf("env: [{name: PGPASSWORD, valueFrom: {secretKeyRef: {name: %s, key: p}}}]", secret)})
		c.log(name+"-0", true, `FATAL: password authentication failed for user "shop"`)
	}
	mounts := func(c *cluster, server string) {
		for _, name := range []string{"a/web", "b/wiki"} {
			c.deployment(name, 1, waiting("ContainerCreating", ""))
			c.event("Pod", name+"-0", "FailedMount", "MountVolume.SetUp failed for volume \"files\" : mount failed: exit status 32\nMounting arguments: -t nfs -o ro "+server+":/files /mnt\nOutput: mount.nfs: Connection timed out", 9)
		}
	}
	scenarios(t, map[string]func(*cluster){
		"two workloads with one Secret": func(c *cluster) {
			refused(c, "a/api", "db")
			refused(c, "a/worker", "db")
			c.expect("crashloop unauthorized Deployment/a/api", "+Deployment/a/worker")
		},
		"two workloads with a Secret each": func(c *cluster) {
			refused(c, "a/api", "db")
			refused(c, "a/worker", "other")
			if found := len(c.report().Diagnoses); found != 2 {
				c.t.Errorf("%d diagnoses, not 2", found)
			}
		},
		"two kinds of one provider": func(c *cluster) {
			c.apply("cloud.example.com/v1/ProviderConfig", "main", "", "spec: {}")
			for _, kind := range []string{"files.cloud.example.com/v1/Bucket", "mail.cloud.example.com/v1/Queue"} {
				c.apply(kind, "orders", "", "spec: {providerConfigRef: {name: main}}, "+failing("ReconcileError", "api error InvalidClientTokenId: The security token included in the request is invalid"))
			}
			c.expect("stuck unauthorized ProviderConfig//main", "+Bucket//orders", "+Queue//orders")
		},
		"a file server outside": func(c *cluster) {
			mounts(c, "nas.example.com")
			c.expect("timeout volume_attach External//nas.example.com", "+Deployment/a/web", "+Deployment/b/wiki")
		},
		"a file server in the cluster": func(c *cluster) {
			c.deployment("s/nfs", 1, crashing(9, 137, "OOMKilled"))
			c.service("s/nfs", "10.96.0.7")
			mounts(c, "10.96.0.7")
			c.expect("crashloop out_of_memory Deployment/s/nfs", "+Deployment/a/web", "+Deployment/b/wiki")
		},
		"a registry in the cluster": func(c *cluster) {
			c.deployment("s/registry", 1, crashing(9, 137, "OOMKilled"))
			c.service("s/registry", "10.96.0.7")
			c.deployment("a/web", 1, waiting("ErrImagePull", `Get "https://10.96.0.7:5432/v2/": dial tcp 10.96.0.7:5432: connect: connection refused`))
			c.expect("crashloop out_of_memory Deployment/s/registry", "+Deployment/a/web")
		},
	})
}

func TestOneFaultBehindDifferentErrors(t *testing.T) {
	apart := func(c *cluster, want int) {
		if found := len(c.report().Diagnoses); found != want {
			c.t.Errorf("%d diagnoses, not %d", found, want)
		}
	}
	calls := func(c *cluster, network string) {
		for i := range 3 {
			c.crashes(fmt.Sprint("a/app", i), fmt.Sprintf("panic: dial tcp %s.%d:443: i/o timeout", network, i+1))
		}
	}
	scenarios(t, map[string]func(*cluster){
		"unrelated public hosts": func(c *cluster) {
			calls(c, "203.0.113")
			c.expect("crashloop connect_timeout External//outbound*", "NAT gateway", "203.0.113.3:443", "+Deployment/a/app2")
		},
		"unrelated private hosts": func(c *cluster) {
			calls(c, "10.1.0")
			apart(c, 3)
		},
		"only the pods on one node": func(c *cluster) {
			calls(c, "10.1.0")
			for i := range 3 {
				c.pod("Deployment", fmt.Sprint("a/app", i), 1, running, options{})
			}
			c.expect("crashloop connect_timeout Node//n0", "kube-proxy", "+Deployment/a/app2")
		},
		"a namespace's Pod Security level": func(c *cluster) {
			for _, name := range []string{"a/web", "a/api"} {
				c.apply("apps/v1/StatefulSet", name, "", "spec: {replicas: 1}, status: {replicas: 0}")
				c.event("apps/v1/StatefulSet", name, "FailedCreate", `pods "x" is forbidden: violates PodSecurity "restricted:latest": runAsNonRoot != true`, 9)
			}
			c.expect("stuck admission_denied Namespace//a", "+StatefulSet/a/web", "+StatefulSet/a/api")
		},
		"one kind that is not served": func(c *cluster) {
			const absent = `no matches for kind "Gadget" in version "example.com/v1"`
			c.apply("example.com/v1/Widget", "a/thing", "", failing("ApplyFailed", absent))
			c.crashes("b/operator", "panic: "+absent)
			apart(c, 1)
		},
		"an autoscaler whose maker fails": func(c *cluster) {
			c.apply("example.com/v1/Scaler", "a/worker", "", failing("ScalerFailed", "dial tcp 10.1.0.9:6379: connect: connection refused"))
			c.apply("autoscaling/v2/HorizontalPodAutoscaler", "a/worker", "ownerReferences: [{apiVersion: example.com/v1, kind: Scaler, name: worker}]",
				`status: {conditions: [{type: ScalingActive, status: "False", reason: FailedGetExternalMetric, message: unable to get external metric, lastTransitionTime: @30m}]}`)
			c.expect("stuck connection_refused Scaler/a/worker", "+HorizontalPodAutoscaler/a/worker")
		},
	})
}
