package topology

import (
	"slices"
	"time"

	"github.com/rootspan/rootspan/internal/engine/internal/finding"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/observation"
)

// echoWithin is how soon a controller passes a change on to what it renders from it.
const echoWithin = 5 * time.Second

// echoed leads from a loop to the fights whose writes it only repeats, as a controller renders each of them.
func (g *Graph) echoed(f *finding.Finding) []Edge {
	fights := memo(g, Echoes, func() []*finding.Finding {
		return slices.DeleteFunc(slices.Clone(g.findings), func(fight *finding.Finding) bool {
			return fight.Fight == nil || !fight.Is(diagnosis.FieldFight)
		})
	})
	return toSubjects(Observed, fights, func(fight *finding.Finding) bool {
		return f.Subject != nil && fight.Subject != f.Subject && (follows(f, fight) || keepsPace(f, fight))
	})
}

func isSide(fight *finding.Finding, writer string) bool {
	return slices.ContainsFunc(fight.Fight.Sides, func(s diagnosis.Side) bool { return s.Writer == writer })
}

// follows is true where one of the fight's controllers makes every write, once for each of the fight's.
func follows(f, fight *finding.Finding) bool {
	const enough = 3
	if len(f.Timeline) < enough || len(fight.Timeline) < enough {
		return false
	}
	recent, fought := f.Timeline[len(f.Timeline)-enough:], fight.Timeline[len(fight.Timeline)-enough:]
	pace, fightPace := recent[enough-1].Time.Sub(recent[0].Time), fought[enough-1].Time.Sub(fought[0].Time)
	isNoEcho := func(write diagnosis.Moment) bool {
		return write.Actor != recent[0].Actor || !slices.ContainsFunc(fight.Timeline, func(m diagnosis.Moment) bool {
			return !write.Time.Before(m.Time) && write.Time.Sub(m.Time) < echoWithin
		})
	}
	samePace := (pace - fightPace).Abs() <= fightPace/4
	return isSide(fight, recent[0].Actor) && samePace && !slices.ContainsFunc(recent, isNoEcho)
}

// keepsPace is for a snapshot. It is true where both objects share a writer and have about the same generation.
func keepsPace(f, fight *finding.Finding) bool {
	a, b := f.Subject, fight.Subject
	fights := func(m observation.Manager) bool { return isSide(fight, m.Name) }
	sharesWriter := len(a.Managers()) == 0 || slices.ContainsFunc(a.Managers(), fights)
	apart := max(a.Generation()-b.Generation(), b.Generation()-a.Generation())
	return f.Fight == nil && len(f.Timeline) == 0 && sharesWriter && apart < b.Generation()/20
}
