// Package slab hands out many small values from few allocations.
//
// A value keeps its whole allocation alive, so a slab suits values that die together.
package slab

import (
	"sync"
	"unsafe"
)

const (
	// Allocations double from the least size to the most, so a slab that is little used wastes little.
	leastBytes, mostBytes = 256, 2048
	// longest is the most elements in a piece that shares an allocation.
	longest = 16
)

// Of is a slab of Ts. The zero value is ready to use.
type Of[T any] struct {
	_     [0]sync.Mutex // so that vet refuses a copy, which would hand out the same memory again
	free  []T
	bytes int // of the last allocation
}

// Cut returns an empty slice, never nil, with room for n elements, all of which are zero.
func (s *Of[T]) Cut(n int) []T {
	if len(s.free) < n || s.free == nil {
		if n > longest {
			return make([]T, 0, n)
		}
		s.bytes = min(max(2*s.bytes, leastBytes), mostBytes)
		s.free = make([]T, max(s.bytes/int(unsafe.Sizeof(s.free[0])), 2*n))
	}
	piece := s.free[:0:n]
	s.free = s.free[n:]
	return piece
}

// New returns a zero element.
func (s *Of[T]) New() *T { return &s.Cut(1)[:1][0] }

// Clone returns a copy of list with no room to spare, or nil if that is empty.
func (s *Of[T]) Clone(list ...T) []T {
	if len(list) == 0 {
		return nil
	}
	return append(s.Cut(len(list)), list...)
}

// Append is the built-in append, except that a short list grows within s, from room for first elements.
func (s *Of[T]) Append(list []T, first int, element T) []T {
	if len(list) == cap(list) && len(list) < longest {
		list = append(s.Cut(max(first, 2*len(list))), list...)
	}
	return append(list, element)
}

// Insert is Append, at position i.
func (s *Of[T]) Insert(list []T, i int, element T) []T {
	list = s.Append(list, 2, element)
	copy(list[i+1:], list[i:])
	list[i] = element
	return list
}
