package engine_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/rootspan/rootspan/test/truth"
)

func ownedBy(apiVersion, kind, name string) string {
	return fmt.Sprintf("ownerReferences: [{apiVersion: %s, kind: %s, name: %s, controller: true}]", apiVersion, kind, name)
}

// expectEach checks several diagnoses, each written "class cause Kind/namespace/name".
func (c *cluster) expectEach(verdicts ...string) {
	c.t.Helper()
	var all []truth.Fault
	for _, verdict := range verdicts {
		parts := strings.Fields(verdict)
		all = append(all, truth.Fault{Class: parts[:1], Cause: parts[1:2], Root: parts[2:]})
	}
	check(c.t, c.report(), all, nil)
}

const (
	lookupFails = "fatal: dial tcp: lookup db.example.com on 10.96.0.10:53: read udp 10.0.0.4:5->10.96.0.10:53: i/o timeout"
	recent      = ", creationTimestamp: @20m"
	// lostWithNode is a pod whose kubelet is gone, so that its containers still read as ready.
	lostWithNode = `phase: Running, conditions: [{type: Ready, status: "False", lastTransitionTime: @29m}], containerStatuses: [{name: app, ready: true, state: {running: {startedAt: @2h}}}]`
)

func TestWhatIsCalled(t *testing.T) {
	scenarios(t, map[string]func(*cluster){
		"a database that was scaled to zero": func(c *cluster) {
			c.workload("StatefulSet", "a/db", 0, running, options{})
			c.service("a/db", "10.96.0.5")
			c.crashes("a/web", refused)
			c.expect("crashloop connection_refused StatefulSet/a/db", "scaled to zero", "--replicas=1", "+Deployment/a/web")
		},
		"cluster DNS that was scaled to zero": func(c *cluster) {
			c.deployment("kube-system/coredns", 0, running)
			c.crashes("a/web", lookupFails)
			c.expect("crashloop dns_timeout Deployment/kube-system/coredns", "scaled to zero")
		},
		"a webhook whose Service was uninstalled": func(c *cluster) {
			c.apply("admissionregistration.k8s.io/v1/ValidatingWebhookConfiguration", "policy", "", "webhooks: [{name: check.example.com, clientConfig: {service: {name: hook, namespace: ops}}}]")
			c.apply("apps/v1/StatefulSet", "a/db", "", "spec: {replicas: 1}, status: {replicas: 0, observedGeneration: 1}")
			c.event("apps/v1/StatefulSet", "a/db", "FailedCreate", `failed calling webhook "check.example.com": failed to call webhook: Post "https://hook.ops.svc:443/v": service "hook" not found`, 9)
			c.expect("stuck webhook_unavailable ValidatingWebhookConfiguration//policy", "left behind")
		},
		"three hops: a claim, its database, an API and its client": func(c *cluster) {
			c.apply("PersistentVolumeClaim", "a/data", "", "spec: {storageClassName: fast}, status: {phase: Pending}")
			c.workload("StatefulSet", "a/db", 1, unschedulable("0/2 nodes are available: pod has unbound immediate PersistentVolumeClaims."), options{spec: "volumes: [{name: d, persistentVolumeClaim: {claimName: data}}]"})
			c.service("a/db", "10.96.0.5")
			c.crashes("a/api", refused)
			c.service("a/api", "10.96.0.6")
			c.crashes("b/front", "Error: connect ECONNREFUSED 10.96.0.6:5432")
			c.expect("stuck missing_reference PersistentVolumeClaim/a/data", "+StatefulSet/a/db", "+Deployment/a/api", "+Deployment/b/front")
		},
		"a headless Service's name is gone with its pod": func(c *cluster) {
			c.workload("StatefulSet", "a/zk", 1, crashing(9, 137, "OOMKilled"), options{})
			c.service("a/zk", "None")
			c.crashes("a/kafka", "Exception in thread \"main\" java.net.UnknownHostException: zk-0.zk.a.svc.cluster.local")
			c.expect("crashloop out_of_memory StatefulSet/a/zk", "+Deployment/a/kafka")
		},
		"a client that only says that it gave up": func(c *cluster) {
			c.workload("StatefulSet", "a/db", 1, crashing(9, 137, "OOMKilled"), options{})
			c.service("a/db", "10.96.0.5")
			c.workload("Deployment", "a/web", 1, crashing(9, 1, "Error"), options{container: "env: [{name: DB_HOST, value: db}]"})
			c.log("a/web-0", true, "FATAL database not available after 30 tries")
			c.expect("crashloop out_of_memory StatefulSet/a/db", "+Deployment/a/web")
		},
		"a client that its probe kills while it waits for the database": func(c *cluster) {
			c.workload("StatefulSet", "a/db", 1, crashing(9, 137, "OOMKilled"), options{})
			c.service("a/db", "10.96.0.5")
			c.workload("Deployment", "a/web", 1, killed(137, "@62s"), options{container: probed + ", env: [{name: DB_HOST, value: db}]"})
			c.event("Pod", "a/web-0", "Killing", "Container app failed liveness probe, will be restarted", 6)
			c.log("a/web-0", true, "INFO starting\nINFO waiting for the database")
			c.expect("crashloop out_of_memory StatefulSet/a/db", "+Deployment/a/web")
		},
		"a client with a fault of its own during the outage": func(c *cluster) {
			c.workload("StatefulSet", "a/db", 1, crashing(9, 137, "OOMKilled"), options{})
			c.service("a/db", "10.96.0.5")
			c.workload("Deployment", "a/web", 1, crashing(9, 1, "Error"), options{container: "env: [{name: DB_HOST, value: db}]"})
			c.log("a/web-0", true, "FATAL the ledger does not balance")
			c.expectEach("crashloop out_of_memory StatefulSet/a/db", "crashloop unknown Deployment/a/web")
		},
		"a database that answers, and says that it is out of space": func(c *cluster) {
			c.workload("StatefulSet", "a/db", 1, crashing(9, 1, "Error"), options{})
			c.log("a/db-0", true, `PANIC:  could not write to file "pg_wal/x": No space left on device`)
			c.service("a/db", "10.96.0.5")
			c.crashes("a/web", `FATAL connection to server at "db" (10.96.0.5), port 5432 failed: FATAL:  the database system is in recovery mode`)
			c.expect("crashloop disk_full StatefulSet/a/db", "+Deployment/a/web")
		},
		"an outside database, named by one client and only set in another": func(c *cluster) {
			c.crashes("a/web", `FATAL connection to server at "db.example.com" (192.0.2.9), port 5432 failed: timeout expired`)
			c.workload("Deployment", "b/jobs", 1, crashing(9, 1, "Error"), options{container: "env: [{name: DB_HOST, value: db.example.com}]"})
			c.log("b/jobs-0", true, "Exception in thread \"main\" java.net.SocketTimeoutException: Connect timed out")
			c.expect("crashloop connect_timeout External//db.example.com:5432", "+Deployment/a/web", "+Deployment/b/jobs")
		},
		"one password that was rotated under several clients": func(c *cluster) {
			for _, name := range []string{"a/web", "a/jobs"} {
				c.crashes(name, `connection to server at "db.example.com" (192.0.2.9), port 5432 failed: FATAL:  password authentication failed for user "shop"`)
			}
			c.expect("crashloop unauthorized External//db.example.com:5432", "+Deployment/a/web", "+Deployment/a/jobs")
		},
		"two users of one database, each with a wrong password": func(c *cluster) {
			for _, name := range []string{"web", "jobs"} {
				c.crashes("a/"+name, `connection to server at "db.example.com" (192.0.2.9), port 5432 failed: FATAL:  password authentication failed for user "`+name+`"`)
			}
			c.expectEach("crashloop unauthorized Deployment/a/web", "crashloop unauthorized Deployment/a/jobs")
		},
		"one broken image in a web server and its worker": func(c *cluster) {
			for _, name := range []string{"a/web", "a/worker"} {
				c.apply("Pod", name+"-0", ownedBy("apps/v1", "Deployment", name[2:]), `spec: {nodeName: n0, containers: [{name: app, image: "shop:9"}]}, status: {`+waiting("ErrImagePull", `failed to pull image "shop:9": shop:9: not found`)+"}")
			}
			c.expect("stuck image_not_found Deployment/a/web", "+Deployment/a/worker")
		},
		"controllers that all lose their leases": func(c *cluster) {
			for _, name := range []string{"a/one", "b/two", "c/three"} {
				c.crashes(name, `E0302 11:59:00.000000 1 leaderelection.go:332] error retrieving resource lock: Get "https://10.96.0.1:443/apis": context deadline exceeded`+"\nF0302 11:59:01.000000 1 main.go:1] leader election lost")
			}
			c.expect("crashloop api_unavailable External//*", "API server", "+Deployment/b/two")
		},
		"a mesh's control plane and the proxies that wait for it": func(c *cluster) {
			c.deployment("mesh/istiod", 1, unschedulable("0/2 nodes are available: 2 Insufficient memory."))
			c.apply("Service", "mesh/istiod", "", "spec: {clusterIP: 10.96.0.20, selector: {app: istiod}, ports: [{port: 15012}]}")
			c.deployment("a/web", 1, notReady("@30m", unready))
			c.log("a/web-0", false, strings.Repeat("2026-03-02T11:59:00Z\twarn\tsds\tfailed to warm certificate: dial tcp 10.96.0.20:15012: connect: connection refused\n", 4))
			c.expect("stuck insufficient_resources Deployment/mesh/istiod", "+Deployment/a/web")
		},
		"an operator whose objects cannot reach what it has to run": func(c *cluster) {
			c.workload("StatefulSet", "vault/vault", 1, notReady("@50m", unready), options{})
			c.service("vault/vault", "10.96.0.8")
			c.apply("external-secrets.io/v1/ClusterSecretStore", "vault", "", failing("InvalidProviderConfig", `Put "http://vault.vault:5432/v1/auth": dial tcp 10.96.0.8:5432: connect: connection refused`))
			c.apply("external-secrets.io/v1/ExternalSecret", "a/login", "", "spec: {secretStoreRef: {kind: ClusterSecretStore, name: vault}}, "+failing("SecretSyncedError", "could not get secret data from provider"))
			c.deployment("a/web", 1, waiting("CreateContainerConfigError", `secret "login" not found`))
			c.expect("stuck readiness_probe StatefulSet/vault/vault", "+ClusterSecretStore//vault", "+Deployment/a/web")
		},
	})
}

