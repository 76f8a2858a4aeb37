package logread

import (
	"strings"

	"github.com/rootspan/rootspan/internal/model/regex"
)

// levels holds the names and numbers that logging libraries give their levels.
var levels = func() map[string]level {
	named := map[string]level{}
	for lvl, names := range map[level]string{
		routine: "trace trce debug dbg dbug d info inf information notice note log system i 10 20 30",
		warning: "warn warning wrn w 40",
		failure: "error erreur fehler errore err erro eror fail severe e 50",
		fatal:   "fatal ftl fata panic dpanic crit critical emerg alert f 60",
	} {
		for name := range strings.FieldsSeq(names) {
			named[name] = lvl
		}
	}
	return named
}()

// levelForms find the level near the start of a plain line.
var levelForms = []*regex.Regexp{
	regex.New(`^([IWEF])\d{4} \d\d:`),      // klog
	regex.New(`^\S+ ([WEF]) +[A-Z-]+ +\[`), // MongoDB before 4.4, without level I, at which it also logs why it stops
	regex.New(`\b(TRACE|DEBUG|DBG|INFO|INF|NOTICE|LOG|WARN|WARNING|WRN|ERROR|ERREUR|FEHLER|ERRORE|ERRO|ERR|SEVERE|` +
		`FATAL|FATA|FTL|PANIC|CRIT|CRITICAL)\b`),
	regex.New(`(?i)[\[\t<|] ?(trace|debug|info|notice|note|system|warn|warning|error|fatal|panic|dpanic|crit|` +
		`critical|emerg|alert) ?[\]\t>|]`),
	regex.New(`(?i)(?:^|[\s\]])(trce|dbug|info|warn|warning|fail|error|fatal|crit|panic): `),
	regex.New(`^[\w-]+:(debug|info|warn|error) `),
	regex.New(`^(?:\S+ )?([IWE])! `),
}

const levelWithin = 120

func plainLevel(line string) level {
	start := line[:min(len(line), levelWithin)]
	found, earliest := unmarked, len(start)
	for _, form := range levelForms {
		if at := form.FindStringSubmatchIndex(start); at != nil && at[2] < earliest {
			found, earliest = levels[strings.ToLower(start[at[2]:at[3]])], at[2]
		}
	}
	return found
}

var (
	// complaint marks a line with no level as an error.
	complaint = regex.New(`(?i)\b(?:errors?|fail(?:ed|ure|s)?|fatal|cannot|can't|could ?n[o']t|unable|denied|` +
		`refused|not found|no such|invalid|illegal|exception|timed out|not permitted|not set|undefined|required|` +
		`missing|unknown|unrecognized|abort(?:ed|ing)|killed|fault|unexpected|must|wrong|incorrect|is not an?|` +
		`not a valid|already running|did you mean|unsupported|incompatible|not supported|no longer)\b`)
	// farewell is what a program says on its way out, which is no sign that it carried on.
	farewell = regex.New(`(?i)shut(?:ting)? ?down|stopp(?:ing|ed)|\bstop[A-Z]\w+|interrupt|` +
		`(?:boot|initialization|startup|compilation) (?:failed|aborted)\W*$|fatal assertion$|exit(?:ing|ed)?\b|` +
		`\bclos(?:ing|ed)|terminat|clean(?:ing)? ?up|disconnect|\bbye|see you|sigterm|signal|destroy|pausing|` +
		`releas(?:ing|ed)|finished|draining|^\++ |^usage:|^flags:|^\s*--?\w|for more (?:details|information)|--help|` +
		`condition evaluation|^\W*$|npm (?:err|error|notice)|command failed|aborting|too many start retries|` +
		`unable to start service|bring all the services up|no app loaded|crash dump is being written|` +
		`killing all processes|killing workers`)
	signalled = regex.New(`(?i)(?:received|caught|got|handling|due to)\W+(?:a |os |shutdown )?` +
		`(?:signal\W+(?:sig)?(?:term|15)|sig(?:term|winch|quit)|termination signal)|sigterm received|` +
		`commencing graceful shutdown|received (?:fast|smart) shutdown request`)
	// shrug marks an error that the program meant to outlive.
	shrug = regex.New(`(?i)retry|will try|trying again|ignor(?:ing|ed)|continuing|skipping|falling back|optional|` +
		`non-fatal`)
	// surrender marks the end of such retries.
	surrender = regex.New(`(?i)giv(?:ing|e) up|gave up|max(?:imum)? (?:number of )?(?:retries|attempts)|` +
		`retries (?:exceeded|exhausted)|after \d+ (?:retries|attempts|tries)|too many (?:retries|attempts)|` +
		`timed? ?out|deadline exceeded`)
	// fatalMarker marks an error with which the program says that it stops.
	fatalMarker = regex.New(`(?i), terminating\b|\bfatal (?:error|exception)\b|\bexiting due to\b`)
	// ofClients and ofTelemetry mark errors that a program serves on through.
	ofClients = regex.New(`(?i)http: TLS handshake error from|, client: \S+, server: |` +
		`could not receive data from client|Aborted connection \d+`)
	ofTelemetry = regex.New(`(?i)\b(?:traces?|spans?|metrics?|telemetry|logs) export|` +
		`(?:export|upload|push|send|flush)\w* (?:\w+ )?(?:traces|spans|metrics|telemetry|usage (?:report|stat))|` +
		`check(?:ing)? for (?:\w+ )?updates|update check`)
	// turnedAway is PostgreSQL refusing one client, which it calls FATAL.
	turnedAway = regex.New(`\[\d+\](?: \S+@\S+)? FATAL:  (?:the database system is|password authentication|role "|` +
		`database "[^"]+" does not|no pg_hba|terminating connection|sorry, too many|connection to client)|` +
		`WARNING: +terminating connection because of crash|"backend_type":"(?:client backend|not initialized)"`)
	levelWord = regex.New(`(?i)\bfatal(?: error)?\b`)
	// stamp is the time and place that lead a plain line.
	stamp = regex.New(`^(?:[IWEF]\d{4} [\d:.]+ +\d+ \S+\] |` +
		`\[?\d{4}[-/]\d\d[-/]\d\d[T ][\d:.,]+(?:Z| ?[+-]\d\d:?\d\d| UTC| GMT)?\]?\s+)`)
)
