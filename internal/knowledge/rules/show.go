package rules

import (
	"bytes"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

// ShowOwn returns a user's rule as a file of its own. The files must have loaded, which bounds their aliases.
func ShowOwn(id string, files []File) (text string, found bool) {
	for _, file := range files {
		decoder := yaml.NewDecoder(bytes.NewReader(asYAML(file.Text)))
		for {
			var sections map[string]yaml.Node
			if decoder.Decode(&sections) != nil {
				break
			}
			for _, section := range []string{"signatures", "kinds", "roles", "managers"} {
				list := sections[section]
				for _, rule := range standalone(&list).Content {
					var named struct{ ID string }
					if rule.Decode(&named) == nil && named.ID == id {
						return asFile(section, rule)
					}
				}
			}
		}
	}
	return "", false
}

// standalone copies a node with its aliases written out, since their anchors may be in other rules.
func standalone(node *yaml.Node) *yaml.Node {
	if node.Alias != nil {
		return standalone(node.Alias)
	}
	whole := *node
	whole.Anchor, whole.Content = "", nil
	for _, child := range node.Content {
		whole.Content = append(whole.Content, standalone(child))
	}
	return &whole
}

func asFile(section string, rule *yaml.Node) (text string, ok bool) {
	var file strings.Builder
	file.WriteString("version: " + strconv.Itoa(FormatVersion) + "\n")
	encoder := yaml.NewEncoder(&file)
	encoder.SetIndent(2)
	ok = encoder.Encode(map[string][]*yaml.Node{section: {rule}}) == nil && encoder.Close() == nil
	return file.String(), ok
}
