package diagnosis

// Why shows how a diagnosis was chosen. Its scores and texts may change from one release to the next.
type Why struct {
	// Confidence lists the signs whose sum gives the confidence.
	Confidence []Sign `json:"confidence"`
	// Decisions has an entry for the root and for each listed symptom that was weighed.
	Decisions []Decision `json:"decisions"`
}

// Sign is one kind of evidence, with its weight.
type Sign struct {
	Score int    `json:"score"`
	Text  string `json:"text"`
}

// Sum adds up the scores.
func Sum(signs []Sign) (score int) {
	for _, sign := range signs {
		score += sign.Score
	}
	return score
}

// Decision is the choice of a cause for one object's fault.
type Decision struct {
	Object Ref   `json:"object"`
	Cause  Cause `json:"cause"`
	// Candidates has the best first.
	Candidates []Candidate `json:"candidates"`
}

// Candidate is one thing that could have caused a fault.
type Candidate struct {
	// Object is zero for the candidate which says that the fault is the object's own.
	Object Ref   `json:"object,omitzero"`
	Cause  Cause `json:"cause,omitempty"`
	// Path leads from the fault to the candidate.
	Path   []Hop  `json:"path,omitempty"`
	Signs  []Sign `json:"signs"`
	Score  int    `json:"score"`
	Chosen bool   `json:"chosen"`
	// Rejection says why it was not chosen.
	Rejection string `json:"rejection,omitempty"`
}

// Hop is one edge of the topology.
type Hop struct {
	Edge string `json:"edge"`
	// Basis is declared, observed or guessed.
	Basis string `json:"basis"`
	To    Ref    `json:"to"`
}
