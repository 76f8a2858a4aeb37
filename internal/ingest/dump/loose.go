package dump

import (
	"strings"

	"github.com/rootspan/rootspan/internal/ingest/dump/kubectl"
	"github.com/rootspan/rootspan/internal/knowledge/clientlog"
	"github.com/rootspan/rootspan/internal/model/kinds"
	"github.com/rootspan/rootspan/internal/model/lines"
	"github.com/rootspan/rootspan/internal/model/regex"
)

// looseText takes the lines that are no document, table or description: prose,
// the log of a client, and logs with no command above them.
type looseText struct {
	file *scroll
	// client sees every line, since prose may give the version that a log lacks.
	client  clientlog.Digest
	kubelet kubeletLog
	fenced  bool
	// failedCall is a client's first complaint that it got no answer. ranClient means that the text holds
	// more of a client's log than that.
	failedCall lines.Line
	ranClient  bool

	passage passage
	// unread is the first line that was not recognised as anything, and unreadLines counts such lines.
	unread, unreadLines int
	passages            []passage
}

// passage is a stretch of loose text between two things that were recognised.
type passage struct {
	// all has every line, and logged only those that read as a log.
	all, logged           tail
	first                 int
	lines, logLines       int
	caption               string
	fenced, inLog, client bool
	// above and below say that a dump or a view comes right after it, or right before.
	above, below bool
	// runsOn and follows mean that no blank line separates it from that output, which is how a client's
	// standard error appears.
	runsOn, follows bool
	signs           logSigns
	fields          dumpFields
}

// Bounds on the passages of one file, and on the prose kept to tie a log by.
const (
	maxPassages = 200
	maxCaption  = 600
)

func newLooseText(file *scroll) *looseText { return &looseText{file: file} }

// logLine matches how the lines of a log, a stack trace or an error start.
var logLine = regex.New(`^\W{0,3}(?:` +
	// A time.
	`\d{4}[-/]\d\d[-/]\d\d|[IWEF]\d{4} \d\d:|\d\d:\d\d:\d\d|[A-Z][a-z]{2} +\d+,? .{0,5}\d\d:\d\d|\d+:[CMS] \d\d |` +
	`(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun),? \w+ +\w+ .{0,5}\d\d:\d\d|[\w-]+ +\d\d:\d\d:\d\d\.\d+ |` +
	// A field or a level.
	`(?:time|ts|t|level)=|(?:level|time|ts|msg|severity|@timestamp|t)":|` +
	`(?:TRACE|DEBUG|INFO|WARN|WARNING|ERROR|FATAL|CRITICAL)\b|` +
	// An error or a stack trace.
	`(?i:error|fatal|panic|fatal error|exception)(?::| in )|Traceback \(|Caused by:|goroutine \d|` +
	`[\w.]+(?:Error|Exception)\b|` +
	`exec \S+:|[\w/.-]+: (?:line \d+:|\d+:|\[emerg\]|\(\d+\)|\S+: (?:command )?not found|can't |cannot |syntax error))`)

var logField = regex.New(`(?i)"(?:@?(?:level|severity|msg|message|error|log|m|mt))":`)

// errorWords mark a line in running text as quoted from a log.
var errorWords = regex.New(`dial (?:tcp|udp)|x509: |` +
	`: (?:permission denied|no such |connection re|context deadline|i/o timeout)|exec format error|` +
	`: (?:Permission denied|Operation not permitted|No such file or|Read-only file system|No space left|` +
	`Not a directory|Is a directory|Connection refused|Address (?:already )?in use)|` +
	`\bE(?:CONNREFUSED|CONNRESET|NOTFOUND|ACCES|ADDRINUSE|TIMEDOUT|AI_AGAIN)\b|SQLSTATE|` +
	`rpc error: code = |is forbidden: |Warning +[A-Z]\w+ +\d|\b(?:[Ff]ailed|[Uu]nable) to \w+ [^:]*: \S`)

func readsAsLog(line lines.Line) bool {
	text := line.Trimmed()
	return line.Stamp != "" || strings.HasPrefix(text, `{"`) && logField.MatchString(text) ||
		logLine.MatchString(text[:min(len(text), 120)]) || errorWords.MatchString(text)
}

// sampledLines is how many lines it takes to tell that a long passage is a log.
const sampledLines = 200

