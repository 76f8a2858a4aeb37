package dump

import (
	"strconv"
	"strings"

	"github.com/rootspan/rootspan/internal/model/lines"
	"github.com/rootspan/rootspan/internal/model/regex"
)

// marginFinder looks ahead for a line that every dump has. What stands before
// that line, and before its neighbours too, is a margin, whatever put it there.
type marginFinder struct {
	// scanned is the last line that was looked at.
	scanned int
	// next is the margin that was found, and start the first line that has it.
	next  *lines.Margin
	start int
	// depth counts the margins that were taken off, starting at the line whose number is stripped.
	stripped, depth int
}

// How far ahead a margin is looked for, and measured.
const (
	marginReach      = 200
	marginReachBytes = 256 << 10
	maxMargin        = 200
	maxMarginDepth   = 6
	// minBlock is how many lines must share a margin that could be a coincidence.
	minBlock = 3
)

var (
	landmark = regex.New(`(?:(?:- )?(?:apiVersion: ['"]?[\w./-]*v\d\w*['"]?|kind: ['"]?[A-Z]\w+['"]?|` +
		`(?:metadata|status|conditions):)|` +
		`"(?:apiVersion|kind)": +"[\w./-]+",?|Name:\s+[a-z0-9][-.:\w]*|(?:Containers|Conditions|Events):|` +
		`(?:NAMESPACE\s+)?(?:NAME|LAST SEEN)(?:\s+[-A-Z()/]{2,})+)\s*$`)
	landmarkHint = regex.New(`\{"|kind|apiVersion|metadata:|status:|onditions:|Name:|` +
		`Containers:|Events:|NAME|LAST SEEN`)
	// oneLineJSON has no neighbours to confirm its margin, so that must be a plain one.
	oneLineJSON  = regex.New(`^(\s*(?:\d+(?:\s*[:|│.)→]|\s)|[>+<|]))\s*\[?\{"`)
	labelledJSON = regex.New(`^(\s*[^\s"{\[][^"{]*|\s*\[[^\s"{][^"{]*)` +
		`\{"(?:(apiVersion":"v1","items)|apiVersion|kind)":`)
	lineNumber = regex.New(`^\s*(\d+)(?:\s*[:|│→]|\t| )`)
	wholeHunk  = regex.New(`^@@ -[01](?:,\d+)? \+1(?:,\d+)? @@`)
)

// strip takes off the margin that starts at the next line, and reports whether there was one.
func (f *marginFinder) strip(in *lines.Reader) bool {
	line, _ := in.Peek(0)
	if line.Continued || line.Number == f.stripped && f.depth == maxMarginDepth {
		return false
	}
	if f.next == nil || f.start < line.Number {
		f.scan(in)
	}
	var margin *lines.Margin
	switch next, _ := in.Peek(1); {
	case startsQuotation(line.Text, next.Text):
		margin = lines.Quotation()
	case strings.HasPrefix(line.Text, "@@") && wholeHunk.MatchString(line.Text):
		in.Next()
		margin = lines.Hunk()
	case f.next != nil && f.start == line.Number && f.next.Measure(line):
		margin = f.next
	default:
		return false
	}
	if line.Number != f.stripped {
		f.stripped, f.depth = line.Number, 0
	}
	// There may be another margin inside this one.
	f.next, f.scanned, f.depth = nil, line.Number-1, f.depth+1
	in.Strip(margin)
	return true
}

func (f *marginFinder) scan(in *lines.Reader) {
	f.next = nil
	first, _ := in.Peek(0)
	// Lines are scanned in batches, so that each costs the same however far the reach is.
	if f.scanned > first.Number+marginReach/2 {
		return
	}
	for i, size := 0, 0; i < marginReach && size < marginReachBytes && f.next == nil; i++ {
		line, ok := in.Peek(i)
		if !ok {
			f.scanned += marginReach
			return
		}
		if size += len(line.Text); line.Number >= f.scanned && !line.Continued {
			f.scanned = line.Number
			f.next, f.start = marginAt(in, i)
		}
	}
	f.scanned++
}

// startsQuotation reports whether a line, with the next one, starts a block that is quoted with ">".
func startsQuotation(line, next string) bool {
	return strings.HasPrefix(line, ">") && (strings.HasPrefix(next, ">") || strings.HasPrefix(line, "> {"))
}

