package redact

import (
	"net/netip"
	"slices"
	"strings"
	"time"

	"github.com/rootspan/rootspan/internal/model/regex"
)

// The last words of names under which a plain word is known to be no credential.
var (
	hostNames = wordSet(`host hostname server addr address endpoint url uri service svc broker node peer seed
		upstream backend target domain fqdn proxy master primary leader replica member resolver nameserver registry
		quorum h pghost dbhost`)
	objectNames = wordSet(`name namespace ns ref kind group class classname selector label cluster database db
		schema queue topic bucket account serviceaccount role profile release chart branch tag version apiversion
		image repository repo finalizer resource verb issuer provider provisioner driver controller container
		component app volume configmap pool tier team owner manager n m pgdatabase dbname`)
	choiceNames = wordSet(`type mode policy strategy level format protocol scheme method action operation operator
		effect phase state status reason health result env environment stage region zone location arch architecture
		os platform family engine algorithm encoding compression provider source scope severity priority size plan
		sku unit locale lang timezone tz color colour feature gate affinity capability add drop path dir directory
		file filename port`)
	// identifierNames are not trusted in settings, where CLIENT_ID and LICENSE_ID are half of a login.
	identifierNames = wordSet("id uid uuid revision commit sha digest identity generation")
	amountNames     = wordSet(`size byte limit max min count timeout interval period ttl ms millis second memory
		buffer length uid gid`)
	// proseNames hold what a controller has to say.
	proseNames = wordSet(`message msg reason error err description detail failure warning summary note cause text
		output result status state phase health condition info`)
)

// vocabulary holds the words that are harmless under any name: switches, common choices, subcommands and shell words.
var vocabulary = wordSet(`true false yes no on off none null auto default enabled disabled enable disable
	always never ifnotpresent onfailure required optional preferred allow deny ignore fail strict permissive
	retain delete orphan foreground background
	trace debug info warn warning error fatal json text yaml console http https grpc tcp udp sctp tls
	production prod staging development dev stable latest canary active passive standby primary replica leader follower
	ready running pending failed succeeded unknown healthy degraded progressing synced outofsync paused suspended
	passthrough permit drop reject block audit enforce dryrun recreate parallel immediate automatic manual random
	standard premium spot
	ingress egress inbound outbound gzip snappy zstd logfmt noeviction update connect post options head
	small medium large low high fast slow read write readonly public private internal external local cluster
	serve server start stop run exec init migrate upgrade install worker agent controller manager daemon version
	help check sync backup
	create apply get wait patch generic infinity if then else fi while until for in do done exit set export echo sleep`)

var (
	measure = regex.New(`^[-+]?(?:\d{1,9}(?:\.\d{1,9})?(?:[numkKMGTPE]i?[bB]?|[gB%]|[nuµm]?s|[hdwy]))+$|` +
		`^[-+]?\d{1,9}\.\d+(?:e[-+]?\d+)?$`)
	version = regex.New(`^[v~^]?\d{1,4}(?:\.\d{1,4}){1,3}(?:[-+][a-z0-9.+-]{1,40})?$|` +
		`^v\d{1,4}(?:(?:alpha|beta)\d)?$`)
	moment = regex.New(`^\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d[\d:.]*(?: ?(?:Z|UTC|[-+][\d:]+))*(?: m=[-+][\d.]+)?)?$|` +
		`^1[5-9]\d{8}(?:\d{3}){0,3}$|` + // Unix time
		`^20\d\d[01]\d[0-3]\dT?\d{6}Z?$`)
	schedule = regex.New(`^(?:[\d*/,?-]{1,20} ){4,5}[\dA-Za-z*/,?-]{1,15}$|` +
		`^@(?:every \d\w{1,8}|hourly|daily|weekly|monthly|yearly)$`)
	image = regex.New(`^[a-z0-9][a-z0-9._-]*(?::\d{1,5})?(?:/[a-z0-9][a-z0-9._-]*)*` +
		`(?::\w[\w.-]{0,127})?(?:@sha256:[0-9a-f]{6,64})?$`)
	memoryFlag = regex.New(`^-X(?:m[xsn]|ss)\d{1,12}[kKmMgG]?$|` +
		`^-XX:[-+][A-Za-z][A-Za-z0-9]{1,40}$|` +
		`^-XX:[A-Za-z]{1,40}=[\d.]{1,12}[kKmMgG]?$`)
	expansion  = regex.New(`\$\([A-Z][A-Z_]*\d?\)|\$\{[A-Z][A-Z_]*\d?\}`)
	topDomains = wordSet(`com org net io dev app cloud ai co sh edu gov info biz local localdomain internal svc lan
		corp home test example invalid eu us uk de fr nl cn jp ru in au ca ch br`)
)