func TestNodesAndWhatRunsOnThem(t *testing.T) {
	scenarios(t, map[string]func(*cluster){
		"pods that still look alive on a lost node": func(c *cluster) {
			c.node("n0", "", "", "Unknown")
			c.workload("StatefulSet", "a/db", 1, lostWithNode, options{})
			c.service("a/db", "10.96.0.5")
			c.workload("Deployment", "a/web", 1, crashing(9, 1, "Error"), options{node: "n1"})
			c.log("a/web-0", true, refused)
			c.expect("stuck node_not_ready Node//n0", "+StatefulSet/a/db", "+Deployment/a/web")
		},
		"a CSI agent that is down on one node": func(c *cluster) {
			c.workload("DaemonSet", "kube-system/ebs-csi-node", 1, crashing(9, 137, "OOMKilled"), options{})
			c.deployment("a/web", 1, waiting("ContainerCreating", ""))
			c.event("Pod", "a/web-0", "FailedMount", `MountVolume.MountDevice failed for volume "pvc-1" : kubernetes.io/csi: attacher.MountDevice failed to create newCsiDriverClient: driver name ebs.csi.aws.com not found in the list of registered CSI drivers`, 9)
			c.expect("crashloop out_of_memory DaemonSet/kube-system/ebs-csi-node", "+Deployment/a/web")
		},
		"a CSI controller that is down": func(c *cluster) {
			c.crashes("kube-system/ebs-csi-controller", "fatal: NoCredentialProviders: no valid providers in chain")
			c.deployment("a/web", 1, waiting("ContainerCreating", ""))
			c.event("Pod", "a/web-0", "FailedAttachVolume", `AttachVolume.Attach failed for volume "pvc-1" : timed out waiting for external-attacher of ebs.csi.aws.com CSI driver to attach volume vol-1`, 9)
			c.expect("crashloop unauthorized Deployment/kube-system/ebs-csi-controller", "+Deployment/a/web")
		},
		"a device plugin that is down": func(c *cluster) {
			c.workload("DaemonSet", "gpu/nvidia-device-plugin", 1, crashing(9, 1, "Error"), options{})
			c.log("gpu/nvidia-device-plugin-0", true, "Failed to initialize NVML: Driver/library version mismatch")
			c.workload("Deployment", "a/train", 1, unschedulable("0/2 nodes are available: 2 Insufficient nvidia.com/gpu."), options{metadata: recent, container: `resources: {limits: {nvidia.com/gpu: "1"}}`})
			c.expect("crashloop version_mismatch DaemonSet/gpu/nvidia-device-plugin", "+Deployment/a/train")
		},
		"nodes that wait for their CNI agent to lift its taint": func(c *cluster) {
			for _, name := range []string{"n0", "n1"} {
				c.node(name, "", "taints: [{key: node.cilium.io/agent-not-ready, effect: NoSchedule}]", "True")
			}
			c.workload("DaemonSet", "kube-system/cilium", 2, crashing(9, 137, "OOMKilled"), options{})
			c.workload("Deployment", "a/web", 1, unschedulable("0/2 nodes are available: 2 node(s) had untolerated taint {node.cilium.io/agent-not-ready: }."), options{metadata: recent})
			c.expect("crashloop out_of_memory DaemonSet/kube-system/cilium", "+Deployment/a/web")
		},
		"nodes that wait for the cloud's controller": func(c *cluster) {
			for _, name := range []string{"n0", "n1"} {
				c.node(name, "", `taints: [{key: node.cloudprovider.kubernetes.io/uninitialized, value: "true", effect: NoSchedule}]`, "True")
			}
			c.crashes("kube-system/hcloud-cloud-controller-manager", "F0302 11:59:00.000000 1 main.go:1] unable to authenticate (unauthorized)")
			c.workload("Deployment", "kube-system/coredns", 1, unschedulable("0/2 nodes are available: 2 node(s) had untolerated taint {node.cloudprovider.kubernetes.io/uninitialized: true}."), options{metadata: recent})
			c.expect("crashloop unauthorized Deployment/kube-system/hcloud-cloud-controller-manager", "+Deployment/kube-system/coredns")
		},
		"several workloads that one taint keeps out": func(c *cluster) {
			for _, name := range []string{"n0", "n1"} {
				c.node(name, "", "taints: [{key: maintenance, effect: NoSchedule}]", "True")
			}
			for _, name := range []string{"a/web", "b/api"} {
				c.deployment(name, 1, unschedulable("0/2 nodes are available: 2 node(s) had untolerated taint {maintenance: }."))
			}
			c.expect("stuck placement_constraints Deployment/a/web", "maintenance", "+Deployment/b/api")
		},
		"a full cluster": func(c *cluster) {
			c.workload("Deployment", "a/old", 2, running, options{container: "resources: {requests: {cpu: 1900m}}"})
			for _, name := range []string{"a/web", "b/api"} {
				c.workload("Deployment", name, 1, unschedulable("0/2 nodes are available: 2 Insufficient cpu."), options{container: "resources: {requests: {cpu: 500m}}"})
			}
			c.workload("Deployment", "c/huge", 1, unschedulable("0/2 nodes are available: 2 Insufficient cpu."), options{container: `resources: {requests: {cpu: "500"}}`})
			c.expectEach("stuck insufficient_resources Deployment/a/web", "stuck insufficient_resources Deployment/c/huge")
		},
		"a budget holds up a node's deletion": func(c *cluster) {
			c.apply("Node", "n0", "deletionTimestamp: @50m, finalizers: [karpenter.sh/termination]", `spec: {taints: [{key: karpenter.sh/disrupted, effect: NoSchedule}]}, status: {conditions: [{type: Ready, status: "True"}]}`)
			c.apply("karpenter.sh/v1/NodeClaim", "pool-x", "deletionTimestamp: @50m, finalizers: [karpenter.sh/termination]", "status: {nodeName: n0}")
			c.deployment("a/web", 1, running)
			c.apply("policy/v1/PodDisruptionBudget", "a/web", "", "spec: {minAvailable: 1, selector: {matchLabels: {app: web}}}, status: {disruptionsAllowed: 0, expectedPods: 1, currentHealthy: 1, desiredHealthy: 1}")
			c.expect("stuck disruption_budget PodDisruptionBudget/a/web", "+Node//n0", "+NodeClaim//pool-x")
		},
		"a full disk on a node, and the pods that it ends": func(c *cluster) {
			c.apply("Node", "n0", "", `status: {conditions: [{type: Ready, status: "True"}, {type: DiskPressure, status: "True", lastTransitionTime: @40m}]}`)
			c.workload("Deployment", "a/web", 3, `phase: Failed, reason: Evicted, message: "The node was low on resource: ephemeral-storage.", conditions: [{type: Ready, status: "False", lastTransitionTime: @10m}]`, options{node: "n0"})
			c.expect("stuck evicted Node//n0", "DiskPressure", "+Deployment/a/web")
		},
		"machines that never became nodes": func(c *cluster) {
			c.apply("cluster.x-k8s.io/v1beta1/MachineDeployment", "c/pool", "", failing("WaitingForAvailableMachines", "Minimum availability requires 3 replicas, current 2 available"))
			c.apply("cluster.x-k8s.io/v1beta1/Machine", "c/pool-x", ownedBy("cluster.x-k8s.io/v1beta1", "MachineDeployment", "pool"), "spec: {infrastructureRef: {kind: AWSMachine, name: pool-x}}, "+failing("InstanceProvisionFailed", "0 of 2 completed"))
			c.apply("infrastructure.cluster.x-k8s.io/v1beta2/AWSMachine", "c/pool-x", ownedBy("cluster.x-k8s.io/v1beta1", "Machine", "pool-x"), failing("InstanceProvisionFailed", "failed to run instance: VcpuLimitExceeded: You have requested more vCPU capacity"))
			c.workload("Deployment", "a/web", 1, unschedulable("0/2 nodes are available: 2 Insufficient cpu."), options{metadata: recent})
			c.expect("stuck quota_exceeded AWSMachine/c/pool-x", "+MachineDeployment/c/pool", "+Deployment/a/web")
		},
	})
}

