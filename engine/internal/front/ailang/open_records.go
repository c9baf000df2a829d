package ailang

import (
	"slices"
	"strings"

	"github.com/proviso-verify/proviso/engine/internal/source"
)

// An open record, such as `{age: int, ...}`, is a type variable that must have
// those fields. Its function is generic, and is verified for the record with no others.

// openRecords is what a checker knows of those in its declaration.
type openRecords struct {
	open      []*typ
	rows      map[string]*typ // those with a name for their other fields
	wholeUses []*typ          // the types of the names that are used other than to read a field
}

func (c *checker) openRecord(row string, record *typ, at source.Span) *typ {
	v := &typ{kind: kindVar, allowed: records, level: c.level, labels: record.labels, written: record.written, args: record.args}
	key := row + "|" + strings.Join(record.labels, ",")
	if earlier := c.rows[key]; earlier != nil && c.fit(at, earlier, v) {
		return earlier
	}
	if c.open = append(c.open, v); row != "" {
		if c.rows == nil {
			c.rows = map[string]*typ{}
		}
		c.rows[key] = v
	}
	return v
}

func (c *checker) isOpen(v *typ) bool {
	return slices.ContainsFunc(c.open, func(open *typ) bool { return open.resolve() == v })
}

func (c *checker) noteWholeUse(e *nameExpr, s *symbol) {
	if c.open != nil && !e.projected {
		c.wholeUses = append(c.wholeUses, s.typ)
	}
}

// exposed lists the open records whose other fields could matter, as they do to `==`.
// The function is then verified with one more field, of any type, to stand for them.
func (c *checker) exposed() (records []*typ) {
	if c == nil || !c.decl.hasContract {
		return nil
	}
	for _, t := range c.wholeUses {
		c.walkAt(c.decl.name.span).eachVar(t, func(v *typ) {
			if c.isOpen(v) && !slices.Contains(records, v) {
				records = append(records, v)
			}
		})
	}
	return records
}
