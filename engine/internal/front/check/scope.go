package check

// Scopes is a stack of lexical scopes that map names to T. The zero value has
// one open scope. Every operation takes constant time per name.
type Scopes[T any] struct {
	entries []entry[T]
	visible map[string]int // 1 + the place in entries of each name's innermost declaration
	starts  []int          // where each pushed scope begins in entries
}

type entry[T any] struct {
	name   string
	value  T
	hidden int // what visible held for the name before
}

// Push opens a scope.
func (s *Scopes[T]) Push() { s.starts = append(s.starts, len(s.entries)) }

// Pop closes the innermost scope.
func (s *Scopes[T]) Pop() {
	start := s.start()
	for i := len(s.entries) - 1; i >= start; i-- {
		s.visible[s.entries[i].name] = s.entries[i].hidden
	}
	s.entries, s.starts = s.entries[:start], s.starts[:len(s.starts)-1]
}

func (s *Scopes[T]) start() int {
	if len(s.starts) == 0 {
		return 0
	}
	return s.starts[len(s.starts)-1]
}

// Declare adds a name to the innermost scope, hiding any earlier one.
func (s *Scopes[T]) Declare(name string, value T) {
	if s.visible == nil {
		s.visible = map[string]int{}
	}
	s.entries = append(s.entries, entry[T]{name, value, s.visible[name]})
	s.visible[name] = len(s.entries)
}

// Lookup finds the innermost declaration of name.
func (s *Scopes[T]) Lookup(name string) (value T, found bool) {
	if place := s.visible[name]; place > 0 {
		return s.entries[place-1].value, true
	}
	return value, false
}

// InInnermost reports whether the innermost scope declares name.
func (s *Scopes[T]) InInnermost(name string) bool { return s.visible[name] > s.start() }

// Names lists the names in scope, for source.DidYouMean. Only the latest few
// hundred are given, so that a file full of errors still takes linear time.
func (s *Scopes[T]) Names() []string {
	const most = 256
	var names []string
	for _, e := range s.entries[max(0, len(s.entries)-most):] {
		names = append(names, e.name)
	}
	return names
}
