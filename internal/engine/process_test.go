package engine_test

import (
	"fmt"
	"strings"
	"testing"
)

// job makes a Job of some age with one pod. Its owner, if any, is the CronJob a/nightly.
func (c *cluster) job(name, age, jobStatus, podStatus string, owned bool) {
	c.t.Helper()
	short, owner := refOf("", name).Name, ""
	if owned {
		owner = ", ownerReferences: [{apiVersion: batch/v1, kind: CronJob, name: nightly, controller: true}]"
	}
	c.apply("batch/v1/Job", name, "creationTimestamp: "+age+owner, "spec: {}, status: {startTime: "+age+", "+jobStatus+"}")
	if podStatus != "" {
		c.apply("Pod", name+"-x", fmt.Sprintf("creationTimestamp: %s, ownerReferences: [{apiVersion: batch/v1, kind: Job, name: %s, controller: true}]", age, short),
			"spec: {nodeName: n0, restartPolicy: Never, containers: [{name: app, image: a, args: ["+short+"]}, {name: proxy, image: b}]}, status: {"+podStatus+"}")
	}
}

func besideSidecar(code int) string {
	return notReady("@50m", fmt.Sprintf(`state: {terminated: {exitCode: %d, startedAt: @55m, finishedAt: @50m}}}, {name: proxy, ready: true, state: {running: {startedAt: @55m}}`, code))
}

const unready = `state: {running: {startedAt: @30m}}`

