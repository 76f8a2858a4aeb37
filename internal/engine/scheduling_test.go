package engine_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/rootspan/rootspan/internal/model/observation"
)

// neverSays checks that no diagnosis holds any of the words.
func (c *cluster) neverSays(words ...string) {
	c.t.Helper()
	for _, d := range c.report().Diagnoses {
		for _, word := range words {
			assert.NotContains(c.t, fmt.Sprint(d.Title, d.Explanation, d.NextSteps), word)
		}
	}
}

// pending makes a Deployment whose pod has that spec and gets that tally.
func (c *cluster) pending(tally, spec string) {
	c.t.Helper()
	c.workload("Deployment", "a/web", 1, unschedulable("0/2 nodes are available: "+tally), options{spec: spec})
}

func required(terms string) string {
	return "affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [" + terms + "]}}}"
}

const (
	noMatch   = "2 node(s) didn't match Pod's node affinity/selector."
	notQueued = "phase: Pending, message: PodScheduled is absent"
	misplaced = "stuck placement_constraints Deployment/a/web"
	noRoom    = "stuck insufficient_resources Deployment/a/web"
	dataClaim = "volumes: [{name: d, persistentVolumeClaim: {claimName: data}}]"
)

func TestPlacement(t *testing.T) {
	zonal := func(c *cluster, metadata, spec string) {
		c.node("n0", "topology.kubernetes.io/zone: west", "", "True")
		c.node("n1", "topology.kubernetes.io/zone: west", "", "True")
		c.apply("PersistentVolumeClaim", "a/data", "", "spec: {volumeName: disk-7}, status: {phase: Bound}")
		c.apply("PersistentVolume", "disk-7", metadata, "spec: {"+spec+"}, status: {phase: Bound}")
	}
	const east = "nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: topology.kubernetes.io/zone, operator: In, values: [east]}]}]}}"
	scenarios(t, map[string]func(*cluster){
		"Lt compares numbers": func(c *cluster) {
			c.node("n0", `age: "10"`, "taints: [{key: team, effect: NoSchedule}]", "True")
			c.pending(noMatch, required(`{matchExpressions: [{key: age, operator: Lt, values: ["9"]}]}`))
			c.expect(misplaced, "no node has age lt (9)", "age=10")
		},
		"Gt that holds leaves the taint": func(c *cluster) {
			c.node("n0", `age: "10"`, "taints: [{key: team, effect: NoSchedule}]", "True")
			c.pending(noMatch, required(`{matchExpressions: [{key: age, operator: Gt, values: ["9"]}]}`))
			c.expect(misplaced, "does not tolerate team:NoSchedule")
		},
		"matchFields with NotIn pins nothing": func(c *cluster) {
			c.node("n1", "", "taints: [{key: team, effect: NoSchedule}]", "True")
			c.pending(noMatch, required(`{matchFields: [{key: metadata.name, operator: NotIn, values: [n0]}]}`))
			c.expect(misplaced, "does not tolerate team:NoSchedule on the 1 node")
		},
		"pinned to a node that is gone": func(c *cluster) {
			c.pending(noMatch, required(`{matchFields: [{key: metadata.name, operator: In, values: [n9]}]}`))
			c.expect(misplaced, "no node has metadata.name=n9")
		},
		"a toleration with a bound": func(c *cluster) {
			c.node("n0", "", `taints: [{key: sla, value: "990", effect: NoSchedule}, {key: team, effect: NoSchedule}]`, "True")
			c.node("n1", "", `taints: [{key: sla, value: "900", effect: NoSchedule}]`, "True")
			c.pending("2 node(s) had untolerated taint(s).", `tolerations: [{key: sla, operator: Gt, value: "950"}]`)
			c.expect(misplaced, "sla=900:NoSchedule and team:NoSchedule")
			c.neverSays("sla=990")
		},
		"out-of-service is left on a node that is back": func(c *cluster) {
			c.node("n0", "disk: ssd", "taints: [{key: node.kubernetes.io/out-of-service, value: nodeshutdown, effect: NoExecute}]", "True")
			c.pending("1 node(s) had untolerated taint(s).", "nodeSelector: {disk: ssd}")
			c.expect(misplaced, "taint node n0 node.kubernetes.io/out-of-service-")
		},
		"a volume in a zone with no node, where the tally speaks only of room": func(c *cluster) {
			zonal(c, "", east)
			c.pending("2 Insufficient cpu.", dataClaim)
			c.expect(misplaced, "disk-7", "zone=east")
		},
		"a volume with only a zone label": func(c *cluster) {
			zonal(c, "labels: {topology.kubernetes.io/zone: east}", "")
			c.pending("2 node(s) had no available volume zone.", dataClaim)
			c.expect(misplaced, "disk-7", "zone=east")
		},
		"nodes left out by the volume plugin are no unbound claim": func(c *cluster) {
			c.pending("1 Insufficient memory, 1 node(s) didn't satisfy plugin(s) [VolumeBinding].", dataClaim)
			c.expect(noRoom, "memory")
		},
		"the holder of a host port": func(c *cluster) {
			const port = "ports: [{containerPort: 80, hostPort: 8443}]"
			c.workload("DaemonSet", "b/edge", 2, running, options{container: port})
			c.workload("Deployment", "a/web", 1, unschedulable("0/2 nodes are available: 2 node(s) didn't have free ports for the requested pod ports."), options{container: port})
			c.expect(misplaced, "host port 8443", "DaemonSet b/edge")
		},
		"too few domains": func(c *cluster) {
			c.pending("2 node(s) didn't match pod topology spread constraints.", "topologySpreadConstraints: [{topologyKey: disk, minDomains: 3, whenUnsatisfiable: DoNotSchedule}]")
			c.expect(misplaced, "minDomains 3")
		},
		"a topology key that no node has": func(c *cluster) {
			c.pending("2 node(s) didn't match pod topology spread constraints (missing required label).", "topologySpreadConstraints: [{topologyKey: rack, whenUnsatisfiable: DoNotSchedule}]")
			c.expect(misplaced, "lack the label for its topology spread over rack")
		},
		"a feature that no node declares": func(c *cluster) {
			c.pending("2 node(s) didn't match Pod's required features.", "topologySpreadConstraints: [{topologyKey: disk, whenUnsatisfiable: DoNotSchedule}]")
			c.expect(misplaced, "declaredFeatures")
		},
		"the holder of a ReadWriteOncePod claim": func(c *cluster) {
			c.apply("PersistentVolumeClaim", "a/data", "", "spec: {accessModes: [ReadWriteOncePod]}, status: {phase: Bound}")
			c.workload("Deployment", "a/old", 1, running, options{spec: dataClaim})
			c.pending("2 node(s) unavailable due to PersistentVolumeClaim with ReadWriteOncePod access mode already in-use by another pod.", dataClaim)
			c.expect("stuck volume_attach Deployment/a/web", "pod old-0 holds")
		},
	})
}

