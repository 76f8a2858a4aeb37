package kubectl

import (
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/rootspan/rootspan/internal/model/regex"
)

var (
	containerPort = regex.New(`(\d+)/(\w+)(?: \((\S+)\))?`)
	mount         = regex.New(`^(.+) from (\S+) \((r[ow])(?:,path="([^"]*)")?`)
	envSource     = regex.New(`^(\S+)\s+(Secret|ConfigMap)\b(?: with prefix '([^']*)')?.*Optional: (\w+)`)
	envReference  = regex.New(`^<set to the key '([^']*)' (?:in (secret)|of config map) '([^']*)'>` +
		`(?:\s+Optional: (\w+))?`)
	envField = regex.New(`(?:^| )\((?:v1:((?:metadata|spec|status)\.\S+)|((?:limits|requests)\.\S+))\)$`)
	probe    = regex.New(`^(http-get|tcp-socket|exec|grpc) (.*?) +delay=(\d+)s timeout=(\d+)s period=(\d+)s ` +
		`(?:#success|successThreshold)=(\d+) (?:#failure|failureThreshold)=(\d+)`)
	probeAddress = regex.New(`^(?:(https?)://)?(?:<pod>|\[(\S*)\]|([^:]*)):([^/\s]+)(/\S*)?(?: (\S+))?`)
)

func (p *podReader) readContainer(f field) bool {
	c := p.container
	switch f.key {
	case "Image":
		set(c, "image", f.value)
	case "Command", "Args":
		set(c, strings.ToLower(f.key), anyList(arguments(list(c, "command"), f)))
	case "Limits", "Requests":
		set(c, "resources."+strings.ToLower(f.key), pairs(f.values()))
	case "Liveness", "Readiness", "Startup":
		set(c, strings.ToLower(f.key)+"Probe", parseProbe(strings.Join(f.values(), " ")))
	case "Port", "Ports":
		for _, m := range containerPort.FindAllStringSubmatch(f.value, -1) {
			port := tree{"containerPort": number(m[1]), "protocol": m[2]}
			set(port, "name", m[3])
			add(c, "ports", port)
		}
	case "Host Port", "Host Ports":
		addHostPorts(list(c, "ports"), f.value)
	case "Mounts":
		for _, line := range f.values() {
			if m := mount.FindStringSubmatch(line); m != nil {
				add(c, "volumeMounts", tree{"mountPath": m[1], "name": m[2], "readOnly": m[3] == "ro", "subPath": m[4]})
			}
		}
	case "Environment Variables from":
		for _, line := range f.values() {
			if m := envSource.FindStringSubmatch(line); m != nil {
				source := tree{lowerCamel(m[2]) + "Ref": tree{"name": m[1], "optional": m[4] == "true"}}
				set(source, "prefix", m[3])
				add(c, "envFrom", source)
			}
		}
	case "Environment":
		p.environment(f)
	default:
		return false
	}
	return true
}

// runsScript matches a command line whose next word is a script.
var runsScript = regex.New(`(?:^|[ /])(?:(?:ba|a|da|z)?sh|python[\d.]*)(?: -\S+| pipefail)* -[a-z]*c[a-z]*$`)

// arguments reads a command, or the arguments that follow one. kubectl prints the lines
// of a script as it does separate words, so all that follows `sh -c` is taken for one.
func arguments(command []any, f field) []string {
	var before []string
	for _, word := range command {
		before = append(before, fmt.Sprint(word))
	}
	words := f.values()
	if len(words) != len(f.body) {
		return words
	}
	const maxLead = 8
	for i := range min(len(words), maxLead) {
		if !runsScript.MatchString(strings.Join(slices.Concat(before, words[:i]), " ")) || words[i] == "--" {
			continue
		}
		var script []string
		for _, e := range f.body[i:] {
			indent := strings.Repeat(" ", max(0, e.indent-f.body[i].indent))
			script = append(script, strings.TrimRight(indent+e.text, " "))
		}
		return append(words[:i], strings.Join(script, "\n"))
	}
	return words
}

// addHostPorts reads the line that has a host port, or 0, for each port in turn.
func addHostPorts(ports []any, line string) {
	for i, m := range containerPort.FindAllStringSubmatch(line, len(ports)) {
		if port, ok := ports[i].(tree); ok && m[1] != "0" {
			set(port, "hostPort", number(m[1]))
		}
	}
}

// maxValueBytes bounds a variable that runs over many lines.
const maxValueBytes = 16 << 10

func (p *podReader) environment(f field) {
	for _, e := range f.body {
		switch above := last(p.container, "env"); {
		case e.indent > f.body[0].indent:
			if value, literal := above["value"].(string); literal && len(value) < maxValueBytes {
				above["value"] = value + "\n" + e.text
			}
		case e.key != "" && !strings.Contains(e.key, " "):
			add(p.container, "env", variable(e.key, e.value))
		}
	}
}

func variable(name, value string) tree {
	if m := envReference.FindStringSubmatch(value); m != nil {
		source := "configMapKeyRef"
		if m[2] != "" {
			source = "secretKeyRef"
		}
		ref := tree{"key": m[1], "name": m[3], "optional": m[4] == "true"}
		return tree{"name": name, "valueFrom": tree{source: ref}}
	}
	if m := envField.FindStringSubmatch(value); m != nil {
		from := tree{}
		set(from, "fieldRef.fieldPath", m[1])
		set(from, "resourceFieldRef.resource", m[2])
		return tree{"name": name, "valueFrom": from}
	}
	return tree{"name": name, "value": value}
}

func parseProbe(text string) any {
	m := probe.FindStringSubmatch(text)
	if m == nil {
		return nil
	}
	parsed := tree{
		"initialDelaySeconds": number(m[3]), "timeoutSeconds": number(m[4]), "periodSeconds": number(m[5]),
		"successThreshold": number(m[6]), "failureThreshold": number(m[7]),
	}
	address := probeAddress.FindStringSubmatch(m[2])
	if m[1] == "exec" || address == nil {
		set(parsed, "exec.command", anyList(strings.Fields(strings.TrimSuffix(strings.TrimPrefix(m[2], "["), "]"))))
		return parsed
	}
	action := tree{"port": numberOrText(address[4])}
	set(action, "scheme", strings.ToUpper(address[1]))
	set(action, "host", address[2]+address[3])
	set(action, "path", address[5])
	if path, err := url.PathUnescape(address[5]); err == nil {
		set(action, "path", path)
	}
	set(action, "service", address[6])
	parsed[map[string]string{"http-get": "httpGet", "tcp-socket": "tcpSocket", "grpc": "grpc"}[m[1]]] = action
	return parsed
}
