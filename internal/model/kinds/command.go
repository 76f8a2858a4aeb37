package kinds

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/rootspan/rootspan/internal/model/regex"
)

// Command is a command line seen in a terminal or a CI log.
type Command struct {
	// Program is "kubectl" for any of its aliases. It is empty at a bare prompt.
	Program string
	// Args are the words that are not flags, up to any pipe.
	Args []string
	// Piped says that the output went through another program.
	Piped bool
	flags map[string]string
	// Implied marks a command that is only guessed from a file's name.
	Implied bool
}

// Programs is a regular expression for the clients of Kubernetes.
const Programs = `kubectl|oc|helm|helmfile|pulumi|terraform|tofu|terragrunt|kubeadm|openshift-install|flux|argocd`

var (
	// prompt matches the end of a shell's prompt, or a CI system's way to echo a command.
	prompt = regex.New(`^(?:\++ |(?:##\[(?:group|command)\]|\[command\])(?:Run )?|Run |` +
		`(?:\(\S+\) )?` + // a virtual environment
		`(?:\[[^\]]{1,80}\] ?|[\w.-]+@[\w.-]+(?:[: ] ?[^\s$#]*)? ?|` + // [anything] or user@host
		`PS [^>]{1,120}|[A-Z]:\\[^>]{0,120}|` + // Windows
		`[~/][^\s$#]* ?|[\w.-]+:\S*(?: \w+)?|(?:ba|z)?sh-[\d.]+)?` + // a path, host:path or the shell's name
		`[$#%>❯»λ→] ?|` +
		`➜ +\S+ +(?:git:\S+ (?:✗ )?)?)`)
	invocation = regex.New(`^(?:[A-Z_]+=\S+ +)*` + // variables
		`(?:(?:sudo|time|watch|microk8s|k3s|k0s|minikube)(?: -\w)? +)*` + // programs that run the client
		`(?:\S*[/\\]|microk8s\.)?(` + Programs + `|kc?)(?:\.exe)? +(?:-- +)?(\S.*)`)
	// shellPrompt is a prompt that cannot be a comment, a quotation or a diff.
	shellPrompt = regex.New(`^(?:\$(?: |$)|[❯➜]|PS |[A-Z]:\\|\[?[\w.-]+@[\w.-]+[: ].*[$#%] ?$)`)
	// arguments tells a command with no prompt apart from a sentence, and from a table row in the namespace argocd.
	arguments = regex.New(`^(?:-|(?:get|describe|logs?|events|wait|rollout|apply|create|replace|patch|delete|drain|` +
		`top|version|cluster-info|exec|run|scale|install|upgrade|rollback|uninstall|test|sync|list|ls|status|up|` +
		`destroy|init|join|wait-for|reconcile|bootstrap|app)(?: |$))`)
)

var valueFlags = strings.Fields(`n namespace l selector c container o output f filename context kubeconfig
	field-selector sort-by tail since for timeout k L label-columns as server cluster user request-timeout v version
	values set set-string set-file kube-context repo stack s dir log-level config source path`)

var longNames = map[string]string{
	"n": "namespace", "l": "selector", "c": "container", "o": "output",
	"p": "previous", "A": "all-namespaces", "w": "watch",
}

// ParseCommand reads a line that holds a command: any command after a clear
// prompt, and those of Kubernetes clients after any prompt or none.
func ParseCommand(line string) (Command, bool) {
	// Some shells show the time or a status at the right edge.
	if at := strings.LastIndex(line, strings.Repeat(" ", 30)); at > 0 && strings.TrimSpace(line[:at]) != "" {
		line = strings.TrimRight(line[:at], " ")
	}
	line = strings.Trim(line, " \t`*")
	if len(line) > 4096 || !mayBeCommand(line) {
		return Command{}, false
	}
	lead := prompt.FindString(line)
	m := invocation.FindStringSubmatch(strings.TrimLeft(line[len(lead):], " "))
	if m == nil || lead == "" && (len(m[1]) < 3 && m[1] != "oc" || !arguments.MatchString(m[2])) {
		program, _, _ := strings.Cut(strings.TrimSpace(line[len(lead):]), " ")
		return Command{Program: program}, shellPrompt.MatchString(lead)
	}
	c := Command{Program: m[1], flags: map[string]string{}}
	if slices.Contains([]string{"oc", "k", "kc"}, c.Program) {
		c.Program = "kubectl"
	}
	c.parse(strings.Fields(strings.TrimRight(m[2], ":`")))
	return c, true
}

