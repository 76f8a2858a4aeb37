package redact

import (
	"slices"
	"strings"

	"github.com/rootspan/rootspan/internal/model/regex"
)

var (
	// settingNames are the last words of names under which plain words are harmless choices.
	// Unlike choiceNames, they do not make a value with digits harmless.
	settingNames = wordSet(`filter subset project tenant org organization department center workspace network subnet
		vpc gateway route listener middleware plugin module extension addon hook trigger event propagator exporter
		receiver processor sampler encoder codec compressor serializer acl permission privilege access visibility
		placement topology distribution preference behavior behaviour balancer lb scheduler runtime edition flavor
		flavour variant preset template theme style layout channel stream track ring lane slot series category
		purpose workload application instance site datacenter dc rack shard partition index table collection catalog
		metric measure statistic aggregation comparison condition resolution consistency isolation durability acks
		reset retention lifecycle frequency day weekday language charset collation currency country header option
		flag rule constraint taint toleration inject injection sidecar mesh cni fstype filesystem storage cache
		store sink output input destination direction order sort by match include exclude ignore skip allow deny
		suite cipher curve usage audience job task step pipeline workflow stack folder prefix suffix alias context
		lease election op sid logger verbosity proto transport`)
	// modifiers follow the word that says what a setting is: SPRING_PROFILES_ACTIVE, retryOn.
	modifiers = wordSet("active enabled disabled default override list set on to for id")
	// wordMaps are maps whose keys users make up, and whose values are words.
	wordMaps = wordSet("tag label")
	// annotators are the domains of projects whose annotations are settings.
	annotators = strings.Fields(`kubernetes.io k8s.io x-k8s.io istio.io linkerd.io argoproj.io fluxcd.io helm.sh
		cert-manager.io crossplane.io knative.dev cilium.io projectcalico.org projectcontour.io konghq.com kuma.io
		traefik.io keda.sh karpenter.sh kyverno.io openshift.io cattle.io prometheus.io opentelemetry.io velero.io
		dapr.io stakater.com amazonaws.com k8s.aws gke.io google.com azure.com`)
	descriptionNames = wordSet("description desc summary comment title note message cause reason purpose about subject")
	patternNames     = wordSet("regex regexp pattern rewrite replacement substitution glob path prefix match")
	dottedNames      = wordSet("permission email contact metric event")
	traefikProviders = wordSet("kubernetescrd kubernetes file internal")
	accounts         = wordSet("admin administrator root guest")
)

// cloudName matches what clouds and standards name, which no one takes for a password.
var cloudName = regex.New(`^(?:` + strings.Join([]string{
	// Regions and zones.
	`(?:us|eu|ap|sa|ca|me|af|il|mx|cn|uk)(?:-gov|-iso[a-z]?)?-` +
		`(?:(?:north|south)(?:east|west)?|east|west|central)-\d(?:[a-z]|-[a-z]{3}-\d[a-z])?`,
	`(?:us|europe|asia|australia|northamerica|southamerica|africa|me)-` +
		`(?:(?:north|south)(?:east|west)?|east|west|central)\d{1,2}(?:-[a-z])?`,
	`(?:(?:north|south|east|west|central){1,2}(?:us|europe|asia|india)|` +
		`(?:uk|japan|korea|canada|brazil|france|germany|norway|sweden|switzerland|australia|uae)` +
		`(?:north|south|east|west|central){1,2})\d?(?:-\d)?`,
	// Resources and machine types.
	`(?:i|ami|sg|sgr|subnet|vpc|vpce|vol|snap|eni|igw|nat|rtb|acl|tgw|pcx|eipalloc|lt|fs|fsap|pl)-` +
		`[0-9a-f]{8}(?:[0-9a-f]{9})?`,
	`(?:db\.|cache\.)?[a-z]{1,3}\d[a-z-]{0,6}\.(?:nano|micro|small|medium|metal|\d{0,2}x?large)`,
	`[a-z]\d[a-z]?-(?:standard|highmem|highcpu)-\d{1,3}`,
	`(?:serviceAccount:)?[a-z][a-z0-9-]*@[a-z0-9.-]+\.gserviceaccount\.com`,
	// Maintenance windows, locales, time zones and ranges of versions.
	`(?i:(?:mon|tue|wed|thu|fri|sat|sun):)?\d\d:\d\d-(?i:(?:mon|tue|wed|thu|fri|sat|sun):)?\d\d:\d\d`,
	`(?:[a-z]{2}[_-][A-Z]{2}|C)(?:\.(?i:utf-?8))?`,
	`(?:Africa|America|Asia|Atlantic|Australia|Europe|Pacific|Etc)/[A-Z][A-Za-z_]{2,16}`,
	`(?:[<>=~^!]{0,2} ?v?\d{1,4}(?:\.(?:\d{1,4}|[x*])){1,2}(?:-0)?(?:,? | \|\| |,)?){1,4}`,
	// Runtimes and the uses of a certificate.
	`(?:python|nodejs|java|ruby|dotnet|go|php|postgres|mysql|mariadb|redis)\d{1,2}(?:\.[\dx]{1,2})?`,
	`(?:server|client) auth|digital signature|(?:key|data) encipherment|(?:cert|crl) sign`,
	// TLS.
	`ELBSecurityPolicy(?:-[A-Za-z0-9]{1,5}){1,8}`,
	`(?:(?:TLS|ECDHE|DHE|RSA|ECDSA|WITH|AES|CHACHA20|POLY1305|GCM|CBC|SHA|128|256|384)[-_:, ]?){3,}`,
	`(?:TLSv1(?:[._][0-3])?[ ,]?)+`,
}, "|") + `)$`)

