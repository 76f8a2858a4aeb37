package engine_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rootspan/rootspan/internal/model/observation"
)

const (
	refusedByDB  = "ERROR saving the order: dial tcp 10.96.0.5:5432: connect: connection refused"
	timesOutToDB = "ERROR saving the order: dial tcp 10.96.0.5:5432: i/o timeout"
	listensOnDB  = `ports: [{containerPort: 5432, protocol: TCP}], readinessProbe: {tcpSocket: {port: 5432}}`
)

func env(pairs ...string) options {
	var all []string
	for i := 0; i < len(pairs); i += 2 {
		all = append(all, fmt.Sprintf("{name: %s, value: %q}", pairs[i], pairs[i+1]))
	}
	return options{container: "env: [" + strings.Join(all, ", ") + "]"}
}

// shop has a ready api that is set up to call a ready db.
func (c *cluster) shop() {
	c.workload("Deployment", "shop/api", 1, running, env("DB_ADDR", "db:5432"))
	c.workload("Deployment", "shop/db", 1, running, options{container: listensOnDB})
	c.service("shop/db", "10.96.0.5")
}

func (c *cluster) dbPorts(metadata, ports string) {
	c.apply("Service", "shop/db", metadata, `spec: {clusterIP: 10.96.0.5, selector: {app: db}, ports: [`+ports+`]}`)
}

// repeats gives a ready pod a log with a line every five seconds, from one age to another, and then good news up to now.
func (c *cluster) repeats(pod, line string, from, to time.Duration) {
	var log strings.Builder
	for age := from; age >= 0; age -= 5 * time.Second {
		if age < to {
			line = "INFO order saved"
		}
		fmt.Fprintf(&log, "%s %s\n", c.now.Add(-age).Format(time.RFC3339Nano), line)
	}
	c.log(pod, false, log.String())
}

func (c *cluster) complains(pod, line string) { c.repeats(pod, line, time.Minute, 0) }

func (c *cluster) policy(name, spec string) {
	c.apply("networking.k8s.io/v1/NetworkPolicy", name, "", "spec: {"+spec+"}")
}

