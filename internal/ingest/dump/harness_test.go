package dump

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"github.com/rootspan/rootspan/internal/model/observation"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

var noon = time.Date(2026, 3, 2, 12, 0, 0, 0, time.UTC)

const apiPod = "Pod/shop/api-7d9c6b5f4d-x2x9q"

// files are the texts of a folder, by path.
type files map[string]string

// result is what Read emitted, sorted by type.
type result struct {
	all    []observation.Observation
	states map[string]*observation.Object
	events []*observation.Event
	logs   []*observation.Log
	// gaps are "status subject", and listed "Kind namespace".
	gaps, listed []string
	end          observation.Observation
}

func (r *result) add(o observation.Observation) error {
	if o.Log != nil && o.Log.Assumed && o.Log.Object.Name == "" {
		return nil // the rest of a report, which the engine's tests cover
	}
	r.all = append(r.all, o)
	switch {
	case o.State != nil:
		r.states[o.State.String()] = o.State
	case o.Event != nil:
		r.events = append(r.events, o.Event)
	case o.Log != nil:
		r.logs = append(r.logs, o.Log)
	case o.Coverage == nil:
	case o.Coverage.Status == observation.Listed:
		r.listed = append(r.listed, strings.TrimSpace(o.Coverage.Kind+" "+o.Coverage.Namespace))
	case o.Coverage.Status == observation.End:
		r.end = o
	default:
		r.gaps = append(r.gaps, string(o.Coverage.Status)+" "+o.Coverage.Subject)
	}
	return nil
}

func sample(t testing.TB, name string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", filepath.Clean(name)))
	require.NoError(t, err)
	return string(data)
}

func tryStdin(t testing.TB, text string, now time.Time, l limits) (*result, error) {
	t.Helper()
	r := &result{states: map[string]*observation.Object{}}
	return r, read(t.Context(), []string{"-"}, Options{Stdin: strings.NewReader(text), Now: now}, l, r.add)
}

// paste reads text from standard input, at noon.
func paste(t *testing.T, text string) *result {
	t.Helper()
	r, err := tryStdin(t, text, noon, defaultLimits)
	require.NoError(t, err)
	return r
}

// folder reads files from disk, at their own latest time.
func folder(t *testing.T, contents files) *result {
	t.Helper()
	t.Chdir(t.TempDir())
	for name, text := range contents {
		require.NoError(t, os.MkdirAll(filepath.Dir(name), 0o700))
		require.NoError(t, os.WriteFile(name, []byte(text), 0o600))
	}
	r := &result{states: map[string]*observation.Object{}}
	require.NoError(t, Read(t.Context(), []string{"."}, Options{}, r.add))
	return r
}

func eachLine(text string, change func(string) string) string {
	var changed strings.Builder
	for line := range strings.Lines(text) {
		changed.WriteString(change(strings.TrimSuffix(line, "\n")) + "\n")
	}
	return changed.String()
}

// owners lists each log as "object container", with " previous" where it is.
func (r *result) owners() []string {
	var owners []string
	for _, log := range r.logs {
		name := log.Object.String() + " " + log.Container
		if log.Previous {
			name += " previous"
		}
		owners = append(owners, name)
	}
	return owners
}

// text is the observations as JSON, one a line, which makes for short differences.
func (r *result) text() string {
	var text strings.Builder
	for _, o := range r.all {
		if err := json.NewEncoder(&text).Encode(o); err != nil {
			return err.Error()
		}
	}
	return text.String()
}

// upTo is the text before the first mark.
func upTo(text, mark string) string {
	before, _, _ := strings.Cut(text, mark)
	return before
}