func startsWithDigit(value string) bool {
	value = strings.TrimLeft(value, "-+v~^")
	return value != "" && isDigit(value[0])
}

// isMeasure reports whether value is a quantity, a duration or a decimal.
func isMeasure(value string) bool { return startsWithDigit(value) && measure.MatchString(value) }

func isTime(value string) bool {
	if len(value) >= len(time.RFC1123)-4 && value[3] == ',' {
		_, err := time.Parse(time.RFC1123, value)
		return err == nil
	}
	return startsWithDigit(value) && moment.MatchString(value)
}

// maxPlainNumber is the most digits that are harmless under any name. Ports have five, and PINs start at six.
const maxPlainNumber = 5

// harmless reports whether a value is known to be no credential, by its look or by its name and look together.
func (p Place) harmless(value string) bool {
	switch {
	case len(value) > maxHarmless:
		return false
	case isNumber(strings.TrimPrefix(value, "-")):
		return len(value) <= maxPlainNumber || p.purpose != Setting || p.named(amountNames) || isTime(value)
	case len(value) <= 3 || len(value) <= maxWord && vocabulary[strings.ToLower(value)] || isMasked(value):
		return true
	case p.harmlessByName(value):
		return true
	case strings.Contains(value, "$") && expansion.MatchString(value):
		return p.harmless(expansion.ReplaceAllString(value, "x"))
	}
	return hasHarmlessForm(value) || p.isChoice(value)
}

// hasHarmlessForm reports whether a value, which must not be empty, is harmless under any name.
func hasHarmlessForm(value string) bool {
	return isExpansion(value) || isPath(value) || isAddress(value) || isMeasure(value) || isTime(value) ||
		isImage(value) || isCode(value) || isLocator(value) ||
		startsWithDigit(value) && version.MatchString(value) ||
		value[0] == '-' && memoryFlag.MatchString(value) ||
		oneOf(value[0], digits+"*@") && schedule.MatchString(value)
}

const maxHarmless = 512

func (p Place) harmlessByName(value string) bool {
	if strings.ContainsAny(value, " \t\r\n=,") || strings.Contains(value, "://") {
		return false
	}
	name := strings.ToLower(p.name)
	switch {
	case p.labels, strings.HasSuffix(name, "image") && image.MatchString(value):
		return true
	case p.purpose != Setting && p.named(identifierNames):
		return true
	case p.takesHost(name) && isHostAndPort(value):
		return true
	case p.purpose == Custom && p.status && isObjectName(value): // the hashes that rules compare
		return true
	case strings.Contains(name, "user"):
		return p.purpose == Custom && isWords(value)
	case (p.purpose == Custom || p.named(objectNames) || p.named(choiceNames)) && isIdentifier(value):
		return true
	case p.isReference, p.named(objectNames), p.named(choiceNames), p.purpose != Setting && name == "key":
		return isWords(value) || name != "key" && (isModelName(value) || p.purpose != Setting && isObjectName(value))
	}
	return p.purpose == Custom && isWords(value)
}

// takesHost reports whether the name of p, given in lower case, says that the value is a host.
func (p Place) takesHost(name string) bool {
	return p.named(hostNames) || nginxTargets[name] || strings.Contains(name, "host") || strings.Contains(name, "addr")
}

// isWords reports whether value reads as words that a person chose for a name, with at most a number
// or a short suffix after them.
func isWords(value string) bool {
	if !isName(value) || strings.Contains(value, ":") && !isHostAndPort(value) && !strings.HasPrefix(value, "system:") {
		return false
	}
	return strings.ContainsAny(value, "-_./:") || !strings.ContainsAny(trimName(value), digits) || len(value) <= 6
}

