package squeeze

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTextsComeBackAndLaterOnesAreSmall(t *testing.T) {
	var d Dictionary
	var texts, packed []string
	for i := range 300 {
		text := fmt.Sprintf(`{"labels":{"app.kubernetes.io/name":"shop-%d"},"spec":{"type":"ClusterIP","sessionAffinity":"None"}}`, i)
		texts, packed = append(texts, text), append(packed, string(d.Compress(nil, []byte(text))))
	}
	assert.Less(t, len(packed[299]), len(texts[299])/3)
	for _, odd := range []string{"", strings.Repeat("long", 50_000)} {
		texts, packed = append(texts, odd), append(packed, string(d.Compress(nil, []byte(odd))))
	}
	for i := range texts {
		text, err := d.Expand(nil, packed[i])
		require.NoError(t, err)
		require.Equal(t, texts[i], string(text))
	}
}