func TestWhyAProcessEnds(t *testing.T) {
	scenarios(t, map[string]func(*cluster){
		"a segmentation fault outweighs the error before it": func(c *cluster) {
			c.deployment("a/web", 1, crashing(9, 139, "Error"))
			c.log("a/web-0", true, "INFO up\nERROR dial tcp 10.0.0.9:80: connect: connection refused")
			c.expect("crashloop panic Deployment/a/web", "SIGSEGV")
		},
		"the node's architecture is named": func(c *cluster) {
			c.node("n0", "kubernetes.io/arch: arm64", "", "True")
			c.crashes("a/web", "exec /app/server: exec format error")
			c.expect("crashloop wrong_architecture Deployment/a/web", "arm64")
		},
		"who holds a port on the host": func(c *cluster) {
			onHost := options{spec: "hostNetwork: true", container: "ports: [{containerPort: 9100, hostPort: 9100}]"}
			c.workload("DaemonSet", "old/exporter", 1, running, onHost)
			c.workload("DaemonSet", "a/metrics", 1, crashing(9, 1, "Error"), options{spec: "hostNetwork: true"})
			c.log("a/metrics-0", true, "listen tcp :9100: bind: address already in use")
			c.expect("crashloop port_in_use DaemonSet/a/metrics", "exporter", "hostNetwork")
		},
		"a heap larger than the limit": func(c *cluster) {
			c.workload("Deployment", "a/web", 1, crashing(9, 137, "OOMKilled"), options{container: `env: [{name: JAVA_OPTS, value: "-Xms1g -Xmx2g"}], resources: {limits: {memory: 1Gi}}`})
			c.expect("crashloop out_of_memory Deployment/a/web", "-Xmx2g")
		},
		"a pod that runs as the default ServiceAccount": func(c *cluster) {
			c.apply("ServiceAccount", "a/web", "", "")
			c.crashes("a/web", `fatal: pods is forbidden: User "system:serviceaccount:a:default" cannot list resource "pods" in API group "" in the namespace "a"`)
			c.expect("crashloop forbidden Deployment/a/web", "serviceAccountName")
		},
		"a ConfigMap that was written just before, in a snapshot": func(c *cluster) {
			c.apply("ConfigMap", "a/settings", `managedFields: [{manager: kubectl-edit, operation: Update, time: @27m, fieldsV1: {"f:data": {"f:a": {}}}}]`, "data: {a: b}")
			c.workload("Deployment", "a/web", 1, crashing(9, 1, "Error"), options{spec: "volumes: [{name: conf, configMap: {name: settings}}]"})
			c.log("a/web-0", true, "fatal: yaml: line 3: did not find expected key")
			c.expect("crashloop bad_config Deployment/a/web", "kubectl-edit", "ConfigMap a/settings")
		},
		"a StatefulSet keeps its broken pod after the template was mended": func(c *cluster) {
			c.apply("apps/v1/StatefulSet", "a/db", "", `spec: {replicas: 1, template: {spec: {containers: [{name: app, image: "db:2"}]}}}, status: {replicas: 1, updateRevision: db-new}`)
			c.pod("StatefulSet", "a/db", 0, waiting("ImagePullBackOff", `Back-off pulling image "db:9": db:9: not found`), options{})
			c.expect("stuck image_not_found StatefulSet/a/db", "delete pod db-0")
		},
		"a process does not have a spec": func(c *cluster) {
			c.crashes("a/web", "ERROR validation failed: workers must be positive")
			c.expect("crashloop bad_config Deployment/a/web")
		},
		"a probe whose password is wrong": func(c *cluster) {
			c.workload("StatefulSet", "a/db", 1, killed(0, "@62s"), options{container: `livenessProbe: {exec: {command: [mysqladmin, status]}}`})
			c.event("Pod", "a/db-0", "Killing", "Container app failed liveness probe, will be restarted", 6)
			c.event("Pod", "a/db-0", "Unhealthy", "Liveness probe failed: error: 'Access denied for user 'root'@'localhost' (using password: YES)'", 20)
			c.expect("crashloop liveness_probe StatefulSet/a/db", "its command fails, as the server rejects the password")
		},
		"a probe that times out on a throttled container": func(c *cluster) {
			c.workload("Deployment", "a/web", 1, killed(137, "@9m"), options{container: probed + `, resources: {limits: {cpu: 100m}}`})
			c.event("Pod", "a/web-0", "Unhealthy", `Liveness probe failed: Get "http://10.0.0.4:8080/live": context deadline exceeded (Client.Timeout exceeded while awaiting headers)`, 20)
			c.expect("crashloop liveness_probe Deployment/a/web", "timeout of 1 s", "100m")
		},
		"an error while it shuts down is not why the probe killed it": func(c *cluster) {
			c.workload("Deployment", "a/web", 1, killed(1, "@32s"), options{container: probed})
			c.event("Pod", "a/web-0", "Killing", "Container app failed liveness probe, will be restarted", 6)
			c.log("a/web-0", true, "INFO loading the model\nINFO received SIGTERM, shutting down\nERROR deregister: dial tcp 10.0.0.9:8500: connect: connection refused")
			c.expect("crashloop liveness_probe Deployment/a/web")
		},
		"a worker that retires itself every hour": func(c *cluster) {
			c.deployment("a/worker", 1, `phase: Running, conditions: [{type: Ready, status: "True"}], containerStatuses: [{name: app, ready: true, restartCount: 4, state: {running: {startedAt: @10m}},
				lastState: {terminated: {exitCode: 0, reason: Completed, startedAt: @50m, finishedAt: @10m}}}]`)
			c.expectSilence()
		},
	})
}

