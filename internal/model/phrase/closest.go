package phrase

// Closest returns the candidate that takes the fewest edits to reach from a word.
func Closest(word string, candidates []string) string {
	best, least := "", 0
	for i, candidate := range candidates {
		if d := Distance(word, candidate); i == 0 || d < least {
			best, least = candidate, d
		}
	}
	return best
}

// Distance counts the insertions, deletions and replacements between two names.
func Distance(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0]++
		for j := range len(b) {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}
