package phrase

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/rootspan/rootspan/internal/model/observation"
)

// Patch is a kubectl command that merges fields into an object. In a pod's template, lists are merged by name.
func Patch(ref observation.Ref, fields map[string]any) []string {
	if ref.BuiltIn() {
		return KubectlOn(ref, "patch", "-p", compact(fields))
	}
	return KubectlOn(ref, "patch", "--type=merge", "-p", compact(fields))
}

// PatchAt is a kubectl command that sets the one field at a JSON pointer, or adds to a list where that ends in "-".
func PatchAt(ref observation.Ref, pointer string, value any) []string {
	return PatchSteps(ref, map[string]any{"op": "add", "path": pointer, "value": value})
}

// PatchSteps is a kubectl command that applies the operations of a JSON patch.
func PatchSteps(ref observation.Ref, steps ...map[string]any) []string {
	return KubectlOn(ref, "patch", "--type=json", "-p", compact(steps))
}

// Nest puts a value under a path of keys, which is written with dots.
func Nest(path string, value any) map[string]any {
	key, rest, deeper := strings.Cut(path, ".")
	if deeper {
		value = Nest(rest, value)
	}
	return map[string]any{key: value}
}

// PortValue is a port as a spec holds it: a number, or else a name.
func PortValue(port string) any {
	if strings.Trim(port, "0123456789") == "" {
		return json.Number(port)
	}
	return port
}

// Pipe gives each command the output of the one before it.
func Pipe(commands ...[]string) []string { return joined(commands, " | ") }

// Chain runs each command if the one before it has succeeded. It leaves out one that is nil.
func Chain(commands ...[]string) []string {
	commands = slices.DeleteFunc(slices.Clone(commands), func(command []string) bool { return command == nil })
	if len(commands) == 1 {
		return commands[0]
	}
	return joined(commands, " && ")
}

func joined(commands [][]string, operator string) []string {
	lines := make([]string, len(commands))
	for i, command := range commands {
		lines[i] = CommandLine(command)
	}
	return []string{"sh", "-c", strings.Join(lines, operator)}
}

func compact(value any) string {
	text, _ := json.Marshal(value) // only texts, numbers, maps and lists are given
	return string(text)
}