func TestPodsThatAreNotReady(t *testing.T) {
	scenarios(t, map[string]func(*cluster){
		"a standby that waits for the lease": func(c *cluster) {
			c.deployment("a/web", 2, running)
			c.pod("Deployment", "a/web", 1, notReady("@30m", unready), options{})
			c.log("a/web-1", false, "I0302 11:30:00.000000 1 leaderelection.go:250] attempting to acquire leader lease a/web...")
			c.expectSilence()
		},
		"a startup probe on the wrong path": func(c *cluster) {
			c.workload("Deployment", "a/web", 1, notReady("@30m", unready), options{container: `startupProbe: {httpGet: {port: 80, path: /up}, failureThreshold: 1000}`})
			c.event("Pod", "a/web-0", "Unhealthy", "Startup probe failed: HTTP probe failed with statuscode: 404", 170)
			c.expect("stuck readiness_probe Deployment/a/web", "/up answers 404")
		},
		"an init container waits for a Service that does not exist": func(c *cluster) {
			c.service("a/postgresql", "10.96.0.5")
			c.workload("Deployment", "a/web", 1, `phase: Pending, initContainerStatuses: [{name: wait, `+unready+`}], containerStatuses: [{name: app, state: {waiting: {reason: PodInitializing}}}]`,
				options{spec: `initContainers: [{name: wait, image: busybox, command: [sh, -c, "until nc -z postgres 5432; do sleep 2; done"]}]`})
			c.logOf("a/web-0", "wait", strings.Repeat("nc: bad address 'postgres'\n", 9))
			c.expect("stuck dns_not_found Deployment/a/web", "postgresql")
		},
		"a sealed Vault": func(c *cluster) {
			c.workload("StatefulSet", "a/vault", 1, notReady("@30m", unready), options{container: `readinessProbe: {exec: {command: [vault, status]}}`})
			c.event("Pod", "a/vault-0", "Unhealthy", "Readiness probe failed: Key Value\n--- -----\nInitialized true\nSealed true", 170)
			c.expect("stuck readiness_probe StatefulSet/a/vault", "unseal")
		},
		"a scheduling gate that nobody lifts": func(c *cluster) {
			c.workload("Deployment", "a/web", 1, `phase: Pending, conditions: [{type: PodScheduled, status: "False", reason: SchedulingGated}]`, options{spec: "schedulingGates: [{name: example.com/approval}]"})
			c.expect("stuck no_controller Deployment/a/web", "example.com/approval")
		},
		"a pod that waits in Kueue's queue": func(c *cluster) {
			c.workload("Deployment", "a/web", 1, `phase: Pending, conditions: [{type: PodScheduled, status: "False", reason: SchedulingGated}]`, options{spec: "schedulingGates: [{name: kueue.x-k8s.io/admission}]"})
			c.expectSilence()
		},
		"a full node that the volume rules out anyway": func(c *cluster) {
			c.apply("PersistentVolume", "disk", "", `spec: {nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: zone, operator: In, values: [c]}]}]}}}, status: {phase: Bound}`)
			c.apply("PersistentVolumeClaim", "a/data", "", "spec: {volumeName: disk}, status: {phase: Bound}")
			c.workload("StatefulSet", "a/db", 1, unschedulable("0/2 nodes are available: 1 Insufficient cpu, 1 node(s) had volume node affinity conflict."), options{spec: "volumes: [{name: d, persistentVolumeClaim: {claimName: data}}]"})
			c.expect("stuck placement_constraints StatefulSet/a/db", "zone=c")
		},
		"nodes at their limit of pods": func(c *cluster) {
			for _, name := range []string{"n0", "n1"} {
				c.apply("Node", name, "", `status: {allocatable: {pods: "2"}, conditions: [{type: Ready, status: "True"}]}`)
			}
			c.deployment("a/old", 4, running)
			c.deployment("a/web", 1, unschedulable("0/2 nodes are available: 2 Too many pods."))
			c.expect("stuck insufficient_resources Deployment/a/web", "2 of the 2 pods")
		},
		"a runtime class that the node lacks": func(c *cluster) {
			c.deployment("a/web", 1, waiting("ContainerCreating", ""))
			c.event("Pod", "a/web-0", "FailedCreatePodSandBox", `Failed to create pod sandbox: rpc error: code = Unknown desc = failed to get sandbox runtime: no runtime for "nvidia" is configured`, 40)
			c.expect("stuck missing_reference Deployment/a/web", "nvidia")
		},
		"a sandbox whose pause image cannot be fetched": func(c *cluster) {
			c.deployment("a/web", 1, waiting("ContainerCreating", ""))
			c.event("Pod", "a/web-0", "FailedCreatePodSandBox", `Failed to create pod sandbox: failed to get sandbox image "registry.k8s.io/pause:3.9": failed to pull image: Head "https://registry.k8s.io/v2/pause/manifests/3.9": dial tcp 192.0.2.4:443: i/o timeout`, 40)
			c.expect("timeout connect_timeout Deployment/a/web", "registry.k8s.io", "sandbox")
		},
		"a mount that fails for want of a file is the volume's fault": func(c *cluster) {
			c.deployment("a/web", 1, waiting("ContainerCreating", ""))
			c.event("Pod", "a/web-0", "FailedAttachVolume", `AttachVolume.Attach failed for volume "pvc-1" : timed out waiting for external-attacher of disk.csi.example.com CSI driver to attach volume vol-1`, 9)
			c.expect("timeout volume_attach Deployment/a/web", "pvc-1")
		},
		"a kubelet that refuses pods over a host port": func(c *cluster) {
			c.apply("Pod", "a/probe", "creationTimestamp: @5m", `spec: {nodeName: n0, containers: [{name: app, image: a}]}, status: {phase: Failed, reason: NodePorts, message: "Pod was rejected: Predicate NodePorts failed"}`)
			c.expect("stuck placement_constraints Pod/a/probe", "NodePorts")
		},
	})
}

