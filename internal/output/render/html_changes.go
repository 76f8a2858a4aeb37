package render

import (
	"cmp"
	"strings"
	"time"

	"github.com/rootspan/rootspan/internal/model/diagnosis"
)

// changeRow is a line in the list of changes.
type changeRow struct {
	Key, Name, Cluster, Objects        string
	Unix                               int64
	When, Object, Writer, Text, UsedBy string
	// Follows is the diagnosis that began just after it.
	Follows *diagnosis.Diagnosis
}

func (v *pageView) addChanges() {
	if len(v.Page.Changes) == 0 {
		return
	}
	type write struct {
		cluster, kind, namespace, name string
		second                         int64
	}
	writeOf := func(cluster string, c diagnosis.Change) write {
		return write{cluster, c.Object.Kind, c.Object.Namespace, c.Object.Name, c.Time.Unix()}
	}
	follows := map[write]*diagnosis.Diagnosis{}
	for i := range v.Report.Diagnoses {
		d := &v.Report.Diagnoses[i]
		for _, c := range d.Changes {
			key := writeOf(d.Cluster, c)
			follows[key] = cmp.Or(follows[key], d)
		}
	}
	listed := map[string]bool{}
	for i := range v.Page.Changes {
		c := &v.Page.Changes[i]
		name := digest(c.Cluster, c.Object.String(), stamp(c.Time), c.Text)
		it := item{Name: name, change: c, follows: follows[writeOf(c.Cluster, *c)]}
		if it.Version = digest(c.Writer, usersOf(*c)); it.follows != nil {
			it.Version = digest(it.Version, it.follows.ID, it.follows.Title)
		}
		if !listed[it.Name] {
			listed[it.Name] = true
			v.add(&v.Changes, it)
		}
	}
}

// Change returns the item's row, if it is a change.
func (it item) Change() *changeRow {
	c := it.change
	if c == nil {
		return nil
	}
	objects := []string{c.Object.String()}
	for _, user := range c.UsedBy {
		objects = append(objects, user.String())
	}
	return &changeRow{
		Key: it.Key(), Name: it.Name, Cluster: Plain(c.Cluster), Objects: strings.Join(objects, " "),
		Unix: c.Time.Unix(), When: c.Time.UTC().Format("Mon Jan 2 " + time.TimeOnly),
		Object: Plain(Object(c.Object)), Writer: Plain(c.Writer),
		Text: Plain(c.Text), UsedBy: usersOf(*c), Follows: it.follows,
	}
}

func usersOf(c diagnosis.Change) string {
	names := make([]string, len(c.UsedBy))
	for i, user := range c.UsedBy {
		names[i] = user.Name
	}
	return Plain(strings.Join(names, ", "))
}
