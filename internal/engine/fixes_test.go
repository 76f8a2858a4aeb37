package engine_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/phrase"
)

// expectFix checks the command of the first step, and words that the steps must have.
func (c *cluster) expectFix(command string, words ...string) {
	c.t.Helper()
	all := c.report().Diagnoses
	require.NotEmpty(c.t, all)
	first := all[0].Actions[0]
	assert.Equal(c.t, command, phrase.CommandLine(first.Command), all[0].NextSteps)
	assert.Equal(c.t, command != "", first.Changes())
	for _, word := range words {
		assert.Contains(c.t, strings.Join(all[0].NextSteps, " "), word)
	}
}

// rollout has revision 4 of shop/api serve, and revision 5 fail. The failing one is the older object, as after an earlier rollback.
func (c *cluster) rollout(metadata, before, after, status string) {
	c.apply("apps/v1/Deployment", "shop/api", metadata, fmt.Sprintf("spec: {replicas: 1, template: {spec: {containers: [{name: app, %s}]}}}, status: {replicas: 2, readyReplicas: 1}", after))
	for i, r := range []struct{ container, status, age string }{{before, running, "@2h"}, {after, status, "@3h"}} {
		name, spec := fmt.Sprint("api-r", 4+i), fmt.Sprintf("containers: [{name: app, %s}]", r.container)
		c.apply("apps/v1/ReplicaSet", "shop/"+name, fmt.Sprintf(`creationTimestamp: %s, annotations: {deployment.kubernetes.io/revision: "%d"},
			ownerReferences: [{apiVersion: apps/v1, kind: Deployment, name: api, controller: true}]`, r.age, 4+i), "spec: {replicas: 1, template: {spec: {"+spec+"}}}")
		c.apply("Pod", "shop/"+name+"-0", "ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: "+name+", controller: true}]",
			"spec: {nodeName: n0, "+spec+"}, status: {"+r.status+"}")
	}
}

var pullFails = waiting("ErrImagePull", `failed to pull "api:2": manifest unknown`)

const undoAPI = "kubectl -n shop rollout undo deployment/api --to-revision=4"

func TestARolloutIsUndoneOnlyIfItCanHaveBroughtTheFault(t *testing.T) {
	scenarios(t, map[string]func(*cluster){
		"a new image that cannot be pulled": func(c *cluster) {
			c.rollout("", `image: "api:1"`, `image: "api:2"`, pullFails)
			c.expectFix(undoAPI, "changed its image")
		},
		"the same image, with another variable": func(c *cluster) {
			c.rollout("", `image: "api:2"`, `image: "api:2", env: [{name: MODE, value: fast}]`, pullFails)
			assert.NotContains(c.t, strings.Join(c.report().Diagnoses[0].NextSteps, " "), "undo")
		},
	})
}

func TestAFixSaysWhereTheChangeBelongs(t *testing.T) {
	const release = "annotations: {meta.helm.sh/release-name: store, meta.helm.sh/release-namespace: shop}, "
	all := map[string]func(*cluster){}
	for metadata, want := range map[string][]string{
		release + "managedFields: [{manager: helm, time: @30m}]":                                     {"helm rollback store -n shop", "whole last upgrade"},
		release + "managedFields: [{manager: helm, time: @2h}, {manager: kubectl-set, time: @30m}]":  {undoAPI, "values of Helm release store"},
		"annotations: {argocd.argoproj.io/tracking-id: \"store:apps/Deployment:shop/api\"}":          {"", "in the source of store, since Argo CD"},
		"ownerReferences: [{apiVersion: example.com/v1, kind: Store, name: main, controller: true}]": {"", "Make this change in Store shop/main"},
	} {
		all[want[1]] = func(c *cluster) {
			c.rollout(metadata, `image: "api:1"`, `image: "api:2"`, pullFails)
			c.expectFix(want[0], want[1])
		}
	}
	scenarios(t, all)
}

