package render

import (
	"cmp"
	"fmt"
	"io"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/output/fleet"
)

// tableFrom is how many diagnoses it takes for the text to lead with a table of them.
const tableFrom = 4

// Table writes a report with one line for each fault.
func Table(w io.Writer, report diagnosis.Report, style Style) error {
	t := startText(report, style)
	if len(report.Diagnoses) > 0 {
		t.table(fleet.Faults(report.Diagnoses))
	}
	return t.finish(w, report)
}

func (t *text) table(all []fleet.Fault) {
	var rows strings.Builder
	columns := tabwriter.NewWriter(&rows, 0, 0, 2, ' ', 0)
	fmt.Fprintln(columns, "SEVERITY\tOBJECT\tFOR\tAFFECTS\tWHAT IS WRONG")
	for _, fault := range all {
		d := overall(fault)
		object := Object(d.Root)
		if t.nameCluster {
			object = d.Cluster + ": " + object
		}
		// The object has a column of its own.
		what := strings.TrimPrefix(strings.TrimPrefix(d.Title, d.Root.Kind+" "), d.Root.Name+" ")
		fmt.Fprintf(columns, "%s\t%s\t%s\t%s\t%s\n", strings.ToUpper(Plain(status(d))), Plain(object),
			cmp.Or(strings.TrimPrefix(age(d, t.now), "for "), "-"),
			strconv.Itoa(max(0, d.SymptomCount-d.PodCount)), Plain(what))
	}
	columns.Flush()
	t.blank()
	for i, row := range strings.Split(strings.TrimSuffix(rows.String(), "\n"), "\n") {
		if i == 0 {
			t.line(margin{}, faint, row)
			continue
		}
		badge, rest, _ := strings.Cut(row, " ")
		t.line(hanging(badge+" ", statusInks[status(overall(all[i-1]))]), normal, rest)
	}
}
