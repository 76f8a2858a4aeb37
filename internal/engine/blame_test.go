package engine_test

import (
	"encoding/json"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rootspan/rootspan/test/truth"
)

const refused = "fatal: dial tcp 10.96.0.5:5432: connect: connection refused"

func failing(reason, message string) string { return failingSince(reason, message, "@40m") }

func failingSince(reason, message, since string) string {
	return fmt.Sprintf(`status: {conditions: [{type: Ready, status: "False", reason: %s, message: %q, lastTransitionTime: %s}]}`, reason, message, since)
}

func TestBlame(t *testing.T) {
	scenarios(t, map[string]func(*cluster){
		"a store, the Secret that it never filled, and the pod that needs it": func(c *cluster) {
			c.apply("example.com/v1/SecretStore", "a/vault", "", failing("InvalidProviderConfig", "ExpiredToken: the token has expired"))
			c.apply("example.com/v1/ExternalSecret", "a/fetch", "", "spec: {secretStoreRef: {name: vault}, target: {name: db-login}}, "+failing("SecretSyncedError", "could not get data"))
			c.deployment("a/web", 1, waiting("CreateContainerConfigError", `secret "db-login" not found`))
			c.expect("stuck unauthorized SecretStore/a/vault", "+ExternalSecret/a/fetch", "+Deployment/a/web")
		},
		"a provisioner that is down": func(c *cluster) {
			c.crashes("storage/nfs-provisioner", "flag provided but not defined: -mode")
			c.apply("storage.k8s.io/v1/StorageClass", "nfs", "", "provisioner: example.com/nfs")
			c.apply("PersistentVolumeClaim", "a/data", "creationTimestamp: @20m", "spec: {storageClassName: nfs}, status: {phase: Pending}")
			c.expect("crashloop bad_config Deployment/storage/nfs-provisioner", "+PersistentVolumeClaim/a/data")
		},
		"a CSI agent that is down on one node": func(c *cluster) {
			c.workload("DaemonSet", "kube-system/disk-csi-node", 1, crashing(9, 137, "OOMKilled"), options{})
			c.deployment("a/web", 1, waiting("ContainerCreating", ""))
			c.event("Pod", "a/web-0", "FailedMount", "MountVolume.MountDevice failed: driver name disk.csi.example.com not found in the list of registered CSI drivers", 9)
			c.expect("crashloop out_of_memory DaemonSet/kube-system/disk-csi-node", "+Deployment/a/web")
		},
		"a zone that is lost": func(c *cluster) {
			c.node("n0", "topology.kubernetes.io/zone: west-a", "", "Unknown")
			c.node("n2", "topology.kubernetes.io/zone: west-a", "", "Unknown")
			c.deployment("a/web", 1, notReady("@30m", "ready: true, state: {running: {startedAt: @2h}}")+", reason: NodeLost")
			c.pod("Deployment", "a/web", 0, running, options{metadata: ", deletionTimestamp: @20m"})
			c.expect("stuck node_not_ready External//west-a", "+Node//n0", "+Node//n2", "+Deployment/a/web")
		},
		"one outside host, by name and by address": func(c *cluster) {
			c.crashes("a/web", `connection to server at "db.example.com" (192.0.2.5), port 5432 failed: Connection timed out`)
			c.crashes("b/api", "fatal: dial tcp 192.0.2.5:5432: i/o timeout")
			c.expect("crashloop connect_timeout External//db.example.com:5432", "+Deployment/a/web", "+Deployment/b/api")
		},
		"one registry": func(c *cluster) {
			for _, name := range []string{"a/web", "b/api"} {
				c.deployment(name, 1, waiting("ErrImagePull", "429 Too Many Requests"))
			}
			c.expect("stuck rate_limited External//registry.example.com", "+Deployment/a/web", "+Deployment/b/api")
		},
		"one quota": func(c *cluster) {
			for _, name := range []string{"a/web", "a/api"} {
				c.apply("apps/v1/StatefulSet", name, "", "spec: {replicas: 1}, status: {replicas: 0}")
				c.event("apps/v1/StatefulSet", name, "FailedCreate", "forbidden: exceeded quota: compute, requested: pods=1, used: pods=10, limited: pods=10", 9)
			}
			c.expect("stuck quota_exceeded ResourceQuota/a/compute", "pods=10", "+StatefulSet/a/web", "+StatefulSet/a/api")
		},
		"GitOps objects that only pass it on": func(c *cluster) {
			c.deployment("a/web", 1, waiting("ErrImagePull", "registry.example.com/web:1: not found"))
			c.apply("argoproj.io/v1alpha1/Application", "argocd/shop", "", "status: {health: {status: Degraded}, resources: [{kind: Deployment, namespace: a, name: web}]}")
			c.apply("kustomize.toolkit.fluxcd.io/v1/Kustomization", "flux/apps", "", failing("HealthCheckFailed", "health check failed after 5m: timeout waiting for: [Deployment/a/web status: 'InProgress']"))
			c.apply("kustomize.toolkit.fluxcd.io/v1/Kustomization", "flux/later", "", "spec: {dependsOn: [{name: apps}]}, "+failing("DependencyNotReady", "dependency 'flux/apps' is not ready"))
			c.expect("stuck image_not_found Deployment/a/web", "+Application/argocd/shop", "+Kustomization/flux/apps", "+Kustomization/flux/later")
		},
		"a fault of its own stays its own during an outage": func(c *cluster) {
			c.crashes("kube-system/coredns", "[FATAL] plugin/loop: Loop (127.0.0.1:1 -> :53) detected for zone \".\"")
			c.crashes("a/web", "dial tcp: lookup db on 10.96.0.10:53: read udp 10.0.0.1:1->10.96.0.10:53: i/o timeout")
			c.crashes("a/api", "WARN lookup stats: i/o timeout, will retry\npanic: assignment to entry in nil map")
			check(c.t, c.report(), []truth.Fault{
				{Class: []string{"crashloop"}, Cause: []string{"bad_config"}, Root: []string{"*/coredns"}, Symptoms: []string{"Deployment/a/web"}},
				{Class: []string{"crashloop"}, Cause: []string{"panic"}, Root: []string{"Deployment/a/api"}},
			}, nil)
		},
	})
}

func TestAThousandPodsOnOneDeadDependencyAreOneDiagnosis(t *testing.T) {
	c := newCluster(t, epoch)
	c.service("data/db", "10.96.0.5")
	c.workload("StatefulSet", "data/db", 1, crashing(9, 137, "OOMKilled"), options{})
	for i := range 200 {
		name := fmt.Sprintf("team%d/app%d", i%20, i)
		c.deployment(name, 5, crashing(9, 1, "Error"))
		c.log(name+"-3", true, refused)
	}
	report := c.report()
	require.Len(t, report.Diagnoses, 1)
	d := report.Diagnoses[0]
	assert.Equal(t, "StatefulSet/data/db", d.Root.String())
	assert.Equal(t, 1001, d.PodCount)
	assert.Equal(t, 200+1001, d.SymptomCount)
	assert.Contains(t, d.Explanation, "197 more")
	printed, err := json.Marshal(d)
	require.NoError(t, err)
	assert.Less(t, len(printed), 32<<10)
}
