package signature

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func FuzzTheShortcutLosesNoMatch(f *testing.F) {
	f.Add(`dial (?:tcp|udp) (?P<host>\S+): i/o timeout`, "Dial TCP db:5432: i/o timeout")
	f.Add(`status`, "ſtatus")
	f.Add(`λόγος`, "ΛΌΓΟΣ")
	f.Fuzz(func(t *testing.T, pattern, text string) {
		var rule Rule
		if len(text) > maxText || rule.SetPattern(pattern) != nil {
			return
		}
		require.Equal(t, rule.pattern.MatchString(text), Catalogue{&rule}.Match(text) != nil)
	})
}

func FuzzATargetIsTakenFromTheText(f *testing.F) {
	f.Add(`Get "https://api.example.net:443/x": dial tcp 10.0.0.1:443: connect: connection refused`)
	f.Add(`dial tcp [fd00::1]:53: lookup db on 10.96.0.10:53: no such host`)
	f.Add(`HTTPConnectionPool(host='db', port=80): Max retries exceeded`)
	f.Fuzz(func(t *testing.T, text string) {
		target := findTarget(text, "", "")
		require.Contains(t, strings.ToLower(text), strings.ToLower(target.Host))
		require.Contains(t, strings.ToLower(text), strings.ToLower(target.IP))
		require.Empty(t, strings.Trim(target.Port, "0123456789"))
		require.False(t, strings.ContainsAny(target.String(), " \n\"'`$;"), "it goes into commands")
	})
}
