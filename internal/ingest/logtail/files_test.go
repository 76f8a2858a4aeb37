package logtail

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rootspan/rootspan/internal/model/observation"
)

const stamp = "2026-01-02T03:04:05.000000006Z "

func nodeFiles(t *testing.T, files ...string) string {
	t.Helper()
	directory := t.TempDir()
	for i := 0; i < len(files); i += 2 {
		name := filepath.Join(directory, files[i])
		require.NoError(t, os.MkdirAll(filepath.Dir(name), 0o750))
		require.NoError(t, os.WriteFile(name, []byte(files[i+1]), 0o600))
		written := time.Unix(int64(1e9+i), 0)
		require.NoError(t, errors.Join(os.Chtimes(name, written, written), os.Chtimes(filepath.Dir(filepath.Dir(name)), written, written)))
	}
	return directory
}

func tailOf(t *testing.T, directory string) string {
	t.Helper()
	api := func(context.Context, Request) (io.ReadCloser, error) {
		return io.NopCloser(strings.NewReader("from the API server")), nil
	}
	body, err := PreferFiles(directory, api)(t.Context(), Request{Namespace: "shop", Pod: "web-0", Container: "main", Attempt: 2, Lines: 3})
	require.NoError(t, err)
	text, err := io.ReadAll(body)
	require.NoError(t, err)
	return string(text)
}

func TestLogFilesAreReadAsTheKubeletWouldServeThem(t *testing.T) {
	const log = "shop_web-0_uid/main/2.log"
	for name, c := range map[string]struct {
		files []string
		want  string
	}{
		"the run asked for": {[]string{log, stamp + "stderr F died\n", "shop_web-0_uid/main/3.log", stamp + "stdout F starting\n"}, "died\n"},
		"the latest pod of that name": {[]string{
			"shop_web-0_z/main/2.log", stamp + "stdout F old\n", log, stamp + "stdout F new\n", "shop_web-01_a/main/2.log", stamp + "stdout F other\n",
		}, "new\n"},
		"split lines":     {[]string{log, stamp + "stdout P a \n" + stamp + "stderr F between\n" + stamp + "stdout F b\n"}, "a b\nbetween\n"},
		"an empty line":   {[]string{log, stamp + "stdout F\n" + stamp + "stdout F  indented"}, "\n indented\n"},
		"a torn record":   {[]string{log, stamp + "stdout F a\n2026-01-02T03\x00\x00"}, "a\n"},
		"nothing printed": {[]string{log, ""}, ""},
		"a long file":     {[]string{log, strings.Repeat(stamp+"stdout F x\n", 50000) + stamp + "stdout F last\n"}, "x\nx\nlast\n"},
		"just rotated": {[]string{
			log + ".20260102-030000", stamp + "stdout F before\n", log + ".20260101-030000.gz", "\x1f\x8b", log, stamp + "stdout F after\n",
		}, "before\nafter\n"},
		"another format": {[]string{log, `{"log":"a b c d\n","stream":"stdout"}`}, "from the API server"},
		"no such run":    {[]string{"shop_web-0_uid/main/1.log", stamp + "stdout F a\n"}, "from the API server"},
		"no such pod":    {nil, "from the API server"},
	} {
		assert.Equal(t, c.want, tailOf(t, nodeFiles(t, c.files...)), name)
	}
}

func TestLinkOutOfTheLogDirectoryIsNotFollowed(t *testing.T) {
	outside := filepath.Join(nodeFiles(t, "a/b/private", stamp+"stdout F private\n"), "a/b/private")
	directory := nodeFiles(t, "shop_web-0_uid/main/1.log", "")
	require.NoError(t, os.Symlink(outside, filepath.Join(directory, "shop_web-0_uid/main/2.log")))
	assert.Equal(t, "from the API server", tailOf(t, directory))
}

func TestBothFailuresAreNamed(t *testing.T) {
	api := func(context.Context, Request) (io.ReadCloser, error) {
		return nil, errors.New("no route to the kubelet")
	}
	_, err := PreferFiles("/absent", api)(t.Context(), Request{})
	require.ErrorContains(t, err, "no route to the kubelet")
	assert.ErrorContains(t, err, "/absent")
}

func TestAttemptIsTheRunThatDied(t *testing.T) {
	assert.EqualValues(t, 4, attemptOf(observation.ContainerStatus{Restarts: 4}, true), "backing off")
	assert.EqualValues(t, 3, attemptOf(observation.ContainerStatus{Restarts: 4, Running: time.Now()}, true), "running again")
	assert.EqualValues(t, 4, attemptOf(observation.ContainerStatus{Restarts: 4, Running: time.Now()}, false))
}