// isIdentifier reports whether value reads as a kind or a reason does, such as EC2NodeClass.
func isIdentifier(value string) bool {
	notAlnum := func(r rune) bool { return r > 127 || !isAlnum(byte(r)) }
	return isUpper(value[0]) && isCamel(value) && !isDigit(value[len(value)-1]) && strings.ToUpper(value) != value &&
		!looksLikePassword(value) && !strings.ContainsFunc(value, notAlnum)
}

// codeEndings end the names of files and of entry points, as in app.py and wsgi:app.
var codeEndings = wordSet(`py js mjs ts rb php jar war dll sh yaml yml json toml conf cfg ini xml properties sql txt
	log pem crt sock app application main server`)

func isCode(value string) bool {
	i := strings.LastIndexAny(value, ".:")
	return i > 0 && codeEndings[value[i+1:]] && isName(value) && !strings.Contains(value, " ")
}

// isModelName reports whether value is words and short codes, as Standard_D2s_v3 and TLSv1.2 are.
func isModelName(value string) bool {
	parts := strings.FieldsFunc(value, func(r rune) bool { return strings.ContainsRune("-_./", r) })
	looksGenerated := func(part string) bool { return len(part) > 5 && (!isName(part) || strings.Contains(part, ":")) }
	return len(parts) > 1 && !slices.ContainsFunc(parts, looksGenerated)
}

// locator matches an Amazon resource's name, and a Git repository as ssh names it.
var locator = regex.New(`^arn:[a-z-]+:[a-z0-9-]+:[a-z0-9-]*:\w*:[\w/:.*-]+$|^git@[a-z0-9.-]+:[\w./-]+$`)

func isLocator(value string) bool {
	return (strings.HasPrefix(value, "arn:") || strings.HasPrefix(value, "git@")) && locator.MatchString(value)
}

// isObjectName reports whether Kubernetes takes value as a name.
func isObjectName(value string) bool {
	forbidden := func(r rune) bool { return r > 127 || !isLower(byte(r)) && !isDigit(byte(r)) && r != '-' && r != '.' }
	return value != "" && !strings.ContainsFunc(value, forbidden)
}

// isHostAndPort reports whether value is a host, which may be a plain word, with or without a port.
func isHostAndPort(value string) bool {
	host, port, hasPort := strings.Cut(value, ":")
	if hasPort && !isExpansion(port) && (!isNumber(port) || len(port) > maxPlainNumber) {
		return false
	}
	host = strings.TrimPrefix(host, "*.")
	if host == "" || isExpansion(host) {
		return true
	}
	return isObjectName(strings.ToLower(host)) && (strings.Contains(host, ".") || isName(host)) || isName(host)
}

// isAddress reports whether value is an address under any name: an IP address, a host with a port,
// or a name in a known domain.
func isAddress(value string) bool {
	if !strings.ContainsAny(value, ".:") {
		return false
	}
	if isIP(value) {
		return true
	}
	host, _, hasPort := strings.Cut(strings.TrimSuffix(value, "."), ":")
	dot := strings.LastIndexByte(host, '.')
	return isHostAndPort(value) && (hasPort || dot > 0 && topDomains[host[dot+1:]])
}

func isIP(value string) bool {
	// A failed parse allocates its error, so most texts are refused before it.
	if !isDigit(value[0]) && strings.Count(value, ":") < 2 || strings.Contains(value, " ") {
		return false
	}
	address, _, _ := strings.Cut(value, "/")
	if _, err := netip.ParseAddr(address); err == nil {
		return address == value || isNumber(value[len(address)+1:])
	}
	_, err := netip.ParseAddrPort(value)
	return err == nil
}

// isImage reports whether value is an image, or a name such as example.com/role, under any name.
func isImage(value string) bool {
	first, rest, hasPath := strings.Cut(value, "/")
	if !hasPath {
		name, tag, _ := strings.Cut(value, ":")
		return isObjectName(name) && isName(name) &&
			(tag == "latest" || startsWithDigit(tag) && version.MatchString(tag))
	}
	repository, _, tagged := strings.Cut(strings.Replace(rest, "@", ":", 1), ":")
	return (isAddress(first) || tagged) && isName(repository) && image.MatchString(value)
}
