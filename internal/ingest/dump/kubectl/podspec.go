package kubectl

import (
	"strings"

	"github.com/rootspan/rootspan/internal/model/regex"
)

// podReader reads the part of a description that pods and pod templates share.
type podReader struct {
	meta, spec, status tree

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
	case "Volumes":
		p.container = nil
	case "Readiness Gates":
		p.container = nil
		for _, e := range f.body {
			if gate, _, _ := strings.Cut(e.text, " "); gate != "Type" {
				add(p.spec, "readinessGates", tree{"conditionType": gate})
			}
		}
	case "Priority":
		set(p.spec, "priority", number(f.value))
	case "Priority Class Name", "Runtime Class Name":
		set(p.spec, lowerCamel(f.key), f.value)
	case "Topology Spread Constraints":
		p.spread(f)
	case "Node":
		node, address, _ := strings.Cut(orNothing(f.value), "/")
		set(p.status, "hostIP", address)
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
		return p.volume != nil && p.readVolume(f) ||
			p.container != nil && (p.readStatus(f) || p.readContainer(f)) ||
			readMeta(p.meta, f)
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

// volumeFields map a volume's type and one of its keys to a field.
var volumeFields = map[string]string{
	"PersistentVolumeClaim/ClaimName": "persistentVolumeClaim.claimName", "ConfigMap/Name": "configMap.name",
	"Secret/SecretName": "secret.secretName", "HostPath/Path": "hostPath.path",
	"EmptyDir/SizeLimit": "emptyDir.sizeLimit", "CSI/Driver": "csi.driver", "Image/Reference": "image.reference",
}

func (p *podReader) readVolume(f field) bool {
	switch {
	case f.key == "Type":
		if p.volumeType, _, _ = strings.Cut(f.value, " "); p.volumeType == "EmptyDir" {
			p.volume["emptyDir"] = tree{}
		} else if p.volumeType == "EphemeralVolume" {
			p.volume["ephemeral"] = tree{}
		} else if p.volumeType == "Projected" {
			p.volume["projected"] = tree{}
		}
	case p.volumeType == "Projected":
		p.readProjection(f)
	case f.key == "Optional" && (p.volumeType == "ConfigMap" || p.volumeType == "Secret"):
		set(p.volume, lowerCamel(p.volumeType)+".optional", f.value == "true")
	case volumeFields[p.volumeType+"/"+f.key] != "":
		set(p.volume, volumeFields[p.volumeType+"/"+f.key], orNothing(f.value))
	}
	return true
}

func (p *podReader) readProjection(f field) {
	switch f.key {
	case "SecretName", "ConfigMapName":
		add(p.volume, "projected.sources", tree{lowerCamel(strings.TrimSuffix(f.key, "Name")): tree{"name": f.value}})
	case "Optional":
		for source := range last(p.volume, "projected.sources") {
			set(last(p.volume, "projected.sources"), source+".optional", f.value == "true")
		}
	}
}

var (
	spreadRule        = regex.New(`^(\S+):(\w+) when max skew (\d+) is exceeded(?: for selector (.*))?$`)
	tolerationSeconds = regex.New(` for (\d+)s$`)
)

func (p *podReader) spread(f field) {
	for _, line := range f.values() {
		if m := spreadRule.FindStringSubmatch(line); m != nil {
			rule := tree{"topologyKey": m[1], "whenUnsatisfiable": m[2], "maxSkew": number(m[3])}
			set(rule, "labelSelector", parseSelector(m[4]))
			add(p.spec, "topologySpreadConstraints", rule)
		}
	}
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
		if m := tolerationSeconds.FindStringSubmatch(line); m != nil {
			set(toleration, "tolerationSeconds", number(m[1]))
		}
		add(p.spec, "tolerations", toleration)
	}
}
