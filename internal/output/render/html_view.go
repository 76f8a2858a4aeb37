package render

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/cespare/xxhash/v2"

	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/output/fleet"
)

// pageView is a report as lists of keyed items. It is cheap to make, as each refresh needs one:
// an item's text is worked out only when the template writes it.
type pageView struct {
	Report                  diagnosis.Report
	Page                    Page
	Open, Resolved, Changes list

	openFaults []fleet.Fault
	ids        map[string]bool
	// have and bodies are what the query gives.
	have, bodies map[string]bool
}

// list is a part of the page that a refresh updates item by item.
type list struct {
	ID    string
	Items []item
}

// item is a diagnosis, a fault in many clusters or a change. Its version changes whenever its text would.
type item struct {
	Name, Version string
	// Group names the item of the fault that a diagnosis is part of.
	Group string

	view   *pageView
	place  int
	fault  fleet.Fault
	change *diagnosis.Change
	// follows is the diagnosis that began just after a change.
	follows *diagnosis.Diagnosis
}

func digest(parts ...string) string {
	return strconv.FormatUint(xxhash.Sum64String(strings.Join(parts, "\x00")), 36)
}

func stamp(t time.Time) string { return strconv.FormatInt(t.UnixMilli(), 36) }

func viewOf(report diagnosis.Report, page Page) *pageView {
	v := &pageView{
		Report: report, Page: page,
		Open: list{ID: "open"}, Resolved: list{ID: "resolved"}, Changes: list{ID: "changed"},
		ids: make(map[string]bool, len(report.Diagnoses)), have: page.asked("have"), bodies: page.asked("bodies"),
	}
	waves := map[string]int{}
	for _, fault := range fleet.Faults(report.Diagnoses) {
		// An open fault keeps its name while clusters join and leave.
		// A resolved one keeps it when the fault happens again.
		to, what := &v.Open, string(fault[0].Cause.Base())+fault[0].Shared
		if fault[0].State == diagnosis.Resolved {
			to, what = &v.Resolved, what+stamp(fault.Since())
		} else {
			v.openFaults = append(v.openFaults, fault)
		}
		group := ""
		if fault.Shared() {
			waves[what]++
			group = digest(what, strconv.Itoa(waves[what]))
			v.add(to, item{Name: group, Version: v.versionOf(fault...), fault: fault})
		}
		for _, d := range fault {
			v.add(to, v.itemOf(d, group))
		}
	}
	v.addChanges()
	return v
}

func (v *pageView) add(to *list, it item) {
	it.view, it.place = v, len(to.Items)
	to.Items = append(to.Items, it)
}

func (v *pageView) itemOf(d *diagnosis.Diagnosis, group string) item {
	v.ids[d.ID] = true
	return item{Name: digest(d.ID), Version: digest(v.versionOf(d), group), Group: group, fault: fleet.Fault{d}}
}

func (v *pageView) versionOf(diagnoses ...*diagnosis.Diagnosis) string {
	// Times are written without their date until the day is over.
	parts := []string{stamp(dayOf(v.nowOf(diagnoses[0])))}
	for _, d := range diagnoses {
		parts = append(parts, d.ID, strconv.Itoa(d.Revision), stamp(d.UpdatedAt))
	}
	return digest(parts...)
}

func (v *pageView) nowOf(d *diagnosis.Diagnosis) time.Time {
	return cmp.Or(v.Page.Clocks[d.Cluster], v.Report.Now)
}

// Key is how the script tells an item that it has from one that it must fetch.
func (it item) Key() string { return it.Name + "." + it.Version }

// Keys lists the items in order.
func (l list) Keys() string {
	keys := make([]string, len(l.Items))
	for i, it := range l.Items {
		keys[i] = it.Key()
	}
	return strings.Join(keys, " ")
}

// faults leaves out the diagnoses for which a fault in many clusters stands.
func (l list) faults() []item {
	return slices.DeleteFunc(slices.Clone(l.Items), func(it item) bool { return it.Group != "" })
}

// Version changes with any item.
func (l list) Version() string { return digest(l.ID, l.Keys()) }

// Lists returns them all.
func (v *pageView) Lists() []list { return []list{v.Open, v.Resolved, v.Changes} }

// Lacks reports whether the reader needs the part that has this version.
func (v *pageView) Lacks(version string) bool { return !v.have[version] }

// Asked returns the items that the query names.
func (v *pageView) Asked() (items []item) {
	names := v.Page.asked("items")
	for _, l := range v.Lists() {
		for _, it := range l.Items {
			if names[it.Name] {
				items = append(items, it)
			}
		}
	}
	return items
}

// Build differs between releases, so that a tab left open over an upgrade loads anew.
func (v *pageView) Build() string { return digest(v.Page.ContentSecurityPolicy()) }

// Headline leaves a collector's week to a line of its own.
func (v *pageView) Headline() string {
	if v.Page.Remembers.IsZero() {
		return headline(v.Report)
	}
	return headlineOf(v.Report, v.openFaults)
}

// Past sums up what a collector remembers of resolved diagnoses.
func (v *pageView) Past() string {
	if v.Page.Remembers.IsZero() || len(v.Resolved.Items) == 0 {
		return ""
	}
	recent, resolved := 0, v.Resolved.faults()
	for _, it := range resolved {
		if v.Report.Now.Sub(it.fault.ResolvedAt()) < day {
			recent++
		}
	}
	switch all := len(resolved); recent {
	case 0:
		return fmt.Sprintf("%d resolved over a day ago", all)
	case all:
		return fmt.Sprintf("%d resolved in the last 24 hours", all)
	default:
		return fmt.Sprintf("%d resolved in the last 24 hours, and %d before", recent, all-recent)
	}
}

// ChangeCount is for the heading of the changes.
func (v *pageView) ChangeCount() string { return count(len(v.Changes.Items), "change") }

// Gone is the message for a link to a diagnosis that is not on the page.
func (v *pageView) Gone() string {
	if v.Page.Remembers.IsZero() {
		return "The diagnosis in this link is not in this report."
	}
	return "The diagnosis in this link is not on this page, which keeps up to a week and goes back to " +
		v.Page.Remembers.UTC().Format("Jan 2 15:04") + " UTC. " +
		"A tracing backend may still find it by the tag rootspan.diagnosis.id."
}

// LesserGaps returns the gaps that the warning on top does not cover.
func (v *pageView) LesserGaps() []diagnosis.Gap {
	return slices.DeleteFunc(slices.Clone(v.Report.Gaps), diagnosis.Gap.Blinding)
}

// GapsVersion changes with any gap.
func (v *pageView) GapsVersion() string { return digest("gaps", fmt.Sprint(v.LesserGaps())) }
