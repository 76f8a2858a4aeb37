package dump

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/rootspan/rootspan/internal/model/lines"
	"github.com/rootspan/rootspan/internal/model/observation"
	"github.com/rootspan/rootspan/internal/model/regex"
)

// standing says how much evidence it takes to tie a text to a pod.
type standing int

const (
	// offered text was given as a log, so it may be tied to the one failing workload.
	offered standing = iota
	// stray text stands beside a dump. It must name its pod, end when a run of the pod did, or fit the one failure.
	stray
	// noise has the form of a client's standard error. Its path or its caption must name the pod.
	noise
	// noiseOfOutput came with a dump or a view, and belongs to no pod.
	noiseOfOutput
	// aside is the rest of a report. It belongs to no pod either, but may still be about what the report shows.
	aside
)

// logSigns counts the signs by which a program's log differs from other text that has errors in it.
type logSigns struct {
	// noise counts a client's lines, and own the other lines that read as a log.
	noise, own int
	// dated counts the own lines that start with a time or a level, and stamped those that had a timestamp
	// cut off.
	dated, stamped int
	// ofHost counts the lines of a process outside any container.
	ofHost int
	// first is the first own line without its numbers, and varied says that another line differs from it.
	first  string
	varied bool
	// ofContainer says that it shows a crash, or a container's main process.
	ofContainer bool
}

var (
	numbers   = regex.New(`\d+`)
	datedLine = regex.New(`^\W{0,3}(?:\d{4}[-/]\d\d|[IWEF]\d{4} |\d\d:\d\d:|[A-Z][a-z]{2} +\d|\d+:[CMS] |` +
		`(?:time|ts|t|level)=|[@\w]+":|(?:TRACE|DEBUG|INFO|WARN|ERROR)\s)`)
	crashLine = regex.New(`^(?:panic: |fatal error: |goroutine \d|Traceback \(|Exception in thread|` +
		`Unhandled exception|Caused by: |at \S.*[:(]|` +
		`thread '.*' panicked|exec \S+: |F\d{4} |\W?FATAL\b|nginx: \[emerg\])`)
)

// add counts the signs in a line, and reports whether the line is a client's noise.
func (s *logSigns) add(line lines.Line, inLog bool) bool {
	if s.own > sampledLines {
		return false
	}
	text := line.Trimmed()
	if text = text[:min(len(text), 300)]; isClientNoise(text) {
		s.noise++
		return true
	}
	if !inLog {
		return false
	}
	if s.own++; s.own <= maxClientLines && ofAClient(text) {
		return false
	}
	if !s.varied {
		words := numbers.ReplaceAllString(text, "")
		s.first = cmp.Or(s.first, words)
		s.varied = words != s.first
	}
	switch m := klogOf(text); {
	case onAHost(m):
		s.ofHost++
	case m != nil && m[2] == mainProcess, crashLine.MatchString(text):
		s.ofContainer = true
	}
	if datedLine.MatchString(text) {
		s.dated++
	} else if line.Stamp != "" {
		s.stamped++
	}
	return false
}

// isRun reports whether the text is a series of different log records. Timestamps are no evidence of that
// if every line of the file has one.
func (s *logSigns) isRun(allStamped bool) bool {
	return s.varied && (s.dated > 0 || s.stamped > 0 && !allStamped)
}

// logCaption matches the prose with which people introduce a log.
var logCaption = regex.New(`(?i)(?:\blogs\b.*|\blog\W*|\b(?:says|prints|shows|output|error|crash\w*|fail\w*|` +
	`die[sd]|dying|exit(?:s|ed|ing)|throw\w*|terminates|complain\w*|logged|exception|` +
	`(?:stack ?)?trace)\b.{0,40}:\W*)\n\z`)

// asLog judges the text of a passage, and returns the part that may be a pod's log.
func (p *passage) asLog(file *scroll, text string) (heldLog, string) {
	log := heldLog{file: file, line: p.first, caption: p.caption, standing: p.standing(file)}
	if log.standing >= noise {
		return log, text
	}
	touches, runsOn := p.above || p.below, p.above && p.runsOn
	if runsOn {
		text = withoutTrailingNoise(text)
	}
	if !touches && (p.fenced || !file.holdsDump) || logCaption.MatchString(p.caption) {
		log.mayFit = true
		return log, text
	}
	log.placed, text = true, withoutClientLines(text)
	switch end := lastRecords(text); {
	case text == "":
		file.store.gaps.skipped(file.at.name, p.first, "this text was taken for a client's or a shell's; "+
			"if it is a pod's log, put `kubectl logs POD` on the line above it")
	case p.signs.ofHost > 0 && p.signs.ofHost == p.signs.own:
	case podTopic.inAny(end) || !runsOn && !p.follows:
		log.mayFit = true
	case eitherTopic.inAny(end) && !p.signs.ofContainer && !p.signs.isRun(file.stamped):
		log.standing = stray
	default:
		// A client's warnings stand right above its output, whatever their words.
		log.mayFit = !runsOn || p.signs.isRun(file.stamped) && !eitherTopic.inAny(end)
	}
	return log, text
}

func (p *passage) standing(file *scroll) standing {
	touches := p.above || p.below
	captioned := logCaption.MatchString(p.caption)
	switch onlyNoise := p.signs.noise > 0 && (p.signs.own == 0 || p.signs.noise == p.lines); {
	case onlyNoise && (p.above || p.below && !captioned):
		return noiseOfOutput
	case onlyNoise:
		return noise
	case touches && !captioned && p.signs.ofHost > 0 && p.signs.ofHost == p.signs.own:
		return stray
	case !file.holdsDump, p.signs.ofContainer, p.fenced && !touches, captioned && !p.fenced:
		return offered
	case !p.above && p.signs.isRun(file.stamped):
		// What a client or its plugins log comes before the output, not after it.
		return offered
	}
	return stray
}

// Exit codes of a container that was killed, and so gave no reason of its own.
const (
	killed     = 137
	terminated = 143
)

// fitsFailure reports whether a text ends in an error, and the pod's failing container exited by itself with one.
func fitsFailure(text string, pod *observation.Object) bool {
	if pod == nil || pod.Pod == nil || !errorTopic.inAny(lastRecords(text)) {
		return false
	}
	return slices.ContainsFunc(pod.Pod.Statuses, func(c observation.ContainerStatus) bool {
		run := cmp.Or(c.Ended, c.Last)
		return ailing(c) && run != nil && !slices.Contains([]int32{0, killed, terminated}, run.ExitCode) &&
			!slices.Contains([]string{"OOMKilled", "StartError", "ContainerCannotRun"}, run.Reason)
	})
}

var timeOfDay = regex.New(`\d\d:(\d\d:\d\d)`)

// endsWithRun reports whether a text's last time is that at which one of a
// pod's containers ended. The hour is left out, as the text may be in any zone.
func endsWithRun(text string, pod *observation.Object) bool {
	last := text[strings.LastIndexByte(strings.TrimRight(text, "\n"), '\n')+1:]
	m := timeOfDay.FindStringSubmatch(last[:min(len(last), 80)])
	if m == nil || pod == nil || pod.Pod == nil {
		return false
	}
	return slices.ContainsFunc(pod.Pod.Statuses, func(c observation.ContainerStatus) bool {
		return slices.ContainsFunc([]*observation.Run{c.Ended, c.Last}, func(run *observation.Run) bool {
			if run == nil {
				return false
			}
			return run.Finished.Format("04:05") == m[1] || run.Finished.Add(-time.Second).Format("04:05") == m[1]
		})
	})
}
