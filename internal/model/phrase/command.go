package phrase

import (
	"strings"

	"github.com/google/shlex"

	"github.com/rootspan/rootspan/internal/model/observation"
)

func meansMoreToAShell(r rune) bool {
	alphanumeric := 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9'
	return !alphanumeric && !strings.ContainsRune("_@%+=:,./-", r)
}

// Arg returns one word of a shell command, quoted if the shell would interpret any of it.
func Arg(word string) string {
	if word != "" && !strings.ContainsFunc(word, meansMoreToAShell) {
		return word
	}
	return "'" + strings.ReplaceAll(OneLine(word), "'", `'\''`) + "'"
}

// CommandLine joins a program and its arguments into a line that is safe to paste.
func CommandLine(words []string) string {
	if len(words) == 3 && words[0] == "sh" && words[1] == "-c" {
		return words[2]
	}
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = Arg(word)
	}
	return strings.Join(quoted, " ")
}

// Arguments undoes CommandLine. A line that may need a shell, such as one with a pipe, is wrapped in a shell command.
func Arguments(line string) []string {
	if words, err := shlex.Split(line); err == nil && CommandLine(words) == line {
		return words
	}
	return []string{"sh", "-c", line}
}

// Kubectl is a kubectl command in a namespace, or in none.
func Kubectl(namespace string, words ...string) []string {
	if namespace == "" {
		return append([]string{"kubectl"}, words...)
	}
	return append([]string{"kubectl", "-n", namespace}, words...)
}

// KubectlOn is a kubectl command on one object: KubectlOn(ref, "get", "-o", "yaml").
func KubectlOn(ref observation.Ref, verb string, flags ...string) []string {
	return Kubectl(ref.Namespace, append([]string{verb, Resource(ref) + "/" + ref.Name}, flags...)...)
}

// Logs is the command that shows the end of all a pod's logs.
func Logs(pod observation.Ref) []string {
	return Kubectl(pod.Namespace, "logs", pod.Name, "--all-containers", "--tail=100")
}

// Resource is the name by which kubectl knows the object's kind.
func Resource(ref observation.Ref) string {
	if ref.BuiltIn() {
		return strings.ToLower(ref.Kind)
	}
	return strings.ToLower(ref.Kind) + "." + ref.Group()
}

// Object is an object's kind and name: "Deployment shop/api".
func Object(ref observation.Ref) string {
	if ref.Namespace == "" {
		return ref.Kind + " " + ref.Name
	}
	return ref.Kind + " " + ref.Namespace + "/" + ref.Name
}
