package rules

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"strconv"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"github.com/rootspan/rootspan/internal/model/regex"
)

// maxNodes bounds what the aliases of one file may expand to. No file within MaxFileBytes reaches it without them.
const maxNodes = 1 << 20

// document is one YAML document of a rule file.
type document struct {
	Version    int         `yaml:"version" need:"true" doc:"The version of the rule format."`
	Signatures []yaml.Node `yaml:"signatures" doc:"What an error in a log, an event or a status means."`
	Kinds      []yaml.Node `yaml:"kinds" doc:"What is known of a kind of object."`
	Roles      []yaml.Node `yaml:"roles" doc:"What does which job for the cluster, such as DNS."`
	Managers   []yaml.Node `yaml:"managers" doc:"Who is behind a name in managedFields."`
}

// reader gathers the rules of several files.
type reader struct {
	set      Set
	byUser   bool
	places   map[string]Place // by id
	mistakes Mistakes
}

var syntaxError = regex.New(`^yaml: (?:line (\d+): )?`)

func (r *reader) read(file File) {
	fail := func(line int, text string) {
		r.mistakes = append(r.mistakes, Mistake{Place: Place{file.Name, max(line, 1)}, Text: text})
	}
	decoder := yaml.NewDecoder(bytes.NewReader(asYAML(file.Text)))
	for budget, empty := maxNodes, true; ; {
		var root yaml.Node
		switch err := decoder.Decode(&root); {
		case errors.Is(err, io.EOF):
			if empty {
				fail(1, `the file is empty; start it with "version: 1"`)
			}
			return
		case err != nil:
			line, _ := strconv.Atoi(syntaxError.ReplaceAllString(syntaxError.FindString(err.Error()), "$1"))
			fail(line, "not valid YAML: "+syntaxError.ReplaceAllString(err.Error(), "")+"; "+likelyCure(file.Text))
			return
		case !within(&root, &budget, 0):
			fail(root.Line, "its YAML aliases expand too far, or to themselves; write the rules out")
			return
		case len(root.Content) > 0 && root.Content[0].Tag != "!!null":
			empty = false
			r.readDocument(file, root.Content[0])
		}
	}
}

var jsonString = regex.New(`"(?:[^"\\]|\\.)*"`)

// asYAML rewrites the escapes of JSON that YAML lacks, such as surrogate pairs. Every line stays where it is.
func asYAML(text []byte) []byte {
	if !json.Valid(text) {
		return text
	}
	return jsonString.Std().ReplaceAllFunc(text, func(quoted []byte) []byte {
		var value string
		if json.Unmarshal(quoted, &value) != nil {
			return quoted
		}
		return strconv.AppendQuote(nil, value)
	})
}

// likelyCure looks for what a paste or an editor leaves, which is hard to see.
func likelyCure(text []byte) string {
	switch {
	case !utf8.Valid(text):
		return "save it as UTF-8"
	case bytes.Contains(text, []byte("\n```")) || bytes.HasPrefix(text, []byte("```")):
		return "remove the ``` lines"
	case bytes.Contains(text, []byte("\n\t")):
		return "indent with spaces, not tabs"
	case bytes.ContainsRune(text, '\u00a0'):
		return "replace its no-break spaces (U+00A0) with plain ones"
	}
	return `check the indent, and put text in single quotes if it holds ": " or a backslash, or starts with a symbol`
}

// within spends the budget on a node as its aliases expand it.
func within(node *yaml.Node, budget *int, depth int) bool {
	const maxDepth = 100
	*budget--
	for _, child := range resolved(node).Content {
		if depth == maxDepth || !within(child, budget, depth+1) {
			return false
		}
	}
	return *budget >= 0
}

func (r *reader) readDocument(file File, node *yaml.Node) {
	top := &checker{file: file.Name, node: node}
	var doc document
	if node.Kind != yaml.MappingNode {
		top.failf("", `a rule file starts with "version: 1", `+
			`and lists its rules under "signatures", "kinds", "roles" and "managers"`)
	} else if top.decode(&doc); doc.Version == 0 {
		top.failf("version", `no version; start the file with "version: 1"`)
	} else if doc.Version != FormatVersion {
		// The fields of another version would all be reported as unknown.
		top.mistakes, doc = nil, document{Version: doc.Version}
		top.failf("version", "version is %d, and this rootspan reads version %d", doc.Version, FormatVersion)
	}
	r.mistakes = append(r.mistakes, top.mistakes...)
	for i := range doc.Signatures {
		r.readRule(file, &doc.Signatures[i], func(c *checker) {
			if rule := readSignature(c, r.byUser); rule != nil {
				r.set.signatureRules = append(r.set.signatureRules, rule)
			}
		})
	}
	for i := range doc.Kinds {
		r.readRule(file, &doc.Kinds[i], func(c *checker) { r.set.Kinds = append(r.set.Kinds, readKind(c, r.byUser)) })
	}
	for i := range doc.Roles {
		r.readRule(file, &doc.Roles[i], func(c *checker) { r.set.roles = append(r.set.roles, readRole(c, r.byUser)) })
	}
	for i := range doc.Managers {
		r.readRule(file, &doc.Managers[i], func(c *checker) {
			r.set.managers = append(r.set.managers, readManager(c, r.byUser))
		})
	}
}

var validID = regex.New(`^[A-Za-z0-9][\w./-]{0,99}$`)

func (r *reader) readRule(file File, node *yaml.Node, read func(*checker)) {
	c := &checker{file: file.Name, node: resolved(node)}
	defer func() { r.mistakes = append(r.mistakes, c.mistakes...) }()
	if c.node.Kind != yaml.MappingNode {
		c.failf("", "a rule must be a set of fields, such as id: …")
		return
	}
	for i := 0; i < len(c.node.Content) && c.rule == ""; i += 2 {
		if c.node.Content[i].Value == "id" {
			c.rule = c.node.Content[i+1].Value
		}
	}
	switch other, taken := r.places[c.rule]; {
	case c.rule == "":
		c.failf("id", "a rule needs an id")
	case !validID.MatchString(c.rule):
		c.failf("id", "an id is up to 100 letters, digits, dots, dashes and slashes")
	case taken:
		c.failf("id", "the rule at %s has this id too; give each its own", other)
	default:
		r.places[c.rule] = c.place()
	}
	read(c)
}
