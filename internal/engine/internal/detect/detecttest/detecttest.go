// Package detecttest runs detectors on the fixtures beside them.
//
// A fixture is a file testdata/*.txtar. Its comment says what it shows. The
// file "want" lists every finding, or is empty. The other files are read as
// `rootspan diagnose` reads a folder, and in YAML @5m is the time five minutes ago:
//
//	A node whose kubelet has long been silent.
//	-- cluster.yaml --
//	apiVersion: v1
//	kind: Node
//	metadata: {name: n0}
//	status: {conditions: [{type: Ready, status: Unknown, lastTransitionTime: @30m}]}
//	-- want --
//	- subject: Node/n0
//	  class: stuck
//	  cause: node_not_ready
//	  says: [stopped reporting]
//
// A finding may also have "grace: true", a "severity", and words that it "never"
// says. Logs are files logs/NAMESPACE/POD/CONTAINER.log or CONTAINER.previous.log.
// A recording is a file watch.yaml that lists watch events as {time, type, object}.
// A file "requests" lists stretches of traffic as {pod, from, until, takes}, with ten requests in each interval.
// The findings are a collector's. If the file is called "asked" in place of "want", they are those for a person
// who is asking.
// An object counts as absent only where its kind is in a List.
package detecttest

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/txtar"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"github.com/rootspan/rootspan/internal/engine/internal/detect"
	"github.com/rootspan/rootspan/internal/engine/internal/finding"
	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/engine/internal/traffic"
	"github.com/rootspan/rootspan/internal/ingest/dump"
	"github.com/rootspan/rootspan/internal/knowledge/rules"
	"github.com/rootspan/rootspan/internal/knowledge/signature"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/observation"
	"github.com/rootspan/rootspan/internal/model/slim"
)

var (
	now = time.Date(2026, 3, 2, 12, 0, 0, 0, time.UTC)
	ago = regexp.MustCompile(`@(\d+[smh])+\b`)
)

// expectation is one entry of the file "want". A cause without a detail also fits one that has.
type expectation struct {
	Subject  string             `json:"subject"`
	Class    diagnosis.Class    `json:"class"`
	Cause    diagnosis.Cause    `json:"cause"`
	Grace    bool               `json:"grace"`
	Severity diagnosis.Severity `json:"severity"`
	Says     []string           `json:"says"`
	Never    []string           `json:"never"`
}

// Run judges each fixture with the detectors, in order. A missing finding fails the test, and so does a surplus one.
func Run(t *testing.T, detectors ...*detect.Detector) {
	t.Helper()
	paths, err := filepath.Glob("testdata/*.txtar")
	require.NoError(t, err)
	require.NotEmpty(t, paths, "there is no testdata/*.txtar")
	for _, path := range paths {
		t.Run(strings.TrimSuffix(filepath.Base(path), ".txtar"), func(t *testing.T) {
			t.Parallel()
			input, want, asked := parse(t, path)
			input, table := takeRequests(t, input)
			for _, mistake := range compare(want, judge(load(t, input), table, detectors, asked)) {
				t.Errorf("%s: %s", path, mistake)
			}
		})
	}
}

// parse returns a fixture's input, and what is expected of it.
func parse(t *testing.T, path string) (input []txtar.File, want []expectation, asked bool) {
	t.Helper()
	archive, err := txtar.ParseFile(path)
	require.NoError(t, err)
	require.NotEmpty(t, archive.Comment, "%s has no comment that says what it shows", path)
	i := slices.IndexFunc(archive.Files, func(f txtar.File) bool { return f.Name == "want" || f.Name == "asked" })
	require.NotEqual(t, -1, i, "%s has no file called want or asked", path)
	require.NoError(t, yaml.UnmarshalStrict(archive.Files[i].Data, &want), path)
	asked = archive.Files[i].Name == "asked"
	return slices.Delete(archive.Files, i, i+1), want, asked
}

func load(t *testing.T, input []txtar.File) *store.Store {
	t.Helper()
	folder := t.TempDir()
	for i, f := range input {
		if strings.HasSuffix(f.Name, ".yaml") {
			input[i].Data = ago.ReplaceAllFunc(f.Data, func(found []byte) []byte {
				age, _ := time.ParseDuration(string(found[1:])) // the pattern admits only durations
				return fmt.Appendf(nil, "%q", now.Add(-age).Format(time.RFC3339))
			})
		}
		if f.Name == "watch.yaml" {
			input[i] = txtar.File{Name: "watch.jsonl", Data: jsonLines(t, input[i].Data)}
		}
		path := filepath.Join(folder, input[i].Name)
		require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o700))
		require.NoError(t, os.WriteFile(path, input[i].Data, 0o600))
	}
	w := store.New()
	observe := func(o observation.Observation) error {
		w.Observe(slim.ScreenChanges(o))
		return nil
	}
	require.NoError(t, dump.Read(t.Context(), []string{folder}, dump.Options{Now: now}, observe))
	require.Empty(t, w.Gaps(), "a part of the fixture was not read, so finding nothing would prove nothing")
	return w
}

func jsonLines(t *testing.T, list []byte) (lines []byte) {
	t.Helper()
	var items []json.RawMessage
	require.NoError(t, yaml.Unmarshal(list, &items))
	for _, item := range items {
		lines = append(append(lines, item...), '\n')
	}
	return lines
}

func judge(w *store.Store, table *traffic.Table, detectors []*detect.Detector, asked bool) []*finding.Finding {
	var findings []*finding.Finding
	troubles := table.Assess(w, asked)
	for _, e := range slices.SortedFunc(w.Entries, store.Compare) {
		if e.Subject() == e {
			pass := detect.Pass{
				Store: w, Rules: rules.Builtin(), Matches: &signature.Memo{},
				Subject: e, Asked: asked, Traffic: table, Troubles: troubles,
			}
			pass.Judge(detectors)
			findings = append(findings, pass.Findings...)
		}
	}
	return findings
}

// compare returns what is missing from the findings, wrong in them or surplus.
func compare(want []expectation, findings []*finding.Finding) (mistakes []string) {
	for _, e := range want {
		i := slices.IndexFunc(findings, func(f *finding.Finding) bool {
			return f.Root.String() == e.Subject && f.Class == e.Class && f.Is(e.Cause) &&
				f.InGracePeriod == e.Grace && f.Severity == cmp.Or(e.Severity, f.Severity)
		})
		if i < 0 {
			mistakes = append(mistakes,
				fmt.Sprintf("missing: %s %s %s grace=%t %s", e.Subject, e.Class, e.Cause, e.Grace, e.Severity))
			continue
		}
		text := prose(findings[i])
		for _, words := range slices.Concat(e.Says, e.Never) {
			wanted := slices.Contains(e.Says, words)
			if strings.Contains(strings.ToLower(text), strings.ToLower(words)) != wanted {
				must := map[bool]string{true: "must", false: "must not"}[wanted]
				mistakes = append(mistakes, fmt.Sprintf("%s %s say %q: %s", e.Subject, must, words, text))
			}
		}
		findings = slices.Delete(findings, i, i+1)
	}
	for _, f := range findings {
		mistakes = append(mistakes, fmt.Sprintf("surplus: %s %s %s grace=%t %s: %s",
			f.Root, f.Class, f.Cause, f.InGracePeriod, f.Severity, prose(f)))
	}
	return mistakes
}

// prose is a finding's wording without its evidence, which only repeats the input.
func prose(f *finding.Finding) string {
	wording := f.Wording
	wording.Evidence = nil
	return fmt.Sprint(wording)
}