var (
	action      = regex.New(`^[a-z][a-z0-9-]{1,30}:(?:\*|([A-Z][a-z]+)[A-Za-z0-9]{0,60}\*?)$`)
	actionVerbs = wordSet(`Get Put List Describe Create Delete Update Assume Attach Detach Modify Tag Untag Invoke
		Publish Send Receive Batch Decrypt Encrypt Generate`)
	constant = regex.New(`^[A-Z][A-Z0-9]*(?:_[A-Z0-9]+)+$`)
	// patternSyntax matches a group's number, a class and the other signs of a pattern.
	patternSyntax = regex.New(`\$\{?\d\}?|\\[dwsS\d]|\[\^?(?:\w-\w|\\\w|[/._-])+\]|\{\d+,?\d*\}|[/^$*+?.|(){}\\:]`)
)

// isChoice reports whether value is of a kind that people choose among, and nothing near it hints at a credential.
func (p Place) isChoice(value string) bool {
	if p.own > plain || p.above > plain {
		return false
	}
	if cloudName.MatchString(value) || p.isAction(value) || p.isPattern(value) {
		return true
	}
	if p.hinted || hintsAtCredential(p.name[strings.LastIndexByte(p.name, '/')+1:]) || hintsAtCredential(p.parent) {
		return false
	}
	if strings.Contains(value, " ") && p.takesDescription() {
		return isDescription(value)
	}
	if strings.Contains(value, ",") {
		return (p.takesWords() || p.trustsShape() || p.inShownFlag()) && p.isWordList(value)
	}
	if p.named(dottedNames) && p.purpose != Setting {
		return isPlain(strings.NewReplacer(".", "-", "@", "-").Replace(value))
	}
	if name, provider, _ := strings.Cut(value, "@"); traefikProviders[provider] {
		value = name
	}
	return isPlain(value) && (p.takesWords() || p.vouchedByShape(value))
}

// takesDescription reports whether the name says that the value is free text for people.
func (p Place) takesDescription() bool {
	return p.named(descriptionNames) || p.inWordMap() ||
		strings.EqualFold(strings.ReplaceAll(p.name, "_", ""), "displayName")
}

// vouchedByShape reports whether plain words are harmless by their form: they are a constant or a flag's
// lower-case name, and contain no word such as "secret".
func (p Place) vouchedByShape(value string) bool {
	lower := strings.ToLower(value)
	if slices.ContainsFunc(hintParts, func(part string) bool { return strings.Contains(lower, part) }) {
		return false
	}
	if constant.MatchString(value) {
		return p.trustsShape() || p.inShownFlag()
	}
	return p.inShownFlag() && lower == value
}

