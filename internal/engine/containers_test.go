package engine_test

import (
	"fmt"
	"strings"
	"testing"
)

func TestAContainersOwnRestartPolicy(t *testing.T) {
	const (
		never      = "restartPolicy: Never"
		restartAll = never + ", restartPolicyRules: [{action: RestartAllContainers, exitCodes: {operator: NotIn, values: [0]}}]"
		stopped    = "restartCount: 8, state: {waiting: {reason: RestartingAllContainers}}, lastState: {terminated: {exitCode: 137, reason: RestartingAllContainers, message: The container is removed}}"
	)
	lone := func(c *cluster, containers, status string) {
		c.apply("Pod", "a/task", "", "spec: {nodeName: n0, restartPolicy: Never, containers: ["+containers+"]}, status: {"+status+"}")
	}
	scenarios(t, map[string]func(*cluster){
		"a rule restarts it in a pod that never restarts": func(c *cluster) {
			lone(c, "{name: app, "+never+", restartPolicyRules: [{action: Restart, exitCodes: {operator: In, values: [139]}}]}", crashing(9, 139, "Error"))
			c.expect("crashloop panic Pod/a/task", "restarted 9 times")
		},
		"the container that restarts all the others": func(c *cluster) {
			lone(c, "{name: app, restartPolicy: Always}, {name: watcher, "+restartAll+"}",
				notReady("@1m", stopped+"}, {name: watcher, restartCount: 8, state: {waiting: {reason: RestartingAllContainers}}, lastState: {terminated: {exitCode: 127, finishedAt: @3s}}"))
			c.expect("crashloop bad_command Pod/a/task", "container watcher", "RestartAllContainers")
		},
		"the 137 of such a restart is no kill for memory": func(c *cluster) {
			lone(c, "{name: app, resources: {limits: {memory: 1Gi}}, "+restartAll+"}", notReady("@1m", stopped))
			c.expect("crashloop unknown Pod/a/task", "RestartAllContainers")
			c.neverSays("is removed")
		},
		"the log says why, though the kubelet has written over the exit": func(c *cluster) {
			lone(c, "{name: peer}, {name: app, "+restartAll+"}", notReady("@1m", stopped+"}, {name: peer, "+stopped))
			c.log("a/task", true, "FATAL SHARD_COUNT is not set")
			c.expect("crashloop bad_config Pod/a/task", "container app", "SHARD_COUNT")
		},
		"restarted as a whole long ago": func(c *cluster) {
			lone(c, "{name: app, "+restartAll+"}", strings.Replace(running, "ready: true", "ready: true, restartCount: 5, lastState: {terminated: {exitCode: 137, reason: RestartingAllContainers}}", 1))
			c.expectSilence()
		},
		"a container that stays down keeps its pod unready": func(c *cluster) {
			c.workload("Deployment", "a/web", 1, notReady("@9m", "state: {terminated: {exitCode: 137, reason: OOMKilled, finishedAt: @9m}}"), options{container: never})
			c.expect("crashloop out_of_memory Deployment/a/web", "restartPolicy Never")
		},
		"each pod fails and is replaced": func(c *cluster) {
			c.workload("Deployment", "a/web", 3, finished(127, "Error", "@2m"), options{container: never})
			c.expect("crashloop bad_command Deployment/a/web", "3 pods failed")
		},
	})
}

