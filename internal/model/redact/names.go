package redact

import "strings"

// sensitivity is what a name says of its value.
type sensitivity int

const (
	plain sensitivity = iota
	// suspect names have a credential's word in the middle, as tokenCache has.
	suspect
	// ambiguous names, such as "secret", often hold the name of an object.
	ambiguous
	// token names hold a credential, but are also common in error chains.
	token
	password
)

// maxKey bounds how much of a name is read; its end is what counts.
const maxKey = 64

type ending struct {
	text  string
	level sensitivity
}

// endings holds how the names of credentials end, in lower case with no separators. It is indexed by
// the last letter, and the first ending that fits counts.
var endings = func() (table [256][]ending) {
	for _, group := range []ending{
		{`password passwd passwort passphrase passcode requirepass masterauth storepass keypass rootpw bindpw pwd
			clientsecret keysecret cookiesecret appsecret jwtsecret sharedsecret sessionsecret apisecret
			secretaccesskey secretkeybase erlangcookie dockerconfigjson dockercfg`, password},
		{`apikey accesskey accesskeyid accountkey masterkey licensekey encryptionkey signingkey fernetkey authkey
			appkey sharedkey replicasetkey subscriptionkey certificatekey keydata unsealkey honeycombteam
			googleaccessid token signature`, token},
		{`routingkey secretkey privatekey secret secretid credential cookie authorization sessionid
			userinfo`, ambiguous},
	} {
		for text := range strings.FieldsSeq(group.text) {
			last := text[len(text)-1]
			table[last] = append(table[last], ending{text, group.level})
		}
	}
	return table
}()

// lastWords count only as a word of their own: DB_PASS, but not bypass.
var lastWords = map[string]sensitivity{
	"pass": password, "pw": password, "psk": password, "pin": token, "otp": token, "jwt": token,
	"sig": ambiguous, "auth": ambiguous, "salt": ambiguous, "pat": ambiguous, "cred": ambiguous, "hmac": ambiguous,
}

// references are parts of names whose value only says where a credential is, or is no credential at all.
var references = strings.Fields(`existing pullsecret tlssecret certsecret automount pagetoken nexttoken
	continuetoken oldpwd publickey maxtoken nopassword`)

// nginxTargets say where nginx passes a request.
var nginxTargets = wordSet("proxy_pass fastcgi_pass uwsgi_pass scgi_pass grpc_pass")

// descriptors end a name whose value describes a credential and is not one: secretName, TOKEN_TTL.
var descriptors = wordSet(`name namespace ref reference selector kind group version
	file filename path dir directory location mount volume
	url uri endpoint host hostname server address addr port
	issuer audience region provider source store backend class role
	type mode method mechanism algorithm encryption encoding format policy strategy scope header prefix field env var
	enabled enable disabled required optional create generate stdin command
	length size count limit ttl timeout interval period duration lifetime age expiry expiration expires
	at time timestamp seconds minutes hours days
	status state phase reason message error err exception failed failure go py js java rb`)

// qualifiers can follow a credential's name, and the value is still a credential: passwordHash, token_prod.
var qualifiers = wordSet(`value val data string str text plain plaintext raw hash hashed b base hex encoded
	encrypted enc json pem old new current previous next confirm confirmation again primary secondary prod
	production dev test staging admin root default list`)

// classify tells from a name whether its value is a credential. It reads from the
// end, so secretName and tokenPath are plain, and DB_PASSWORD_PROD is not.
func classify(key string) sensitivity {
	key = key[max(0, len(key)-maxKey):]
	if !hasStem(key) || nginxTargets[key] {
		return plain
	}
	ceiling := password
	for rest := trimName(key); rest != ""; rest = trimName(rest[:len(rest)-lastWordLength(rest)]) {
		var buffer [maxKey]byte
		folded := fold(buffer[:0], rest)
		word := folded[len(folded)-lastWordLength(rest):]
		if level := levelOf(rest, folded, word); level != plain {
			return min(ceiling, refine(level, key, string(folded)))
		}
		if inSet(descriptors, word) {
			return plain
		}
		if !qualifiers[string(word)] && !isVariable(key) {
			ceiling = suspect
		}
	}
	return plain
}

