package kubectl

import (
	"fmt"
	"net"
)

func (s *Siblings) rememberPortNames(endpoints tree) {
	names, _ := endpoints[portNames].(tree)
	for address, name := range names {
		s.portNames[inNamespace(endpoints, address)] = name
	}
	delete(endpoints, portNames)
}

// namePorts gives a pod's ports the names that older versions of kubectl leave out.
func (s *Siblings) namePorts(pod tree) {
	for _, container := range list(pod, "spec.containers") {
		for _, item := range list(container, "ports") {
			if port, ok := item.(tree); ok && port["name"] == nil {
				address := net.JoinHostPort(text(pod, "status.podIP"), fmt.Sprint(port["containerPort"]))
				set(port, "name", s.portNames[inNamespace(pod, address+"/"+text(port, "protocol"))])
			}
		}
	}
}

func (s *Siblings) rememberReadiness(pod tree) {
	for _, c := range list(pod, "status.conditions") {
		if ip := text(pod, "status.podIP"); ip != "" && text(c, "type") == "Ready" {
			s.ready[inNamespace(pod, ip)] = text(c, "status") == "True" || s.ready[inNamespace(pod, ip)]
		}
	}
}

const serviceLabel = "kubernetes.io/service-name"

// completeSlice takes from the pods the readiness that a row lacks. If they do not show it,
// the slice is not tied to its Service, because each address would then count as ready.
func (s *Siblings) completeSlice(slice tree) {
	labels, shown := get(slice, "metadata.labels").(tree)
	for _, item := range list(slice, "endpoints") {
		endpoint, _ := item.(tree)
		if get(endpoint, "conditions") != nil || len(list(endpoint, "addresses")) == 0 {
			continue
		}
		address, _ := list(endpoint, "addresses")[0].(string)
		ready, known := s.ready[inNamespace(slice, address)]
		if !known {
			delete(labels, serviceLabel)
			return
		}
		set(endpoint, "conditions.ready", ready)
	}
	if m := generatedPod.FindStringSubmatch(text(slice, "metadata.name")); m != nil && !shown {
		put(slice, "metadata.labels", serviceLabel, m[1])
	}
}
