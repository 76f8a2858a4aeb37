package service

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/rootspan/rootspan/internal/engine/internal/detect"
	"github.com/rootspan/rootspan/internal/engine/internal/finding"
	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/observation"
	"github.com/rootspan/rootspan/internal/model/phrase"
)

// targetPort reports a Service none of whose ports is one that its pods declare.
func targetPort(p *detect.Pass, pods []*store.Entry, serving *store.Entry) {
	s := p.Subject
	ports := s.Get("spec.ports").Array()
	if len(ports) == 0 {
		return
	}
	var target string
	for _, port := range ports {
		target = cmp.Or(port.Get("targetPort").String(), port.Get("port").String())
		if slices.ContainsFunc(pods, func(pod *store.Entry) bool { return knowsPort(pod, target) }) {
			return
		}
	}
	numbers := declaredPorts(pods)
	named := strings.Trim(target, "0123456789") != ""
	// A program may listen on a port that it does not declare, as webhooks do behind 443, and a headless Service forwards nothing.
	if !named && (len(numbers) == 0 || s.Get("spec.clusterIP").Str == "None" || isForTLS(ports)) || serving.Partial && len(numbers) == 0 {
		return
	}
	f := finding.New(diagnosis.Stuck, "leads nowhere", detect.Later(s.Created, serving.Created))
	f.Because("no_endpoints.target_port", finding.Stated, "its targetPort %s is no port of its pods", target)
	f.Explain("Pod %s is ready and declares %s", serving.Name, cmp.Or(phrase.List(numbers), "no port"))
	f.AddEvidence(diagnosis.FromStatus, s.Ref, time.Time{}, "targetPort %s; the pods declare %v", target, numbers)
	f.AddFix("Set targetPort to the port that the program listens on", phrase.KubectlOn(s.Ref, "edit"))
	f.InGracePeriod = !p.Outlasted(f.Since, patience)
	if !named {
		// Only a caller that fails proves it, and blame then raises it.
		f.Doubt(finding.PartlySeen)
		f.NotSeen = append(f.NotSeen, "which ports the program really listens on")
		if usedBy(p) == nil && !provenByProbe(serving) {
			f.Severity = diagnosis.Info
		}
	}
	p.Report(f)
}

func isForTLS(ports []gjson.Result) bool {
	return !slices.ContainsFunc(ports, func(port gjson.Result) bool { return !strings.HasSuffix(port.Get("port").String(), "443") })
}

// provenByProbe is true where the pod's only declared port is also the one on which it passes its probe.
func provenByProbe(pod *store.Entry) bool {
	containers := pod.Pod.Spec.Containers
	c := containers[len(containers)-1]
	return len(c.Ports) == 1 && c.Readiness != nil && (c.Readiness.Port == c.Ports[0].Name || c.Readiness.Port == fmt.Sprint(c.Ports[0].Number)) &&
		!strings.Contains(c.Ports[0].Name, "health")
}

// knowsPort reports whether a pod declares or probes a port, by name or by number.
func knowsPort(pod *store.Entry, port string) bool {
	return slices.ContainsFunc(pod.Pod.Spec.Containers, func(c observation.Container) bool {
		return slices.ContainsFunc(c.Ports, func(own observation.Port) bool { return own.Name == port || strconv.Itoa(int(own.Number)) == port }) ||
			slices.ContainsFunc([]*observation.Probe{c.Readiness, c.Liveness, c.Startup}, func(probe *observation.Probe) bool { return probe != nil && probe.Port == port })
	})
}

// declaredPorts returns the pods' ports as they are told of.
func declaredPorts(pods []*store.Entry) (described []string) {
	for _, pod := range pods {
		for _, c := range pod.Pod.Spec.Containers {
			for _, port := range c.Ports {
				if text := strings.TrimSuffix(fmt.Sprintf("%d (%s)", port.Number, port.Name), " ()"); !slices.Contains(described, text) {
					described = append(described, text)
				}
			}
		}
	}
	return described
}

// wrongPort reports an Ingress that names a port which its Service lacks.
func wrongPort(p *detect.Pass) bool {
	s := p.Subject
	for _, b := range backendsOf(s) {
		service, wanted := p.Get("Service", s.Namespace, b.name), b.port
		if service == nil || service.Partial || wanted == "" {
			continue
		}
		// Some controllers take the pods' port too.
		known := service.Get("[spec.ports.#.port,spec.ports.#.name,spec.ports.#.targetPort]|@flatten").Array()
		if len(known) == 0 || slices.ContainsFunc(known, func(port gjson.Result) bool { return port.String() == wanted }) {
			continue
		}
		f := finding.New(diagnosis.Stuck, "leads nowhere", detect.Later(s.Created, service.Created))
		f.Because("no_endpoints.port", finding.Stated, "Service %s has no port %s", service.Name, wanted)
		offered := strings.Trim(service.Get("spec.ports.#.port").Raw, "[]")
		f.Explain("The Service offers %s", offered)
		f.AddEvidence(diagnosis.FromStatus, service.Ref, time.Time{}, "ports %s", offered)
		f.AddFix("Name one of the Service's ports in the backend", phrase.KubectlOn(s.Ref, "edit"))
		f.InGracePeriod = !p.Outlasted(f.Since, patience)
		p.Report(f)
		return true
	}
	return false
}
