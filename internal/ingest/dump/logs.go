package dump

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/cespare/xxhash/v2"

	"github.com/rootspan/rootspan/internal/model/observation"
	"github.com/rootspan/rootspan/internal/model/regex"
)

// logSet holds the tails of logs until every object is known.
type logSet struct {
	all    []*heldLog
	packed int
	// offered counts the bytes of all logs so far, before they are cut.
	offered int
	// spare is the buffer in which the last file was read.
	spare []byte
	// shortened counts the logs that were cut further for want of room.
	shortened int
}

// heldLog is the redacted tail of a log, and all that hints at its owner.
type heldLog struct {
	owner
	file *scroll
	// line is where it starts, and caption the prose just before it.
	line     int
	caption  string
	standing standing
	// namesObject marks stray text that may be a controller's log, in an input with no pod that could be its owner.
	namesObject bool
	// placed marks text that is taken for a log only because it stands beside kubectl's output.
	// mayFit marks stray text that is not likely to be a client's.
	placed, mayFit bool
	// byCommand marks the output of `kubectl logs`.
	byCommand bool
	client    bool
	// packed is the text itself if plain is set. id is a hash of the text.
	packed       string
	id           uint64
	plain, empty bool
	last         time.Time
}

// plainLogs is how many bytes of logs are held uncompressed, so that a small dump needs no compressor.
const plainLogs = 1 << 20

// staysPlain counts a log, and reports whether it is among the first.
func (s *store) staysPlain(text string) bool {
	s.logs.offered += len(text)
	return s.logs.offered <= min(plainLogs, s.limits.packed/16)
}

func (s *store) textOf(log *heldLog) (string, error) {
	if log.plain {
		return log.packed, nil
	}
	text, err := s.packer.unpack(log.packed)
	return string(text), err
}

// shortTail is what is kept of each log once the room for tails is half used.
const shortTail = 2 << 10

var (
	defaulted = regex.New(`(?m)\A\s*Default(?:ed|ing) container (?:name to )?"?([-a-z0-9]+).*\n`)
	// notALog matches what kubectl prints where it could get no log.
	notALog = regex.New(`\A\s*(?:Error from server|error: (?:a container name must|container \S+ is not valid)|` +
		`unable to retrieve container logs|Request log error).*\s*\z`)
)

func (s *store) addLog(log heldLog, text string) {
	text = withoutLeadingNoise(text)
	if m := defaulted.FindStringSubmatch(text); m != nil {
		log.container, text = cmp.Or(log.container, m[1]), text[len(m[0]):]
	}
	if notALog.MatchString(text) && log.standing != noiseOfOutput {
		s.gaps.skipped(log.file.at.name, 0, "no log, only: "+strings.TrimSpace(text))
		if log.file.at.depth == 0 && (log.byCommand || log.file.understood == 0) {
			s.addAside(log.file, text)
		}
		return
	}
	text, log.last = unwrap(withoutLeadingNoise(text))
	if strings.TrimSpace(text) == "" && log.name == "" {
		return
	}
	s.understood++
	log.plain = s.staysPlain(text)
	s.jobs.Add(len(text), func() func() {
		redacted := s.redactor.Text(text)
		kept := s.seal(log, lastBytes(redacted, observation.MaxLogBytes))
		return func() {
			if s.logs.packed > s.limits.packed/2 && len(text) > shortTail {
				kept = s.seal(log, lastBytes(redacted, shortTail))
				s.logs.shortened++
			}
			s.keep(kept)
		}
	})
}

// addClientLog keeps a client's log whole, in parts.
func (s *store) addClientLog(file *scroll, text string) {
	log := heldLog{file: file, client: true, last: lastTime(text)}
	for text = s.redactor.Text(text); text != ""; {
		part := text[:min(len(text), observation.MaxLogBytes)]
		if end := strings.LastIndexByte(part, '\n'); end >= 0 {
			part = part[:end+1]
		}
		s.holdLog(log, strings.ToValidUTF8(part, ""))
		text = text[len(part):]
	}
}

func (s *store) holdLog(log heldLog, text string) {
	s.catchUp()
	s.understood++
	log.plain = s.staysPlain(text)
	s.keep(s.seal(log, text))
}

// sealedLog is a log that is ready to be kept, with the times that it shows.
type sealedLog struct {
	*heldLog
	earlier time.Time
}

// seal makes a log ready to be kept. It may run on any goroutine.
func (s *store) seal(log heldLog, text string) sealedLog {
	log.packed, log.id, log.empty = text, xxhash.Sum64String(text), text == ""
	if !log.plain {
		log.packed = s.packer.pack([]byte(text))
	}
	if log.standing != offered {
		return sealedLog{heldLog: &log}
	}
	return sealedLog{&log, timeBefore(text, log.last.Add(-daysAhead))}
}

func (s *store) keep(log sealedLog) {
	s.checkCount()
	if log.standing == offered {
		one := witness{id: log.id, file: log.file.at.name, name: "a line of a log", sort: settled}
		s.witnesses.add(one, log.last, log.earlier)
	}
	s.logs.all = append(s.logs.all, log.heldLog)
	if s.logs.packed += len(log.packed); s.logs.packed > s.limits.packed {
		s.fail(overLimit("the tails of the logs take over %d MiB compressed; give only the namespaces that matter",
			s.limits.packed>>20))
	}
}

// lastRuns keeps, of a runtime's files for one container, the last run and the one before.
func lastRuns(logs []*heldLog) []*heldLog {
	runs := map[owner][]*heldLog{}
	containerOf := func(log *heldLog) owner {
		return owner{namespace: log.namespace, name: log.name, container: log.container}
	}
	for _, log := range logs {
		if log.fromNode {
			runs[containerOf(log)] = append(runs[containerOf(log)], log)
		}
	}
	keep := map[*heldLog]bool{}
	for _, files := range runs {
		slices.SortStableFunc(files, func(a, b *heldLog) int {
			return cmp.Or(b.last.Compare(a.last), cmp.Compare(b.run, a.run))
		})
		// The same run is often there twice, under pods/ and under containers/.
		files = slices.CompactFunc(files, func(a, b *heldLog) bool { return a.last.Equal(b.last) && a.id == b.id })
		for i, log := range files[:min(2, len(files))] {
			keep[log], log.previous = true, i == 1
		}
	}
	return slices.DeleteFunc(logs, func(log *heldLog) bool { return log.fromNode && !keep[log] })
}

func (s *store) replayLogs(logs []*tiedLog, emit func(observation.Observation) error) error {
	for _, log := range logs {
		ready := log.Log
		for _, held := range log.parts {
			text, err := s.textOf(held)
			if err != nil {
				return err
			}
			ready.Text, held.packed = lastBytes(ready.Text+text, observation.MaxLogBytes), ""
		}
		if err := emit(observation.Observation{Log: &ready}); err != nil {
			return err
		}
	}
	return nil
}
