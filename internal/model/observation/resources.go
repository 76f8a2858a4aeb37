package observation

// Resources are the requests and limits of a container.
type Resources struct {
	Requests map[string]string `json:"requests,omitempty"`
	Limits   map[string]string `json:"limits,omitempty"`
}

// InForce returns what a container runs with, which during a resize is not what its spec asks for.
func (p *Pod) InForce(c Container) Resources {
	for i := range p.Statuses {
		if s := &p.Statuses[i]; s.Name == c.Name && s.InForce != nil {
			return *s.InForce
		}
	}
	return Resources{Requests: c.Requests, Limits: c.Limits}
}

// Limit returns the limit that holds for a container, if any, and whether it is that of the whole pod.
func (p *Pod) Limit(c Container, resource string) (amount string, ofPod bool) {
	ofPod = c.Limits[resource] == "" && p.Spec.Limits[resource] != ""
	if amount = p.InForce(c).Limits[resource]; amount == "" && ofPod {
		amount = p.Spec.Limits[resource]
	}
	return amount, ofPod
}
