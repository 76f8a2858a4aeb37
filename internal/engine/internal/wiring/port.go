package wiring

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/knowledge/logread"
	"github.com/rootspan/rootspan/internal/model/observation"
	"github.com/rootspan/rootspan/internal/model/phrase"
	"github.com/rootspan/rootspan/internal/model/regex"
)

// Port is one port of a Service.
type Port struct{ Name, Number, Target, Protocol string }

// Ports returns those of a Service.
func Ports(service *store.Entry) (ports []Port) {
	for _, port := range service.Get("spec.ports").Array() {
		number := port.Get("port").String()
		target, protocol := cmp.Or(port.Get("targetPort").String(), number), cmp.Or(port.Get("protocol").Str, "TCP")
		ports = append(ports, Port{port.Get("name").Str, number, target, protocol})
	}
	return ports
}

// ShowsTargets is false of a table's row, which has neither the names of a Service's ports nor their targets.
func ShowsTargets(service *store.Entry) bool {
	return !service.Partial() || service.Get("spec.ports.0.targetPort").Exists()
}

// PortOf returns the port of that number, the one for TCP if there are several.
func PortOf(service *store.Entry, number string) (found Port, has bool) {
	for _, port := range Ports(service) {
		if port.Number == number && (!has || port.Protocol == "TCP") {
			found, has = port, true
		}
	}
	return found, has
}

// HasPort reports whether a Service has a port of that number.
func HasPort(service *store.Entry, number string) bool {
	_, has := PortOf(service, number)
	return has
}

// Forwards is false of a Service that is only a name, behind which any port can be called.
func Forwards(service *store.Entry) bool {
	return service.Get("spec.clusterIP").Str != "None" && service.Get("spec.type").Str != "ExternalName" &&
		service.Get("spec.ports.#").Int() > 0
}

// Offered lists a Service's ports for a sentence.
func Offered(service *store.Entry) string {
	return phrase.ListOf(Ports(service), func(port Port) string { return port.Number })
}

// IsName tells a port's name from a number.
func IsName(port string) bool { return strings.Trim(port, "0123456789") != "" }

// NumberOf turns the name of a pod's port into its number. Anything else stays as it is.
func NumberOf(spec *observation.PodSpec, port string) string {
	for i := range spec.Containers {
		for _, own := range spec.Containers[i].Ports {
			if own.Name == port {
				return strconv.Itoa(int(own.Number))
			}
		}
	}
	return port
}

func declared(spec *observation.PodSpec) (ports []observation.Port) {
	for _, c := range spec.Containers {
		ports = append(ports, c.Ports...)
	}
	return ports
}

// Declared lists a pod's ports for a sentence.
func Declared(spec *observation.PodSpec) string {
	return phrase.ListOf(declared(spec), func(port observation.Port) string {
		return strings.TrimSuffix(fmt.Sprintf("%d (%s)", port.Number, port.Name), " ()")
	})
}

// Probed returns the numbers of the ports that a pod's probes call. A ready pod has a TCP listener on each.
func Probed(spec *observation.PodSpec) (ports []string) {
	for _, c := range spec.Containers {
		for _, probe := range []*observation.Probe{c.Readiness, c.Liveness, c.Startup} {
			if probe != nil && probe.Port != "" {
				ports = append(ports, NumberOf(spec, probe.Port))
			}
		}
	}
	return slices.Compact(ports)
}

// KnowsPort reports whether a pod declares or probes a port, by name or by number.
func KnowsPort(spec *observation.PodSpec, port string) bool {
	number := NumberOf(spec, port)
	hasNumber := func(own observation.Port) bool { return strconv.Itoa(int(own.Number)) == number }
	return slices.ContainsFunc(declared(spec), hasNumber) || !IsName(port) && slices.Contains(Probed(spec), port)
}

// ofAnotherHost matches an address of another host, whose port is not one that the program listens on.
var ofAnotherHost = regex.New(`(?i)\b[a-z][a-z0-9.-]*:\d+`)

// IsSetUpWith reports whether a container's command or variables spell a port, as those of a program that listens on it
// often do.
func IsSetUpWith(c observation.Container, port string) bool {
	return slices.ContainsFunc(c.Settings(), func(setting string) bool {
		setting = strings.ReplaceAll(setting, "localhost:", ":")
		return logread.Names(ofAnotherHost.ReplaceAllString(setting, ""), port)
	})
}

// Listener is an address on which a program says that it listens.
type Listener struct{ Host, Port string }

// IsLoopback is true of one that nothing outside the pod can reach.
func (l Listener) IsLoopback() bool { return l.Host == "127.0.0.1" || l.Host == "localhost" }

var listening = regex.New(`(?i)(?:listening|serving|started|running|bound)\b(.{0,40}?)` +
	`(?:port\W{0,4}|(?P<host>127\.0\.0\.1|localhost|0\.0\.0\.0|\]|\s|"):)(\d{2,5})\b`)

// ofAPeer marks such a line as being about a server that the program calls.
var ofAPeer = regex.New(`(?i)\b(?:host|against|migrat\w+|connect\w*|client|database|remote|upstream)\b`)

// Listeners returns those that a container's logs tell of.
func Listeners(w *store.Store, pod *store.Entry, container string) (heard []Listener) {
	const few = 8
	for _, previous := range []bool{false, true} {
		if log := w.LogOf(pod, container, previous); log != nil {
			for _, found := range listening.FindAllStringSubmatch(log.Text, few) {
				if !ofAPeer.MatchString(found[1]) {
					heard = append(heard, Listener{found[2], found[3]})
				}
			}
		}
	}
	return heard
}
