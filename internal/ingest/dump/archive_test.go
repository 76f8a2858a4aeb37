package dump

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rootspan/rootspan/internal/model/observation"
)

func gzipped(t testing.TB, text string) string {
	t.Helper()
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	_, err := w.Write([]byte(text))
	require.NoError(t, err)
	require.NoError(t, w.Close())
	return out.String()
}

func tarred(t testing.TB, contents files) string {
	t.Helper()
	var out bytes.Buffer
	w := tar.NewWriter(&out)
	for _, name := range slices.Sorted(maps.Keys(contents)) {
		require.NoError(t, w.WriteHeader(&tar.Header{Name: name, Size: int64(len(contents[name]))}))
		_, err := w.Write([]byte(contents[name]))
		require.NoError(t, err)
	}
	require.NoError(t, w.Close())
	return out.String()
}

func zipped(t testing.TB, contents files) string {
	t.Helper()
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	for _, name := range slices.Sorted(maps.Keys(contents)) {
		member, err := w.Create(name)
		require.NoError(t, err)
		_, err = member.Write([]byte(contents[name]))
		require.NoError(t, err)
	}
	require.NoError(t, w.Close())
	return out.String()
}

func TestArchivesGiveWhatTheirFolderGives(t *testing.T) {
	contents := files{"d/pods.yaml": sample(t, "pods.yaml"), "d/logs/shop/db-0/postgres.log.gz": gzipped(t, fatal), "d/._pods.yaml": "\x00\x05"}
	want := folder(t, contents)
	require.Equal(t, []string{"Pod/shop/db-0 postgres"}, want.owners())
	for name, archive := range map[string]string{
		"tar": tarred(t, contents), "tar.gz": gzipped(t, tarred(t, contents)), "zip": zipped(t, contents),
		"tar.zst":       string(zstd.EncodeTo(nil, []byte(tarred(t, contents)))),
		"tar.gz in zip": zipped(t, files{"../inner": gzipped(t, tarred(t, contents))}),
	} {
		for _, got := range []*result{folder(t, files{"attachment": archive}), paste(t, archive)} {
			assert.Equal(t, []any{want.states, want.owners(), want.listed}, []any{got.states, got.owners(), got.listed}, name)
			assert.Empty(t, got.gaps, name)
		}
	}
}

func TestATruncatedArchiveKeepsItsFirstFiles(t *testing.T) {
	archive := tarred(t, files{"a.json": object("Node", "", "n1"), "b.yaml": sample(t, "pods.yaml")})
	r := paste(t, upTo(archive, "- apiVersion: events"))
	assert.Len(t, r.states, 3)
	assert.Contains(t, r.gaps, "unreadable stdin/b.yaml")
	assert.Empty(t, r.listed)
}

func TestInputPastALimitIsRefused(t *testing.T) {
	node := object("Node", "", "n1")
	for want, c := range map[string]struct {
		text  string
		limit func(*limits)
	}{
		"expands to over 250 times": {gzipped(t, strings.Repeat(strings.Repeat(" ", 999)+"\n", 4000)), func(l *limits) { l.freeExpansion = 1 << 10 }},
		"is over the limit of":      {node, func(l *limits) { l.bytes = 10 }},
		"nested over 1 deep":        {gzipped(t, gzipped(t, node)), func(l *limits) { l.nesting = 1 }},
		"over 2 files":              {tarred(t, files{"a": node, "b": node, "c": node}), func(l *limits) { l.files = 2 }},
		"over 1 objects":            {sample(t, "pods.yaml"), func(l *limits) { l.objects = 1 }},
		"save it as a file":         {zipped(t, files{"a": node}), func(l *limits) { l.bufferedZip = 10 }},
		"tails of the logs":         {fatal, func(l *limits) { l.packed = 1 }},
	} {
		l := defaultLimits
		c.limit(&l)
		r, err := tryStdin(t, c.text, noon, l)
		require.ErrorContains(t, err, want)
		assert.Empty(t, r.all, want)
	}
}

func TestAnObjectPastALimitCostsOnlyItself(t *testing.T) {
	var laughs strings.Builder
	laughs.WriteString("apiVersion: v1\nkind: ConfigMap\na0: &a0 [x, x]\n")
	for i := range 40 {
		fmt.Fprintf(&laughs, "a%d: &a%d [*a%d, *a%d]\n", i+1, i+1, i, i)
	}
	deep := strings.Repeat("[", 20_000) + strings.Repeat("]", 20_000)
	for _, c := range []struct{ text, want string }{
		{laughs.String(), "aliases expand past"},
		{"kind: A\nspec: " + deep + "\n", "nesting is over"},
		{`{"kind":"A","spec":` + deep + "}\n", "nesting is over"},
		{"kind: A\nspec: " + strings.Repeat("x", 17<<20) + "\n", "over the limit of 16 MiB"},
	} {
		r := paste(t, c.text+"---\n"+object("Node", "", "n1"))
		require.Equal(t, []string{"unreadable stdin:1"}, r.gaps, c.want)
		assert.Contains(t, r.all[1].Coverage.Text, c.want)
		assert.Len(t, r.states, 1)
	}
}

func TestManyGapsAreCounted(t *testing.T) {
	contents := files{"node.json": object("Node", "", "n1")}
	for i := range maxNamedGaps + 5 {
		contents[fmt.Sprintf("notes-%02d.txt", i)] = "nothing of use\n"
	}
	r := folder(t, contents)
	require.Len(t, r.gaps, maxNamedGaps+1)
	assert.Contains(t, r.all[maxNamedGaps+1].Coverage.Text, "5 more files or parts were skipped, starting with notes-25.txt")
}

func TestReadingStopsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	options := Options{Progress: func(int, int64) { cancel() }}
	err := Read(ctx, []string{"testdata"}, options, func(observation.Observation) error { return nil })
	require.ErrorIs(t, err, context.Canceled)
}