func TestWhatAProbeSays(t *testing.T) {
	unready := func(probe, message, log string, words ...string) func(*cluster) {
		return func(c *cluster) {
			c.workload("Deployment", "a/web", 1, notReady("@30m", "state: {running: {startedAt: @30m}}"), options{container: "readinessProbe: {" + probe + "}"})
			c.event("Pod", "a/web-0", "Unhealthy", "Readiness probe "+message, 170)
			c.log("a/web-0", false, log)
			c.expect("stuck readiness_probe Deployment/a/web", words...)
			c.neverSays("timeoutSeconds")
		}
	}
	const (
		grpc      = "grpc: {port: 7000, service: orders}"
		unreached = `failed: timeout: failed to connect service "10.1.0.4:7000" within 1s: context deadline exceeded`
		timedOut  = `Liveness probe failed: Get "http://10.1.0.4:8080/live": context deadline exceeded`
	)
	throttled := func(c *cluster) {
		c.workload("Deployment", "a/web", 1, killed(137, "@62s"), options{container: probed + ", resources: {limits: {cpu: 20m}}"})
		c.event("Pod", "a/web-0", "Unhealthy", timedOut, 20)
	}
	scenarios(t, map[string]func(*cluster){
		"gRPC on another port":        unready(grpc, unreached, "serving on :7443", "calls port 7000 and the program listens on 7443"),
		"gRPC that does not connect":  unready(grpc, unreached, "ready", "no gRPC connection on port 7000", "TLS"),
		"gRPC through a command":      unready("exec: {command: [grpc_health_probe]}", unreached, "serving on :7443", "listens on 7443"),
		"an unknown gRPC service":     unready(grpc, "failed: error: health rpc probe failed: rpc error: code = NotFound desc = unknown service", "ready", "gRPC service orders"),
		"gRPC that is not serving":    unready(grpc, `failed: service unhealthy (responded with "NOT_SERVING")`, "ready", "answers NOT_SERVING"),
		"a port's name that none has": unready("httpGet: {port: admin}", `errored: strconv.Atoi: parsing "admin": invalid syntax`, "ready", "no port named admin"),
		"nothing but timeouts is no slow start": func(c *cluster) {
			throttled(c)
			c.expect("crashloop liveness_probe Deployment/a/web", "Raise its CPU limit above 20m")
			c.neverSays("before it has started")
		},
		"timeouts after refusals are one": func(c *cluster) {
			throttled(c)
			c.event("Pod", "a/web-0", "Unhealthy", "Liveness probe failed: dial tcp 10.1.0.4:8080: connect: connection refused", 9)
			c.expect("crashloop liveness_probe Deployment/a/web", "before it has started")
		},
		"a start within its probe's time, past the rollout's": func(c *cluster) {
			c.workload("Deployment", "a/web", 1, notReady("@1m", "state: {running: {startedAt: @1m}}"), options{container: "startupProbe: {tcpSocket: {port: 80}, failureThreshold: 60}"})
			c.event("Pod", "a/web-0", "Unhealthy", "Startup probe failed: dial tcp 10.1.0.4:80: connect: connection refused", 6)
			c.log("a/web-0", false, "loading")
			c.apply("apps/v1/Deployment", "a/web", "", `spec: {replicas: 1}, status: {replicas: 1, conditions: [{type: Progressing, status: "False", reason: ProgressDeadlineExceeded, lastTransitionTime: @1m}]}`)
			c.expect("timeout deadline_exceeded Deployment/a/web")
			c.neverSays("readiness probe")
		},
	})
}

