package lines_test

import (
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"time"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rootspan/rootspan/internal/model/lines"
)

func all(r *lines.Reader) []lines.Line {
	var read []lines.Line
	for line, ok := r.Next(); ok; line, ok = r.Next() {
		read = append(read, line)
	}
	return read
}

func TestLineEndingsAcrossReads(t *testing.T) {
	r := lines.NewReader(iotest.OneByteReader(strings.NewReader("a\r\nb\rc\r\r\n\n[11:59:59] \x1b[1m d\xff")))
	assert.Equal(t, []lines.Line{
		{Number: 1, Text: "a"}, {Number: 2, Text: "b"}, {Number: 3, Text: "c"}, {Number: 4},
		{Number: 5, Stamp: "[11:59:59] ", Text: " d\ufffd"},
	}, all(r))
}

func TestAVeryLongLineComesInPiecesOfWholeCharacters(t *testing.T) {
	long := "x" + strings.Repeat("é", 300<<10)
	read := all(lines.NewReader(strings.NewReader(long + "\nnext")))
	require.Len(t, read, 4)
	assert.Equal(t, long, read[0].Text+read[1].Text+read[2].Text)
	assert.Equal(t, []bool{true, true, true, false}, []bool{read[0].More, read[1].More, read[2].Continued, read[2].More})
	assert.Equal(t, lines.Line{Number: 2, Text: "next"}, read[3])
}

func TestTimeOf(t *testing.T) {
	noon := time.Date(2026, 3, 2, 12, 0, 0, 0, time.UTC)
	for line, want := range map[string]time.Time{
		"2026-03-02T12:00:00Z up":                         noon,
		"2026-03-02 13:00:00 +0100 CET":                   noon,
		"2026-03-02 12:00:00.000 UTC [1] LOG":             noon,
		`{"level":"info","ts":"2026-03-02T12:00:00Z"}`:    noon,
		"2026-03-02 12:00:00 has no zone":                 {},
		"the certificate expires at 2030-01-01T00:00:00Z": {},
	} {
		assert.Equal(t, want, lines.TimeOf(line), line)
	}
}

func FuzzReader(f *testing.F) {
	f.Add("\xff\xfea\x00\n\x00")
	f.Add("2026-03-02T12:00:00Z \x1b]0;title\a\x1b[31ma\r\n")
	f.Fuzz(func(t *testing.T, text string) {
		for _, line := range all(lines.NewReader(strings.NewReader(text))) {
			require.True(t, utf8.ValidString(line.Text))
			require.False(t, strings.ContainsAny(line.Stamp+line.Text, "\x00\x01\x1b\r\n"))
		}
	})
}

func FuzzLinesSetAsideAreNotLost(f *testing.F) {
	f.Add("a\n!b\nc\n!d\n!e\nf\n", uint8(2), uint8(1))
	f.Fuzz(func(t *testing.T, text string, take, peek uint8) {
		r := lines.NewReader(strings.NewReader(text))
		var read []lines.Line
		r.Without(func(line lines.Line) bool { return strings.HasPrefix(line.Text, "!") }, func() {
			for range take {
				if line, ok := r.Next(); ok {
					require.True(t, len(read) == 0 || !strings.HasPrefix(line.Text, "!"))
					read = append(read, line)
				}
			}
			r.Peek(int(peek))
		})
		rest := all(r)
		require.True(t, slices.IsSortedFunc(rest, func(a, b lines.Line) int { return a.Number - b.Number }))
		require.ElementsMatch(t, all(lines.NewReader(strings.NewReader(text))), append(read, rest...))
	})
}

func FuzzTextBetweenFencesComesBack(f *testing.F) {
	f.Add("{\n  \"a\": 1\n}")
	f.Add("apiVersion: v1\nkind: ''")
	f.Fuzz(func(t *testing.T, inner string) {
		inner = "{ " + inner + " }"
		if strings.ContainsAny(inner, "`\x00\x1b│") || len(inner) > 1000 {
			return
		}
		r := lines.NewReader(strings.NewReader("```" + inner + "```"))
		r.FindFences()
		read := all(r)
		require.Equal(t, []string{"```", "```"}, []string{read[0].Text, read[len(read)-1].Text})
		require.Equal(t, all(lines.NewReader(strings.NewReader(inner))), read[1:len(read)-1])
	})
}
