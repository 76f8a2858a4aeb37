package kubectl

import (
	"strings"

	"github.com/rootspan/rootspan/internal/model/lines"
	"github.com/rootspan/rootspan/internal/model/regex"
)

var (
	dataKey   = regex.New(`^([-\w.]+):$`)
	sizedKey  = regex.New(`^([-\w.]+):\s+\d+ bytes$`)
	underline = regex.New(`^[-–—]{2,4}$`)
)

// maxDataLines bounds the look ahead for the end of a ConfigMap's values.
const maxDataLines = 30_000

// linesOfValues counts the lines from the next one to the BinaryData that closes a ConfigMap's
// values, if one does. Up to there, what looks like a command or another object is only a value.
func linesOfValues(in *lines.Reader) int {
	for n := range maxDataLines {
		line, ok := in.Peek(n)
		if !ok {
			break
		}
		if text := line.Trimmed(); (text == "Data" || text == "BinaryData") && in.PeekText(n+1).Trimmed() == "====" {
			if text == "Data" {
				break
			}
			return n
		}
	}
	return 0
}

// readConfigMap reads the lines under Data.
func readConfigMap(obj tree, body []lines.Line) {
	key, indent, binary := "", 0, false
	var value []string
	flush := func() {
		if text := strings.Trim(strings.Join(value, "\n"), "\n"); strings.Contains(text, "\n") {
			put(obj, "data", key, text+"\n")
		} else if key != "" {
			put(obj, "data", key, text)
		}
		key, value = "", nil
	}
	for i := 0; i < len(body); i++ {
		text, next := body[i].Trimmed(), i+1
		for next < min(len(body), i+3) && body[next].Blank() {
			next++
		}
		m := dataKey.FindStringSubmatch(text)
		if m != nil && next < len(body) && underline.MatchString(body[next].Trimmed()) {
			flush()
			key, indent, i = m[1], body[i].Indent(), next
		} else if text == "BinaryData" {
			flush()
			binary = true
		} else if m := sizedKey.FindStringSubmatch(text); m != nil && binary {
			put(obj, "binaryData", m[1], "")
		} else if key != "" {
			value = append(value, strings.TrimRight(body[i].Text[min(indent, body[i].Indent()):], " \t"))
		}
	}
	flush()
}

// readSecret keeps only the keys, since kubectl prints the value of a service account's token.
func readSecret(obj tree, body []lines.Line) {
	for _, line := range body {
		if m := sizedKey.FindStringSubmatch(line.Trimmed()); m != nil {
			put(obj, "data", m[1], "")
		} else if strings.HasPrefix(line.Trimmed(), "token:") {
			put(obj, "data", "token", "")
		}
	}
}
