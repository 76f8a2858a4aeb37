package redact

import "strings"

// positions says which argument of a command or a function is a credential, where only its position shows that.
var positions = map[string]struct {
	// after is a word that must come shortly before.
	after    string
	argument int
}{
	"add_user": {"rabbitmqctl", 2}, "change_password": {"rabbitmqctl", 2}, "authenticate_user": {"rabbitmqctl", 2},
	"alias": {"mc ", 5}, "login": {"vault ", 1}, "htpasswd": {"", 4},
	"mysqli_connect": {"", 3}, "__construct": {"PDO", 3},
}

// positional reads the arguments of a command or a function in positions.
func (s *scanner) positional(start, end int) {
	// Clients take a password among the strings that they connect with.
	if strings.HasSuffix(s.text[start:end], "onnect") && s.at(end) == '(' && oneOf(s.at(end+1), `"'`) {
		s.sweep(start, end)
	}
	position, known := positions[s.text[start:end]]
	if !known || !strings.Contains(s.before(start, 48), position.after) {
		return
	}
	// htpasswd takes a password as an argument only with -b.
	if s.text[start] == 'h' && !strings.HasPrefix(s.text[end:], " -b") {
		return
	}
	for n := 1; ; n++ {
		at := s.skip(end, "(, ")
		from, to, quoted := s.valueAt(at)
		if at == end || to == at || oneOf(s.at(at), "|&;>") {
			return
		}
		if n == position.argument {
			value := s.text[from:to]
			isFlagOrProse := strings.HasPrefix(value, "-") || proseWords[value] || strings.HasSuffix(value, ":")
			if quoted || !isFlagOrProse {
				s.offer(password, from, to)
			}
			return
		}
		if end = to; quoted {
			end = s.afterQuote(to)
		}
	}
}

// passwordFile reads a line of .pgpass, host:port:database:user:password, at the end of its host.
func (s *scanner) passwordFile(start, end int) {
	if !oneOf(s.at(start-1), "\x00\n\"'") {
		return
	}
	line := s.text[end:s.until(end, " \r\n\"'")]
	if strings.Count(line, ":") < 4 {
		return
	}
	fields := strings.SplitN(line[1:], ":", 4)
	hasPort := len(fields[0]) >= 4 && isNumber(fields[0])
	if hasPort && isSettingName(fields[2]) && !isIP(s.text[start:end]+line) {
		s.offer(password, end+len(line)-len(fields[3]), end+len(line))
	}
}
