package document

import (
	"cmp"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/rootspan/rootspan/internal/model/lines"
)

// Most of a list of pods is their specs, and those of siblings differ only in
// a few lines. So a taker may do without the spec of a pod whose sibling it has seen.

// printedPod is a pod as kubectl prints it, with its spec found.
type printedPod struct {
	source []lines.Line
	// The spec's fields are source[start:end], and own are those of them that differ among siblings.
	start, end int
	own        []lines.Line
	// key is equal for specs that differ only in the own fields and in the name of the token's volume.
	key uint64
}

var podFields = []string{"apiVersion: v1", "kind: Pod", "metadata:", "spec:", "status:"}

// A larger pod might be cut to size, which depends on all of it.
const maxPodLines, maxPodBytes = 5000, 128 << 10

func asPrintedPod(c *chunk) (pod printedPod, is bool) {
	if len(c.lines) > maxPodLines || c.size > maxPodBytes {
		return pod, false
	}
	base, places := spaces(c.lines[0].Text), make([]int, 0, len(podFields))
	for i := range c.lines {
		text := c.lines[i].Text
		if len(text) <= base || text[base] == ' ' {
			continue
		}
		if len(places) == len(podFields) || text[base:] != podFields[len(places)] {
			return pod, false
		}
		places = append(places, i)
	}
	if len(places) < len(podFields) || places[2] != 2 {
		return pod, false
	}
	pod = printedPod{source: c.lines, start: places[3] + 1, end: places[4]}
	pod.hashSpec(base + 2)
	return pod, true
}

// Every pod gets a volume of this name, with a random suffix.
const accessVolume, suffixLength = "name: kube-api-access-", 5

// hashSpec takes the column at which the spec's fields start.
func (p *printedPod) hashSpec(field int) {
	var hash xxhash.Digest
	hash.Reset()
	// section is the field of the spec that a line is in, and inner that of the container or the volume.
	var section, inner string
	for i := p.start; i < p.end; i++ {
		text := p.source[i].Text
		column := spaces(text)
		if strings.HasPrefix(text[column:], "- ") {
			column += len("- ")
		}
		switch column {
		case field:
			section, inner = text[column:], ""
		case field + 2:
			inner = text[column:]
		}
		switch next := p.source[i+1].Text; {
		case column == field && isOwn(section) && spaces(next) <= field && spaces(next) < len(next):
			p.own, text = append(p.own, p.source[i]), text[:column+len("nodeName")]
		case column == field+2 && section == "volumes:", column == field+4 && inner == "volumeMounts:":
			if suffix, isToken := strings.CutPrefix(text[column:], accessVolume); isToken && isSuffix(suffix) {
				text = text[:len(text)-suffixLength]
			}
		}
		_, _ = hash.WriteString(text) // it never fails
		_, _ = hash.WriteString("\n")
	}
	p.key = hash.Sum64()
}

func isOwn(field string) bool {
	return strings.HasPrefix(field, "nodeName: ") || strings.HasPrefix(field, "hostname: ")
}

func isSuffix(text string) bool {
	return len(text) == suffixLength && strings.Trim(text, "abcdefghijklmnopqrstuvwxyz0123456789") == ""
}

// withoutSpec returns the pod with only the own fields of its spec, or nil if in any doubt.
func (p *printedPod) withoutSpec() map[string]any {
	rest := newChunk()
	defer rest.release()
	rest.lines = append(append(append(rest.lines, p.source[:p.start]...), p.own...), p.source[p.end:]...)
	if value, taken := parseBlock(rest.lines); taken {
		return value
	}
	return nil
}

// decodeItem fills in the value of a YAML list's item, and has it prepared.
func (t Taker) decodeItem(part *Part, text *chunk) {
	if t.Sibling != nil && t.decodePod(part, text) {
		return
	}
	value, damage := decodeYAML(text)
	part.Value, part.Damage = value, cmp.Or(damage, part.Damage)
	t.prepare(part)
}

func (t Taker) decodePod(part *Part, text *chunk) (taken bool) {
	pod, is := asPrintedPod(text)
	if !is {
		return false
	}
	if prepare := t.Sibling(pod.key); prepare != nil {
		if part.Value = pod.withoutSpec(); part.Value != nil && prepare(part) {
			return true
		}
	}
	if part.Value, taken = parseBlock(pod.source); taken {
		part.SpecKey = pod.key
		t.prepare(part)
	}
	return taken
}
