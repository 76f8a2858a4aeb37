package lines

import "slices"

// maxAside bounds the lines that are held back at once.
const maxAside = 2000

// aside is the state of Reader.Without.
type aside struct {
	foreign func(Line) bool
	held    []Line
	// checked counts the lines ahead that are known not to be foreign.
	checked int
}

// Without runs read while hiding the foreign lines from it, except for the very next line.
// The hidden lines are read next afterwards, so none is lost.
func (r *Reader) Without(foreign func(Line) bool, read func()) {
	r.aside = aside{foreign: foreign, checked: 1}
	read()
	held, checked := r.aside.held, min(r.aside.checked, len(r.ahead))
	if r.aside = (aside{}); len(held) == 0 {
		return
	}
	r.Unread(held...)
	slices.SortStableFunc(r.ahead[:len(held)+checked], func(a, b Line) int { return a.Number - b.Number })
}

// setAside checks one more line, and takes it out if it is foreign.
func (r *Reader) setAside() {
	a := &r.aside
	line := r.ahead[a.checked]
	if line.More || line.Continued || len(a.held) == maxAside || !a.foreign(line) {
		a.checked++
		return
	}
	a.held = append(a.held, line)
	copy(r.ahead[1:], r.ahead[:a.checked])
	r.ahead = r.ahead[1:]
}
