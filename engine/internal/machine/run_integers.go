package machine

// How instructions work on small integers.

func bothSmall(a, b word) bool { return ((a^tagInt)|(b^tagInt))&tagMask == 0 }

// A short integer is so small that no sum of two overflows. Adding shortOffset to one clears the bits of shortMask.
const shortOffset, shortMask = 1<<61 - tagInt, 3<<62 | tagMask

func bothShort(a, b word) bool { return ((a+shortOffset)|(b+shortOffset))&shortMask == 0 }

func allShort(a, b, c word) bool {
	return ((a+shortOffset)|(b+shortOffset)|(c+shortOffset))&shortMask == 0
}

// orderOf compares two small integers without a branch, which the processor would often guess wrongly.
func orderOf(a, b word) uint8 {
	return less + oneIf(int64(a) >= int64(b))*(equal-less) + oneIf(int64(a) > int64(b))*(greater-equal)
}

func oneIf(b bool) uint8 {
	if b {
		return 1
	}
	return 0
}

// second returns "b or w".
func (m *Machine) second(in *instr) word { return m.x[in.b] | in.w }
