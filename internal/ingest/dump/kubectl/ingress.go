package kubectl

import (
	"strings"

	"github.com/rootspan/rootspan/internal/model/regex"
)

func ingressRow(obj tree, r row) {
	set(obj, "spec.ingressClassName", r["CLASS"])
	setLoadBalancer(obj, r["ADDRESS"])
	for _, host := range shownAddresses(r["HOSTS"]) {
		if host != "*" {
			add(obj, "spec.rules", tree{"host": host})
		}
	}
}

var (
	// backendRow is an optional path, a Service and its port, and then its endpoints or an error.
	backendRow = regex.New(`^(?:(\S+)\s+)?([a-z][-a-z0-9]*):([-\w]+)\s+\((?:<error: (.*)>|.*)\)$`)
	tlsRow     = regex.New(`^(?:(\S+) terminates|SNI routes)\s*(\S*)$`)
	ruleHost   = regex.New(`^(?:\*|(?:\*\.)?[a-z0-9][-a-z0-9.]*)$`)
)

func readIngress(d *description, f field) bool {
	switch obj := d.object; f.key {
	case "Address":
		setLoadBalancer(obj, f.value)
	case "Default backend":
		// Old versions of kubectl print this name where there is no default backend.
		if m := backendRow.FindStringSubmatch(f.value); m != nil && m[2] != "default-http-backend" {
			set(obj, "spec.defaultBackend", ingressBackend(obj, m))
		}
	case "TLS":
		for _, e := range f.body {
			if m := tlsRow.FindStringSubmatch(e.text); m != nil {
				tls := tree{}
				set(tls, "secretName", m[1])
				set(tls, "hosts", anyList(words(m[2:])))
				add(obj, "spec.tls", tls)
			}
		}
	case "Rules":
		for _, e := range f.body {
			readIngressRule(obj, e.text)
		}
	default:
		return false
	}
	return true
}

func readIngressRule(ingress tree, line string) {
	if m := backendRow.FindStringSubmatch(line); m != nil {
		path := tree{"backend": ingressBackend(ingress, m)}
		set(path, "path", m[1])
		add(last(ingress, "spec.rules"), "http.paths", path)
	} else if ruleHost.MatchString(line) {
		rule := tree{}
		if line != "*" {
			rule["host"] = line
		}
		add(ingress, "spec.rules", rule)
	}
}

// ingressBackend reads a backendRow. An error that kubectl got for the Service goes to status.backendErrors.
func ingressBackend(ingress tree, m []string) tree {
	port := tree{"name": m[3]}
	if n := number(m[3]); n != nil {
		port = tree{"number": n}
	}
	if failure := strings.TrimSpace(m[4]); failure != "" {
		add(ingress, "status.backendErrors", tree{"service": m[2], "message": failure})
	}
	return tree{"service": tree{"name": m[2], "port": port}}
}
