package kubectl

import (
	"regexp"
	"strings"
)

// podReader reads the part of a description that pods and pod templates share.
type podReader struct {
	meta, spec, status tree
	// closed says that the rest belongs to something else.
	closed bool

	// ofPod is set under the pod's own Resources, which come before its containers.
	init, ofPod bool
	// container and containerStatus, state and volume are the ones being read.
	container, containerStatus, state, volume tree
	volumeType                                string
}

// read reports whether the field is part of the pod's spec or containers.
func (p *podReader) read(f field) bool {
	switch f.key {
	case "Resources":
		p.ofPod = p.container == nil
	case "Limits", "Requests":
		if p.ofPod && p.container == nil {
			set(p.spec, "resources."+strings.ToLower(f.key), pairs(f.values()))
			return true
		}
		return p.container != nil && p.readContainer(f)
	case "Init Containers", "Containers":
		p.init, p.ofPod = f.key == "Init Containers", false
	case containerKey:
		p.openContainer(f.value)
	case volumeKey:
		p.container, p.volume = nil, tree{"name": f.value}
		add(p.spec, "volumes", p.volume)
	case "NominatedNodeName":
		set(p.status, "nominatedNodeName", f.value)
	case "Volumes", "Readiness Gates":
		p.container = nil
	case "Node":
		node, _, _ := strings.Cut(orNothing(f.value), "/")
		set(p.spec, "nodeName", node)
	case "IP":
		set(p.status, "podIP", f.value)
	case "Service Account":
		set(p.spec, "serviceAccountName", f.value)
	case "Node-Selectors":
		set(p.spec, "nodeSelector", parseLabels(words(f.values())))
	case "Tolerations":
		p.tolerations(f)
	case "Conditions", "QoS Class", "OldReplicaSets", "Last Schedule Time":
		p.container, p.volume = nil, nil
		return false
	default:
		// A piece of a description may start inside a container.
		if p.container == nil && (f.key == "State" || f.key == "Last State" || f.key == "Container ID") {
			p.openContainer("")
		}
		return p.volume != nil && p.readVolume(f) || p.container != nil && (p.readStatus(f) || p.readContainer(f)) || readMeta(p.meta, f)
	}
	return true
}

func (p *podReader) openContainer(name string) {
	p.container, p.containerStatus, p.state, p.volume = tree{"name": name}, tree{"name": name}, nil, nil
	if p.init {
		add(p.spec, "initContainers", p.container)
	} else {
		add(p.spec, "containers", p.container)
	}
}

func (p *podReader) readStatus(f field) bool {
	switch f.key {
	case "State", "Last State":
		p.openState(f)
	case "Ready":
		p.containerStatus["ready"] = f.value == "True"
	case "Restart Count":
		set(p.containerStatus, "restartCount", number(f.value))
	default:
		return p.state != nil && p.readState(f)
	}
	return true
}

func (p *podReader) openState(f field) {
	if p.containerStatus["state"] == nil && p.containerStatus["lastState"] == nil {
		if p.init {
			add(p.status, "initContainerStatuses", p.containerStatus)
		} else {
			add(p.status, "containerStatuses", p.containerStatus)
		}
	}
	p.state = tree{}
	key := "state"
	if f.key == "Last State" {
		key = "lastState"
	}
	p.containerStatus[key] = tree{strings.ToLower(f.value): p.state}
}

func (p *podReader) readState(f field) bool {
	switch f.key {
	case "Reason":
		set(p.state, "reason", f.value)
	case "Message":
		set(p.state, "message", strings.Join(f.values(), "\n"))
	case "Exit Code":
		set(p.state, "exitCode", number(f.value))
	case "Started":
		set(p.state, "startedAt", moment(f.value))
	case "Finished":
		set(p.state, "finishedAt", moment(f.value))
	default:
		return false
	}
	return true
}

var (
	containerPort = regexp.MustCompile(`(\d+)/(\w+)(?: \((\S+)\))?`)
	mount         = regexp.MustCompile(`^(.+) from (\S+) \((r[ow])(?:,path="([^"]*)")?`)
	envSource     = regexp.MustCompile(`^(\S+)\s+(Secret|ConfigMap)\b.*Optional: (\w+)`)
	envReference  = regexp.MustCompile(`^<set to the key '([^']*)' (?:in (secret)|of config map) '([^']*)'>(?:\s+Optional: (\w+))?`)
	probe         = regexp.MustCompile(`^(http-get|tcp-socket|exec|grpc) (.*?) delay=(\d+)s timeout=(\d+)s period=(\d+)s #success=\d+ #failure=(\d+)`)
	probeAddress  = regexp.MustCompile(`^(?:(https?)://)?[^:]*:([^/\s]+)(/\S*)?`)
)