func (l *looseText) add(line lines.Line) {
	p := &l.passage
	if p.runsOn = !line.Blank(); line.Blank() {
		p.follows = p.follows && p.lines > 0
		return
	}
	if p.lines == 0 {
		p.first, p.fenced = line.Number, l.fenced
	}
	noise := false
	if !line.Continued {
		ofClient := l.client.Add(line.Stamp + line.Text)
		p.client = p.client || ofClient
		l.kubelet.add(line)
		p.lines++
		settled := p.lines > sampledLines && 2*p.logLines > p.lines
		p.inLog = settled || p.inLog && line.Indent() > 0 || readsAsLog(line)
		noise = p.signs.add(line, p.inLog)
		if ofClient && noise && l.failedCall.Number == 0 {
			l.failedCall = line
		}
		l.ranClient = l.ranClient || ofClient && !noise
		if !settled {
			p.fields.add(line)
		}
	}
	p.all.add(line)
	switch {
	case p.inLog:
		p.logged.add(line)
		p.logLines++
	case p.logLines == 0 && !p.fenced && !noise:
		p.caption = lastBytes(p.caption+line.Text+"\n", maxCaption)
	}
}

func (l *looseText) command(line lines.Line, command kinds.Command) {
	l.end()
	l.client.Add(line.Stamp + line.Text)
	runsClient := command.Program != "" && !command.Is("get", "describe", "logs")
	l.ranClient = l.ranClient || l.client.Recognised() && runsClient
	// What another program prints is not a container's log.
	printsLogs := command.Program == "cat" || command.Program == "tail" || command.Program == "stern"
	l.passage.client = command.Program != "" && !printsLogs
}

func (l *looseText) fence() {
	caption := ""
	if l.fenced = !l.fenced; l.fenced {
		caption = l.passage.caption
	} else {
		l.file.endCommand()
	}
	if l.passage.lines > 0 || !l.fenced {
		l.end()
	}
	l.passage.caption = caption
}

// output closes the passage at a dump or a view. A client may go on after one that it printed.
func (l *looseText) output(client bool) {
	l.passage.above = true
	l.end()
	l.passage.below, l.passage.follows, l.passage.client = true, !l.file.in.TookBlank(), client
}

// end closes the passage.
func (l *looseText) end() {
	p := l.passage
	l.passage = passage{}
	if p.lines == 0 {
		return
	}
	if len(l.passages) < maxPassages {
		l.passages = append(l.passages, p)
		return
	}
	l.leave(p)
}

func (l *looseText) leave(p passage) {
	if l.unreadLines += p.lines - p.signs.noise; l.unread == 0 && p.lines > p.signs.noise {
		l.unread = p.first
	}
}

// finish decides what the loose text of the file was.
func (l *looseText) finish() {
	l.end()
	s, store := l.file, l.file.store
	store.understood += s.understood
	before := store.understood

	isClient := l.client.Recognised()
	// The dump shows that the server answered, so a call that failed only leaves a hole in it.
	if isClient && s.holdsDump && !l.ranClient && l.failedCall.Number > 0 {
		isClient = false
		s.refusal(l.failedCall.Number, l.failedCall.Trimmed())
	}
	if isClient {
		store.addClientLog(s, l.client.String())
		for _, v := range kubectl.OperatorViews(l.client.String()) {
			store.addView(s, v)
		}
	}
	l.kubelet.finish(s)
	for _, p := range l.passages {
		text := p.log(s.understood == 0 && namedAsLog(s.at))
		mayBeQuotedError := text == "" && store.understood == 0 && s.at.depth == 0 && p.lines <= maxQuotedError
		if mayBeQuotedError && failureWords.MatchString(p.all.String()) {
			text = p.all.String()
		}
		switch {
		case p.client && isClient, namedAsHostLog(s.at) && store.understood > before:
		case p.fields.found() && !p.client && (!namedAsLog(s.at) || !p.signs.isRun(false)):
			store.unreadableDump(s.at.name, p.fields.first)
		case p.client || text == "" || namedAsHostLog(s.at):
			l.leave(p)
		default:
			store.addLog(p.asLog(s, text))
		}
	}
	if !s.inRecording {
		s.addReport()
	}
	switch {
	case l.unreadLines == 0:
	case s.understood == 0 && store.understood == before:
		store.gaps.skipped(s.at.name, 0, "no object, description, table or container log was found in it")
	case l.unreadLines > maxRemarks:
		store.gaps.skipped(s.at.name, l.unread, "some text, from this line on, was taken for prose and not used")
	}
}

// failureWords mark a short passage as an error that someone quotes, where nothing else was understood.
var failureWords = regex.New(`(?i)\b(?:error|failed|failure|denied|forbidden|cannot|could not|unable to)\b` +
	`[^:\n]{0,80}: \S|timed out waiting|deadline exceeded`)

const maxQuotedError = 30

// maxRemarks is how many lines, such as a title or a warning, may go unread without a gap.
const maxRemarks = 2

// log returns the part of the passage that is a log.
func (p *passage) log(named bool) string {
	if named || p.logLines > 0 && (p.fenced || 2*p.logLines > p.lines && p.caption == "") {
		return p.all.String()
	}
	return p.logged.String()
}
