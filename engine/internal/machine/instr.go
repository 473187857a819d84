package machine

import "unsafe"

type opcode uint8

// In the comments a, b, c and d are registers. Where an instruction takes "b or
// w", either w is 0, or it is a constant and b is the zeroRegister.
const (
	opMove    opcode = iota // a = b
	opMove2                 // a = b, c = d
	opConst                 // a = w
	opNewVar                // a = a new variable
	opLoad                  // a = slot b
	opLoad2                 // a = slot b, c = slot d
	opEnter                 // push a frame of w slots, then opSave
	opSave                  // the registers in list go to the slots from a on
	opReserve               // make sure of w cells of heap

	opGetConst    // unify a with w
	opUnify       // unify a with b
	opGetCompound // unify a with the functor w applied to the operands in list
	opGetListNN   // unify a with [b|c]; N marks a new register, and O an old one
	opGetListON
	opGetListNO
	opGetListOO
	opCopyHead    // opGetListNN, which also does the opGetListON that follows if that builds a cell with the same head
	opPutCompound // a = the functor w applied to the operands in list
	opPutList     // a = [b|c]

	opAdd // c = a + (b or w); likewise the next four
	opSubtract
	opMultiply
	opDivide // the integer division //
	opModulo
	opCompareSum        // opAdd, which also does the opCompare with its result that follows
	opCompareDifference // the same for opSubtract
	opFunction          // c = function(a, b or w)
	opEvaluate          // c = the value of a

	// A test whose result is not in flags goes to jump, or fails if that is 0.
	opCompare   // a with (b or w), as numbers
	opOrder     // in the standard order
	opIdentical // as by ==, where less and greater both mean "differs"
	opClass     // the class of a

	opBuiltin  // builtin on the operands in list
	opControl  // go to the result of control, or fail if it is nil
	opCall     // call pred with a arguments, to return to the next instruction
	opTailCall // the same, to return to the caller; flags says whether to pop a frame
	opProceed  // return; flags says whether to pop a frame
	opSite     // a return address: the frame has w slots, of which list are live
	opFail

	opSelect  // choose among the clauses of selector
	opRetry   // take the next of them
	opMark    // a = where a cut in this clause cuts to
	opNeckCut // cut, before any call
	opCut     // cut to a
	opTry     // a = a new choice point that saves the registers in list, and goes on at jump
	opElse    // pop it, and restore the registers in list
	opCommit  // cut it away with all newer ones
	opDisarm  // take away its alternative only

	opYield // stop with an answer if flags is set, or else with none left

	opLabel // a place to jump to, only while compiling
)

// Flags of instructions.
const (
	// hasFrame is for opTailCall, opProceed and opTry.
	hasFrame = 1
	// barrier marks a site that a cut, a condition, findall or catch is waiting
	// on. A consumer cannot be suspended across one.
	barrier = 1
	// answerSite marks the site at which a subgoal's clauses deliver their answers.
	answerSite = 2
	// twoValued marks the opCommit of an if-then-else.
	twoValued = 1
)

// An instr is an instruction. Stacks refer to instructions by address, so the
// program keeps all code alive.
type instr struct {
	op         opcode
	flags      uint8
	a, b, c, d uint16
	jump       int32 // counted in instructions from this one
	w          word
	list       []word
	pred       *pred
	selector   *selector // in a call, the one that its predicate had last time
	control    func(*Machine, *instr) *instr
	builtin    *builtin
	function   *function
	rule       *rule // the clause that it was compiled from
}

func (in *instr) plus(n int32) *instr {
	return (*instr)(unsafe.Add(unsafe.Pointer(in), int(n)*int(unsafe.Sizeof(*in))))
}

// An operand is a canonical word, or a register with one of these tags.
const (
	operandOld  = 2 // the register holds a term
	operandNew  = 4 // the register receives one
	operandVoid = 6 // a variable that is not used again
)

func operand(register int, kind word) word { return word(register)<<3 | kind }

func (w word) register() uint16 { return uint16(w >> 3) }
