package rules

import (
	"path"
	"slices"
	"strings"

	"github.com/rootspan/rootspan/internal/model/observation"
	"github.com/rootspan/rootspan/internal/model/phrase"
)

// Role is a job that a workload or a kind does for the rest of the cluster.
type Role string

// The roles.
const (
	DNS               Role = "dns"
	NetworkAgent      Role = "network-agent"
	ServiceProxy      Role = "service-proxy"
	LoadBalancer      Role = "load-balancer"
	StorageDriver     Role = "storage-driver"
	DevicePlugin      Role = "device-plugin"
	NodeProvisioner   Role = "node-provisioner"
	CertificateIssuer Role = "certificate-issuer"
	SecretStore       Role = "secret-store"
	Controller        Role = "controller"
	Deployer          Role = "deployer"
	Migration         Role = "migration"
	APIServer         Role = "api-server"
	Tunnel            Role = "api-server-tunnel"
	Datastore         Role = "datastore"
	Scheduler         Role = "scheduler"
	ControllerManager Role = "controller-manager"
	// Queue holds pods back by a scheduling gate, and NodeDrainer taints a node that it is about to remove.
	Queue       Role = "queue"
	NodeDrainer Role = "node-drainer"
	// Sidecar is the role of one container, which helps the others of its pod and never ends.
	Sidecar Role = "sidecar"
)

// RoleRule is an entry under "roles": how to know what has a role. Any one of its marks is enough.
type RoleRule struct {
	ID      string        `yaml:"id" need:"true" doc:"The rule's name. The id of a built-in rule replaces that rule."`
	Role    Role          `yaml:"role" need:"true" enum:"dns network-agent service-proxy load-balancer storage-driver device-plugin node-provisioner certificate-issuer secret-store controller deployer migration api-server api-server-tunnel datastore scheduler controller-manager queue node-drainer sidecar" doc:"The job that it does for the cluster."`
	Kind    Names         `yaml:"kind" doc:"Keeps the rule to these kinds. Without it, the rule is for workloads and pods."`
	Group   Names         `yaml:"group" doc:"Every object of these API groups, and of those kinds, has the role."`
	Objects Names         `yaml:"objects" doc:"The objects themselves, each as Kind/namespace/name."`
	Images  Names         `yaml:"images" doc:"An image without its registry and tag, or the last part of that."`
	Labels  Names         `yaml:"labels" doc:"A label of its pods, as key=value."`
	Mounts  Names         `yaml:"mounts" doc:"A path of the node that its pods mount."`
	Args    Names         `yaml:"args" doc:"A word of a container's command, or a variable as NAME=value."`
	Names   Names         `yaml:"names" doc:"Its name. That is only a guess, which needs a second sign before anything is blamed on it. For a sidecar, any word of the container's name or image."`
	Serves  Names         `yaml:"serves" doc:"The names by which others ask for it: API groups, drivers, and the domains of finalizers, taints, scheduling gates, devices and annotations."`
	Matches []roleExample `yaml:"matches" need:"true" doc:"What must get the role by this rule."`
	Ignores []roleExample `yaml:"ignores" doc:"Near misses that must not."`

	place  Place
	byUser bool
}

// Holding is a role that an object has.
type Holding struct {
	*RoleRule
	// ByName marks one that rests on nothing but the object's name.
	ByName bool
}

// Provides reports whether the rule says that its holders answer to that name.
func (r *RoleRule) Provides(name string) bool { return r.Serves.fit(name) }

// RolesOf returns the roles of an object. The template is that of its pods, or nil.
func (s *Set) RolesOf(ref observation.Ref, template *observation.Template) (held []Holding) {
	marks := marksOf(ref, template)
	for _, r := range s.roles {
		if holding, holds := r.judge(marks); holds && r.Role != Sidecar {
			held = append(held, holding)
		}
	}
	return held
}

// KindHasRole reports whether every object of a kind has the role.
func (s *Set) KindHasRole(ref observation.Ref, role Role) bool {
	return slices.ContainsFunc(s.roles, func(r *RoleRule) bool {
		return r.Role == role && r.Group.fit(ref.Group()) && r.fitsKind(ref)
	})
}

// Serves reports whether a name, such as a taint's, is one that the holders of a role answer to.
func (s *Set) Serves(role Role, name string) bool {
	return slices.ContainsFunc(s.roles, func(r *RoleRule) bool { return r.Role == role && r.Provides(name) })
}

// ContainerHasRole reports whether one container has a role, whatever runs it.
func (s *Set) ContainerHasRole(c observation.Container, role Role) bool {
	return slices.ContainsFunc(s.roles, func(r *RoleRule) bool { return r.Role == role && r.fitsContainer(c) })
}

func (r *RoleRule) fitsContainer(c observation.Container) bool {
	names := append(phrase.Words(c.Name+" "+c.Image), c.Name)
	return slices.ContainsFunc(names, r.Names.fit) || slices.ContainsFunc(c.Settings(), r.Args.fit) ||
		c.Image != "" && (r.Images.fit(c.Repository()) || r.Images.fit(path.Base(c.Repository())))
}

// marks is what a role is known by.
type marks struct {
	observation.Ref
	runsPods                     bool
	object                       string
	images, labels, mounts, args []string
}

func marksOf(ref observation.Ref, template *observation.Template) marks {
	m := marks{Ref: ref, object: ref.Kind + "/" + ref.Namespace + "/" + ref.Name, runsPods: template != nil}
	if template == nil {
		return m
	}
	for key, value := range template.Labels.All {
		m.labels = append(m.labels, key+"="+value)
	}
	for _, v := range template.Spec.Volumes {
		if v.Kind == "HostPath" {
			m.mounts = append(m.mounts, strings.TrimSuffix(v.Source, "/"))
		}
	}
	for _, c := range template.Spec.Containers {
		if c.Init { // it often borrows another program's image to wait for that program
			continue
		}
		repository := c.Repository()
		m.images, m.args = append(m.images, repository, path.Base(repository)), append(m.args, c.Settings()...)
	}
	return m
}

func (r *RoleRule) fitsKind(ref observation.Ref) bool {
	return len(r.Kind) == 0 || r.Kind.fit(ref.Kind)
}

func (r *RoleRule) judge(m marks) (Holding, bool) {
	if !r.fitsKind(m.Ref) {
		return Holding{}, false
	}
	marked := r.Group.fit(m.Group()) || r.Objects.fit(m.object) || slices.ContainsFunc(m.images, r.Images.fit) ||
		slices.ContainsFunc(m.labels, r.Labels.fit) ||
		slices.ContainsFunc(m.mounts, r.Mounts.fit) ||
		slices.ContainsFunc(m.args, r.Args.fit)
	return Holding{RoleRule: r, ByName: !marked}, marked || m.runsPods && r.Names.fit(m.Name)
}

func readRole(c *checker, byUser bool) *RoleRule {
	r := &RoleRule{place: c.place(), byUser: byUser}
	c.decode(r)
	checkEnum[RoleRule](c, "Role", string(r.Role))
	if len(slices.Concat(r.Group, r.Objects, r.Images, r.Labels, r.Mounts, r.Args, r.Names)) == 0 {
		c.failf("", "nothing says what has this role; give its images, labels, mounts, args, objects, names or group")
	}
	for _, object := range r.Objects {
		if strings.Count(object, "/") != 2 {
			c.failf("objects", "%q is no object; write Kind/namespace/name, or Kind//name where there is no namespace",
				object)
		}
	}
	if len(r.Matches) == 0 {
		c.failf("matches", `no examples; add an image, or an object with its marks, under "matches"`)
	}
	return r
}
