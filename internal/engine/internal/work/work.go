// Package work cuts a long job into slices. The engine has no clock, so a slice is
// bounded by counted work, and the same input is always cut in the same places.
//
// A cost is an estimate, in units of about a microsecond.
package work

// Budget is the work of one slice. The zero value has no limit.
type Budget struct {
	Limit int
	spent int
}

// Take spends a cost if it fits. The first always does, so that every slice gets somewhere.
func (b *Budget) Take(cost int) bool {
	if b.Limit > 0 && b.spent > 0 && b.spent+cost > b.Limit {
		return false
	}
	b.spent += cost
	return true
}

// Charge spends a cost that is known only once the work is done.
func (b *Budget) Charge(cost int) { b.spent += cost }

// Plan is a job that can stop between any two of its steps. The zero value is empty.
type Plan struct {
	// Each of steps does what the budget allows, and reports whether it has ended.
	steps []func(*Budget) bool
}

// Then adds a step that is done in one piece. Its cost is asked for when its turn comes.
func (p *Plan) Then(cost func() int, do func()) {
	p.steps = append(p.steps, func(b *Budget) bool {
		fits := b.Take(cost())
		if fits {
			do()
		}
		return fits
	})
}

// Each adds a step for each item of a list, which is asked for when its turn comes.
func Each[T any](p *Plan, list func() []T, cost func(T) int, do func(T)) {
	var left []T
	p.Then(Free, func() { left = list() })
	p.steps = append(p.steps, func(b *Budget) bool {
		for ; len(left) > 0 && b.Take(cost(left[0])); left = left[1:] {
			do(left[0])
		}
		return len(left) == 0
	})
}

// Free is the cost of a step that is too small to count.
func Free() int { return 0 }

// Flat gives each item the same cost.
func Flat[T any](cost int) func(T) int { return func(T) int { return cost } }

// Run does as much as the budget allows, and reports whether all is done.
func (p *Plan) Run(b *Budget) bool {
	for len(p.steps) > 0 && p.steps[0](b) {
		p.steps[0], p.steps = nil, p.steps[1:] // frees what only that step holds
	}
	return len(p.steps) == 0
}
