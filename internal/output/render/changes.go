package render

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/phrase"
)

// Changes writes a table of changes, and then what could not be seen.
func Changes(w io.Writer, answer diagnosis.Changes) error {
	var out strings.Builder
	fmt.Fprintf(&out, "%s since %s UTC", count(answer.Total, "change"), answer.Since.UTC().Format(time.DateTime))
	if answer.Total > len(answer.Changes) {
		fmt.Fprintf(&out, ", of which these are the latest %d", len(answer.Changes))
	}
	out.WriteString(".\n")
	ofOtherCluster := func(c diagnosis.Change) bool { return c.Cluster != answer.Changes[0].Cluster }
	several := slices.ContainsFunc(answer.Changes, ofOtherCluster)
	columns := tabwriter.NewWriter(&out, 0, 0, 2, ' ', 0)
	for i, c := range answer.Changes {
		if i == 0 {
			fmt.Fprintln(columns, "\nTIME\tOBJECT\tWRITER\tWHAT CHANGED")
		}
		if len(c.UsedBy) > 0 {
			c.Text += " (used by " + phrase.ListOf(c.UsedBy, func(ref diagnosis.Ref) string { return ref.Name }) + ")"
		}
		object := Object(c.Object)
		if several {
			object += " in " + c.Cluster
		}
		fmt.Fprintf(columns, "%s\t%s\t%s\t%s\n",
			clock(c.Time, answer.Now), Plain(object), Plain(cmp.Or(c.Writer, "-")), Plain(c.Text))
	}
	columns.Flush()
	for i, sentence := range gapSentences(answer.Gaps) {
		if i == 0 {
			out.WriteString("\nNot seen\n")
		}
		out.WriteString("  " + Plain(sentence) + "\n")
	}
	_, err := io.WriteString(w, out.String())
	return err
}
