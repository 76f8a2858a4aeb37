package dump

import (
	"bytes"
	"encoding/json"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"
	"sigs.k8s.io/yaml"
)

func asJSON(t testing.TB, text, indent string) string {
	t.Helper()
	data, err := yaml.YAMLToJSON([]byte(text))
	require.NoError(t, err)
	if indent == "" {
		return string(data) + "\n"
	}
	var pretty bytes.Buffer
	require.NoError(t, json.Indent(&pretty, data, "", indent))
	return pretty.String() + "\n"
}

func utf16(order unicode.Endianness, bom unicode.BOMPolicy) func(string) string {
	return func(text string) string {
		encoded, _ := unicode.UTF16(order, bom).NewEncoder().String(text)
		return encoded
	}
}

func perLine(change func(string) string) func(string) string {
	return func(text string) string { return eachLine(text, change) }
}

func prefixed(prefix string) func(string) string {
	return perLine(func(line string) string { return prefix + line })
}

var savedForms = map[string]func(string) string{
	"CRLF":               perLine(func(line string) string { return line + "\r" }),
	"CR":                 func(text string) string { return strings.ReplaceAll(text, "\n", "\r") },
	"byte-order mark":    func(text string) string { return "\ufeff" + text },
	"UTF-16":             utf16(unicode.LittleEndian, unicode.UseBOM),
	"UTF-16 BE, no mark": utf16(unicode.BigEndian, unicode.IgnoreBOM),
	"colour":             perLine(func(line string) string { return "\x1b[0;32m" + line + "\x1b[0m" }),
	"GitHub Actions":     prefixed("2026-03-02T11:59:59.6007957Z "),
	"gh run view":        prefixed("deploy\tRun make\t2026-03-02T11:59:59.6007957Z "),
	"Jenkins":            prefixed("[2026-03-02T11:59:59.860Z] "),
	"Jenkins clock":      prefixed("11:59:59  "),
	"indented":           prefixed("    "),
	"quoted":             prefixed("> "),
	"doubled blanks":     perLine(func(line string) string { return line + "\n" }),
	"trailing spaces":    perLine(func(line string) string { return line + "  " }),
	"no-break spaces":    func(text string) string { return strings.ReplaceAll(text, "  ", "\u00a0 ") },
	"no final newline":   strings.TrimSpace,
	"a command above":    func(text string) string { return "me@box:~/src$ kubectl get pods\n" + text + "me@box:~/src$ \n" },
	"in a report":        func(text string) string { return "### What happened\n\n```text\n" + text + "```\n\nAny ideas?\n" },
	"tabs for two": perLine(func(line string) string {
		rest := strings.TrimLeft(line, " ")
		return strings.ReplaceAll(line[:len(line)-len(rest)], "  ", "\t") + rest
	}),
	"tabs for eight": perLine(func(line string) string {
		rest := strings.TrimLeft(line, " ")
		return strings.ReplaceAll(line[:len(line)-len(rest)], "        ", "\t") + rest
	}),
}

func TestSavedFormsGiveTheCleanResult(t *testing.T) {
	list := sample(t, "pods.yaml")
	for format, clean := range map[string]string{
		"YAML": list, "JSON": asJSON(t, list, "    "), "minified JSON": asJSON(t, list, ""),
		"description": sample(t, "describe.txt"), "tables": sample(t, "tables.txt"),
	} {
		want := paste(t, clean)
		require.Empty(t, want.gaps, format)
		for form, save := range savedForms {
			t.Run(format+"/"+form, func(t *testing.T) {
				assert.Equal(t, want.text(), paste(t, save(clean)).text())
			})
		}
	}
}

func TestValuesThatAnotherToolRespelt(t *testing.T) {
	list := sample(t, "pods.yaml")
	respelt := strings.NewReplacer("2026-03-02T11:58:00Z", "2026-03-02 12:58:00+01:00", "2026-03-02T11:00:00Z", "2026-03-02T11:00:00+0000",
		"restartCount: 14", `restartCount: "14"`, "exitCode: 1", "exitCode: 1.0", "    nodeName: n1\n", "    ...\n    nodeName: n1\n").Replace(list)
	assert.Equal(t, paste(t, list).text(), paste(t, respelt).text())
	assert.Equal(t, paste(t, list).text(), paste(t, strings.ReplaceAll(asJSON(t, list, " "), `"Running"`, `"Running",`)).text())
	assert.EqualValues(t, -1, paste(t, strings.Replace(list, "exitCode: 1", "exitCode:", 1)).states[apiPod].Pod.Statuses[0].Last.ExitCode)
}

func TestJSONAndYAMLAgree(t *testing.T) {
	list := sample(t, "pods.yaml")
	want := paste(t, list)
	require.Len(t, want.states, 2)
	require.Len(t, want.events, 1)
	assert.Equal(t, want.text(), paste(t, asJSON(t, list, "  ")).text())
}

var wideGaps = regexp.MustCompile(` {2,}`)

func squeeze(text string) string { return strings.Join(strings.Fields(text), " ") }

func TestTextThatAWebPageReflowed(t *testing.T) {
	for _, name := range []string{"describe.txt", "tables.txt"} {
		clean := sample(t, name)
		want := paste(t, clean)
		for form, text := range map[string]string{
			"lost indentation": eachLine(clean, strings.TrimSpace),
			"single spaces":    eachLine(clean, squeeze),
			"tabs between":     eachLine(clean, func(line string) string { return wideGaps.ReplaceAllString(line, "\t") }),
			"lost line breaks": squeeze(clean),
		} {
			t.Run(name+"/"+form, func(t *testing.T) {
				assert.Equal(t, want.text(), paste(t, text).text())
			})
		}
	}
}

func TestYAMLThatLostItsIndentation(t *testing.T) {
	list := sample(t, "pods.yaml")
	pod, _, _ := strings.Cut(strings.TrimPrefix(list, "apiVersion: v1\nitems:\n- "), "\n- apiVersion")
	assert.Equal(t, paste(t, list).states[apiPod], paste(t, eachLine(pod, strings.TrimSpace)).states[apiPod])
}
