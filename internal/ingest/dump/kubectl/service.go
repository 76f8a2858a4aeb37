package kubectl

import (
	"slices"
	"strings"

	"github.com/rootspan/rootspan/internal/model/kinds"
	"github.com/rootspan/rootspan/internal/model/regex"
)

// portNames is the key under which implied Endpoints carry the names of ports, by address and protocol,
// until Siblings hands them to the pods.
const portNames = "portNames"

var (
	servicePort   = regex.New(`(\d+)(?::(\d+))?/(\w+)`)
	describedPort = regex.New(`^(?:(\S+)\s+)?(\S+)/(\w+)$`)
	endpointPort  = regex.New(`^(\S+)\s+(\S+)\s+(TCP|UDP|SCTP)$`)
)

func serviceRow(obj tree, r row) {
	set(obj, "spec.type", r["TYPE"])
	set(obj, "spec.clusterIP", r["CLUSTER-IP"])
	set(obj, "spec.selector", parseLabels(strings.Split(r["SELECTOR"], ",")))
	for _, m := range servicePort.FindAllStringSubmatch(r["PORT(S)"], -1) {
		port := tree{"port": number(m[1]), "protocol": m[3]}
		set(port, "nodePort", number(m[2]))
		add(obj, "spec.ports", port)
	}
	switch external := r["EXTERNAL-IP"]; r["TYPE"] {
	case "LoadBalancer":
		setLoadBalancer(obj, external)
	case "ExternalName":
		set(obj, "spec.externalName", external)
	default:
		set(obj, "spec.externalIPs", anyList(words([]string{external})))
	}
}

func setLoadBalancer(obj tree, address string) {
	set(obj, "status.loadBalancer", tree{})
	if first, _, _ := strings.Cut(strings.ReplaceAll(address, " ", ","), ","); first != "" && first != "<pending>" {
		field := "hostname"
		if strings.Trim(first, "0123456789.") == "" || strings.Contains(first, ":") {
			field = "ip"
		}
		add(obj, "status.loadBalancer.ingress", tree{field: first})
	}
}

func readService(d *description, f field) bool {
	obj, m := d.object, describedPort.FindStringSubmatch(f.value)
	switch port := last(obj, "spec.ports"); {
	case f.key == "Type":
		if set(obj, "spec.type", f.value); f.value == "LoadBalancer" {
			setLoadBalancer(obj, "")
		}
	case f.key == "Selector":
		set(obj, "spec.selector", parseLabels(words(f.values())))
	case f.key == "IP" && get(obj, "spec.clusterIP") == nil:
		set(obj, "spec.clusterIP", orNothing(f.value))
	case f.key == "IPs":
		set(obj, "spec.clusterIPs", anyList(words(f.values())))
	case f.key == "External IPs":
		set(obj, "spec.externalIPs", anyList(words(f.values())))
	case f.key == "LoadBalancer Ingress":
		setLoadBalancer(obj, f.value)
	case f.key == "Port" && m != nil:
		port = tree{"port": number(m[2]), "protocol": m[3]}
		set(port, "name", orNothing(m[1]))
		add(obj, "spec.ports", port)
	case f.key == "TargetPort" && m != nil:
		port["targetPort"] = numberOrText(m[2])
	case f.key == "NodePort" && m != nil:
		set(port, "nodePort", number(m[2]))
	case f.key == "AppProtocol":
		set(port, "appProtocol", f.value)
	case f.key == "Endpoints":
		endpoints := d.imply(kinds.KindOf("Endpoints"), text(obj, "metadata.namespace"))
		addReady(endpoints, f.value)
		// An endpoint of a named target shows which port of its pod has that name.
		if name := text(port, "targetPort"); name != "" {
			for _, address := range shownAddresses(f.value) {
				put(endpoints, portNames, address+"/"+text(port, "protocol"), name)
			}
		}
	default:
		return false
	}
	return true
}

// addReady adds a list such as "10.0.0.1:80,10.0.0.2:80 + 3 more..." to Endpoints.
// Each address counts once, whatever its ports.
func addReady(endpoints tree, shown string) {
	for _, address := range shownAddresses(shown) {
		ip, port := address, ""
		colon := strings.LastIndexByte(address, ':')
		if colon > 0 && (address[0] == '[' || strings.Count(address, ":") == 1) {
			ip, port = strings.Trim(address[:colon], "[]"), address[colon+1:]
		}
		if endpoints["subsets"] == nil {
			add(endpoints, "subsets", tree{})
		}
		subset := last(endpoints, "subsets")
		addOnce(subset, "addresses", "ip", ip)
		addOnce(subset, "ports", "port", number(port))
	}
}

func shownAddresses(shown string) []string {
	shown, _, _ = strings.Cut(orNothing(shown), " + ")
	return strings.FieldsFunc(shown, func(r rune) bool { return r == ',' || r == ' ' })
}

func addOnce(node tree, path, key string, value any) {
	if value != nil && !slices.ContainsFunc(list(node, path), func(item any) bool { return get(item, key) == value }) {
		add(node, path, tree{key: value})
	}
}

func endpointsRow(obj tree, r row) {
	addReady(obj, r["ENDPOINTS"])
	// With no address at all the cell says <none>, so a blank one stands for at least one that is not ready.
	if !r.shows("ENDPOINTS") && r.shows("AGE") {
		add(obj, "subsets", tree{"notReadyAddresses": []any{tree{}}})
	}
}

func readEndpoints(d *description, f field) bool {
	switch f.key {
	case "Addresses", "NotReadyAddresses":
		if f.key == "Addresses" {
			add(d.object, "subsets", tree{})
		}
		for _, ip := range shownAddresses(f.value) {
			add(last(d.object, "subsets"), lowerCamel(f.key), tree{"ip": ip})
		}
	case "Ports":
		set(last(d.object, "subsets"), "ports", endpointPorts(f))
	default:
		return false
	}
	return true
}

func endpointPorts(f field) any {
	ports := tree{}
	for _, e := range f.body {
		if m := endpointPort.FindStringSubmatch(e.text); m != nil {
			port := tree{"protocol": m[3]}
			set(port, "name", orNothing(m[1]))
			set(port, "port", number(m[2]))
			add(ports, "all", port)
		}
	}
	return ports["all"]
}

// endpointSliceRow leaves readiness open, since a row lists ready and unready addresses alike.
func endpointSliceRow(obj tree, r row) {
	set(obj, "addressType", r["ADDRESSTYPE"])
	for _, port := range shownAddresses(r["PORTS"]) {
		addOnce(obj, "ports", "port", number(port))
	}
	for _, ip := range shownAddresses(r["ENDPOINTS"]) {
		add(obj, "endpoints", tree{"addresses": []any{ip}})
	}
}

func readEndpointSlice(d *description, f field) bool {
	switch endpoint := last(d.object, "endpoints"); f.key {
	case "AddressType":
		set(d.object, "addressType", f.value)
	case "Ports":
		set(d.object, "ports", endpointPorts(f))
	case "- Addresses":
		add(d.object, "endpoints", tree{"addresses": anyList(shownAddresses(f.value))})
	case "Ready":
		set(endpoint, "conditions.ready", f.value != "false")
	case "TargetRef":
		set(endpoint, "targetRef", reference(f.value))
	case "NodeName":
		set(endpoint, "nodeName", orNothing(f.value))
	default:
		return false
	}
	return true
}
