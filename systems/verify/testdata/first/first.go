package first

func First(s []int) int { return s[0] }

func FirstOr(s []int, otherwise int) int {
	if len(s) == 0 {
		return otherwise
	}
	return First(s)
}
