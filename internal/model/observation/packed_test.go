package observation

import (
	"encoding/json"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func anyText(r *rand.Rand) string {
	texts := []string{"", "app", "a\x00b", `"{[\`, "<é>\n", strings.Repeat("x", 127), strings.Repeat("y", 128), strings.Repeat("z", 20_000)}
	return texts[r.IntN(len(texts))]
}

// sameJSON checks that a packed value is written as the plain one is, and is read back from that.
func sameJSON[T comparable](t *testing.T, packed T, plain any) {
	t.Helper()
	want, err := json.Marshal(plain)
	require.NoError(t, err)
	got, err := json.Marshal(packed)
	require.NoError(t, err)
	require.Equal(t, string(want), string(got))
	var read T
	require.NoError(t, json.Unmarshal(want, &read))
	require.Equal(t, packed, read)
}

func TestPairsAnswerAsAMapDoes(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 100 {
		plain := map[string]string{}
		for range r.IntN(6) {
			plain[anyText(r)] = anyText(r)
		}
		pairs, key := PairsOf(plain), anyText(r)
		want, wantFound := plain[key]
		got, found := pairs.Lookup(key)
		assert.Equal(t, []any{want, wantFound, len(plain) == 0}, []any{got, found, pairs.Empty()})
		assert.Equal(t, plain, pairs.Map())
		sameJSON(t, pairs, plain)
	}
}

func TestEnvKeepsEveryVariableInOrder(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 100 {
		plain := make([]EnvVar, 1+r.IntN(5))
		for i := range plain {
			if plain[i] = (EnvVar{Name: anyText(r), Value: anyText(r)}); r.IntN(2) == 0 {
				plain[i].Host = anyText(r)
				plain[i].From = EnvSource{anyText(r), anyText(r), anyText(r), r.IntN(2) == 0}
			}
		}
		assert.Equal(t, plain, EnvOf(plain...).List())
		sameJSON(t, EnvOf(plain...), plain)
	}
}
