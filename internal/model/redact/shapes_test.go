package redact_test

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rootspan/rootspan/internal/model/redact"
)

func printedShapes(tb testing.TB) (shapes []string) {
	tb.Helper()
	file, err := os.ReadFile("testdata/shapes.txt")
	require.NoError(tb, err)
	for line := range strings.SplitSeq(string(file), "\n") {
		if line != "" && !strings.HasPrefix(line, "# ") {
			shapes = append(shapes, strings.NewReplacer("␤", "\n", "␛", "\x1b").Replace(line))
		}
	}
	require.NotEmpty(tb, shapes)
	return shapes
}

func TestWhatProgramsPrint(t *testing.T) {
	var r *redact.Redactor
	for _, shape := range printedShapes(t) {
		for _, credential := range []string{"Made7up42word", "nOt4r3aLpW9x", "Pretend2026", "Fake!pw7here", "n0tar3alpw"} {
			masked := r.Text(strings.ReplaceAll(shape, "§", credential))
			assert.NotContains(t, masked, credential[2:], shape)
			assert.Equal(t, masked, r.Text(masked), "redacting twice")
		}
	}
}

func TestALongWordFullOfNamesIsMaskedWhole(t *testing.T) {
	var r *redact.Redactor
	assert.Less(t, len(r.Text(strings.Repeat("token:", 1<<16))), 1<<14)
}

func FuzzText(f *testing.F) {
	for _, sample := range samples {
		raw, _ := forms(sample)
		f.Add(raw)
	}
	for _, shape := range printedShapes(f) {
		f.Add(strings.ReplaceAll(shape, "§", "Made7up42word"))
	}
	f.Fuzz(func(t *testing.T, text string) {
		var r *redact.Redactor
		once := r.Text(text)
		require.Equal(t, once, r.Text(once))

		// Whatever stands around it, and wherever it is repeated.
		const planted = "Planted7value"
		around := text + planted + text + "\nDB_PASSWORD=" + planted + "\n" + text
		require.NotContains(t, r.Text(around), planted)
	})
}

func FuzzValue(f *testing.F) {
	for _, c := range screenings {
		f.Add(c.path, c.value)
	}
	f.Fuzz(func(t *testing.T, path, value string) {
		var r *redact.Redactor
		r.Command(strings.Split(value, "\t"))
		const planted = "plantedword"
		for _, purpose := range []redact.Purpose{redact.Shown, redact.Setting, redact.Custom, redact.BuiltIn} {
			place := redact.PlaceOf(purpose, path)
			r.Value(place, value)
			if !strings.ContainsAny(value, "/.~$") { // which can make a path or a reference of it
				require.NotContains(t, r.Value(place.Field("password", redact.Siblings{}), value+planted), planted)
			}
		}
	})
}
