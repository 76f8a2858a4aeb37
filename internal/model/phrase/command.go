package phrase

import (
	"regexp"
	"strings"

	"github.com/rootspan/rootspan/internal/model/observation"
)

func meansMoreToAShell(r rune) bool {
	alphanumeric := 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9'
	return !alphanumeric && !strings.ContainsRune("_@%+=:,./-", r)
}

// Arg is one word of a shell command, quoted where the shell would read anything into it.
func Arg(word string) string {
	if word != "" && !strings.ContainsFunc(word, meansMoreToAShell) {
		return word
	}
	return "'" + strings.ReplaceAll(oneLine(word), "'", `'\''`) + "'"
}

// Command joins words into a command that is safe to paste.
func Command(words ...string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = Arg(word)
	}
	return strings.Join(quoted, " ")
}

// Kubectl is a kubectl command in a namespace, or in none.
func Kubectl(namespace string, words ...string) string {
	if namespace == "" {
		return "kubectl " + Command(words...)
	}
	return "kubectl -n " + Arg(namespace) + " " + Command(words...)
}

// KubectlOn is a kubectl command on one object: KubectlOn(ref, "get", "-o", "yaml").
func KubectlOn(ref observation.Ref, verb string, flags ...string) string {
	return Kubectl(ref.Namespace, append([]string{verb, Resource(ref) + "/" + ref.Name}, flags...)...)
}

// Resource is the name by which kubectl knows the object's kind.
func Resource(ref observation.Ref) string {
	if ref.BuiltIn() {
		return strings.ToLower(ref.Kind)
	}
	return strings.ToLower(ref.Kind) + "." + ref.Group()
}

// Step is a next step. Whatever its sentence quotes, only the command can be taken for one.
func Step(sentence, command string) string {
	if sentence = oneLine(sentence); strings.Contains(sentence, ": ") {
		sentence = commandLike.ReplaceAllString(sentence, " $1 ")
	}
	if command == "" {
		return Sentences(sentence)
	}
	return strings.TrimSuffix(sentence, ".") + ": " + command
}

// commandLike is what diagnosis.SplitStep looks for.
var commandLike = regexp.MustCompile(`:+ (kubectl|helm|rootspan|argocd|flux|crane|openssl|journalctl|sysctl) `)

// Object is an object's kind and name: "Deployment shop/api".
func Object(ref observation.Ref) string {
	if ref.Namespace == "" {
		return ref.Kind + " " + ref.Name
	}
	return ref.Kind + " " + ref.Namespace + "/" + ref.Name
}