func TestObjectsThatPassTroubleOn(t *testing.T) {
	scenarios(t, map[string]func(*cluster){
		"a challenge, its certificate and the pod that mounts it": func(c *cluster) {
			const acme, certs = "acme.cert-manager.io/v1", "cert-manager.io/v1"
			c.apply(certs+"/Certificate", "a/site", "", "spec: {secretName: site-tls}, "+failing("DoesNotExist", "Issuing certificate as Secret does not exist"))
			c.apply(certs+"/CertificateRequest", "a/site-1", ownedBy(certs, "Certificate", "site"), failing("Pending", `Waiting on certificate issuance from order a/site-1-2: "pending"`))
			c.apply(acme+"/Order", "a/site-1-2", ownedBy(certs, "CertificateRequest", "site-1"), "status: {state: pending}")
			c.apply(acme+"/Challenge", "a/site-1-2-3", ownedBy(acme, "Order", "site-1-2"), `status: {state: pending, reason: "AccessDenied: User: arn:aws:sts::1:assumed-role/n is not authorized to perform: route53:ChangeResourceRecordSets"}`)
			c.deployment("a/web", 1, waiting("ContainerCreating", ""))
			c.event("Pod", "a/web-0", "FailedMount", `MountVolume.SetUp failed for volume "tls" : secret "site-tls" not found`, 9)
			c.expect("stuck forbidden Challenge/a/site-1-2-3", "+Certificate/a/site", "+Deployment/a/web")
		},
		"a chart's repository, the chart and its release": func(c *cluster) {
			const source = "source.toolkit.fluxcd.io/v1"
			c.apply(source+"/HelmRepository", "flux/charts", "", failing("Failed", "failed to fetch https://charts.example.com/index.yaml : 401 Unauthorized"))
			c.apply(source+"/HelmChart", "flux/a-web", "", "spec: {sourceRef: {kind: HelmRepository, name: charts}}, "+failing("NoSourceArtifact", "no artifact available for HelmRepository source 'charts'"))
			c.apply("helm.toolkit.fluxcd.io/v2/HelmRelease", "a/web", "", "spec: {chart: {spec: {sourceRef: {kind: HelmRepository, name: charts, namespace: flux}}}}, "+failing("SourceNotReady", "HelmChart 'flux/a-web' is not ready: does not have an artifact"))
			c.expect("stuck unauthorized HelmRepository/flux/charts", "+HelmRelease/a/web")
		},
		"a Secret that a failed hook should have made": func(c *cluster) {
			c.apply("batch/v1/Job", "a/ingress-admission-create", "creationTimestamp: @30m", `spec: {template: {spec: {containers: [{name: app, image: a, args: [create, --secret-name=ingress-admission]}]}}}, status: {active: 1}`)
			c.apply("Pod", "a/ingress-admission-create-x", ownedBy("batch/v1", "Job", "ingress-admission-create"), `spec: {nodeName: n0, containers: [{name: app, image: a}]}, status: {`+waiting("ErrImagePull", "failed to pull image a: not found")+"}")
			c.deployment("a/ingress", 1, waiting("ContainerCreating", ""))
			c.event("Pod", "a/ingress-0", "FailedMount", `MountVolume.SetUp failed for volume "tls" : secret "ingress-admission" not found`, 9)
			c.expect("stuck image_not_found Job/a/ingress-admission-create", "+Deployment/a/ingress")
		},
		"an init container waits for a migration that fails": func(c *cluster) {
			c.job("a/shop-migrate", "@55m", `failed: 1, conditions: [{type: Failed, status: "True", reason: BackoffLimitExceeded, lastTransitionTime: @40m}]`, `phase: Failed, containerStatuses: [{name: app, state: {terminated: {exitCode: 1}}}]`, false)
			c.log("a/shop-migrate-x", false, "ERROR: permission denied for schema public")
			c.crashes("a/shop-web", `FATAL ERROR: relation "orders" does not exist`)
			c.expect("crashloop forbidden Job/a/shop-migrate", "+Deployment/a/shop-web")
		},
		"an operator that is ready and may not list its own kind": func(c *cluster) {
			c.deployment("ops/widget-operator", 1, running)
			c.log("ops/widget-operator-0", false, strings.Repeat(`E0302 11:59:00.000000 1 reflector.go:1] widgets.example.com is forbidden: User "system:serviceaccount:ops:w" cannot list resource "widgets" in API group "example.com" at the cluster scope`+"\n", 5))
			c.apply("example.com/v1/Widget", "a/old", "", `status: {conditions: [{type: Ready, status: "True"}]}`)
			c.apply("example.com/v1/Widget", "a/thing", "creationTimestamp: @40m", "spec: {}")
			c.expect("stuck forbidden Deployment/ops/widget-operator", "+Widget/a/thing")
		},
		"an operator that was scaled to zero": func(c *cluster) {
			c.deployment("ops/widget-operator", 0, running)
			c.apply("example.com/v1/Widget", "a/old", "", `status: {conditions: [{type: Ready, status: "True"}]}`)
			c.apply("example.com/v1/Widget", "a/thing", "creationTimestamp: @40m", "spec: {}")
			c.apply("ConfigMap", "b/held", "deletionTimestamp: @40m, finalizers: [widget.example.com/cleanup]", "data: {}")
			c.expect("stuck finalizer Deployment/ops/widget-operator", "scaled to zero", "--replicas=1", "+Widget/a/thing", "+ConfigMap/b/held")
		},
		"a provisioner that was scaled to zero": func(c *cluster) {
			c.deployment("kube-system/ebs-csi-controller", 0, running)
			c.apply("storage.k8s.io/v1/StorageClass", "fast", "", "provisioner: ebs.csi.aws.com")
			c.apply("PersistentVolumeClaim", "a/data", "", "spec: {storageClassName: fast}, status: {phase: Pending}")
			c.expect("stuck volume_unbound Deployment/kube-system/ebs-csi-controller", "scaled to zero", "+PersistentVolumeClaim/a/data")
		},
		"an old operator at zero is not to blame while its successor runs, and short names fold like long ones": func(c *cluster) {
			c.deployment("ops/widget-operator", 0, running)
			c.deployment("ops/widget-operator-v2", 1, running)
			c.apply("example.com/v1/Widget", "a/old", "", `status: {conditions: [{type: Ready, status: "True"}]}`)
			c.apply("example.com/v1/Widget", "a/at", "creationTimestamp: @50m", "spec: {}")
			c.apply("example.com/v1/Widget", "b/it", "creationTimestamp: @40m", "spec: {}")
			c.expect("stuck no_controller Widget/a/at", "+Widget/b/it")
		},
		"a ready workload that complains, with nothing stuck": func(c *cluster) {
			for _, name := range []string{"a/web", "a/api"} {
				c.deployment(name, 1, running)
				c.log(name+"-0", false, strings.Repeat("ERROR dial tcp 192.0.2.9:80: i/o timeout\n", 5))
			}
			c.expectSilence()
		},
		"a claim that cannot grow": func(c *cluster) {
			c.apply("PersistentVolumeClaim", "a/data", "", "spec: {resources: {requests: {storage: 20Gi}}}, status: {phase: Bound, capacity: {storage: 10Gi}}")
			c.event("PersistentVolumeClaim", "a/data", "VolumeResizeFailed", `resize volume "pvc-1" failed: UnauthorizedOperation: not authorized to perform: ec2:ModifyVolume`, 9)
			c.expect("stuck forbidden PersistentVolumeClaim/a/data", "20Gi", "10Gi")
		},
		"an Ingress that has an address and can no longer be changed": func(c *cluster) {
			c.service("a/web", "10.96.0.5")
			c.deployment("a/web", 1, running)
			c.apply("networking.k8s.io/v1/Ingress", "a/web", "", "spec: {defaultBackend: {service: {name: web}}}, status: {loadBalancer: {ingress: [{hostname: lb.example.com}]}}")
			c.event("networking.k8s.io/v1/Ingress", "a/web", "FailedDeployModel", "Failed deploy model due to AccessDenied: not authorized to perform: elasticloadbalancing:AddTags", 19)
			c.expect("stuck forbidden Ingress/a/web", "AddTags")
		},
		"an Ingress that names a port which its Service lacks": func(c *cluster) {
			c.service("a/web", "10.96.0.5")
			c.deployment("a/web", 1, running)
			c.apply("networking.k8s.io/v1/Ingress", "a/web", "", "spec: {rules: [{http: {paths: [{backend: {service: {name: web, port: {name: http}}}}]}}]}, status: {loadBalancer: {ingress: [{ip: 192.0.2.1}]}}")
			c.expect("stuck no_endpoints Ingress/a/web", "http", "5432")
		},
		"a namespace, and a claim in it that a pod on a lost node holds": func(c *cluster) {
			c.node("n0", "", "", "Unknown")
			c.apply("Namespace", "a", "deletionTimestamp: @25m", "status: {phase: Terminating}")
			c.apply("PersistentVolumeClaim", "a/data", "deletionTimestamp: @25m, finalizers: [kubernetes.io/pvc-protection]", "status: {phase: Bound}")
			c.apply("Pod", "a/db-0", "deletionTimestamp: @24m", "spec: {nodeName: n0, containers: [{name: app, image: a}], volumes: [{name: d, persistentVolumeClaim: {claimName: data}}]}, status: {"+lostWithNode+"}")
			c.expect("stuck node_not_ready Node//n0", "+Namespace//a", "+PersistentVolumeClaim/a/data")
		},
		"a volume waits for its claim, which waits for a pod": func(c *cluster) {
			c.apply("PersistentVolume", "disk", "deletionTimestamp: @25m, finalizers: [kubernetes.io/pv-protection]", "spec: {claimRef: {namespace: a, name: data}}, status: {phase: Bound}")
			c.apply("PersistentVolumeClaim", "a/data", "deletionTimestamp: @25m, finalizers: [kubernetes.io/pvc-protection]", "spec: {volumeName: disk}, status: {phase: Bound}")
			c.workload("Deployment", "a/web", 1, running, options{spec: "volumes: [{name: d, persistentVolumeClaim: {claimName: data}}]"})
			c.expect("stuck finalizer PersistentVolumeClaim/a/data", "web-0", "+PersistentVolume//disk")
		},
		"a CRD waits for its last object": func(c *cluster) {
			c.apply("apiextensions.k8s.io/v1/CustomResourceDefinition", "widgets.example.com", "deletionTimestamp: @50m, finalizers: [customresourcecleanup.apiextensions.k8s.io]", "spec: {group: example.com, names: {kind: Widget}}")
			c.apply("example.com/v1/Widget", "a/thing", "deletionTimestamp: @50m, finalizers: [example.com/cleanup]", "spec: {}")
			c.expect("stuck finalizer Widget/a/thing", "+CustomResourceDefinition//widgets.example.com")
		},
		"an operator that crashes for want of a CRD is not its neighbour's fault": func(c *cluster) {
			c.crashes("ops/widget-operator", `fatal: no matches for kind "Widget" in version "example.com/v1"`)
			c.crashes("ops/other", "fatal: DATABASE_URL is not set")
			c.expectEach("crashloop api_missing Deployment/ops/widget-operator", "crashloop bad_config Deployment/ops/other")
		},
	})
}
