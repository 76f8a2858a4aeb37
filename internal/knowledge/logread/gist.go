package logread

import (
	"strings"

	"github.com/rootspan/rootspan/internal/model/phrase"
	"github.com/rootspan/rootspan/internal/model/regex"
)

// preamble is what a logger puts before a message: its process, level, thread and place in the source.
var preamble = regex.New(`^(?:\s*(?:\[[^\]]{0,40}\]:?|` +
	`[\w: -]{0,20}\d\d:\d\d:\d\d[\d.,]*(?: UTC| [+-]\d{4}| [#*|]|\|)?|\(?[\w/-]+\.\w{1,4}[:.]\d+[):]|` +
	`(?:PHP )?(?i:fatal error|unhandled exception|fatal|error|err|critical|severe|panic|warn|warning)[:.]|FATAL|` +
	`ERROR|CRITICAL|Uncaught)\s)+\s*`)

var packageName = regex.New(`\b(?:[A-Za-z_]\w*\.)+([A-Z]\w*(?:Exception|Error))\b`)

// Gist shortens an error for a title. A chain keeps its innermost links, whole.
func Gist(line string) string {
	const fits = 140
	line = phrase.OneLine(line)
	message := packageName.ReplaceAllString(preamble.ReplaceAllString(line, ""), "$1")
	if strings.Contains(message, " ") {
		line = message
	}
	for len(line) > fits {
		_, inner, found := strings.Cut(line, ": ")
		if !found || len(inner) < fits/3 {
			break
		}
		line = inner
	}
	return phrase.Clip(line, fits)
}
