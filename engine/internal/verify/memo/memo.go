// Package memo tells which functions an edit has left alone, so that their verdicts can be used again.
//
// A group of functions is known by a key that spells out all that its verdicts can
// depend on: its typed core, its text, and the keys of what it calls. Keys are compared
// whole, never by a hash. They place code within its block and not within the file,
// so a function that has only moved up or down keeps its key.
package memo

// An Entry stands for one key, and holds whatever its user has learned of it.
type Entry[V any] struct {
	id    int
	Value *V
}

// A Store holds the entries of recent programs. The zero value is empty.
//
// Entries are dropped a generation at a time: once enough have been used, those that
// were not go. So a Store holds a few times the larger of generationBytes and the keys
// of its largest round.
type Store[V any] struct {
	recent, older map[string]*Entry[V]
	bytes         int // of the recent keys
	aged          int // what bytes was when this round began
	largest       int // the most that a round has added
	lastID        int // never used twice, so a key can't refer to the wrong callee
}

const generationBytes = 256 << 10

// Age starts a round: the work on one version of a project.
func (s *Store[V]) Age() {
	s.largest = max(s.largest, s.bytes-s.aged)
	if s.recent == nil || s.bytes > max(generationBytes, 2*s.largest) {
		s.older, s.recent, s.bytes = s.recent, map[string]*Entry[V]{}, 0
	}
	s.aged = s.bytes
}

func (s *Store[V]) entry(key []byte) *Entry[V] {
	e := s.recent[string(key)]
	if e != nil {
		return e
	}
	if e = s.older[string(key)]; e == nil {
		s.lastID++
		e = &Entry[V]{id: s.lastID}
	}
	s.recent[string(key)], s.bytes = e, s.bytes+len(key)
	return e
}