func TestFilesOfAContainer(t *testing.T) {
	const conf = "volumes: [{name: conf, configMap: {name: site}}]"
	startError := func(message string) string {
		return strings.Replace(crashing(9, 128, "StartError"), "exitCode:", fmt.Sprintf("message: %q, exitCode:", message), 1)
	}
	mounted := func(subPath string) options {
		return options{container: "volumeMounts: [{name: conf, mountPath: /etc/site.toml, subPath: " + subPath + "}]", spec: conf}
	}
	scripts := options{container: "volumeMounts: [{name: conf, mountPath: /hooks}]", spec: conf}
	scenarios(t, map[string]func(*cluster){
		"a script from a ConfigMap as the command": func(c *cluster) {
			c.workload("Deployment", "a/web", 1, startError(`exec: "/hooks/go.sh": permission denied: unknown`), scripts)
			c.expect("crashloop permission_denied Deployment/a/web", "/hooks/go.sh is not executable", "defaultMode to 0755 on the volume conf")
		},
		"the same through a shell": func(c *cluster) {
			c.workload("Deployment", "a/web", 1, crashing(9, 126, "Error"), scripts)
			c.log("a/web-0", true, "sh: 1: /hooks/go.sh: Permission denied")
			c.expect("crashloop permission_denied Deployment/a/web", "/hooks/go.sh is not executable", "defaultMode")
			c.neverSays("writable")
		},
		"the same in a hook, whose event says nothing": func(c *cluster) {
			c.workload("Deployment", "a/web", 1, strings.Replace(crashing(9, 137, "Error"), "CrashLoopBackOff",
				`PostStartHookError, message: "command '/hooks/go.sh' exited with 126: sh: /hooks/go.sh: Permission denied"`, 1), scripts)
			c.event("Pod", "a/web-0", "FailedPostStartHook", "PostStartHook failed", 9)
			c.expect("crashloop permission_denied Deployment/a/web", "postStart hook fails, as /hooks/go.sh is not executable", "defaultMode")
		},
		"a subPath that is no key, over a file": func(c *cluster) {
			c.apply("ConfigMap", "a/site", "", "data: {site.toml: x}")
			c.workload("Deployment", "a/web", 1, startError(`error mounting "/var/lib/kubelet/x" to rootfs at "/etc/site.toml": not a directory`), mounted("site.tml"))
			c.expect("crashloop bad_config Deployment/a/web", "subPath site.tml is no file of ConfigMap site", "holds site.toml")
		},
		"a subPath that is no key, where the image has no file": func(c *cluster) {
			c.apply("ConfigMap", "a/site", "", "data: {site.toml: x}")
			c.workload("Deployment", "a/web", 1, crashing(9, 1, "Error"), mounted("site.tml"))
			c.log("a/web-0", true, "FATAL read /etc/site.toml: is a directory")
			c.expect("crashloop bad_config Deployment/a/web", "subPath site.tml")
		},
		"a subPath that is right": func(c *cluster) {
			c.apply("ConfigMap", "a/site", "", "data: {site.toml: x}")
			c.workload("Deployment", "a/web", 1, crashing(9, 1, "Error"), mounted("site.toml"))
			c.log("a/web-0", true, "FATAL /etc/site.toml: toml: line 3: expected a value")
			c.neverSays("subPath")
		},
		"a subPath that is right, and not in its shortest form": func(c *cluster) {
			c.apply("ConfigMap", "a/site", "", "data: {site.toml: x}")
			c.workload("Deployment", "a/web", 1, crashing(9, 1, "Error"), mounted("./site.toml"))
			c.log("a/web-0", true, "FATAL /etc/site.toml: toml: line 3: expected a value")
			c.neverSays("subPath")
		},
		"data of another owner": func(c *cluster) {
			c.crashes("a/web", `FATAL:  data directory "/srv/pg" has wrong ownership`)
			c.expect("crashloop permission_denied Deployment/a/web", "chown")
		},
		"the setting that the next line names": func(c *cluster) {
			c.crashes("a/web", "[ERROR] [Entrypoint]: Database is uninitialized and password option is not specified\n\tYou need to specify one of MARIADB_ROOT_PASSWORD and others")
			c.expect("crashloop bad_config Deployment/a/web", "MARIADB_ROOT_PASSWORD")
		},
		"a migration that fails is not one that has not run": func(c *cluster) {
			c.crashes("a/web", `psql:/sql/V7_tax.sql:4: ERROR:  column "rate" does not exist`)
			c.expect("crashloop version_mismatch Deployment/a/web", "its migration V7_tax.sql fails")
			c.neverSays("Run the migrations")
		},
		"a subresource is checked with its flag": func(c *cluster) {
			c.crashes("a/web", `FATAL User "ci" cannot create resource "pods/exec" in API group "" in the namespace "a"`)
			c.expect("crashloop forbidden Deployment/a/web", "can-i create pods --subresource exec")
		},
	})
}

func TestAnErrorInPlaceOfALog(t *testing.T) {
	all := map[string]func(*cluster){
		"after the program's own lines": func(c *cluster) {
			c.crashes("a/web", "FATAL listen tcp :80: bind: address already in use\nunexpected stream type \"\"\n")
			c.expect("crashloop port_in_use Deployment/a/web")
		},
	}
	for _, reply := range []string{
		"unable to retrieve container logs for cri-o://1",
		`failed to try resolving symlinks in path "/var/log/pods/a_web-0_1/app/3.log": lstat /var/log/pods/a_web-0_1/app/3.log: no such file or directory`,
		`failed to open log file "/var/log/pods/a_web-0_1/app/3.log": open /var/log/pods/a_web-0_1/app/3.log: permission denied`,
		`rpc error: code = NotFound desc = an error occurred when try to find container "1": not found`,
		`Error from server (BadRequest): previous terminated container "app" in pod "web-0" not found`,
		`Error from server: Get "https://192.0.2.1:10250/containerLogs/a/web-0/app": dial tcp 192.0.2.1:10250: i/o timeout`,
	} {
		all[reply[:30]] = func(c *cluster) {
			c.crashes("a/web", reply+"\n")
			c.expect("crashloop unknown Deployment/a/web", "nothing that was seen says why")
		}
	}
	scenarios(t, all)
}
