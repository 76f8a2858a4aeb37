package signature

// maxMemoBytes bounds the texts that a Memo holds. A full one starts afresh.
const maxMemoBytes = 4 << 20

// Memo remembers what one catalogue made of each text, since in a storm the
// same messages are judged again and again. A nil Memo remembers nothing.
type Memo struct {
	matches map[string]*Match
	bytes   int
}

// Match is c.Match.
func (m *Memo) Match(c Catalogue, text string) *Match {
	if m == nil {
		return c.Match(text)
	}
	match, known := m.matches[text]
	if !known {
		const overhead = 256
		m.bytes += len(text) + overhead
		if m.matches == nil || m.bytes > maxMemoBytes {
			m.matches, m.bytes = map[string]*Match{}, len(text)+overhead
		}
		match = c.Match(text)
		m.matches[text] = match
	}
	if match == nil {
		return nil
	}
	own := *match // a copy, since Aim changes it
	return &own
}
