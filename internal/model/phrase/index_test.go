package phrase_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/rootspan/rootspan/internal/model/phrase"
)

func FuzzTheIndexAgreesWithAScan(f *testing.F) {
	f.Add("api web-api apis app db api worker-queue", "api", uint8(2))
	f.Add("payments-gateway payment-gateways a", "paymentsgateway", uint8(5))
	f.Add("a b ab", "", uint8(1))
	f.Fuzz(func(t *testing.T, list, word string, edits uint8) {
		names, most := strings.Fields(list[:min(len(list), 250)]), int(edits%7)
		index := phrase.NewIndex(names, func(name string) string { return name })
		scan := func(fits func(string) bool) []string {
			return slices.DeleteFunc(append([]string{}, names...), func(name string) bool { return !fits(name) })
		}
		require.Equal(t, scan(func(name string) bool { return name == word }), index.Named(word))
		require.Equal(t, scan(func(name string) bool { return strings.Contains(name, word) }), index.Containing(word))
		require.Equal(t, scan(func(name string) bool { return strings.Contains(word, name) }), index.PartsOf(word))
		require.Equal(t, scan(func(name string) bool { return phrase.Distance(name, word) <= most }), index.Near(word, most))
	})
}
