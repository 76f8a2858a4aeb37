package lines

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
)

const sniffBytes = 512

func utf16Order(start []byte) (order unicode.Endianness, wide bool) {
	switch {
	case bytes.HasPrefix(start, []byte{0xff, 0xfe}):
		return unicode.LittleEndian, true
	case bytes.HasPrefix(start, []byte{0xfe, 0xff}):
		return unicode.BigEndian, true
	}
	var zeros [2]int
	for i, c := range start {
		if c == 0 {
			zeros[i%2]++
		}
	}
	switch third := len(start) / 3; {
	case zeros[0] == 0 && zeros[1] > third:
		return unicode.LittleEndian, true
	case zeros[1] == 0 && zeros[0] > third:
		return unicode.BigEndian, true
	}
	return order, false
}

// Binary reports whether a file that starts with these bytes is not text.
func Binary(start []byte) bool {
	if _, wide := utf16Order(start); wide {
		return false
	}
	controls := 0
	for _, c := range start {
		if c < '\a' || c > '\r' && c < ' ' && c != escape {
			controls++
		}
	}
	return controls*20 > len(start)
}

func (r *Reader) split(data []byte, atEOF bool) (advance int, token []byte, err error) {
	piece := data[:min(len(data), maxPiece)]
	end := printable(piece)
	if r.plain = end < len(piece) && piece[end] == '\n'; r.plain {
		r.more = false
		return end + 1, data[:end], nil
	}
	if rest := bytes.IndexAny(piece[end:], "\r\n"); rest < 0 {
		end = rest
	} else {
		r.plain, end = rest == 0, end+rest
	}
	switch {
	case end < 0 && len(data) > maxPiece:
		end = maxPiece
		for end > maxPiece-utf8.UTFMax && !utf8.RuneStart(data[end]) {
			end--
		}
		r.more = true
		return end, data[:end], nil
	case end < 0 && atEOF && len(data) > 0:
		r.more = false
		return len(data), data, nil
	case end < 0 || data[end] == '\r' && len(data) < end+3 && !atEOF:
		return 0, nil, nil
	}
	r.more = false
	for _, ending := range []string{"\r\r\n", "\r\n"} {
		if bytes.HasPrefix(data[end:], []byte(ending)) {
			return end + len(ending), data[:end], nil
		}
	}
	return end + 1, data[:end], nil
}

// printable counts the bytes of printable ASCII that a text starts with, eight at a time.
func printable(text []byte) int {
	const ones = 0x0101010101010101
	n := 0
	for ; n+8 <= len(text); n += 8 {
		// The top bit of a byte ends up set if the byte is below a space (by a borrow), or is DEL or above.
		word := binary.LittleEndian.Uint64(text[n:])
		if odd := (word | (word - ' '*ones) | (word + ones)) & (0x80 * ones); odd != 0 {
			return n + bits.TrailingZeros64(odd)/8
		}
	}
	for n < len(text) && text[n] >= ' ' && text[n] <= '~' {
		n++
	}
	return n
}