var quotedCommand = regex.New("(?:^|[ `\"'])((?:kubectl|oc) [^`\"']+)")

// CommandIn finds a kubectl command in a sentence, such as "Output of `kubectl get pods`:".
func CommandIn(sentence string) (Command, bool) {
	if m := quotedCommand.FindStringSubmatch(sentence); m != nil {
		return ParseCommand(m[1])
	}
	return Command{}, false
}

// mayBeCommand is a cheap first test, so that most lines of a large file skip the regular expressions.
func mayBeCommand(line string) bool {
	start := line[:min(len(line), 160)]
	if strings.ContainsAny(start, "$#%>+") || programHint.MatchString(line[:min(len(line), 80)]) {
		return true
	}
	return utf8.RuneCountInString(start) < len(start) && strings.ContainsAny(start, "❯»λ→➜")
}

var programHint = regex.New(`kube|oc |helm|pulumi|terra|tofu|openshift-install|flux|argocd`)

func (c *Command) parse(words []string) {
	for i := 0; i < len(words); i++ {
		word := strings.Trim(words[i], `'"`)
		if word == "" {
			continue
		}
		if strings.ContainsAny(word[:1], "|;&>#") || word == "--" || strings.HasPrefix(word, "2>") {
			c.Piped = slices.ContainsFunc(words[i:], func(w string) bool { return strings.HasPrefix(w, "|") })
			return
		}
		if word[0] != '-' {
			c.Args = append(c.Args, word)
			continue
		}
		name, value, joined := strings.Cut(strings.TrimLeft(word, "-"), "=")
		takesValue := slices.Contains(valueFlags, name) && (name != "f" || c.Verb() != "logs")
		switch {
		case !joined && takesValue && i+1 < len(words):
			i++
			value = words[i]
		case !joined && len(name) > 1 && word[1] != '-' && strings.ContainsAny(name[:1], "nlco"):
			name, value = name[:1], name[1:]
		case !joined:
			value = "true"
		}
		if long, short := longNames[name]; short {
			name = long
		}
		c.flags[name] = strings.Trim(value, `'"`)
	}
}

// Flag returns a flag by its long name: "true" for a switch, or empty.
func (c Command) Flag(name string) string { return c.flags[name] }

// Verb is the first argument.
func (c Command) Verb() string {
	if len(c.Args) == 0 {
		return ""
	}
	return c.Args[0]
}

// Is reports whether this is kubectl with one of the verbs.
func (c Command) Is(verbs ...string) bool {
	return c.Program == "kubectl" && slices.Contains(verbs, c.Verb())
}

// Target returns the one kind and the first name that a kubectl command is
// about. Either may be zero.
func (c Command) Target() (Kind, string) {
	if c.Program != "kubectl" || len(c.Args) < 2 {
		return Kind{}, ""
	}
	args := c.Args[1:]
	if c.Is("rollout") && len(args) > 1 {
		args = args[1:]
	}
	resource, name, slashed := strings.Cut(args[0], "/")
	switch {
	case slashed:
	case c.Is("logs"):
		resource, name = "pod", resource
	case resource == "all" || strings.Contains(resource, ","):
		return Kind{}, ""
	case len(args) > 1:
		name = args[1]
	}
	if !IsName(name) {
		name = ""
	}
	return KindOf(resource), name
}

// Narrowed reports whether the command shows only some objects of its kind.
func (c Command) Narrowed() bool {
	_, name := c.Target()
	return c.Is("get") && (name != "" || c.Piped || c.Flag("selector") != "" || c.Flag("field-selector") != "")
}

// IsName reports whether text can be the name of an object.
func IsName(text string) bool {
	edge := func(c byte) bool { return c >= 'a' && c <= 'z' || c >= '0' && c <= '9' }
	if text == "" || len(text) > 253 || !edge(text[0]) || !edge(text[len(text)-1]) {
		return false
	}
	for i := range len(text) {
		if c := text[i]; !edge(c) && c != '-' && c != '.' && c != ':' {
			return false
		}
	}
	return true
}
