package logread

import (
	"cmp"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/rootspan/rootspan/internal/model/lines"
	"github.com/rootspan/rootspan/internal/model/regex"
)

// timeWithin is how far into a line its own time may stand.
const timeWithin = 100

// timeForms are the ways of writing a time that lines.TimeOf does not read. Most have no zone.
var timeForms = []struct {
	pattern *regex.Regexp
	layout  string
}{
	{regex.New(`^\W{0,2}(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d:\d\d)`), time.DateTime},
	{regex.New(`^\W{0,2}(\d{4}/\d\d/\d\d) (\d\d:\d\d:\d\d)`), "2006/01/02 15:04:05"},
	{regex.New(`^[A-Z]+\W{1,3}(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d:\d\d)`), time.DateTime},
	{regex.New(`^[IWEF](\d{4}) (\d\d:\d\d:\d\d)`), "0102 15:04:05"},
	{regex.New(`\[(\d\d/[A-Z][a-z]{2}/\d{4})[: ](\d\d:\d\d:\d\d)`), "02/Jan/2006 15:04:05"},
	{regex.New(`^(?:\d+:[MSCX] |\[)(\d\d)[ -]([A-Z][a-z]{2})[ -](\d{4} \d\d:\d\d:\d\d)`), "02 Jan 2006 15:04:05"},
}

// writtenAt is when a record was written, or zero. A time with no zone is taken as UTC, as containers have it unless
// told otherwise.
func (e *entry) writtenAt(now time.Time) time.Time {
	if at := lines.TimeOf(cmp.Or(e.stamp, e.raw)); !at.IsZero() {
		return at
	}
	if strings.HasPrefix(e.raw, "{") {
		return timeInJSON(e.raw)
	}
	for _, form := range timeForms {
		found := form.pattern.FindStringSubmatch(e.raw[:min(len(e.raw), timeWithin)])
		if found == nil {
			continue
		}
		at, err := time.Parse(form.layout, strings.Join(found[1:], " "))
		if err != nil {
			break
		}
		if at.Year() == 0 {
			if at = at.AddDate(now.Year(), 0, 0); at.Sub(now) > 24*time.Hour {
				at = at.AddDate(-1, 0, 0)
			}
		}
		return at
	}
	return time.Time{}
}

func timeInJSON(record string) time.Time {
	const firstMilliseconds = 1e11
	for _, value := range gjson.GetMany(record, "ts", "time", "timestamp", `\@timestamp`, `\@t`, `t.$date`) {
		switch at := lines.TimeOf(value.Str); {
		case !at.IsZero():
			return at
		case value.Num >= firstMilliseconds:
			return time.UnixMilli(value.Int()).UTC()
		case value.Num > 0:
			return time.Unix(value.Int(), 0).UTC()
		}
	}
	return time.Time{}
}

// timesOf dates records as of a moment. One with no time of its own has that of the one before.
func timesOf(entries []*entry, now time.Time) []time.Time {
	times := make([]time.Time, len(entries))
	var last time.Time
	for i, e := range entries {
		last = cmp.Or(e.writtenAt(now), last)
		times[i] = last
	}
	// A log that ends in the future was written in a time zone east of UTC.
	const zoneStep, clockSkew = 30 * time.Minute, 5 * time.Minute
	if ahead := last.Sub(now); !now.IsZero() && ahead > clockSkew {
		zone := (ahead + zoneStep - clockSkew).Truncate(zoneStep)
		for i, at := range times {
			if !at.IsZero() {
				times[i] = at.Add(-zone)
			}
		}
	}
	return times
}

// Since leaves out the records that are known to be from before a time.
func (l Log) Since(start, now time.Time) Log {
	var kept Log
	for i, at := range timesOf(l.entries, now) {
		if at.IsZero() || !at.Before(start) {
			kept.entries = append(kept.entries, l.entries[i])
		}
	}
	return kept
}