func TestAReadyPodThatFailsItsWork(t *testing.T) {
	scenarios(t, map[string]func(*cluster){
		"its backend is at zero": func(c *cluster) {
			c.shop()
			c.remove("Pod", "shop/db-0")
			c.deployment("shop/db", 0, running)
			c.complains("shop/api-0", refusedByDB)
			c.expect("stuck connection_refused Deployment/shop/db", "scaled to zero", "+Deployment/shop/api")
		},
		"the Service's targetPort is wrong, on one of its ports": func(c *cluster) {
			c.shop()
			c.dbPorts("", "{name: sql, port: 5432, targetPort: 5433}, {name: also, port: 6432, targetPort: 5432}")
			c.complains("shop/api-0", refusedByDB)
			c.expect("stuck no_endpoints Service/shop/db", "targetPort 5433", "+Deployment/shop/api")
		},
		"the Service's targetPort is one that its pod only calls elsewhere": func(c *cluster) {
			c.shop()
			c.workload("Deployment", "shop/db", 1, running, options{container: listensOnDB + `, env: [{name: BACKUP, value: "http://vault.shop:8080"}]`})
			c.dbPorts("", "{port: 5432, targetPort: 8080}")
			c.complains("shop/api-0", refusedByDB)
			c.expect("stuck no_endpoints Service/shop/db", "targetPort 8080", "+Deployment/shop/api")
		},
		"the Service's port is UDP": func(c *cluster) {
			c.shop()
			c.dbPorts("", "{port: 5432, protocol: UDP}")
			c.complains("shop/api-0", timesOutToDB)
			c.expect("stuck no_endpoints Service/shop/db", "UDP", "+Deployment/shop/api")
		},
		"the Service's port was moved": func(c *cluster) {
			c.shop()
			c.dbPorts("managedFields: [{manager: kubectl-edit, time: @1m}]", "{port: 5433, targetPort: 5432}")
			c.complains("shop/api-0", timesOutToDB)
			c.expect("stuck no_endpoints Service/shop/db", "no port 5432", "+Deployment/shop/api")
		},
		"the caller has the wrong port": func(c *cluster) {
			c.shop()
			c.dbPorts("managedFields: [{manager: helm, time: @3h}]", "{port: 5432}")
			c.workload("Deployment", "shop/api", 1, running, env("DB_HOST", "db", "DB_PORT", "5433"))
			c.complains("shop/api-0", strings.Replace(timesOutToDB, "5432", "5433", 1))
			c.expect("timeout connect_timeout Deployment/shop/api", "no port 5433", "DB_HOST")
		},
		"an error that names no address is aimed by the settings": func(c *cluster) {
			c.shop()
			c.workload("Deployment", "shop/api", 1, running, env("DB_ADDR", "db-svc:5432", "MAIL_ADDR", "mail.example.com:25"))
			c.complains("shop/api-0", "ERROR [Errno -2] Name or service not known")
			c.expect("stuck dns_not_found Deployment/shop/api", "no Service db-svc; there is db")
		},
		"a wrong address is blamed on the workload that has it, not on the one that logs it": func(c *cluster) {
			c.shop()
			c.workload("Deployment", "shop/api", 1, running, env("DB_ADDR", "postgres:5432"))
			c.service("shop/api", "10.96.0.6")
			c.workload("Deployment", "shop/web", 1, running, env("API_ADDR", "api:5432"))
			c.complains("shop/web-0", "ERROR checkout: rpc error: dial tcp: lookup postgres on 10.96.0.10:53: no such host")
			c.expect("stuck dns_not_found Deployment/shop/api", "DB_ADDR", "+Deployment/shop/web")
		},
		"of two policies, the one that nearly allows the call is named": func(c *cluster) {
			c.shop()
			c.policy("shop/allow-db", `podSelector: {matchLabels: {app: db}}, ingress: [{from: [{podSelector: {matchLabels: {app: api-v1}}}], ports: [{port: 5432}]}]`)
			c.policy("shop/deny-all", `podSelector: {}, policyTypes: [Ingress]`)
			c.complains("shop/api-0", timesOutToDB)
			c.expect("timeout connect_timeout NetworkPolicy/shop/allow-db", "lets api reach db on port 5432", "+Deployment/shop/api")
		},
		"a server that is out of connections is blamed": func(c *cluster) {
			c.shop()
			c.complains("shop/api-0", "ERROR pq: sorry, too many clients already")
			c.expect("stuck rate_limited Deployment/shop/db", "no connection left", "+Deployment/shop/api")
		},
		"a server that turned read-only is blamed": func(c *cluster) {
			c.shop()
			c.complains("shop/api-0", "ERROR cannot execute INSERT in a read-only transaction")
			c.expect("stuck forbidden Deployment/shop/db", "read-only", "+Deployment/shop/api")
		},
		"a login that is read from a file is the caller's, and takes its own callers with it": func(c *cluster) {
			c.shop()
			c.workload("Deployment", "shop/api", 1, running, options{spec: "volumes: [{name: login, secret: {secretName: login}}]"})
			c.service("shop/api", "10.96.0.6")
			c.workload("Deployment", "shop/web", 1, running, env("API_URL", "http://api:5432"))
			c.complains("shop/api-0", `ERROR FATAL: password authentication failed for user "shop"`)
			c.complains("shop/web-0", "ERROR 503 Server Error: Service Unavailable for url: http://api:5432/orders")
			c.expect("stuck unauthorized Deployment/shop/api", "+Deployment/shop/web")
		},
		"a refusal whose code the client library has taken off": func(c *cluster) {
			c.shop()
			c.complains("shop/api-0", "ERROR ReadOnlyError: You can't write against a read only replica.")
			c.complains("shop/db-0", "ERROR cannot follow the primary: dial tcp 192.0.2.9:5432: connect: connection refused")
			c.expect("stuck forbidden Deployment/shop/db", "read-only", "+Deployment/shop/api")
		},
		"a database's demand for a login, in its client's words": func(c *cluster) {
			c.shop()
			c.complains("shop/api-0", "ERROR psycopg.OperationalError: Authentication required.")
			c.expect("stuck unauthorized Deployment/shop/db", "+Deployment/shop/api")
		},
		"its callers get errors, and its own is in no words that are known": func(c *cluster) {
			c.shop()
			c.complains("shop/api-0", "ERROR POST http://db:5432/orders gave 500")
			c.complains("shop/db-0", "ERROR the ledger does not balance, and so nothing was booked")
			c.expect("stuck unknown Deployment/shop/db", "does not balance", "+Deployment/shop/api")
		},
		"errors from before the Service was mended are not its pods'": func(c *cluster) {
			c.shop()
			c.dbPorts("managedFields: [{manager: kubectl, time: @5s}]", "{port: 5432}")
			c.complains("shop/api-0", refusedByDB)
			for _, d := range c.report().Diagnoses {
				assert.NotEqual(c.t, "db", d.Root.Name, d.Title)
			}
		},
		"the Service also selects pods that lack its port": func(c *cluster) {
			c.shop()
			c.workload("Deployment", "shop/web", 1, running, options{container: "ports: [{containerPort: 80}]"})
			for _, name := range []string{"db", "web"} {
				port := map[string]int{"db": 5432, "web": 80}[name]
				c.apply("Pod", "shop/"+name+"-0", "labels: {app: "+name+", tier: back}, ownerReferences: [{apiVersion: apps/v1, kind: Deployment, name: "+name+", controller: true}]",
					fmt.Sprintf("spec: {nodeName: n0, containers: [{name: app, ports: [{containerPort: %d}]}]}, status: {%s}", port, running))
			}
			c.apply("Service", "shop/db", "", "spec: {clusterIP: 10.96.0.5, selector: {tier: back}, ports: [{port: 5432}]}")
			c.complains("shop/api-0", refusedByDB)
			c.expect("stuck no_endpoints Service/shop/db", "also picks web", "+Deployment/shop/api")
		},
		"the Service is an alias of a name that does not exist": func(c *cluster) {
			c.shop()
			c.apply("Service", "shop/db", "", "spec: {type: ExternalName, externalName: db.example.net}")
			c.complains("shop/api-0", "ERROR dial tcp: lookup db on 10.96.0.10:53: no such host")
			c.expect("stuck dns_not_found Service/shop/db", "db.example.net", "+Deployment/shop/api")
		},
		"its callers get errors, and its own log says why": func(c *cluster) {
			c.shop()
			c.complains("shop/db-0", `ERROR column "grams" does not exist`)
			c.complains("shop/api-0", "ERROR 503 Server Error: Service Unavailable for url: http://db:5432/items")
			c.expect("stuck version_mismatch Deployment/shop/db", "grams", "+Deployment/shop/api")
		},
		"a refusal with the word disabled in it": func(c *cluster) {
			c.shop()
			c.complains("shop/api-0", "ERROR WRONGPASS invalid username-password pair or user is disabled.")
			c.expect("stuck unauthorized Deployment/shop/db", "+Deployment/shop/api")
		},
		"a proxy that speaks TLS to a plain port": func(c *cluster) {
			c.shop()
			c.complains("shop/api-0", `[error] 7#7: *1 SSL_do_handshake() failed (SSL: error:0A00010B:SSL routines::wrong version number) while SSL handshaking to upstream, `+
				`client: 10.244.0.1, server: , request: "GET / HTTP/1.1", upstream: "https://10.96.0.5:5432/"`)
			c.expect("stuck tls_error Deployment/shop/api")
		},
		"a timeout at no layer, on a port that the Service lacks": func(c *cluster) {
			c.shop()
			c.dbPorts("managedFields: [{manager: helm, time: @3h}]", "{port: 5432}")
			c.workload("Deployment", "shop/api", 1, running, env("DB_URL", "http://db:7070"))
			c.complains("shop/api-0", "ERROR GET http://db:7070/ failed: timeout of 1000ms exceeded")
			c.expect("timeout connect_timeout Deployment/shop/api", "no port 7070")
		},
		"a proxy that is pointed at its own pod": func(c *cluster) {
			c.workload("Deployment", "shop/web", 1, running, env("UPSTREAM_URL", "http://127.0.0.1:3000"))
			c.complains("shop/web-0", "ERROR dial tcp 127.0.0.1:3000: connect: connection refused")
			c.expect("stuck connection_refused Deployment/shop/web", "its own pod", "UPSTREAM_URL")
		},
		"a Service that has not worked since its pod was replaced shows a stopped proxy": func(c *cluster) {
			c.shop()
			c.pod("Deployment", "shop/db", 0, strings.ReplaceAll(running, "@1h", "@50s"), options{container: listensOnDB})
			c.complains("shop/api-0", strings.Replace(refusedByDB, "connection refused", "no route to host", 1))
			c.expect("stuck pod_network Node//n0", "Service proxy", "+Deployment/shop/api")
		},
	})
}

