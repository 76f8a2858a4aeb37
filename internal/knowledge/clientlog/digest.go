package clientlog

import (
	"strings"

	"github.com/rootspan/rootspan/internal/model/kinds"
	"github.com/rootspan/rootspan/internal/model/lines"
	"github.com/rootspan/rootspan/internal/model/regex"
)

// What a Digest keeps of a long log, in bytes.
const (
	headBytes    = 32 << 10
	notableBytes = 64 << 10
	tailBytes    = 128 << 10
	maxLineBytes = 8 << 10
)

// Digest keeps, of a log of any length, what Parse needs: its start, its end,
// and the commands and verdicts in between. The zero value is ready.
type Digest struct {
	head          strings.Builder
	notable, tail queue
	recognised    bool
}

type keptLine struct {
	text    string
	notable bool
}

type queue struct {
	lines []keptLine
	bytes int
}

func (q *queue) push(line keptLine) {
	q.lines, q.bytes = append(q.lines, line), q.bytes+len(line.text)+1
}

func (q *queue) pop() keptLine {
	line := q.lines[0]
	q.lines, q.bytes = q.lines[1:], q.bytes-len(line.text)-1
	return line
}

// signs are pieces of the lines that only a client prints.
var signs = []string{
	"UPGRADE FAILED", "INSTALLATION FAILED", "does not exist. Installing it now", ": [debug] ",
	"Happy Helming", "STATUS: deployed",
	"pulumi:pulumi:", " kubernetes:", "Still creating... [", "Still modifying... [", "Still destroying... [",
	"│ Error: ",
	"with helm_release.", "with kubernetes_", "with kubectl_", "Apply complete!",
	"[wait-control-plane]", "[kubelet-check]", "error execution phase", "[preflight]",
	"Waiting up to ", "Cluster operator ", "failed to initialize the cluster", "Bootstrap failed to complete",
	"rollout to finish", "successfully rolled out", " condition met", "exceeded its progress deadline", "error when ",
	"◎ waiting for", "► annotating ", "waiting for app ",
}

// verdict matches a client's final error, for a log that has nothing else to identify it by.
var verdict = regex.New(`^(?:[Ee]rror: (?:timed out waiting for the condition|context deadline exceeded|` +
	`resource not ready|release \S+ failed|` +
	`resource mapping not found|unable to recognize)|` +
	`The connection to the server |Unable to connect to the server|The \w+ "[^"]+" is invalid)`)

// Add takes the next line, and reports whether it is one that only a client prints.
func (d *Digest) Add(line string) bool {
	if len(line) > maxLineBytes {
		line = strings.ToValidUTF8(line[:maxLineBytes/2]+" … "+line[len(line)-maxLineBytes/2:], "")
	}
	_, text := lines.CutStamp(line)
	text = strings.TrimSpace(text)
	isSign := isSign(text)
	command, isCommand := kinds.ParseCommand(text)
	d.recognised = d.recognised || isSign || isCommand && acts(command)

	if d.head.Len() < headBytes {
		d.head.WriteString(line + "\n")
		return isSign
	}
	d.tail.push(keptLine{line, isCommand || isVerdict(text)})
	for d.tail.bytes > tailBytes {
		if old := d.tail.pop(); old.notable {
			d.notable.push(old)
		}
	}
	for d.notable.bytes > notableBytes {
		d.notable.pop()
	}
	return isSign
}

// Recognises reports whether a line is a client's command, or one that only a client prints.
func Recognises(line string) bool {
	_, text := lines.CutStamp(line)
	text = strings.TrimSpace(text)
	command, isCommand := kinds.ParseCommand(text)
	return isSign(text) || isCommand && acts(command)
}

func isSign(text string) bool {
	// A controller that embeds Helm quotes the same words, inside its own kind of line.
	if text == "" || text[0] == '{' || startsLikeKlog(text) {
		return false
	}
	start := text[:min(len(text), 100)]
	for _, sign := range signs {
		if strings.Contains(start, sign) && confirms(sign, text, start) {
			return true
		}
	}
	return strings.IndexByte("EeTU", text[0]) >= 0 && verdict.MatchString(text)
}

func startsLikeKlog(text string) bool {
	return len(text) > 5 && text[0] >= 'E' && text[0] <= 'W' && strings.Trim(text[1:5], "0123456789") == ""
}

// confirms checks the rest of a line, for the signs that other programs print too.
func confirms(sign, text, start string) bool {
	switch sign {
	case " kubernetes:":
		return pulumiStep.MatchString(text)
	case "Waiting up to ":
		return strings.Contains(text, " for the ")
	case "error when ":
		return strings.HasPrefix(text, "Error from server")
	case ": [debug] ":
		return strings.Contains(start, ".go:")
	}
	return true
}

var verdictWords = []string{
	"Error", "error:", "FATAL", "level=fatal", "✗", "✔", "STATUS: ",
	"successfully rolled out", "condition met", "complete",
}

func isVerdict(text string) bool {
	for _, word := range verdictWords {
		if strings.Contains(text[:min(len(text), 80)], word) {
			return true
		}
	}
	return false
}

// Recognised reports whether the lines so far hold the log of a client.
func (d *Digest) Recognised() bool { return d.recognised }

// String returns what was kept.
func (d *Digest) String() string {
	var text strings.Builder
	text.WriteString(d.head.String())
	for _, q := range []queue{d.notable, d.tail} {
		for _, line := range q.lines {
			text.WriteString(line.text + "\n")
		}
	}
	return text.String()
}
