package redact

import "strings"

func wordSet(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

// commonWords stand where a value would, and say something about it instead.
var commonWords = wordSet(`true false yes no null nil none empty unset required missing invalid expired
	denied forbidden unauthorized eof timeout error failed disabled enabled incorrect mismatch undefined unknown`)

// standsIn reports whether value is a placeholder, a reference or a switch.
func standsIn(value string) bool {
	switch {
	case strings.Trim(value, "*[]<>{}") == "" || isMasked(strings.Trim(value, "[]<>")):
		return true
	case len(value) <= len("unauthorized") && commonWords[strings.ToLower(value)]:
		return true
	case isCredentialVariable(value):
		return true // a variable's name, as in os.environ["DB_PASSWORD"]
	case value[0] == '<':
		return strings.HasPrefix(value, "<set") || strings.HasSuffix(value, ">") && isName(value[1:len(value)-1])
	case value[0] == '$':
		return isExpansion(value)
	}
	isTemplate := value == "{{" || strings.HasPrefix(value, "{{.") ||
		strings.HasPrefix(value, "{{") && strings.HasSuffix(value, "}}")
	return isTemplate || isPath(value)
}

// isCredentialVariable reports whether value is the name of a variable that holds a credential.
func isCredentialVariable(value string) bool {
	return strings.Contains(value, "_") && isVariable(value) && isName(value) && classify(value) >= token &&
		!isDigit(value[len(value)-1])
}

// isExpansion reports whether value is $NAME, ${NAME}, $(NAME) or the start of $(cat FILE).
func isExpansion(value string) bool {
	name, found := strings.CutPrefix(value, "$")
	if n := len(name); n > 2 && (name[0] == '(' && name[n-1] == ')' || name[0] == '{' && name[n-1] == '}') {
		return found && isName(name[1:n-1])
	}
	if !found || name == "" {
		return false
	}
	return name == "(cat" || isUpper(name[0]) && isVariable(name) && keyStart(name, len(name)) == 0
}

// isPath tells a file's path from base64 that happens to start with a slash.
func isPath(value string) bool {
	path := strings.TrimLeft(value, ".~")
	return strings.HasPrefix(path, "/") && isName(path)
}

func isURL(value string) bool {
	scheme, _, found := strings.Cut(value, "://")
	return found && isName(scheme)
}

func isPlainURL(value string) bool {
	return strings.HasPrefix(value, "http://") || strings.HasPrefix(value, "https://")
}

// isName reports whether value reads as words, as the names of objects, keys
// and files do, and not as something generated.
func isName(value string) bool {
	for part := range strings.FieldsFuncSeq(value, func(r rune) bool { return strings.ContainsRune("-_./: ", r) }) {
		switches := 0
		for i := range len(part) {
			if !isAlnum(part[i]) {
				return false
			}
			if i > 0 && isDigit(part[i]) != isDigit(part[i-1]) {
				switches++
			}
		}
		mixedCase := strings.ToLower(part) != part && strings.ToUpper(part) != part
		if len(part) > 24 || len(part) > 10 && switches > 2 || mixedCase && (switches > 0 || !isCamel(part)) {
			return false
		}
	}
	return true
}

// isCamel reports whether capitals are as rare as they are in camelCase.
func isCamel(word string) bool {
	capitals := 0
	for i := 1; i < len(word); i++ {
		if isUpper(word[i]) && !isUpper(word[i-1]) {
			capitals++
		}
	}
	return capitals*5 <= len(word)
}

// generated reports whether a word in running text looks like a credential.
func generated(word string) bool {
	if len(word) < 6 || strings.HasSuffix(word, ":") || isURL(word) {
		return false
	}
	return !isName(word) || strings.ContainsAny(word, digits) && !strings.ContainsAny(word, "/:")
}

// scrambled is a stricter test than generated, for a word that only a space ties to a name.
// It rejects the names of objects, versions, times and code.
func scrambled(word string) bool {
	if !generated(word) || strings.ContainsAny(word, "=:()[]{}<>,") || isMeasure(word) && !isNumber(word) {
		return false
	}
	if strings.ContainsAny(word, "-./_") {
		hasCapitalOrSign := strings.ToLower(word) != word || strings.ContainsAny(word, "!#$%&*+?^~")
		return hasCapitalOrSign && !isName(word) && !isTime(word)
	}
	return strings.ContainsAny(word, digits+"!#$%&*+@^") && !technicalWords[strings.ToLower(word)]
}

// unnamelike is a stricter test than scrambled, for a word with no name before it at all.
func unnamelike(word string) bool {
	if !scrambled(word) {
		return false
	}
	return !isName(word) || len(word) >= 8 && strings.ContainsAny(trimName(word), digits) && !isTechnical(word)
}

var technicalWords = wordSet(`oauth2 sha256 sha512 base64 argon2 argon2id pbkdf2 ed25519 pkcs11 pkcs12 aes128 aes256
	rsa2048 rsa4096 utf8mb4 imdsv2 route53`)

// minRandom is the shortest length at which random text can be told from camelCase.
const minRandom = 20

// isRandom reports whether a run of letters and digits switches between capitals, small letters and digits
// as often as random text does.
func isRandom(run string) bool {
	var counts [3]int
	changes, last := 0, -1
	for i := range len(run) {
		class := 0
		if isUpper(run[i]) {
			class = 1
		} else if isDigit(run[i]) {
			class = 2
		}
		// A capital that starts a word is one change, not two.
		if class != last && last >= 0 && (last != 1 || class != 0 || i >= 2 && isUpper(run[i-2])) {
			changes++
		}
		counts[class]++
		last = class
	}
	return len(run) >= minRandom && counts[0] > 2 && counts[1]*5 > len(run) && counts[2] > 0 && changes*10 >= len(run)*3
}

const digits = "0123456789"

func isNumber(word string) bool { return word != "" && strings.Trim(word, digits) == "" }

func isLower(c byte) bool { return c >= 'a' && c <= 'z' }
func isUpper(c byte) bool { return c >= 'A' && c <= 'Z' }
func isDigit(c byte) bool { return c >= '0' && c <= '9' }
func isAlnum(c byte) bool { return isLower(c|0x20) || isDigit(c) }

func isKeyByte(c byte) bool { return isAlnum(c) || c == '_' || c == '-' || c == '.' }
