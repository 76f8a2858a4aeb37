package dump

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/rootspan/rootspan/internal/model/observation"
)

// FuzzRead covers every reader at once, and the way they hand over to each other.
func FuzzRead(f *testing.F) {
	list := sample(f, "pods.yaml")
	for _, seed := range []string{
		list, asJSON(f, list, " "), asJSON(f, list, ""), describedWidget, sample(f, "describe.txt"), sample(f, "tables.txt"),
		squeeze(sample(f, "tables.txt")), eachLine(list, strings.TrimSpace), watchLine(1, "DELETED", widget(1, "red")),
		"$ kubectl logs a\n" + fatal + "> a\n> b\n```\n==== START logs for container a of pod b/c ====\n",
		tarred(f, files{"logs/a/b/c.log": fatal}), `{"format":"rootspan-recording","version":1}` + "\n" + `{"gone":{}}`,
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		r, err := tryStdin(t, text, noon, defaultLimits)
		if err != nil {
			require.Empty(t, r.all)
			return
		}
		require.Equal(t, r.end, r.all[len(r.all)-1])
		for _, log := range r.logs {
			require.LessOrEqual(t, len(log.Text), observation.MaxLogBytes)
		}
		_, err = json.Marshal(r.all)
		require.NoError(t, err)
	})
}

// Whatever stands before each line, a dump is read as the clean one, or something is said to be unreadable.
func FuzzAMarginIsNeverSilentlyMisread(f *testing.F) {
	list := sample(f, "pods.yaml")
	for _, seed := range []string{"%d\t", "job-%d | ", "// ", "[%d] ", `"`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, margin string) {
		if len(margin) > 40 || strings.ContainsFunc(margin, func(r rune) bool { return r != '\t' && (r < ' ' || r > '~') }) {
			return
		}
		number := 0
		text := eachLine(list, func(line string) string {
			number++
			return strings.Replace(margin, "%d", strconv.Itoa(number), 1) + line
		})
		r, err := tryStdin(t, text, noon, defaultLimits)
		if err == nil && !strings.Contains(fmt.Sprint(r.gaps), "unreadable") {
			require.Equal(t, paste(t, list).states, r.states)
		}
	})
}
