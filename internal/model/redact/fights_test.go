package redact_test

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/rootspan/rootspan/internal/model/redact"
)

// eachChange screens each line of a file of paths and values.
func eachChange(t *testing.T, file string, check func(sample, screened string)) {
	t.Helper()
	data, err := os.ReadFile(file)
	require.NoError(t, err)
	var r *redact.Redactor
	for line := range strings.SplitSeq(string(data), "\n") {
		if line == "" || line[0] == '#' {
			continue
		}
		path, sample, _ := strings.Cut(line, " ")
		raw, _ := forms(sample)
		require.True(t, gjson.Valid(raw), line)
		place := redact.PlaceOf(redact.Shown, path)
		screened := r.JSON(place, raw)
		check(line, path+" "+screened)
		assert.Equal(t, screened, r.JSON(place, screened), "screening twice")
	}
}

func TestHarmlessFightsStayReadable(t *testing.T) {
	eachChange(t, "testdata/harmless.txt", func(sample, screened string) {
		if sample != screened {
			t.Errorf("hidden: %s", screened)
		}
	})
}

var credentialInSample = regexp.MustCompile(`«(.*?)»`)

func TestACredentialIsHiddenWhereverItStands(t *testing.T) {
	eachChange(t, "testdata/placements.txt", func(sample, screened string) {
		credentials := credentialInSample.FindAllStringSubmatch(sample, -1)
		require.NotEmpty(t, credentials, sample)
		for _, m := range credentials {
			if strings.Contains(screened, m[1]) {
				t.Errorf("shown: %s", screened)
				return
			}
		}
	})
}
