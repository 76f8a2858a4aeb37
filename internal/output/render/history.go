package render

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/rootspan/rootspan/internal/model/diagnosis"
)

const (
	changesHeading  = "Changed just before"
	earlierHeading  = "It has happened before"
	examplesHeading = "Example traces"
)

// sameWrite is how far apart a trigger and the change that it stands for may be dated.
const sameWrite = 5 * time.Second

// priorChange is a change that came before an onset.
type priorChange struct {
	diagnosis.Change
	// Told marks a change that the explanation already describes in full.
	Told bool
}

// priorChanges returns a diagnosis's changes, oldest first, with its trigger among them once.
func priorChanges(d diagnosis.Diagnosis) []priorChange {
	changes := make([]priorChange, len(d.Changes), len(d.Changes)+1)
	for i, c := range d.Changes {
		changes[i].Change = c
	}
	trigger := d.Trigger
	if trigger == nil {
		return changes
	}
	told := strings.Contains(d.Explanation, strings.TrimSuffix(trigger.Text, "."))
	if i := indexOfTrigger(d); i >= 0 {
		// A trigger names one field, and the write may have had more.
		changes[i].Told = told && len(changes[i].Text) <= len(trigger.Text)
		return changes
	}
	change := diagnosis.Change{Time: trigger.Time, Object: trigger.Object, Text: trigger.Text}
	changes = append(changes, priorChange{change, told})
	slices.SortStableFunc(changes, func(a, b priorChange) int { return a.Time.Compare(b.Time) })
	return changes
}

// indexOfTrigger finds the change nearest in time to the trigger, among those that can be the same write.
func indexOfTrigger(d diagnosis.Diagnosis) int {
	found, nearest, object := -1, sameWrite, d.Trigger.Object
	for i, c := range d.Changes {
		// A rollout's trigger may name the revision, where its change names the workload.
		revision := (object.Is("ReplicaSet") || object.Is("ControllerRevision")) &&
			strings.HasPrefix(object.Name, c.Object.Name+"-")
		apart := c.Time.Sub(d.Trigger.Time).Abs()
		if apart < nearest && (revision || c.Object.String() == object.String()) {
			found, nearest = i, apart
		}
	}
	return found
}

// brief says in one line what changed and who did it.
func (c priorChange) brief() string {
	what := c.Text
	if c.Told {
		what = "the change named above"
	}
	if c.Writer == "" {
		return Object(c.Object) + ": " + what
	}
	return Object(c.Object) + ", by " + c.Writer + ": " + what
}

// lead says how long before an onset the change came.
func (c priorChange) lead(onset time.Time) string {
	switch ahead := onset.Sub(c.Time); {
	case onset.IsZero() || c.Time.IsZero():
		return ""
	case ahead >= time.Second:
		return duration(ahead) + " before"
	case ahead <= -time.Second:
		return duration(-ahead) + " after"
	}
	return "as it began"
}

// evidenceOf leaves out the trigger, which is shown with the changes.
func evidenceOf(d diagnosis.Diagnosis) []diagnosis.Evidence {
	return slices.DeleteFunc(slices.Clone(d.Evidence), func(e diagnosis.Evidence) bool {
		return d.Trigger != nil && e.Source == diagnosis.FromChange && e.Text == d.Trigger.Text
	})
}

func timesBefore(d diagnosis.Diagnosis) string {
	if d.EarlierCount > 1 {
		return count(d.EarlierCount, "time") + " in the last week"
	}
	return "Once in the last week"
}

// earlierSentence tells how often it has happened, and how the last time ended.
func earlierSentence(d diagnosis.Diagnosis, now time.Time) string {
	if len(d.Earlier) == 0 {
		return ""
	}
	last, link := d.Earlier[0], ", "
	if d.EarlierCount > 1 {
		link = ", the last time "
	}
	return timesBefore(d) + link + period(last.Since, last.ResolvedAt, now) + ". " + ending(last)
}

func ending(e diagnosis.Episode) string { return cmp.Or(e.Resolution, "What ended it was not seen.") }

// period gives two times, and the day once if it is the same.
func period(from, to, now time.Time) string {
	if from.IsZero() {
		return "until " + clock(to, now) + " UTC"
	}
	start, end := clock(from, now), clock(to, now)
	if dayOf(from).Equal(dayOf(to)) && !dayOf(to).Equal(dayOf(now)) {
		end = to.UTC().Format("15:04")
	}
	return "from " + start + " to " + end + " UTC"
}

const day = 24 * time.Hour

func dayOf(t time.Time) time.Time { return t.UTC().Truncate(day) }