func TestAMechanicalFixIsPrintedWhole(t *testing.T) {
	scenarios(t, map[string]func(*cluster){
		"a targetPort": func(c *cluster) {
			c.shop()
			c.dbPorts("", "{name: admin, port: 81, targetPort: 5432}, {name: sql, port: 5432, targetPort: 5433}")
			c.complains("shop/api-0", refusedByDB)
			c.expectFix(`kubectl -n shop patch service/db --type=json -p '[{"op":"add","path":"/spec/ports/1/targetPort","value":5432}]'`, "from 5433 to 5432")
		},
		"a pod that is older than its Secret's last change": func(c *cluster) {
			c.shop()
			c.workload("Deployment", "shop/api", 1, running, options{container: "env: [{name: DB_PASSWORD, valueFrom: {secretKeyRef: {name: login, key: password}}}]"})
			c.apply("Secret", "shop/login", "managedFields: [{manager: kubectl, time: @2m}]", "data: {password: c2VjcmV0}")
			c.complains("shop/api-0", `ERROR FATAL: password authentication failed for user "shop"`)
			c.expectFix("kubectl -n shop rollout restart deployment/api", "Secret login")
		},
		"a selector": func(c *cluster) {
			c.shop()
			c.apply("Service", "shop/db", "", "spec: {clusterIP: 10.96.0.5, selector: {app: dbs}, ports: [{port: 5432}]}")
			c.expectFix(`kubectl -n shop patch service/db -p '{"spec":{"selector":{"app":"db"}}}'`, "from dbs to db")
		},
		"a host in a URL": func(c *cluster) {
			c.shop()
			c.workload("Deployment", "shop/api", 1, running, env("DB_URL", "http://db-svc:5432/orders"))
			c.expectFix("kubectl -n shop set env deployment/api -c app DB_URL=http://db:5432/orders")
		},
		"a URL with a password in it is not printed": func(c *cluster) {
			c.shop()
			c.workload("Deployment", "shop/api", 1, running, env("DB_URL", "postgres://app:s3cr3t-word@db-svc:5432/orders"))
			assert.False(c.t, c.report().Diagnoses[0].Actions[0].Changes())
		},
		"a port in a variable of its own": func(c *cluster) {
			c.shop()
			c.dbPorts("managedFields: [{manager: helm, time: @3h}]", "{port: 5432}")
			c.workload("Deployment", "shop/api", 1, running, env("DB_HOST", "db", "DB_PORT", "5433"))
			c.expectFix("kubectl -n shop set env deployment/api -c app DB_PORT=5432")
		},
		"a host in a ConfigMap, with its port on the next line": func(c *cluster) {
			c.shop()
			c.apply("ConfigMap", "shop/settings", "", `data: {app.ini: "host = db-svc.shop.svc\nport = 5432\n"}`)
			c.workload("Deployment", "shop/api", 1, running, options{container: "volumeMounts: [{name: v, mountPath: /etc/app}]", spec: "volumes: [{name: v, configMap: {name: settings}}]"})
			c.expectFix(`kubectl -n shop get configmap/settings -o json | sed 's/\([^a-z0-9.-]\)db-svc\.shop\.svc\([^a-z0-9.-]\)/\1db\2/g' | ` +
				"kubectl replace -f - && kubectl -n shop rollout restart deployment/api")
		},
		"an Ingress's port": func(c *cluster) {
			c.shop()
			c.apply("networking.k8s.io/v1/Ingress", "shop/web", "", "spec: {rules: [{http: {paths: [{backend: {service: {name: db, port: {number: 80}}}}]}}]}")
			c.expectFix(`kubectl -n shop patch ingress/web --type=json -p '[{"op":"add","path":"/spec/rules/0/http/paths/0/backend/service/port","value":{"number":5432}}]'`)
		},
		"a quota, for every replica": func(c *cluster) {
			c.apply("apps/v1/Deployment", "shop/api", "", `spec: {replicas: 3}, status: {conditions: [{type: ReplicaFailure, status: "True", lastTransitionTime: @30m,
				message: 'pods "api-1" is forbidden: exceeded quota: team, requested: limits.cpu=500m, used: limits.cpu=2, limited: limits.cpu=2'}]}`)
			c.expectFix(`kubectl -n shop patch resourcequota/team -p '{"spec":{"hard":{"limits.cpu":"3500m"}}}'`, "from 2 to 3500m")
		},
		"a memory limit in the wrong unit": func(c *cluster) {
			c.workload("Deployment", "shop/api", 1, crashing(9, 137, "OOMKilled"), options{container: "resources: {limits: {memory: 128m}}"})
			c.expectFix(`kubectl -n shop patch deployment/api -p '{"spec":{"template":{"spec":{"containers":[{"name":"app","resources":{"limits":{"memory":"128Mi"}}}]}}}}'`)
		},
		"a memory limit that is too low": func(c *cluster) {
			c.workload("StatefulSet", "shop/db", 1, crashing(9, 137, "OOMKilled"), options{container: "resources: {limits: {memory: 512Mi}}"})
			c.expectFix(`kubectl -n shop patch statefulset/db -p '{"spec":{"template":{"spec":{"containers":[{"name":"app","resources":{"limits":{"memory":"1Gi"}}}]}}}}'`+
				" && kubectl -n shop delete pod db-0", "from 512Mi to 1Gi")
		},
		"a selector's renamed key": func(c *cluster) {
			c.shop()
			c.apply("Service", "shop/db", "", "spec: {clusterIP: 10.96.0.5, selector: {name: db}, ports: [{port: 5432}]}")
			c.expectFix(`kubectl -n shop patch service/db --type=json -p '[{"op":"add","path":"/spec/selector","value":{"app":"db"}}]'`)
		},
		"a host that is a ConfigMap's whole value": func(c *cluster) {
			c.shop()
			c.apply("ConfigMap", "shop/settings", "", `data: {DB_HOST: db-svc, DB_PORT: "5432"}`)
			c.workload("Deployment", "shop/api", 1, running, options{container: "envFrom: [{configMapRef: {name: settings}}]"})
			c.expectFix(`kubectl -n shop patch configmap/settings -p '{"data":{"DB_HOST":"db"}}' && kubectl -n shop rollout restart deployment/api`)
		},
		"a LimitRange's bound": func(c *cluster) {
			c.apply("apps/v1/Deployment", "shop/api", "", `spec: {replicas: 1, template: {spec: {containers: [{name: app, resources: {requests: {memory: 1Gi}, limits: {memory: 4Gi}}}]}}},
				status: {conditions: [{type: ReplicaFailure, status: "True", lastTransitionTime: @30m, message: 'pods "api-1" is forbidden: maximum memory usage per Container is 2Gi, but limit is 4Gi'}]}`)
			c.expectFix(`kubectl -n shop patch deployment/api -p '{"spec":{"template":{"spec":{"containers":[{"name":"app","resources":{"limits":{"memory":"2Gi"}}}]}}}}'`, "from 4Gi to 2Gi")
		},
		"a right that an account lacks": func(c *cluster) {
			c.crashes("shop/api", `FATAL jobs.batch is forbidden: User "system:serviceaccount:shop:api" cannot list resource "jobs" in API group "batch" in the namespace "work"`)
			c.expectFix("kubectl -n work create role api-list-jobs --verb=get,list,watch --resource=jobs.batch && " +
				"kubectl -n work create rolebinding api-list-jobs --role=api-list-jobs --serviceaccount=shop:api")
		},
		"a Job that gave up is run again": func(c *cluster) {
			c.apply("batch/v1/Job", "shop/seed", "", `spec: {}, status: {failed: 7, conditions: [{type: Failed, status: "True", reason: BackoffLimitExceeded, lastTransitionTime: @5m}]}`)
			c.apply("Pod", "shop/seed-0", "ownerReferences: [{apiVersion: batch/v1, kind: Job, name: seed, controller: true}]",
				"spec: {nodeName: n0, containers: [{name: app}]}, status: {phase: Failed, containerStatuses: [{name: app, state: {terminated: {exitCode: 1, finishedAt: @5m}}}]}")
			c.log("shop/seed-0", false, `FATAL secrets is forbidden: User "system:serviceaccount:shop:seed" cannot create resource "secrets" in API group "" in the namespace "shop"`)
			assert.Regexp(c.t, `safe to repeat: kubectl -n shop create role .* && kubectl -n shop patch job/seed .*--dry-run=client -o json \| kubectl replace --force -f -$`, c.report().Diagnoses[0].NextSteps[0])
		},
		"the default account, which all pods share, is given no right": func(c *cluster) {
			c.crashes("shop/api", `FATAL secrets is forbidden: User "system:serviceaccount:shop:default" cannot list resource "secrets" in API group "" in the namespace "shop"`)
			assert.False(c.t, c.report().Diagnoses[0].Actions[0].Changes())
		},
		"a right that leads to other identities is given by no command": func(c *cluster) {
			for i, right := range []string{
				`list resource "secrets" in API group "" at the cluster scope`, `get resource "secrets" in API group "" in the namespace "kube-system"`,
				`create resource "pods" in API group "" in the namespace "kube-system"`, `create resource "pods/exec" in API group "" in the namespace "shop"`,
				`impersonate resource "serviceaccounts" in API group "" in the namespace "shop"`, `list resource "pods,secrets" in API group "" at the cluster scope`,
				`create resource "rolebindings" in API group "rbac.authorization.k8s.io" in the namespace "shop"`, `get resource "*" in API group "" at the cluster scope`,
			} {
				c.crashes(fmt.Sprint("shop/api", i), fmt.Sprintf(`FATAL forbidden: User "system:serviceaccount:shop:api%d" cannot %s`, i, right))
			}
			require.Len(c.t, c.report().Diagnoses, 8)
			for _, d := range c.report().Diagnoses {
				assert.False(c.t, d.Actions[0].Changes(), d.Title)
			}
		},
		"a ConfigMap's other key": func(c *cluster) {
			c.apply("ConfigMap", "shop/settings", "", `data: {page-size: "20"}`)
			c.workload("Deployment", "shop/api", 1, waiting("CreateContainerConfigError", "couldn't find key pagesize in ConfigMap shop/settings"),
				options{container: "env: [{name: PAGE, valueFrom: {configMapKeyRef: {name: settings, key: pagesize}}}]"})
			c.expectFix(`kubectl -n shop patch deployment/api -p '{"spec":{"template":{"spec":{"containers":[{"env":[{"name":"PAGE","valueFrom":{"configMapKeyRef":{"key":"page-size"}}}],"name":"app"}]}}}}'`)
		},
		"a probe's scheme": func(c *cluster) {
			c.workload("Deployment", "shop/api", 1, notReady("@1h", "state: {running: {startedAt: @1h}}"), options{container: "readinessProbe: {httpGet: {port: 80, scheme: HTTPS}}"})
			c.event("Pod", "shop/api-0", "Unhealthy", "Readiness probe failed: http: server gave HTTP response to HTTPS client", 40)
			c.expectFix(`kubectl -n shop patch deployment/api -p '{"spec":{"template":{"spec":{"containers":[{"name":"app","readinessProbe":{"httpGet":{"scheme":"HTTP"}}}]}}}}'`)
		},
	})
}