// isStartOfWord reports whether a prefix, which must not be empty, ends in a letter and has no digit.
func isStartOfWord(prefix string) bool {
	last := prefix[len(prefix)-1]
	return isNameRune(rune(last|0x20)) && last > '9' && !strings.ContainsAny(prefix, "0123456789")
}

// marginAt returns the margin before a landmark on the line i after the next, and the line at which it starts.
func marginAt(in *lines.Reader, i int) (*lines.Margin, int) {
	line, _ := in.Peek(i)
	text := line.Text[:min(len(line.Text), 2*maxMargin)]
	if strings.HasPrefix(text, "{") || !landmarkHint.MatchString(text) {
		return nil, 0
	}
	if m := oneLineJSON.FindStringSubmatch(text); m != nil {
		return measure(in, i, lines.MarginLike(m[1]), 1)
	}
	// A label before one object may be that of a log's record, unless nothing else is there.
	if m := labelledJSON.FindStringSubmatch(text); m != nil && (m[2] != "" || standsAlone(in, i)) {
		return measure(in, i, lines.MarginLike(m[1]), 1)
	}
	if len(line.Text) > len(text) {
		return nil, 0
	}
	at := landmark.FindStringIndex(text)
	if at == nil {
		return nil, 0
	}
	switch prefix := strings.TrimSpace(text[:at[0]]); {
	case prefix == "":
		return numbersAbove(in, i)
	case strings.ContainsAny(prefix, `"{`), isStartOfWord(prefix):
		return nil, 0 // the landmark is the end of a value or of a longer key
	default:
		return measure(in, i, lines.MarginLike(prefix), minBlock)
	}
}

func standsAlone(in *lines.Reader, i int) bool {
	before, _ := in.Peek(max(i-1, 0))
	after := in.PeekText(i + 1)
	return (before.Number == 1 && i == 0 || lines.IsFence(before.Text)) && (after.Blank() || lines.IsFence(after.Text))
}

func containsAny(text string, hints []string) bool {
	for _, hint := range hints {
		if strings.Contains(text, hint) {
			return true
		}
	}
	return false
}

// measure finds the block of lines around line i that have the margin.
func measure(in *lines.Reader, i int, margin *lines.Margin, least int) (*lines.Margin, int) {
	line, _ := in.Peek(i)
	if !margin.Measure(line) {
		return nil, 0
	}
	start, count := line.Number, 1
	for j := i - 1; j >= 0; j-- {
		if line, _ = in.Peek(j); margin.Measure(line) {
			start, count = line.Number, count+1
		} else if !line.Blank() && !margin.Wraps(line) {
			break
		}
	}
	for j, size := i+1, 0; j < i+marginReach && size < marginReachBytes; j++ {
		line, ok := in.Peek(j)
		if size += len(line.Text); margin.Measure(line) {
			count++
		} else if !ok || !line.Blank() && !margin.Wraps(line) {
			break
		}
	}
	if count < least && (margin.IsLabel() || count == 1) {
		return nil, 0
	}
	return margin, start
}

// numbersAbove recognises a landmark between two consecutive line numbers.
func numbersAbove(in *lines.Reader, i int) (*lines.Margin, int) {
	numberAt := func(j int) (int, lines.Line) {
		line, _ := in.Peek(max(j, 0))
		number, _ := strconv.Atoi(line.Trimmed())
		return number, line
	}
	number, first := numberAt(i - 1)
	if next, _ := numberAt(i + 1); number == 0 || next != number+1 {
		return nil, 0
	}
	for j := i - 3; j >= 0; j -= 2 {
		earlier, line := numberAt(j)
		if number--; earlier != number || earlier == 0 {
			break
		}
		first = line
	}
	return lines.NumbersAbove(), first.Number
}

// stripCounter takes the numbers off a file whose lines count from 1. A log has no landmark to find them by.
func stripCounter(in *lines.Reader) {
	var margin *lines.Margin
	for i := range minBlock {
		line, _ := in.Peek(i)
		m := lineNumber.FindStringSubmatch(line.Text)
		if m == nil || strings.TrimLeft(m[1], "0") != strconv.Itoa(i+1) {
			return
		}
		if margin == nil {
			margin = lines.MarginLike(m[0])
		}
	}
	if margin, _ = measure(in, 0, margin, minBlock); margin != nil {
		in.Strip(margin)
	}
}
