package classifier

import (
	"slices"
	"strings"

	"github.com/rootspan/rootspan/internal/model/phrase"
	"github.com/rootspan/rootspan/internal/model/regex"
)

const (
	maxMessage = 1024
	// stemLength is how much of a word counts, so that "corrupted" is "corruption".
	stemLength = 6
)

// feature is a stem, a pair of stems or a shape. Only a stem has a word to show.
type feature struct{ key, word string }

// shapes are what an error may name, whatever its words.
var shapes = []struct {
	key  string
	form *regex.Regexp
}{
	{"<variable>", regex.New(`\b[A-Z]{2,}(?:_[A-Z0-9]+)+\b`)},
	{"<flag>", regex.New(`(?:^|[\s"'])--?[a-z][\w.-]+`)},
	{"<path>", regex.New(`(?:^|[\s"'(\[])/[\w.-]+/`)},
	{"<settings file>", regex.New(`\.(?:conf|cfg|ini|toml|ya?ml|properties|env|hcl)\b`)},
	{"<version>", regex.New(`(?:^|[\s"'(v])\d+\.\d+(?:\.\d+)?(?:$|[\s"',)])`)},
	{"<address>", regex.New(`[\w\]]:\d{4,5}\b`)},
	{"<size>", regex.New(`(?i)\d ?(?:[kmgt]i?b|bytes)\b`)},
}

var (
	httpStatus = regex.New(`^[45][02]\d$`)
	// names are the package of an exception, a URL and the folders of a path, whose words say nothing of the fault.
	names = regex.New(`\b(?:[a-z][a-z0-9_]*\.){2,}([A-Z])|\b[a-z]+://[^\s"']+|(?:/[\w.-]+)+/`)
)

func features(message string) (found []feature) {
	message = message[:min(len(message), maxMessage)]
	add := func(key, word string) {
		if !slices.ContainsFunc(found, func(f feature) bool { return f.key == key }) {
			found = append(found, feature{key, word})
		}
	}
	previous := ""
	for _, word := range phrase.Words(names.ReplaceAllString(message, " $1")) {
		if len(word) < 2 || strings.ContainsAny(word, "0123456789") && !httpStatus.MatchString(word) {
			continue
		}
		stem := word[:min(len(word), stemLength)]
		if len(stem) > 3 {
			stem = strings.TrimSuffix(stem, "s")
		}
		add(stem, word)
		if previous != "" {
			add(previous+" "+stem, "")
		}
		previous = stem
	}
	for _, shape := range shapes {
		if shape.form.MatchString(message) {
			add(shape.key, "")
		}
	}
	return found
}