func TestARevisionThatNeverServedIsNotOffered(t *testing.T) {
	for unavailableSince, offered := range map[string]bool{"@30m": true, "@31m": false} {
		c := newCluster(t, epoch)
		c.apply("apps/v1/Deployment", "shop/api", "creationTimestamp: @31m", `spec: {replicas: 1, template: {spec: {containers: [{name: app, image: "api:2"}]}}},
			status: {replicas: 1, conditions: [{type: Available, status: "False", lastTransitionTime: `+unavailableSince+`}]}`)
		for revision, age := range map[int]string{1: "@31m", 2: "@30m"} {
			c.apply("apps/v1/ReplicaSet", fmt.Sprint("shop/api-r", revision), fmt.Sprintf(`creationTimestamp: %s, annotations: {deployment.kubernetes.io/revision: "%d"},
				ownerReferences: [{apiVersion: apps/v1, kind: Deployment, name: api, controller: true}]`, age, revision),
				fmt.Sprintf(`spec: {replicas: %d, template: {spec: {containers: [{name: app, image: "api:%d"}]}}}`, revision-1, revision))
		}
		c.apply("Pod", "shop/api-r2-0", "creationTimestamp: @30m, ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: api-r2, controller: true}]",
			`spec: {nodeName: n0, containers: [{name: app, image: "api:2"}]}, status: {`+pullFails+"}")
		assert.Equal(t, offered, c.report().Diagnoses[0].Actions[0].Changes(), unavailableSince)
	}
}