func TestErrorsOfAReadyPodThatAreNoFault(t *testing.T) {
	all := map[string]func(*cluster){
		"they have stopped": func(c *cluster) { c.repeats("shop/api-0", refusedByDB, 5*time.Minute, time.Minute) },
		"they are hours old, in a quiet log": func(c *cluster) {
			c.log("shop/api-0", false, strings.Repeat("2026/03/02 09:00:00 "+refusedByDB+"\n", 30))
		},
		"they have no time, and nothing would show a recovery": func(c *cluster) { c.log("shop/api-0", false, strings.Repeat(refusedByDB+"\n", 30)) },
		"they have only just begun":                            func(c *cluster) { c.repeats("shop/api-0", refusedByDB, 25*time.Second, 0) },
		"the program does without":                             func(c *cluster) { c.complains("shop/api-0", refusedByDB+", falling back to the cache") },
		"the host is one that it only visits": func(c *cluster) {
			c.complains("shop/api-0", `ERROR Get "https://blog.example.org/": dial tcp 192.0.2.7:443: connect: connection refused`)
		},
		"they are about its telemetry": func(c *cluster) {
			c.complains("shop/api-0", "ERROR failed to export traces: dial tcp 10.96.0.5:5432: i/o timeout")
		},
		"they are about the host that its telemetry goes to": func(c *cluster) {
			c.workload("Deployment", "shop/api", 1, running, env("OTEL_EXPORTER_OTLP_ENDPOINT", "http://dbb:4000"))
			c.complains("shop/api-0", "ERROR java.net.UnknownHostException: dbb")
		},
		"they name no host, though a word stands in its place": func(c *cluster) {
			c.complains("shop/api-0", "ERROR <GET https://blog.example.org/>: DNS lookup failed: no results for hostname lookup")
		},
		"it is a server that refuses a wrong login": func(c *cluster) {
			c.complains("shop/db-0", `FATAL: password authentication failed for user "admin"`)
		},
		"it is a server that denies one client a table": func(c *cluster) {
			c.complains("shop/db-0", "ERROR:  permission denied for table audit")
		},
		"they are about an optional neighbour that is in none of its settings": func(c *cluster) {
			c.complains("shop/api-0", "ERROR dial tcp: lookup metadata on 10.96.0.10:53: no such host")
		},
		"they were at its start, and one has just come again, in a log with no times": func(c *cluster) {
			c.log("shop/api-0", false, strings.Repeat(refusedByDB+"\n", 12)+strings.Repeat("INFO order saved\n", 40)+refusedByDB+"\n")
		},
		"they are rare among work that goes well": func(c *cluster) {
			var log strings.Builder
			for minute := 40; minute >= 0; minute-- {
				line := map[bool]string{true: refusedByDB, false: "INFO order saved"}[minute%5 == 0]
				fmt.Fprintf(&log, "%s %s\n", c.now.Add(-time.Duration(minute)*time.Minute).Format(time.RFC3339), line)
			}
			c.log("shop/api-0", false, log.String())
		},
		"the server has only just come back": func(c *cluster) {
			c.pod("Deployment", "shop/db", 0, strings.ReplaceAll(running, "@1h", "@8s"), options{container: listensOnDB})
			c.complains("shop/api-0", refusedByDB)
		},
		"the server is still starting": func(c *cluster) {
			c.pod("Deployment", "shop/db", 0, notReady("@40s", "state: {running: {startedAt: @40s}}"), options{container: listensOnDB, metadata: ", creationTimestamp: @45s"})
			c.complains("shop/api-0", refusedByDB)
		},
		"they are in no words that are known, and nothing agrees": func(c *cluster) { c.complains("shop/api-0", "ERROR POST http://db:5432/orders gave 422") },
	}
	for name, play := range all {
		all[name] = func(c *cluster) {
			c.shop()
			play(c)
			c.expectSilence()
		}
	}
	scenarios(t, all)
}

