package cube

// An Invariant is a set of cubes that no run reaches, with the record of why:
// no initial state is in one, and a step into one comes from one.
type Invariant struct {
	Lemmas []Lemma
	// Bad has, for each block of System.Bad, the cases in which it holds.
	Bad [][]Case
}

// A Lemma is a cube with the steps that lead into it.
type Lemma struct {
	Cube
	// Steps are sorted by transition and then by arguments. A choice of both that is
	// missing either cannot lead into the cube, whatever the state, or leaves the
	// cube's own literals true of the state before the step.
	Steps []Case
}

// A Case is one way in which a transition leads into a cube, or a bad block holds.
// Disjunctions and the branches of updates can give several with the same arguments.
type Case struct {
	Transition int // 0 for a bad block
	// Args are the parameters. Those below the lemma's Procs are its processes. The
	// others are further ones, distinct from those, and numbered on in order of use.
	Args []int
	// Before is all that is known of the state before the step: the guard, with its
	// universal parts taken at each process, and what makes the lemma's literals
	// true afterwards. Witnesses of existential guards are its last processes.
	Before Cube
	// Cover has lemmas, by their index, such that each state of Before is in one, taken
	// at processes of Before. It is empty if there is no such state.
	Cover []int
}
