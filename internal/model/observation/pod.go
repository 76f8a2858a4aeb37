package observation

import (
	"slices"
	"strings"
	"time"
)

// Pod is the part of a pod that other kinds do not have.
type Pod struct {
	// Node is where it runs, or the one node that a DaemonSet pinned it to.
	Node      string `json:"node,omitempty"`
	Scheduled bool   `json:"scheduled,omitempty"`
	IP        string `json:"ip,omitempty"`
	Phase     string `json:"phase,omitempty"`
	Reason    string `json:"reason,omitempty"`
	Message   string `json:"message,omitempty"`
	// Spec is never nil, and may be shared with the pod's siblings.
	Spec     *PodSpec          `json:"spec"`
	Statuses []ContainerStatus `json:"statuses,omitempty"` // init containers first
}

// Template is a workload's pod template.
type Template struct {
	Labels Pairs    `json:"labels,omitzero"`
	Spec   *PodSpec `json:"spec"`
}

// PodSpec is what sibling pods have in common.
type PodSpec struct {
	// Hash is equal for equal specs, so that one copy can serve them all.
	Hash           uint64            `json:"hash,omitempty,string"`
	Containers     []Container       `json:"containers,omitempty"` // init containers first
	Volumes        []Volume          `json:"volumes,omitempty"`
	RestartPolicy  string            `json:"restartPolicy,omitempty"`
	ServiceAccount string            `json:"serviceAccount,omitempty"`
	Scheduler      string            `json:"scheduler,omitempty"`
	DNSPolicy      string            `json:"dnsPolicy,omitempty"`
	HostNetwork    bool              `json:"hostNetwork,omitempty"`
	PullSecrets    []string          `json:"pullSecrets,omitempty"`
	Gates          []string          `json:"gates,omitempty"` // scheduling gates
	ReadinessGates []string          `json:"readinessGates,omitempty"`
	NodeSelector   map[string]string `json:"nodeSelector,omitempty"`
	// OwnNames says that it has host aliases, search domains or name servers of its own.
	OwnNames bool `json:"ownNames,omitempty"`
	// NodeAffinity holds the required terms; a node must fit one of them.
	NodeAffinity [][]Requirement `json:"nodeAffinity,omitempty"`
	Tolerations  []Toleration    `json:"tolerations,omitempty"`
	// Spread names the hard rules that keep pods apart or together.
	Spread []string `json:"spread,omitempty"`
	// Requests and Limits are those of the pod as a whole, and Overhead what its RuntimeClass adds.
	Requests     map[string]string `json:"requests,omitempty"`
	Limits       map[string]string `json:"limits,omitempty"`
	Overhead     map[string]string `json:"overhead,omitempty"`
	DeviceClaims []DeviceClaim     `json:"deviceClaims,omitempty"`
	// Group is the PodGroup that it is scheduled with.
	Group         string `json:"group,omitempty"`
	PriorityClass string `json:"priorityClass,omitempty"`
	RuntimeClass  string `json:"runtimeClass,omitempty"`
	// Deadline is activeDeadlineSeconds.
	Deadline int64 `json:"deadline,omitempty"`
}

// Container returns the container of that name, or a zero one.
func (s *PodSpec) Container(name string) Container {
	for _, c := range s.Containers {
		if c.Name == name {
			return c
		}
	}
	return Container{Name: name}
}

// Container is a container as its pod's spec asks for it.
type Container struct {
	Name     string            `json:"name"`
	Image    string            `json:"image,omitempty"`
	Init     bool              `json:"init,omitempty"`
	Sidecar  bool              `json:"sidecar,omitempty"` // an init container that keeps running
	Command  []string          `json:"command,omitempty"` // command and args
	Env      Env               `json:"env,omitzero"`
	Ports    []Port            `json:"ports,omitempty"`
	Mounts   []Mount           `json:"mounts,omitempty"`
	Requests map[string]string `json:"requests,omitempty"`
	Limits   map[string]string `json:"limits,omitempty"`
	// Security lists the restrictions in force, such as "runAsUser: 1001".
	Security  []string `json:"security,omitempty"`
	Liveness  *Probe   `json:"liveness,omitempty"`
	Readiness *Probe   `json:"readiness,omitempty"`
	Startup   *Probe   `json:"startup,omitempty"`
	// PostStart is the program that its postStart hook runs, or what it calls.
	PostStart string `json:"postStart,omitempty"`
	// RestartPolicy and RestartRules are the container's own, and override the pod's. See PodSpec.Restarts.
	RestartPolicy string        `json:"restartPolicy,omitempty"`
	RestartRules  []RestartRule `json:"restartRules,omitempty"`
}

// Registry is the host that its image is pulled from.
func (c Container) Registry() string {
	host, _, nested := strings.Cut(c.Image, "/")
	if nested && (strings.ContainsAny(host, ".:") || host == "localhost") {
		return host
	}
	return "docker.io"
}

