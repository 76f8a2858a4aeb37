package redact

import (
	"path"
	"slices"
	"strings"

	"github.com/rootspan/rootspan/internal/model/regex"
)

// Items screens the items of a list in order, since a flag or a name says what the next item is.
type Items struct {
	redactor *Redactor
	place    Place
	previous string
	// program is that of a command line, once it is known.
	program string
	// atCommand is set where a command line's next word is a program.
	atCommand bool
}

// Items starts on a list that stands at a place.
func (r *Redactor) Items(p Place) *Items {
	return &Items{redactor: r, place: p, atCommand: p.name == "command"}
}

// Command screens a command line, whose first word is the program unless it is a flag.
func (r *Redactor) Command(words []string) []string {
	items := Items{redactor: r, place: Root(Setting), atCommand: true}
	words = slices.Clone(words)
	for i, word := range words {
		words[i] = items.Next(word)
	}
	return words
}

// Variable screens the value of an environment variable.
func (r *Redactor) Variable(name, value string) string {
	return r.Value(Root(Setting).Field(name, Siblings{}), value)
}

// callers are the programs whose plain arguments name hosts or objects.
var callers = wordSet(`nc ncat netcat nslookup dig host getent ping telnet curl wget pg_isready kubectl oc helm
	wait-for wait-for.sh wait-for-it wait-for-it.sh dockerize`)

// sendsData are the callers whose short flags take logins and data, not hosts.
var sendsData = wordSet("curl wget pg_isready")

var shells = wordSet("sh bash ash dash zsh")

// interpreters take a script that is not a shell's.
var interpreters = wordSet("python node ruby perl php psql mysql")

// launchers run the program that follows them.
var launchers = wordSet("exec env sudo time nohup tini dumb-init if then else elif while until do ! --")

// Next screens the next item.
func (l *Items) Next(item string) string {
	wasAtCommand := l.atCommand
	screened := l.screen(item)
	if wasAtCommand {
		l.atCommand = launchers[path.Base(item)] || item != "" && item[0] != '-' && strings.Contains(item, "=")
	}
	l.atCommand = l.atCommand || shells[l.program] && isFlag(item) && isScriptFlag(item)
	l.previous = item
	return screened
}

// HidesNumber takes a number as the next item, and reports whether it is a credential.
func (l *Items) HidesNumber(number string) bool {
	hides := l.place.Secret() || l.takesPassword(number) ||
		isFlag(l.previous) && l.place.Field(l.previous, Siblings{}).Secret()
	l.previous, l.atCommand = number, false
	return hides
}

func (l *Items) screen(item string) string {
	r, p := l.redactor, l.place
	name, value, _ := strings.Cut(item, "=")
	afterFlag := isFlag(l.previous) && l.previous != "--"
	switch {
	case item == "" || p.Secret() || p.isProse(item):
		return r.Value(p, item)
	case l.takesPassword(item):
		return p.hide(item)
	case p.purpose == BuiltIn:
		return r.Text(item)
	case l.atCommand && isProgram(item):
		l.program = path.Base(item)
		return r.Text(item)
	case len(item) > 2 && item[0] == '-' && shortFlags[l.program] == item[1]:
		return item[:2] + p.hide(item[2:])
	case isFlag(item):
		return r.Text(item)
	case item[0] == '-' && value != "" && isSettingName(name) && p.Field(name, Siblings{}).Secret():
		return name + "=" + r.Value(p.Field(name, Siblings{}), value)
	case strings.ContainsAny(item, " \n") && afterFlag && l.expectsInterpreterCode():
		return r.Text(r.unknown(p, item))
	case strings.ContainsAny(item, " \n") && l.expectsShellScript(afterFlag):
		return r.Text(r.script(p, item, true))
	case afterFlag && len(l.previous) > 2, afterFlag && (!callers[l.program] || sendsData[l.program]):
		p = p.Field(l.previous, Siblings{})
	case callers[l.program] && !strings.Contains(item, "="):
		p = p.Field("host", Siblings{})
	}
	if shortFlags[l.previous] == 0 && (shortFlags[item] != 0 || callers[item]) && !afterFlag && l.program == "" {
		l.program = item
		return item
	}
	return r.Value(p, item)
}

