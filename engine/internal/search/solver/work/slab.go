package work

// slabSize is small enough to waste little on a small query.
const slabSize = 64

// A Slab hands out many short slices from few allocations. The zero value is ready to use.
type Slab[T any] struct{ free []T }

// Cut returns an empty slice with room for n elements.
func (s *Slab[T]) Cut(n int) []T {
	if n > slabSize/4 {
		return make([]T, 0, n)
	}
	if len(s.free) < n {
		s.free = make([]T, slabSize)
	}
	piece := s.free[:0:n]
	s.free = s.free[n:]
	return piece
}

// New returns a zero element.
func (s *Slab[T]) New() *T {
	if len(s.free) == 0 {
		s.free = make([]T, slabSize/8)
	}
	element := &s.free[0]
	s.free = s.free[1:]
	return element
}

// Append is the built-in append, except that a nil list starts with room for first elements from s.
func (s *Slab[T]) Append(list []T, first int, element T) []T {
	if list == nil {
		list = s.Cut(first)
	}
	return append(list, element)
}
