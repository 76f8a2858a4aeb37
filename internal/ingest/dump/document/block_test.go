package document

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/rootspan/rootspan/internal/model/lines"
)

const printed = `apiVersion: v1
metadata:
  annotations:
    a.io/b: |
      {"c": 1}

  empty: {}
  f:name: null
spec:
  containers:
  - args:
    - --port=80
    - "1.10"
    message: 'wrapped:
      here'
    ports:
      - number: 8080
        open: true
  - at: 2026-03-02T12:00:00Z
    cpu: 0.5
    none:
`

func split(text string) []lines.Line {
	var source []lines.Line
	in := lines.NewReader(strings.NewReader(text))
	for line, ok := in.Next(); ok; line, ok = in.Next() {
		source = append(source, line)
	}
	return source
}

func TestTheShortcutTakesWhatKubectlPrints(t *testing.T) {
	_, taken := parseBlock(split(printed))
	require.True(t, taken)
}

func FuzzTheShortcutAgreesWithTheLibrary(f *testing.F) {
	f.Add(printed)
	f.Add("a: &x [1]\nb: *x\n")
	f.Add("a:\n- b: c\n   d\n- - e\n")
	f.Fuzz(func(t *testing.T, text string) {
		source := split(text)
		if got, taken := parseBlock(source); taken {
			want, err := new(converter).parse(source, 0)
			require.NoError(t, err)
			require.Equal(t, want, got)
		}
	})
}
