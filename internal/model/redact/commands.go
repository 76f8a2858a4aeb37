package redact

import (
	"strings"

	"github.com/rootspan/rootspan/internal/model/regex"
)

// shortFlags holds the one-letter flag by which a program takes a password.
var shortFlags = func() map[string]byte {
	flags := map[string]byte{}
	for flag, programs := range map[byte]string{
		'p': "mysql mysqldump mysqladmin mysqlsh mariadb mariadb-dump mariadb-admin mongo mongosh " +
			"mongodump mongorestore sshpass login cqlsh rabbitmqadmin cypher-shell 7z",
		'P': "sqlcmd bcp isql mosquitto_pub mosquitto_sub ipmitool zip unzip",
		'a': "redis-cli valkey-cli keydb-cli redis-benchmark",
		'w': "ldapsearch ldapadd ldapmodify ldapwhoami ldappasswd ldapdelete",
		'u': "curl",
	} {
		for program := range strings.FieldsSeq(programs) {
			flags[program] = flag
		}
	}
	return flags
}()

// program returns the last word before i, in the same command, that is known to take a password.
func (s *scanner) program(i int) (name string) {
	line := s.before(i, 256)
	line = strings.ReplaceAll(line, "\n  ", " ") // an indented line goes on with the command
	line = line[strings.LastIndexAny(line, "\n;|&")+1:]
	isSeparator := func(r rune) bool { return strings.ContainsRune(" \t\\\"',[(`", r) }
	for word := range strings.FieldsFuncSeq(line, isSeparator) {
		if word = word[strings.LastIndexByte(word, '/')+1:]; word == "mkdir" {
			return ""
		}
		// In mysql -h mongo the second is a host.
		if (shortFlags[word] != 0 || oracleTools[word]) && (name == "" || !strings.Contains(line, "-h "+word)) {
			name = word
		}
	}
	return name
}

// dash reads a word that starts with a dash and whose name says nothing: a PEM block, or a short flag.
func (s *scanner) dash(start, end int) int {
	flag := s.text[start:end]
	switch {
	case flag == "-----BEGIN":
		return s.pem(end)
	case flag == "--from-literal":
		from, to, _ := s.valueAt(s.skip(end, "= "))
		name, _, found := strings.Cut(s.text[from:to], "=")
		if found && strings.Contains(s.before(start, 256), "secret") {
			from, to, _ = s.valueAt(from + len(name) + 1)
			return s.offer(password, from, to)
		}
		return 0
	case flag == "--user" || flag == "--proxy-user":
		return s.userAndPassword(s.nextArgument(end))
	case len(flag) < 2 || !oneOf(flag[1], "pPawuU"):
		return 0
	}
	program := s.program(start)
	from, to, quoted := s.valueAt(s.skip(start+2, "="))
	attached := len(flag) > 2 || to > from && (!quoted || !oneOf(s.at(from), ", ]"))
	if !attached {
		from, to = s.nextArgument(end)
	}
	value := s.text[from:to]
	switch {
	case flag[1] == 'u' || flag[1] == 'U':
		if program == "curl" || !attached && !isName(value) {
			return s.userAndPassword(from, to)
		}
	case flag == "-password":
	case shortFlags[program] == flag[1]:
		// To MySQL's clients, a word after -p and a space is the database.
		isMySQL := strings.HasPrefix(program, "my") || strings.HasPrefix(program, "maria")
		if attached || !isMySQL || scrambled(value) {
			return s.offer(password, from, to)
		}
	case !attached && unnamelike(value):
		return s.hide(from, to)
	}
	return 0
}

func (s *scanner) userAndPassword(start, end int) int {
	login := s.text[start:end]
	if i := strings.IndexAny(login, ":%"); i >= 0 && !isNumber(login[:i]) && login[:i] != "system" {
		return s.offer(password, start+i+1, end)
	}
	return 0
}

// nextArgument finds the argument after the one that ends at end, in a shell's line or in any language's list.
// The result is empty if that argument is a flag.
func (s *scanner) nextArgument(end int) (start, stop int) {
	closed := s.skip(end, `\"'`)
	at := s.skip(closed, ", \t")
	if below := s.skip(at, "\r\n \t"); below > at && strings.HasPrefix(s.text[below:], "- ") {
		at = below + len("- ")
	} else if below > at && s.at(closed) == ',' {
		at = below
	} else if s.at(at) == '\\' && s.at(at+1) == '\n' {
		at = s.skip(at+2, " \t")
	}
	start, stop, quoted := s.valueAt(at)
	value := s.text[start:stop]
	if at == closed || strings.HasPrefix(value, "-") || !quoted && proseWords[strings.TrimRight(value, ":.")] {
		return at, at
	}
	return start, stop
}

func (s *scanner) flagValue(k key, end int) int {
	start, stop := s.nextArgument(end)
	mayHoldLogin := strings.Contains(k.name, "cred") || strings.HasSuffix(k.name, "auth")
	if next := s.offer(k.level, start, stop); next > 0 || !mayHoldLogin {
		return next
	}
	return s.userAndPassword(start, stop)
}

// piped matches what echo hands to a program that reads a password from its input.
var piped = regex.New(`\b(?:echo|printf) (?:-n )?["']?([^|\n"']+?)["']? *\|[^|\n]*$`)

func (s *scanner) standardInput(reader int) {
	line := s.before(reader, 256)
	if m := piped.FindStringSubmatchIndex(line); m != nil {
		s.offer(password, reader-len(line)+m[2], reader-len(line)+m[3])
	}
}