// expectsInterpreterCode reports whether the flag before is a short one of an interpreter, as in python -c.
func (l *Items) expectsInterpreterCode() bool {
	return len(l.previous) == 2 && interpreters[strings.TrimRight(l.program, digits+".")]
}

// expectsShellScript reports whether the next item stands where a shell's script would.
func (l *Items) expectsShellScript(afterFlag bool) bool {
	return l.atCommand || afterFlag && isScriptFlag(l.previous) || l.previous == "" && isScript(l.place)
}

// takesPassword reports whether the item before says that this one is a credential.
func (l *Items) takesPassword(item string) bool {
	before := l.previous
	switch {
	case before == "" || strings.HasPrefix(item, "--") || isExpansion(item) || isSwitch(item) || !isSettingName(before):
		return false
	case len(before) == 2 && before[0] == '-':
		return shortFlags[l.program] == before[1] && !isFlag(item)
	case before[0] == '-':
		return classify(before) >= token && !isFlag(item) && !isPath(item)
	}
	// A list of names, such as a Secret's keys, is no list of pairs.
	return l.place.purpose < Custom && classify(before) >= token || before == "AUTH" || directives[before]
}

func isScript(p Place) bool { return p.name == "" || p.name == "args" || p.name == "command" }

func isScriptFlag(flag string) bool {
	return len(flag) >= 2 && len(flag) <= 5 && flag[1] != '-' && strings.HasSuffix(flag, "c")
}

func isProgram(word string) bool {
	return word == "!" || word[0] != '-' && !strings.ContainsAny(word, " :") && isName(word) && isWords(path.Base(word))
}

var shortOptions = regex.New(`^-[b-oq-tvx-zB-OQ-Z][A-Za-z]*$`)

// isFlag reports whether a word is a flag with no value attached, unlike -pSECRET.
func isFlag(word string) bool {
	if word == "--" || word == "-" || len(word) <= 5 && shortOptions.MatchString(word) {
		return true
	}
	if len(word) < 2 || word[0] != '-' || strings.ContainsAny(word, "= ") || !isSettingName(word) {
		return false
	}
	mayHoldValue := word[1] != '-' && len(word) > 4 && oneOf(word[1], "pPawu")
	return !mayHoldValue || word == "-port" || word == "-addr" || word == "-password"
}

// shellWord matches a word with its quoted parts, or an operator.
var shellWord = regex.New(`(?:"(?:[^"\\]|\\.)*"|'[^']*'|[^\s;|&]|&[\w.-]+=|&\d)+|[;|&\n]+`)

var redirection = regex.New(`^\d?>+(?:&\d|/dev/\w+)$`)

// script screens a shell's script, or a line of options, word by word.
func (r *Redactor) script(p Place, text string, runs bool) string {
	p.name, p.depth = "", p.depth+1
	if p.purpose = min(p.purpose, Setting); p.depth > maxNesting {
		return Mark(text)
	}
	items := Items{redactor: r, place: p, atCommand: runs}
	// What a here-document holds is data, however much it looks like commands.
	text, document, hasDocument := strings.Cut(text, "<<")
	if hasDocument {
		document = "<<" + Mark(document)
	}
	return joinMarks(shellWord.ReplaceAllStringFunc(text, func(word string) string {
		switch {
		case oneOf(word[0], ";|&\n") && strings.Trim(word, ";|&\n") == "":
			if items.previous != `\` {
				items = Items{redactor: r, place: p, atCommand: runs}
			}
			return word
		case redirection.MatchString(word):
			return word
		case len(word) > 2 && oneOf(word[0], `"'`) && word[len(word)-1] == word[0]:
			return word[:1] + items.Next(word[1:len(word)-1]) + word[:1]
		case strings.Contains(word, " "):
			items.previous = ""
			return r.word(p, word)
		}
		return items.Next(word)
	})) + document
}
