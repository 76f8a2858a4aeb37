package blame

import (
	"slices"
	"time"

	"github.com/rootspan/rootspan/internal/engine/internal/detect"
	"github.com/rootspan/rootspan/internal/engine/internal/detect/churn"
	"github.com/rootspan/rootspan/internal/engine/internal/detect/writer"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/observation"
)

// echoWithin is how soon a controller passes a change on to what it renders from it.
const echoWithin = 5 * time.Second

func isLoop(f *finding) bool { return f.Class == diagnosis.ReconcileLoop }

// ownLoop blames a loop on the object, or on its owner, for what never gets to settle.
func ownLoop(g *graph, f *finding) ([]*finding, string) {
	if f.Subject == nil || !f.InGracePeriod && !f.IsVague() && !isLoop(f) && f.Stage != detect.Pulling && !is(f, diagnosis.ReadinessProbe) {
		return nil, ""
	}
	var loops []*finding
	related := append(g.Owners(f.Subject), f.Subject)
	if f.Subject.GenerateName != "" {
		related = append(related, g.Find(f.Subject.Series()))
	}
	for _, e := range related {
		loops = append(loops, where(g.bySubject[e], func(other *finding) bool {
			return isLoop(other) && !other.Relayed && other.Severity != diagnosis.Info && (!isLoop(f) || byStrength(other, f) < 0)
		})...)
	}
	return loops, "being rewritten all the time"
}

// rolledBack blames a release that upgrades and rolls back for whatever each try leaves in its objects.
func rolledBack(g *graph, f *finding) ([]*finding, string) {
	looping := g.once(churn.RollbackLoop, func() []*finding {
		return where(g.byKind["HelmRelease"], func(release *finding) bool { return release.Cause == churn.RollbackLoop })
	})
	return where(looping, func(release *finding) bool {
		return f.Subject != nil && (f.Subject == release.Subject || writer.Manages(release.Subject, f.Subject))
	}), releaseTries
}

const releaseTries = "each try of the upgrade"

// echo blames a fight for a loop that only renders each of its writes.
func echo(g *graph, f *finding) ([]*finding, string) {
	if !isLoop(f) || f.Subject == nil || is(f, diagnosis.FieldFight) && f.Confidence == diagnosis.High {
		return nil, ""
	}
	fights := g.once(diagnosis.FieldFight, func() []*finding {
		return where(g.findings, func(fight *finding) bool {
			return fight.Fight != nil && is(fight, diagnosis.FieldFight) && fight.Subject != nil
		})
	})
	return where(fights, func(fight *finding) bool {
		return fight.Subject != f.Subject && (follows(f, fight) || keepsPace(f, fight))
	}), "the controller that renders each write"
}

// follows is true where one of the fight's controllers makes every write, once for each of the fight's.
func follows(f, fight *finding) bool {
	const enough = 3
	recent := f.Timeline[max(0, len(f.Timeline)-enough):]
	if len(recent) < enough || len(fight.Timeline) < enough || !slices.ContainsFunc(fight.Fight.Sides, func(s diagnosis.Side) bool { return s.Writer == recent[0].Actor }) {
		return false
	}
	pace, fightPace := recent[enough-1].Time.Sub(recent[0].Time), fight.Timeline[len(fight.Timeline)-1].Time.Sub(fight.Timeline[len(fight.Timeline)-enough].Time)
	return (pace-fightPace).Abs() <= fightPace/4 && !slices.ContainsFunc(recent, func(write diagnosis.Moment) bool {
		return write.Actor != recent[0].Actor || !slices.ContainsFunc(fight.Timeline, func(m diagnosis.Moment) bool {
			return !write.Time.Before(m.Time) && write.Time.Sub(m.Time) < echoWithin
		})
	})
}

// keepsPace compares two snapshots: one writer, and generations that have climbed together.
func keepsPace(f, fight *finding) bool {
	a, b := f.Subject, fight.Subject
	sharesWriter := len(a.Managers) == 0 || slices.ContainsFunc(a.Managers, func(m observation.Manager) bool {
		return slices.ContainsFunc(fight.Fight.Sides, func(s diagnosis.Side) bool { return s.Writer == m.Name })
	})
	return f.Fight == nil && len(f.Timeline) == 0 && sharesWriter && max(a.Generation-b.Generation, b.Generation-a.Generation) < b.Generation/20
}
