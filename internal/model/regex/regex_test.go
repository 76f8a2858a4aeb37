package regex

import (
	"math/rand/v2"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var (
	patternPieces = strings.Fields(`a b k K _ 1 \n \x00 é \x{212a} . (?s:.) \w \W \s \S \d \pL [^a] [a-k] [^\x00-\x{10ffff}]
		^ $ \A \z \b \B (?m:^) (?m:$) (?i) (?U) * + ? *? {2} {0,3} {2,} {1,2} {0} | | ( ( (?: ) ) )`)
	textPieces = []string{"a", "a", "b", "k", "K", "_", "1", " ", "\n", "\x00", "-", "é", "\u212a", "\xff"}
)

func draw(random *rand.Rand, pieces []string, most int) string {
	var text strings.Builder
	for range random.IntN(most + 1) {
		text.WriteString(pieces[random.IntN(len(pieces))])
	}
	return text.String()
}

func agree(t *testing.T, r *Regexp, text string) {
	t.Helper()
	if std := r.Std(); r.MatchString(text) != std.MatchString(text) || r.FindString(text) != std.FindString(text) {
		t.Errorf("%q and package regexp differ on %q", r, text)
	}
}

func TestItAgreesWithRegexp(t *testing.T) {
	random, valid := rand.New(rand.NewPCG(1, 1)), 0
	for range 10_000 {
		pattern := draw(random, patternPieces, 7)
		if _, err := regexp.Compile(pattern); err != nil {
			continue
		}
		valid++
		r := New(pattern)
		for range 30 {
			agree(t, r, draw(random, textPieces, 6))
		}
	}
	assert.Greater(t, valid, 3000)
}

func FuzzItAgreesWithRegexp(f *testing.F) {
	f.Add(`(?i)\bk+$|^a{2,}\B`, "aab K")
	f.Fuzz(func(t *testing.T, pattern, text string) {
		if _, err := regexp.Compile(pattern); err == nil {
			agree(t, New(pattern), text)
		}
	})
}

func TestAPatternWithTooManyStatesStaysWithinItsBound(t *testing.T) {
	r := New(`a[ab]{20}$`)
	var readers sync.WaitGroup
	for seed := range uint64(4) {
		readers.Go(func() {
			random := rand.New(rand.NewPCG(seed, 2))
			for range 300 {
				agree(t, r, draw(random, []string{"a", "b"}, 60))
			}
		})
	}
	readers.Wait()
	assert.InDelta(t, maxBytes, r.automaton().bytes, 1000)
}

func TestPlainTextNeedsNoOtherMatcher(t *testing.T) {
	a := New(`(?i)\brefused$`).automaton()
	assert.EqualValues(t, matched, a.search("connection REFUSED"))
	assert.EqualValues(t, missed, a.search("unrefused"))
}

func TestAnInvalidPatternFailsAnyTest(t *testing.T) {
	require.Panics(t, func() { New(`(`) })
}