// Repository is its image without the registry, the tag and the digest.
func (c Container) Repository() string {
	image, _, _ := strings.Cut(c.Image, "@")
	if host, rest, nested := strings.Cut(image, "/"); nested && strings.ContainsAny(host, ".:") {
		image = rest
	}
	image, _, _ = strings.Cut(image, ":")
	return image
}

// Settings returns the words of its command, and its variables as NAME=value.
func (c Container) Settings() []string {
	settings := slices.Clone(c.Command)
	for env := range c.Env.All {
		if env.Name != "" {
			settings = append(settings, env.Name+"="+env.Value)
		}
		if env.Host != "" {
			settings = append(settings, "host="+env.Host)
		}
	}
	return settings
}

// DeviceClaim is the ResourceClaim, or the ResourceClaimTemplate, by which a pod asks for devices.
type DeviceClaim struct {
	Kind string `json:"kind"`
	Name string `json:"name"`
}

// Port is a declared container port.
type Port struct {
	Name   string `json:"name,omitempty"`
	Number int32  `json:"number"`
	Host   int32  `json:"host,omitempty"`
	// Protocol is empty where it is not known.
	Protocol string `json:"protocol,omitempty"`
}

// Mount is where a volume appears in a container.
type Mount struct {
	Volume   string `json:"volume"`
	Path     string `json:"path"`
	SubPath  string `json:"subPath,omitempty"`
	ReadOnly bool   `json:"readOnly,omitempty"`
}

// Volume is a pod's volume. Kind is PersistentVolumeClaim, Ephemeral, ConfigMap, Secret,
// Projected, EmptyDir, HostPath, CSI, Image or empty; Source is the name, size limit, path, driver or image.
type Volume struct {
	Name     string `json:"name"`
	Kind     string `json:"kind,omitempty"`
	Source   string `json:"source,omitempty"`
	Optional bool   `json:"optional,omitempty"`
	// Files lists the paths of its items, where it picks some keys of its source.
	Files []string `json:"files,omitempty"`
}

// Claim returns the name of the PersistentVolumeClaim behind a volume of that pod, or nothing.
func (v Volume) Claim(pod string) string {
	switch v.Kind {
	case "PersistentVolumeClaim":
		return v.Source
	case "Ephemeral":
		return pod + "-" + v.Name
	}
	return ""
}

// Probe is a liveness, readiness or startup probe. Times are in seconds.
type Probe struct {
	Protocol string `json:"protocol,omitempty"` // http, https, tcp, grpc or exec
	Port     string `json:"port,omitempty"`     // a number or a name
	Path     string `json:"path,omitempty"`     // or the command, or the gRPC service
	Delay    int32  `json:"delay,omitempty"`
	Period   int32  `json:"period,omitempty"`
	Timeout  int32  `json:"timeout,omitempty"`
	Failures int32  `json:"failures,omitempty"`
}

// Requirement is one expression of a selector.
type Requirement struct {
	Key      string   `json:"key"`
	Operator string   `json:"operator"`
	Values   []string `json:"values,omitempty"`
	// Field marks an entry of matchFields, whose Key is a field and not a label.
	Field bool `json:"field,omitempty"`
}

// Toleration lets a pod onto a tainted node.
type Toleration struct {
	Key    string `json:"key,omitempty"`
	Value  string `json:"value,omitempty"`
	Effect string `json:"effect,omitempty"`
	Exists bool   `json:"exists,omitempty"`
	// Compare is Gt or Lt, where Value is a bound.
	Compare string `json:"compare,omitempty"`
}

// ContainerStatus is what the kubelet says of a container.
type ContainerStatus struct {
	Name     string `json:"name"`
	Ready    bool   `json:"ready,omitempty"`
	Restarts int32  `json:"restarts,omitempty"`
	// One of Waiting (a reason, with Message), Running and Ended is set.
	Waiting string    `json:"waiting,omitempty"`
	Message string    `json:"message,omitempty"`
	Running time.Time `json:"running,omitzero"`
	Ended   *Run      `json:"ended,omitempty"`
	// Last is the run before the current state.
	Last *Run `json:"last,omitempty"`
	// InForce holds the resources that the container still runs with during a resize.
	InForce *Resources `json:"inForce,omitempty"`
}

// Run is a finished run of a container.
type Run struct {
	Started  time.Time `json:"started,omitzero"`
	Finished time.Time `json:"finished,omitzero"`
	ExitCode int32     `json:"exitCode"`
	Reason   string    `json:"reason,omitempty"`
	Message  string    `json:"message,omitempty"`
}

// Length is how long the run took, or zero where that is not known.
func (r Run) Length() time.Duration {
	// A container that never started is given the Unix epoch as its start.
	if r.Started.Unix() <= 0 || r.Finished.Before(r.Started) {
		return 0
	}
	return r.Finished.Sub(r.Started)
}
