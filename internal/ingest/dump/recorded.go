package dump

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/rootspan/rootspan/internal/ingest/dump/document"
	"github.com/rootspan/rootspan/internal/ingest/recording"
	"github.com/rootspan/rootspan/internal/model/lines"
	"github.com/rootspan/rootspan/internal/model/observation"
	"github.com/rootspan/rootspan/internal/model/redact"
)

// recording reads the rest of a file that began with a recording's header.
func (s *scroll) recording() error {
	s.understood++
	s.holdsDump = true
	var text strings.Builder
	for line, ok := s.in.Next(); ok; line, ok = s.in.Next() {
		if text.Len() <= document.MaxBytes {
			text.WriteString(line.Text)
		}
		if line.More || line.Blank() {
			continue
		}
		// Recordings that were joined into one file each have a header.
		isHeader, err := recording.IsHeader(text.String())
		if err != nil {
			return err
		}
		record := text.String()
		if !isHeader && !lines.IsFence(record) && !frame.MatchString(record) && !isClientNoise(record) {
			s.recorded(line.Number, record)
		}
		text.Reset()
	}
	return nil
}

// recordedValue takes a record of a recording that was reformatted, as by jq, or that lost its first lines.
func (s *scroll) recordedValue(p document.Part) bool {
	doc := p.Value
	isState := has(doc, "state", "apiVersion") && has(doc, "state", "kind") && has(doc, "state", "name")
	if has(doc, "metadata") || !s.inRecording && !isState && !has(doc, "format") {
		return false
	}
	line, err := json.Marshal(doc)
	if err != nil {
		return false
	}
	if isHeader, err := recording.IsHeader(string(line)); isHeader {
		s.store.fail(err)
	} else if _, err := recording.Decode(line); err != nil {
		return false
	} else {
		s.recorded(p.Line, string(line))
	}
	s.inRecording, s.holdsDump = true, true
	return true
}

func (s *scroll) recorded(number int, line string) {
	s.store.catchUp()
	var o observation.Observation
	err := document.CheckJSON([]byte(line))
	if err == nil {
		o, err = recording.Decode(redactJSON(s.store.redactor, line))
	}
	switch {
	case err != nil:
		s.store.gaps.unreadable(s.at.name, number, err.Error()+"; this line was left out")
		return
	case o.Coverage != nil && o.Coverage.Status == observation.End:
		// The recording of a dump still says that the dump's time was only assumed.
		if s.store.assumed = o.Coverage.Text; !o.Time.IsZero() {
			s.store.sawClock(o.Time)
		}
		if o.Coverage.ServerVersion != "" {
			s.store.serverVersion = o.Coverage.ServerVersion
		}
		return
	case o.Time.IsZero():
		s.store.queue(s.store.untimed, o)
	default:
		s.store.sawClock(o.Time)
		s.store.timed(s, o)
	}
	s.store.count()
}

// redactJSON applies patterns that the recorder may not have had. It goes
// string by string, so that a match cannot break the JSON.
func redactJSON(redactor *redact.Redactor, line string) []byte {
	if redactor.Text(line) == line {
		return []byte(line)
	}
	decoder := json.NewDecoder(strings.NewReader(line))
	decoder.UseNumber()
	var value any
	if decoder.Decode(&value) != nil {
		return []byte(line)
	}
	clean, err := json.Marshal(redactStrings(redactor, value))
	if err != nil {
		return nil
	}
	return clean
}

func redactStrings(redactor *redact.Redactor, node any) any {
	switch node := node.(type) {
	case string:
		return redactor.Text(node)
	case tree:
		for key, value := range node {
			if key != "hash" && !holdsExamples(key, value) {
				node[key] = redactStrings(redactor, value)
			}
		}
	case []any:
		for i, value := range node {
			node[i] = redactStrings(redactor, value)
		}
	}
	return node
}

// holdsExamples recognises trace ids, which a pattern for tokens would spoil.
func holdsExamples(key string, value any) bool {
	ids, _ := value.([]any)
	return (key == "slowest" || key == "failed") && len(ids) > 0 && !slices.ContainsFunc(ids, func(id any) bool {
		text, _ := id.(string)
		return !observation.IsTraceID(text)
	})
}