func TestJobsThatDoNotFinish(t *testing.T) {
	const complete = `succeeded: 1, completionTime: %s, conditions: [{type: Complete, status: "True"}]`
	scenarios(t, map[string]func(*cluster){
		"a sidecar keeps a finished Job open": func(c *cluster) {
			c.job("a/sync", "@55m", "active: 1", besideSidecar(0), false)
			c.expect("stuck no_progress Job/a/sync", "proxy", "restartPolicy: Always")
		},
		"a sidecar hides that the Job has failed": func(c *cluster) {
			c.job("a/sync", "@55m", "active: 1", besideSidecar(1), false)
			c.log("a/sync-x", false, "fatal: DATABASE_URL is not set")
			c.expect("crashloop bad_config Job/a/sync", "DATABASE_URL", "proxy")
		},
		"a run that hangs holds up the next ones": func(c *cluster) {
			c.apply("batch/v1/CronJob", "a/nightly", "", `spec: {schedule: "*/15 * * * *", concurrencyPolicy: Forbid}, status: {active: [{name: nightly-3}]}`)
			c.job("a/nightly-1", "@150m", fmt.Sprintf(complete, "@148m"), "", true)
			c.job("a/nightly-2", "@135m", fmt.Sprintf(complete, "@133m"), "", true)
			c.job("a/nightly-3", "@120m", "active: 1", running, true)
			c.expect("stuck no_progress CronJob/a/nightly", "2 min", "2 h", "Forbid")
		},
		"a run that is as long as the others": func(c *cluster) {
			c.apply("batch/v1/CronJob", "a/nightly", "", `spec: {schedule: "0 * * * *"}, status: {active: [{name: nightly-2}]}`)
			c.job("a/nightly-1", "@110m", fmt.Sprintf(complete, "@65m"), "", true)
			c.job("a/nightly-2", "@50m", "active: 1", running, true)
			c.expectSilence()
		},
		"a Job that only repeats an error": func(c *cluster) {
			c.job("a/sync", "@55m", "active: 1", running, false)
			c.log("a/sync-x", false, strings.Repeat("ERROR dial tcp 192.0.2.9:5432: i/o timeout, retrying\n", 8))
			c.expect("timeout connect_timeout Job/a/sync", "192.0.2.9")
		},
		"a CronJob that has given up on its schedule": func(c *cluster) {
			c.apply("batch/v1/CronJob", "a/nightly", "", `spec: {schedule: "* * * * *", startingDeadlineSeconds: 5}, status: {lastScheduleTime: @3h}`)
			c.event("batch/v1/CronJob", "a/nightly", "MissSchedule", "Missed scheduled time to start a job: Mon, 02 Mar 2026 11:59:00 +0000", 25)
			c.expect("timeout deadline_exceeded CronJob/a/nightly", "startingDeadlineSeconds")
		},
		"a CronJob with a time zone that does not exist": func(c *cluster) {
			c.apply("batch/v1/CronJob", "a/nightly", "", `spec: {schedule: "0 1 * * *", timeZone: Mars/Olympus}, status: {}`)
			c.event("batch/v1/CronJob", "a/nightly", "UnknownTimeZone", `invalid timeZone: "Mars/Olympus": unknown time zone Mars/Olympus`, 1)
			c.expect("stuck invalid_spec CronJob/a/nightly", "Mars/Olympus")
		},
	})
}