func TestACollectorWaitsForErrorsToLast(t *testing.T) {
	scenarios(t, map[string]func(*cluster){"from one short tail to the next": func(c *cluster) {
		c.shop()
		readAgain := func() {
			c.log("shop/api-0", false, strings.Repeat(c.now.Format(time.RFC3339)+" ERROR pq: sorry, too many clients already\n", 100))
		}
		for range 3 {
			readAgain()
			require.Empty(c.t, c.wait(30*time.Second))
		}
		for range 3 {
			readAgain()
			c.wait(30 * time.Second)
		}
		require.Len(c.t, c.engine.Open(), 1)
		assert.Equal(c.t, "db", c.engine.Open()[0].Root.Name)

		c.log("shop/api-0", false, c.now.Format(time.RFC3339)+" INFO order saved\n")
		c.wait(3 * time.Minute)
		assert.Empty(c.t, c.engine.Open())
	}})
}

func TestAContradictionIsFoundWhenItsOtherEndChanges(t *testing.T) {
	scenarios(t, map[string]func(*cluster){"the callee is scaled to zero": func(c *cluster) {
		c.cover(observation.Listing, "ConfigMap")
		c.cover(observation.Synced, "")
		c.shop()
		require.Empty(c.t, c.wait(time.Minute))
		c.remove("Pod", "shop/db-0")
		c.apply("apps/v1/Deployment", "shop/db", "managedFields: [{manager: kubectl, subresource: scale, time: @0s}]",
			`spec: {replicas: 0, template: {metadata: {labels: {app: db}}, spec: {containers: [{name: app}]}}}`)
		require.Empty(c.t, c.wait(4*time.Minute), "a deploy may be under way")
		opened := c.wait(2 * time.Minute)
		require.Len(c.t, opened, 1)
		assert.Equal(c.t, "db is scaled to zero: api is set up to call it, and nothing wakes it", opened[0].Title)
	}})
}

