package statement

import "slices"

// Covers reports whether u allows each way of calling that other does.
func (u Use) Covers(other Use) bool {
	return !slices.ContainsFunc(other.callings, func(way calling) bool {
		return !slices.ContainsFunc(u.callings, func(own calling) bool { return slices.Equal(own, way) })
	})
}
