package logread_test

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"

	"github.com/rootspan/rootspan/internal/knowledge/logread"
	"github.com/rootspan/rootspan/internal/knowledge/rules"
)

// sample is an entry of testdata/logs.yaml. An empty cause means that no rule may fit.
type sample struct {
	Name, Log, Cause, Line, Target string
	Running, Uncaught              bool
}

func samples(t testing.TB) []sample {
	t.Helper()
	text, err := os.ReadFile("testdata/logs.yaml")
	require.NoError(t, err)
	var all []sample
	require.NoError(t, yaml.Unmarshal(text, &all))
	return all
}

func TestSamples(t *testing.T) {
	for _, s := range samples(t) {
		t.Run(s.Name, func(t *testing.T) {
			read := logread.Parse(s.Log).Ending
			if s.Running {
				read = logread.Parse(s.Log).RecurringError
			}
			r := read(rules.Builtin().Signatures)
			cause, target := "", ""
			if r.Match != nil {
				cause, target = string(r.Match.Cause), r.Match.Target.String()
			}
			assert.Equal(t, s.Cause, cause, r.Line)
			assert.Contains(t, r.Line, s.Line)
			if s.Target != "" {
				assert.Equal(t, s.Target, target)
			}
			if s.Uncaught {
				assert.True(t, r.Uncaught)
			}
		})
	}
}

func TestNames(t *testing.T) {
	assert.True(t, logread.Names(`reconcile "shop/web": failed`, "web"))
	assert.False(t, logread.Names("webhook for web-2", "web"))
}

func FuzzParse(f *testing.F) {
	for _, s := range samples(f) {
		f.Add(s.Log)
	}
	f.Fuzz(func(t *testing.T, text string) {
		log := logread.Parse(text)
		for _, r := range []logread.Reading{log.Ending(rules.Builtin().Signatures), log.RecurringError(rules.Builtin().Signatures)} {
			if r.Match != nil {
				assert.NotEmpty(t, r.Match.Fill(r.Match.Title))
			}
		}
	})
}

func TestASummaryComesWithTheLineThatSaysWhy(t *testing.T) {
	r := logread.Parse("10:00:00 LOG:  invalid authentication method \"md6\"\n10:00:00 FATAL:  could not load hosts.conf\n").Ending(rules.Builtin().Signatures)
	assert.Contains(t, r.Line, "hosts.conf")
	assert.Contains(t, r.Before, "md6")
}

func TestAComplaintIsTheLastErrorOnlyIfNoWorkFollowed(t *testing.T) {
	const complaint = "I0302 10:00:00.1 1 main.go:5] Failed to set up the driver: the pool has no name\n"
	assert.True(t, logread.Parse(complaint).LastComplaint(nil).Failed)
	r := logread.Parse(complaint + "I0302 10:00:01.1 1 main.go:9] serving\n").LastComplaint(nil)
	assert.False(t, r.Failed)
	assert.Contains(t, r.Line, "has no name")
}

func TestGist(t *testing.T) {
	for line, want := range map[string]string{
		"[11] ERROR: no rack file":                                     "no rack file",
		"1:M 02 Mar 2026 10:00:00.505 # Failed listening":              "Failed listening",
		"Unhandled exception. Shop.Data.TaxException: no rate":         "TaxException: no rate",
		"Error occurred during initialization of VM":                   "Error occurred during initialization of VM",
		strings.Repeat("cannot make the bean: ", 9) + "it has no name": strings.Repeat("cannot make the bean: ", 5) + "it has no name",
	} {
		assert.Equal(t, want, logread.Gist(line))
	}
}
