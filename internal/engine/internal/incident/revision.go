package incident

import (
	"fmt"
	"math"
	"strings"

	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/phrase"
)

// exactMembers is the number of affected objects up to which each new one is worth a revision.
const exactMembers = 16

// RevisionKey is what is material in a diagnosis. Counts are kept by their order of magnitude.
type RevisionKey struct {
	Cause      diagnosis.Cause      `json:"cause"`
	Severity   diagnosis.Severity   `json:"severity"`
	Confidence diagnosis.Confidence `json:"confidence"`
	Endpoint   string               `json:"endpoint,omitempty"`
	Team       string               `json:"team,omitempty"`
	Runbook    string               `json:"runbook,omitempty"`
	Labels     string               `json:"labels,omitempty"`
	Members    int                  `json:"members"`
	Pods       int                  `json:"pods"`
	Tally      int                  `json:"tally"`
	// Fix is a digest of the first step's command, where that changes the cluster, and FixParts how many commands it
	// chains.
	Fix      string `json:"fix,omitempty"`
	FixParts int    `json:"fix_parts,omitempty"`
}

func revisionKeyOf(in Incident) RevisionKey {
	members := len(in.Members)
	if members > exactMembers {
		members = exactMembers + magnitude(members, 1.25)
	}
	g := RevisionKey{
		Cause: in.Cause, Severity: in.Severity, Confidence: in.Confidence, Team: in.Team, Runbook: in.Runbook,
		Members: members, Pods: magnitude(in.PodCount, 2), Tally: magnitude(in.Tally, 10),
	}
	if len(in.Labels) > 0 {
		g.Labels = fmt.Sprint(in.Labels)
	}
	if len(in.Actions) > 0 && in.Actions[0].Changes() {
		line := phrase.CommandLine(in.Actions[0].Command)
		g.Fix, g.FixParts = digest(line)[:16], 1+strings.Count(line, " && ")
	}
	// An address may differ from one try to the next, so it is not compared.
	if in.Cause.Base() == diagnosis.DNSNotFound {
		g.Endpoint = in.Target.String()
	}
	return g
}

func magnitude(n int, base float64) int {
	return int(math.Log(float64(max(n, 1)))/math.Log(base) + 1e-9)
}

type change int

const (
	same change = iota
	// A worse diagnosis is published at once, and a milder one only once it has lasted.
	worse
	milder
)

func (g RevisionKey) against(old RevisionKey) change {
	g.Tally = max(g.Tally, old.Tally) // a new pod starts to count anew
	saysOther := g.Cause != old.Cause || g.Endpoint != old.Endpoint || g.Confidence != old.Confidence
	rerouted := g.Team != old.Team || g.Runbook != old.Runbook || g.Labels != old.Labels
	grew := g.Members > old.Members || g.Pods > old.Pods || g.Tally > old.Tally || g.FixParts > old.FixParts
	switch {
	case g == old:
		return same
	case g.Severity.Rank() > old.Severity.Rank():
		return worse
	case g.Confidence.Rank() < old.Confidence.Rank() || g.Cause == diagnosis.Unknown && old.Cause != diagnosis.Unknown:
		return milder
	case saysOther || rerouted || grew:
		return worse
	}
	return milder
}