func TestWhatTheSchedulerReserves(t *testing.T) {
	const short = "0/2 nodes are available: 2 Insufficient cpu."
	asks := func(container, spec, words string) func(*cluster) {
		return func(c *cluster) {
			c.workload("Deployment", "a/web", 1, unschedulable(short), options{container: container, spec: spec})
			c.expect(noRoom, words)
		}
	}
	const one = `resources: {requests: {cpu: "1"}}`
	scenarios(t, map[string]func(*cluster){
		"overhead":                asks(one, "overhead: {cpu: 1250m}", "requests 2250m of cpu with its RuntimeClass's overhead of 1250m, more than the largest"),
		"the pod's own request":   asks(one, `resources: {requests: {cpu: "3"}}`, "requests 3 of cpu in the pod's own resources"),
		"the pod's own limit":     asks("", `resources: {limits: {cpu: "5"}}`, "requests 5 of cpu"),
		"an init after a sidecar": asks(one, `initContainers: [{name: proxy, restartPolicy: Always, `+one+`}, {name: seed, resources: {requests: {cpu: "3"}}}]`, "requests 4 of cpu"),
		"a neighbour's infeasible resize takes no room": func(c *cluster) {
			c.node("n1", "", "unschedulable: true", "True")
			status := resizePending("Infeasible", "@1m", `ready: true, state: {running: {startedAt: @1h}}, resources: {requests: {cpu: 1500m}}`)
			c.workload("Deployment", "b/big", 1, status, options{container: `resources: {requests: {cpu: "64"}}`})
			asks(one, "", "the most that is unrequested is 500m")(c)
		},
		"a pod for which others are being preempted": func(c *cluster) {
			c.workload("Deployment", "a/web", 1, unschedulable(short)+", nominatedNodeName: n1", options{container: one, metadata: ", creationTimestamp: @8m"})
			c.expectSilence()
			c.now = c.now.Add(10 * time.Minute)
			c.expect(noRoom, "being made for it on node n1")
		},
	})
}