func (p *podReader) readContainer(f field) bool {
	c := p.container
	switch f.key {
	case "Image":
		set(c, "image", f.value)
	case "Command", "Args":
		set(c, strings.ToLower(f.key), anyList(f.values()))
	case "Limits", "Requests":
		set(c, "resources."+strings.ToLower(f.key), pairs(f.values()))
	case "Liveness", "Readiness", "Startup":
		set(c, strings.ToLower(f.key)+"Probe", parseProbe(strings.Join(f.values(), " ")))
	case "Port", "Ports":
		for _, m := range containerPort.FindAllStringSubmatch(f.value, -1) {
			add(c, "ports", tree{"containerPort": number(m[1]), "protocol": m[2], "name": m[3]})
		}
	case "Mounts":
		for _, line := range f.values() {
			if m := mount.FindStringSubmatch(line); m != nil {
				add(c, "volumeMounts", tree{"mountPath": m[1], "name": m[2], "readOnly": m[3] == "ro", "subPath": m[4]})
			}
		}
	case "Environment Variables from":
		for _, line := range f.values() {
			if m := envSource.FindStringSubmatch(line); m != nil {
				add(c, "envFrom", tree{lowerCamel(m[2]) + "Ref": tree{"name": m[1], "optional": m[3] == "true"}})
			}
		}
	case "Environment":
		p.environment(f)
	default:
		return false
	}
	return true
}

func (p *podReader) environment(f field) {
	for _, e := range f.body {
		// A line further right is more of the value above it.
		if e.key == "" || e.indent > f.body[0].indent || strings.Contains(e.key, " ") {
			continue
		}
		variable := tree{"name": e.key, "value": e.value}
		if m := envReference.FindStringSubmatch(e.value); m != nil {
			source := "configMapKeyRef"
			if m[2] != "" {
				source = "secretKeyRef"
			}
			variable = tree{"name": e.key, "valueFrom": tree{source: tree{"key": m[1], "name": m[3], "optional": m[4] == "true"}}}
		}
		add(p.container, "env", variable)
	}
}

func parseProbe(text string) any {
	m := probe.FindStringSubmatch(text)
	if m == nil {
		return nil
	}
	parsed := tree{"initialDelaySeconds": number(m[3]), "timeoutSeconds": number(m[4]), "periodSeconds": number(m[5]), "failureThreshold": number(m[6])}
	address := probeAddress.FindStringSubmatch(m[2])
	if m[1] == "exec" || address == nil {
		set(parsed, "exec.command", anyList(strings.Fields(strings.Trim(m[2], "[]"))))
		return parsed
	}
	action := tree{"port": address[2]}
	set(action, "port", number(address[2]))
	set(action, "path", address[3])
	set(action, "scheme", strings.ToUpper(address[1]))
	parsed[map[string]string{"http-get": "httpGet", "tcp-socket": "tcpSocket", "grpc": "grpc"}[m[1]]] = action
	return parsed
}

// volumeFields map a volume's type and one of its keys to a field.
var volumeFields = map[string]string{
	"PersistentVolumeClaim/ClaimName": "persistentVolumeClaim.claimName", "ConfigMap/Name": "configMap.name",
	"Secret/SecretName": "secret.secretName", "HostPath/Path": "hostPath.path", "EmptyDir/SizeLimit": "emptyDir.sizeLimit",
	"CSI/Driver": "csi.driver", "Image/Reference": "image.reference",
}

func (p *podReader) readVolume(f field) bool {
	switch {
	case f.key == "Type":
		if p.volumeType, _, _ = strings.Cut(f.value, " "); p.volumeType == "EmptyDir" {
			p.volume["emptyDir"] = tree{}
		} else if p.volumeType == "EphemeralVolume" {
			p.volume["ephemeral"] = tree{}
		}
	case f.key == "Optional" && (p.volumeType == "ConfigMap" || p.volumeType == "Secret"):
		set(p.volume, lowerCamel(p.volumeType)+".optional", f.value == "true")
	case volumeFields[p.volumeType+"/"+f.key] != "":
		set(p.volume, volumeFields[p.volumeType+"/"+f.key], orNothing(f.value))
	}
	return true
}

func (p *podReader) tolerations(f field) {
	for _, line := range f.values() {
		first, _, _ := strings.Cut(line, " ")
		if first == "op=Exists" {
			first = ""
		}
		toleration := parseTaint(first)
		if strings.Contains(line, "op=Exists") {
			toleration["operator"] = "Exists"
		} else if toleration["effect"] == nil && toleration["value"] == nil {
			continue
		}
		add(p.spec, "tolerations", toleration)
	}
}
