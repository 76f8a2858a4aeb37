// Package topology says what an object depends on. It judges nothing.
//
// No graph is stored. Edges are worked out on request, from a finding or from a
// healthy object on the way, so their cost follows the number of faults and not
// the size of the cluster.
package topology

import (
	"slices"

	"github.com/rootspan/rootspan/internal/engine/internal/finding"
	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
)

// Basis is how an edge is known.
type Basis string

// The bases.
const (
	// Declared is for what a spec, an owner reference, a selector or a role says.
	Declared Basis = "declared"
	// Observed is for what an error, an event or a field manager shows.
	Observed Basis = "observed"
	// Guessed is for what only names suggest.
	Guessed Basis = "guessed"
)

// Kind is the way in which one object depends on another.
type Kind string

// The kinds of edge.
const (
	Is            Kind = "is"
	Owns          Kind = "owns"
	OwnedBy       Kind = "owned by"
	Deploys       Kind = "deploys"
	DeployedBy    Kind = "deployed by"
	RefersTo      Kind = "refers to"
	Scales        Kind = "scales"
	WaitsFor      Kind = "waits for"
	Names         Kind = "names"
	Contains      Kind = "contains"
	MadeBy        Kind = "lacks what is made by"
	Reads         Kind = "reads"
	ReadsOutputOf Kind = "reads what is made by"
	Calls         Kind = "calls"
	Traced        Kind = "is traced to call"
	MayCall       Kind = "is set up to call"
	Selects       Kind = "selects"
	UsesAPI       Kind = "uses the API"
	ServedBy      Kind = "served by"
	RunsOn        Kind = "runs on"
	CouldRunOn    Kind = "could run on"
	VolumeHeldBy  Kind = "has a volume held by"
	FilledBy      Kind = "filled by"
	DrainHeldBy   Kind = "has its drain held by"
	ResolvesWith  Kind = "resolves names with"
	NetworkedBy   Kind = "gets its network from"
	ProxiedBy     Kind = "reaches Services through"
	NeedsNodeFrom Kind = "needs a node from"
	MigratedBy    Kind = "gets its schema from"
	ControlPlane  Kind = "needs the control plane's"
	Echoes        Kind = "repeats the writes to"
	Installs      Kind = "installs"
	StartsWith    Kind = "starts beside"
	NeedsAgent    Kind = "needs on its node"
	StartsAfter   Kind = "is installed with"
	TunnelledBy   Kind = "is called through"
	DefinedBy     Kind = "lacks a kind from"
	MeasuredBy    Kind = "gets its metric from"
	CordonedBy    Kind = "has its node cordoned by"
)

// finders has, for each kind of edge that can start at a finding, the function that finds such edges.
var finders = map[Kind]func(*Graph, *finding.Finding) []Edge{
	Is:            (*Graph).itself,
	Owns:          (*Graph).owned,
	OwnedBy:       (*Graph).owners,
	Deploys:       (*Graph).deployed,
	DeployedBy:    (*Graph).deployers,
	RefersTo:      (*Graph).referred,
	Scales:        (*Graph).scaled,
	WaitsFor:      (*Graph).needed,
	Names:         (*Graph).named,
	Contains:      (*Graph).contents,
	MadeBy:        (*Graph).makersOfMissing,
	Reads:         (*Graph).read,
	ReadsOutputOf: (*Graph).makersOfRead,
	Calls:         (*Graph).called,
	Traced:        (*Graph).callees,
	MayCall:       (*Graph).configured,
	UsesAPI:       (*Graph).aggregatedAPIs,
	ServedBy:      (*Graph).awaited,
	RunsOn:        (*Graph).nodes,
	CouldRunOn:    (*Graph).possibleNodes,
	VolumeHeldBy:  (*Graph).lostNodes,
	FilledBy:      (*Graph).fillers,
	DrainHeldBy:   (*Graph).budgets,
	ResolvesWith:  (*Graph).resolvers,
	NetworkedBy:   (*Graph).networkAgents,
	ProxiedBy:     (*Graph).serviceProxies,
	NeedsNodeFrom: (*Graph).nodeProvisioners,
	MigratedBy:    (*Graph).migrations,
	ControlPlane:  (*Graph).controlPlane,
	Echoes:        (*Graph).echoed,
	Installs:      (*Graph).installed,
	StartsWith:    (*Graph).startingServers,
	NeedsAgent:    (*Graph).localAgents,
	StartsAfter:   (*Graph).otherParts,
	TunnelledBy:   (*Graph).tunnels,
	DefinedBy:     (*Graph).definers,
	MeasuredBy:    (*Graph).exporters,
	CordonedBy:    (*Graph).drainers,
}

// Edge leads to an object that another depends on.
type Edge struct {
	Kind  Kind
	Basis Basis
	To    *store.Entry
	// Backed marks a guess that a second sign supports.
	Backed bool
	// Via is an object that the edge passes through without stopping, such as a Secret that was never made.
	Via diagnosis.Ref
}

// Edges returns those of one kind that start at a finding.
func (g *Graph) Edges(f *finding.Finding, kind Kind) []Edge {
	return ofKind(kind, finders[kind](g, f))
}

// Onward returns the edges along which an object with no fault of its own can pass on that of another.
func (g *Graph) Onward(e *store.Entry) []Edge {
	if isService(e) {
		return g.backends(e)
	}
	healthy := &finding.Finding{Root: e.Ref(), Subject: e}
	edges := slices.Concat(g.Edges(healthy, MayCall), g.Edges(healthy, ReadsOutputOf))
	for _, advisory := range g.On(e) {
		edges = append(edges, g.Edges(advisory, Calls)...)
	}
	if e.PodTemplate() == nil {
		edges = slices.Concat(edges, g.Edges(healthy, Calls), g.Edges(healthy, RefersTo), g.Edges(healthy, Owns))
	}
	return edges
}

// ofKind returns a copy of some edges with their kind set, and without those that lead nowhere.
func ofKind(kind Kind, edges []Edge) []Edge {
	kept := make([]Edge, 0, len(edges))
	for _, edge := range edges {
		edge.Kind = kind
		if edge.To != nil {
			kept = append(kept, edge)
		}
	}
	return kept
}

func edgesTo(basis Basis, entries ...*store.Entry) []Edge {
	edges := make([]Edge, len(entries))
	for i, e := range entries {
		edges[i] = Edge{Basis: basis, To: e}
	}
	return edges
}

// backed returns a copy of some guesses for which there is a second sign.
func backed(edges []Edge) []Edge {
	edges = slices.Clone(edges)
	for i := range edges {
		edges[i].Backed = true
	}
	return edges
}