func TestSpecsThatOnlySeemToContradict(t *testing.T) {
	calls := func(c *cluster, o options) { c.workload("Deployment", "shop/api", 1, running, o) }
	all := map[string]func(*cluster){
		"a URL takes no port from the variable beside it": func(c *cluster) { calls(c, env("DB_URL", "http://db", "DB_PORT", "8080")) },
		"a name from a registry of services":              func(c *cluster) { calls(c, env("DB_URL", "lb://db-service")) },
		"a Service of several clusters":                   func(c *cluster) { calls(c, env("DB_ADDR", "dbs.shop.svc.clusterset.local:5432")) },
		"a Service that is only named like the key":       func(c *cluster) { calls(c, env("DB_HOST", "warehouse")) },
		"a host alias": func(c *cluster) {
			calls(c, options{container: env("DB_ADDR", "dbs:5432").container, spec: "hostAliases: [{ip: 192.0.2.1, hostnames: [dbs]}]"})
		},
		"an address that a later source overrides": func(c *cluster) {
			c.apply("ConfigMap", "shop/base", "", `data: {DB_ADDR: "dbs:5432"}`)
			c.apply("ConfigMap", "shop/site", "", `data: {DB_ADDR: "db:5432"}`)
			calls(c, options{container: "envFrom: [{configMapRef: {name: base}}, {configMapRef: {name: site}}]"})
		},
		"a containerPort that was left behind": func(c *cluster) {
			c.workload("Deployment", "shop/db", 1, running, options{container: "ports: [{containerPort: 5432}]"})
			c.dbPorts("", "{port: 5432, targetPort: 8080}")
		},
		"one Service for TCP and another for UDP": func(c *cluster) {
			c.apply("Service", "shop/db-udp", "", "spec: {clusterIP: 10.96.0.7, selector: {app: db}, ports: [{port: 5432, protocol: UDP}]}")
		},
	}
	for name, play := range all {
		all[name] = func(c *cluster) {
			c.shop()
			play(c)
			c.expectSilence()
		}
	}
	scenarios(t, all)
}