func TestClaimsAndGroups(t *testing.T) {
	const (
		scratch  = "volumes: [{name: tmp, ephemeral: {volumeClaimTemplate: {spec: {storageClassName: nvme}}}}]"
		template = "resourceClaims: [{name: accel, resourceClaimTemplateName: one-card}]"
		gang     = "schedulingGroup: {podGroupName: ring}"
	)
	cardTemplate := func(c *cluster) {
		c.apply("resource.k8s.io/v1/ResourceClaimTemplate", "a/one-card", "", "spec: {spec: {devices: {requests: [{name: card, exactly: {deviceClassName: card.acme.io}}]}}}")
	}
	scenarios(t, map[string]func(*cluster){
		"an ephemeral volume's class is absent": func(c *cluster) {
			c.pending("pod has unbound immediate PersistentVolumeClaims.", scratch)
			c.apply("PersistentVolumeClaim", "a/web-0-tmp", "ownerReferences: [{apiVersion: v1, kind: Pod, name: web-0, controller: true}]", "spec: {storageClassName: nvme}, status: {phase: Pending}")
			c.expect("stuck missing_reference PersistentVolumeClaim/a/web-0-tmp", "nvme", "ephemeral volume of Deployment a/web", "+Deployment/a/web")
		},
		"a quota keeps an ephemeral volume's claim from being made": func(c *cluster) {
			c.pending(`waiting for ephemeral volume controller to create the persistentvolumeclaim "web-0-tmp".`, scratch)
			c.event("Pod", "a/web-0", "FailedBinding", `ephemeral volume tmp: create PVC web-0-tmp: persistentvolumeclaims "web-0-tmp" is forbidden: exceeded quota: disks, requested: persistentvolumeclaims=1`, 9)
			c.expect("stuck quota_exceeded Deployment/a/web", "disks")
		},
		"a claim of that name is another's": func(c *cluster) {
			c.pending("PVC a/web-0-tmp was not created for pod a/web-0 (pod is not owner).", scratch)
			c.expect("stuck conflict Deployment/a/web", "web-0-tmp")
		},
		"an absent claim template, by its event": func(c *cluster) {
			c.workload("Deployment", "a/web", 1, notQueued, options{spec: template})
			c.event("Pod", "a/web-0", "FailedResourceClaimCreation", `PodResourceClaim accel: resource claim template "one-card": resourceclaimtemplate.resource.k8s.io "one-card" not found`, 9)
			c.expect("stuck missing_reference Deployment/a/web", "one-card")
		},
		"an absent claim template, by the list": func(c *cluster) {
			c.cover(observation.Listed, "resource.k8s.io/v1/ResourceClaimTemplate")
			c.workload("Deployment", "a/web", 1, notQueued, options{spec: template})
			c.expect("stuck missing_reference Deployment/a/web", "ResourceClaimTemplate one-card does not exist")
		},
		"claims that were not seen do not accuse the scheduler": func(c *cluster) {
			c.workload("Deployment", "a/web", 1, notQueued, options{spec: template})
			c.expect("stuck unknown Deployment/a/web", "device claim")
		},
		"no driver offers devices": func(c *cluster) {
			cardTemplate(c)
			c.cover(observation.Listed, "resource.k8s.io/v1/ResourceSlice")
			c.pending("2 cannot allocate all claims.", template)
			c.expect(noRoom, "class card.acme.io", "no ResourceSlice")
		},
		"the driver that should offer them crashes": func(c *cluster) {
			cardTemplate(c)
			c.workload("DaemonSet", "ops/acme-card-driver", 2, crashing(9, 139, "Error"), options{})
			c.workload("Deployment", "a/web", 1, unschedulable("0/2 nodes are available: 2 cannot allocate all claims."), options{spec: template, metadata: ", creationTimestamp: @10m"})
			c.expect("crashloop panic DaemonSet/ops/acme-card-driver", "+Deployment/a/web")
		},
		"the driver that should prepare them crashes": func(c *cluster) {
			c.workload("DaemonSet", "ops/acme-card-driver", 2, crashing(9, 139, "Error"), options{})
			c.deployment("a/web", 1, waiting("ContainerCreating", ""))
			c.event("Pod", "a/web-0", "FailedPrepareDynamicResources", "Failed to prepare dynamic resources: DRA driver card.acme.io is not registered", 9)
			c.expect("crashloop panic DaemonSet/ops/acme-card-driver", "+Deployment/a/web")
		},
		"a gang that is too small": func(c *cluster) {
			c.apply("scheduling.k8s.io/v1beta1/PodGroup", "a/ring", "", `spec: {schedulingPolicy: {gang: {minCount: 4}}}, status: {conditions: [{type: PodGroupInitiallyScheduled, status: "False", reason: Unschedulable}]}`)
			c.workload("StatefulSet", "a/web", 3, notQueued, options{spec: gang})
			c.expect(strings.Replace(misplaced, "Deployment", "StatefulSet", 1), "has 3 pods, and needs a minCount of 4")
		},
		"an absent PodGroup": func(c *cluster) {
			c.cover(observation.Listed, "scheduling.k8s.io/v1beta1/PodGroup")
			c.workload("Deployment", "a/web", 1, notQueued, options{spec: gang})
			c.expect("stuck missing_reference Deployment/a/web", "PodGroup ring")
		},
	})
}