func (p Place) inShownFlag() bool { return p.flagged && p.purpose == Shown }

// trustsShape reports whether words may be shown for their form alone. A bare argument or a free word in a file
// may not, since it has no name that says what it is.
func (p Place) trustsShape() bool {
	return p.purpose != Setting && !p.loose && !isScript(p) && p.name[0] != '-'
}

// takesWords reports whether the name says that plain words are a setting.
func (p Place) takesWords() bool {
	if p.inWordMap() {
		return true
	}
	if domain, _, found := strings.Cut(p.name, "/"); found {
		covers := func(known string) bool { return domain == known || strings.HasSuffix(domain, "."+known) }
		if slices.ContainsFunc(annotators, covers) {
			return true
		}
	}
	if strings.HasPrefix(p.name, "when") { // whenUnsatisfiable, whenScaled
		return true
	}
	for word := range wordsOf(p.name) {
		named := Place{name: word}
		if strings.HasSuffix(word, "ies") {
			named.name = strings.TrimSuffix(word, "ies") + "y"
		}
		if named.named(settingNames) || named.named(choiceNames) ||
			named.named(objectNames) || named.named(descriptionNames) {
			return true
		}
		// CLIENT_ID and APP_ID are half of a login.
		if !modifiers[word] || word == "id" && p.purpose == Setting {
			break
		}
	}
	return false
}

func (p Place) inWordMap() bool { return Place{name: p.parent}.named(wordMaps) }

func (p Place) isAction(value string) bool {
	m := action.FindStringSubmatch(value)
	if m == nil || accounts[value[:strings.IndexByte(value, ':')]] {
		return false
	}
	verb := strings.TrimSuffix(value[strings.IndexByte(value, ':')+1:], "*")
	namedAction := strings.HasSuffix(strings.TrimSuffix(strings.ToLower(p.name), "s"), "action")
	return m[1] == "" || namedAction && !looksLikePassword(verb) || actionVerbs[m[1]] && isPlain(verb)
}

// isPattern reports whether value is a path or a pattern made of words and signs, such as /api/$2.
func (p Place) isPattern(value string) bool {
	mayBePattern := strings.HasPrefix(strings.TrimPrefix(value, "^"), "/") ||
		p.named(patternNames) && strings.ContainsAny(value, "*|^$")
	if !mayBePattern || strings.Contains(value, " ") {
		return false
	}
	words := strings.Fields(patternSyntax.ReplaceAllString(value, " "))
	return !slices.ContainsFunc(words, func(word string) bool {
		word = strings.Trim(word, "-_")
		return word != "" && !isPlain(word)
	})
}

// isWordList reports whether value is a list of harmless words. It is not if an item may be the name of
// a credential, or a user, since the next item may then be a password.
func (p Place) isWordList(value string) bool {
	for item := range strings.SplitSeq(value, ",") {
		item = strings.TrimLeft(item, " +-")
		mayPrecedePassword := item != "" && (classify(item) > suspect || accounts[item] && !p.takesWords())
		if item == "" || mayPrecedePassword || !isPlain(item) && !p.harmless(item) {
			return false
		}
	}
	return true
}

var loginPhrase = regex.New(`(?i)\b(?:log|sign)(?:ged|ed)?[ -][io]n\b|\b(?:admin|root) ?[/:]`)

var ticket = regex.New(`^(?:[A-Z]{2,6}-|#)\d{1,5}$`)

// isDescription reports whether text is prose that says nothing of logging in, and has no word that looks made up.
func isDescription(text string) bool {
	for word := range strings.FieldsSeq(text) {
		word = strings.TrimSuffix(strings.Trim(word, `.,;:!?()[]"'-–—&`), "'s")
		if word == "" {
			continue
		}
		speaksOfLogin := hintsAtCredential(word) && !commonInProse[strings.ToLower(word)]
		if speaksOfLogin || !isPlain(word) && !ticket.MatchString(word) && !Root(Setting).harmless(word) {
			return false
		}
	}
	return !loginPhrase.MatchString(text)
}

var commonInProse = wordSet("users shared private recovery admin admins root")
