package slim

import (
	"encoding/base64"
	"fmt"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/rootspan/rootspan/internal/model/observation"
	"github.com/rootspan/rootspan/internal/model/redact"
	"github.com/rootspan/rootspan/internal/model/regex"
	"github.com/rootspan/rootspan/internal/model/valuediff"
)

const (
	maxShownValue = 240
	// shownWindow is how much of a longer value is shown. It fits in a sentence uncut.
	shownWindow = 80
)

// standIn takes the place, in a snapshot, of a text that is secret or too long to keep: its mark,
// then hashes by which any change shows. The hashes never leave the process.
func standIn(text string) string {
	folded := text
	if len(text) <= maxComparedText {
		folded = strings.ToLower(text)
	}
	return fmt.Sprintf("%s\x00%x-%x", redact.Mark(text), xxhash.Sum64String(text), xxhash.Sum64String(folded))
}

// standInHashes matches the hashes of a stand-in, in JSON.
var standInHashes = regex.New(`\\u0000[0-9a-f]+-([0-9a-f]+)`)

// decoded undoes the base64 of a Secret's value, in which a stray newline cannot be seen.
func decoded(value string) string {
	if len(value) <= maxComparedText {
		if data, err := base64.StdEncoding.DecodeString(value); err == nil {
			return string(data)
		}
	}
	return value
}

func (p *Slimmer) fieldChange(d difference) observation.FieldChange {
	place := d.at.place(redact.Shown)
	rawFrom, rawTo := jsonOf(d.from), jsonOf(d.to)
	bareFrom, bareTo := standInHashes.ReplaceAllString(rawFrom, ""), standInHashes.ReplaceAllString(rawTo, "")
	from, to := p.redactor.JSON(place, bareFrom), p.redactor.JSON(place, bareTo)
	field := observation.FieldChange{
		Path: p.redactor.Text(d.at.String()), Pointer: p.redactor.Text(d.at.pointer()),
		Reordered: d.reordered, Screened: true,
	}
	if from != rawFrom || to != rawTo {
		field.Difference = valuediff.Between(bareFrom, bareTo)
		a, b := standInHashes.FindStringSubmatch(rawFrom), standInHashes.FindStringSubmatch(rawTo)
		if a != nil && b != nil && a[1] == b[1] && rawFrom[0] == '"' {
			field.Difference = valuediff.LetterCase
		}
	}
	// If both values screen to the same text, the same one of them is altered, whichever was written last.
	if from == to && rawFrom < rawTo {
		to = redact.Another(to)
	} else if from == to {
		from = redact.Another(from)
	}
	field.From, field.To = aroundDifference(from, to), aroundDifference(to, from)
	return field
}

func jsonOf(value any) string {
	if value == nil {
		return ""
	}
	return string(encode(value))
}

// aroundDifference cuts a long value, already screened, to the part in which it departs from the other.
func aroundDifference(value, other string) string {
	if len(value) <= maxShownValue {
		return value
	}
	same := 0
	for same < len(value) && same < len(other) && value[same] == other[same] {
		same++
	}
	start := redact.Boundary(value, max(0, min(same-shownWindow/2, len(value)-shownWindow)))
	part := strings.ToValidUTF8(value[start:redact.Boundary(value, start+shownWindow)], "")
	return fmt.Sprintf("…%s… #%06x", part, xxhash.Sum64String(value)>>40)
}