// trimName takes off the numbers and separators at the end of a name.
func trimName(name string) string {
	for name != "" && !isLower(name[len(name)-1]|0x20) {
		name = name[:len(name)-1]
	}
	return name
}

func fold(into []byte, name string) []byte {
	for i := range len(name) {
		if isAlnum(name[i]) {
			into = append(into, name[i]|0x20)
		}
	}
	return into
}

// inSet looks a word up in the singular too.
func inSet(set map[string]bool, word []byte) bool {
	return set[string(word)] || len(word) > 1 && word[len(word)-1] == 's' && set[string(word[:len(word)-1])]
}

func refine(level sensitivity, key, folded string) sensitivity {
	for _, reference := range references {
		if strings.Contains(folded, reference) {
			return plain
		}
	}
	if level != ambiguous {
		return level
	}
	// secretKey names a key of a Secret, but secret_key and SECRET hold one.
	spelledAsValue := isVariable(key) || strings.HasSuffix(key, "_key") || strings.HasSuffix(key, ".key")
	if spelledAsValue && (strings.HasSuffix(folded, "secret") || strings.HasSuffix(folded, "secretkey")) {
		return token
	}
	return level
}

func levelOf(key string, folded, word []byte) sensitivity {
	for _, e := range endings[folded[len(folded)-1]] {
		if len(folded) >= len(e.text) && string(folded[len(folded)-len(e.text):]) == e.text {
			return e.level
		}
	}
	switch {
	case string(word) == "key" && len(folded) > len(word) && (isVariable(key) || strings.HasPrefix(key, "--")):
		return ambiguous
	case string(word) == "pass" && len(folded) == len(word):
		return token
	case string(word) == "tokens" && !isVariable(key): // often a count
		return ambiguous
	case len(word) > 3 && word[len(word)-1] == 's' && word[len(word)-2] != 's':
		return levelOf(key, folded[:len(folded)-1], word[:len(word)-1])
	}
	return lastWords[string(word)]
}

// lastWordLength measures the last word of a name in any of the usual cases.
func lastWordLength(key string) int {
	i := len(key)
	for i > 0 && isLower(key[i-1]) {
		i--
	}
	if i < len(key) {
		if i > 0 && isUpper(key[i-1]) {
			i--
		}
		return len(key) - i
	}
	for i > 0 && isUpper(key[i-1]) {
		i--
	}
	return len(key) - i
}

// isVariable reports whether key is written like an environment variable.
func isVariable(key string) bool {
	return !strings.ContainsFunc(key, func(r rune) bool { return r >= 'a' && r <= 'z' })
}

// hides reports whether a value under a name of this sensitivity is masked.
func (level sensitivity) hides(value string) bool {
	switch {
	case level == plain || standsIn(value):
		return false
	case level == suspect:
		return len(value) >= 8 && !isName(value) && scrambled(value)
	case level == ambiguous:
		return !isName(value) && !isURL(value) && len(value) >= 8
	default:
		return level == password && !isPlainURL(value) || !isURL(value)
	}
}

// stems holds the first three letters of each word that can announce a credential. Most words have none
// of them, and need no further work.
var stems = func() (set [1 << 15]bool) {
	for stem := range strings.FieldsSeq(`pas pwd psk pin otp jwt sig aut sal pat cre hma key tok sec coo ses ker acc rin
		dat bea bas ide cod pw_ hon log lic onn add lia qli nst`) {
		set[roll(roll(roll(0, stem[0]), stem[1]), stem[2])] = true
	}
	return set
}()

// letters numbers the letters whatever their case. All else is 0.
var letters = func() (table [256]uint16) {
	for c := range uint16(26) {
		table['a'+c], table['A'+c] = c+1, c+1
	}
	return table
}()

// roll keeps the last three bytes read.
func roll(last uint16, c byte) uint16 { return (last<<5 | letters[c]) & (1<<15 - 1) }

func hasStem(name string) bool {
	var last uint16
	for i := range len(name) {
		if last = roll(last, name[i]); stems[last] {
			return true
		}
	}
	return stems[roll(last, 0)]
}