func TestNoCommandHoldsAPlaceholder(t *testing.T) {
	c := newCluster(t, epoch)
	c.crashes("shop/api", "FATAL cannot start: connection refused")
	assert.NotRegexp(t, `HOST|PORT|nc -zv`, strings.Join(c.report().Diagnoses[0].NextSteps, " "))
}

func TestAnUnknownCauseAdmitsThatNoFixIsKnown(t *testing.T) {
	c := newCluster(t, epoch)
	c.deployment("shop/api", 1, crashing(9, 3, "Error"))
	d := c.report().Diagnoses[0]
	assert.Contains(t, d.Explanation, "neither is the fix")
	require.Len(t, d.Actions, 1)
	assert.Equal(t, diagnosis.Inspect, d.Actions[0].Kind)
}

func TestTheCheckOfAKillForMemoryNamesNoLimitThatIsNotThere(t *testing.T) {
	for container, want := range map[string]string{
		"":                                    "If it is killed on a node with room too, only later, it leaks.",
		"resources: {limits: {memory: 64Mi}}": "If it dies at the higher limit too, only later, it leaks.",
	} {
		c := newCluster(t, epoch)
		c.workload("Deployment", "shop/api", 1, crashing(5, 137, "OOMKilled"), options{container: container})
		steps := c.first().NextSteps
		assert.Equal(t, want, steps[len(steps)-1])
	}
}
