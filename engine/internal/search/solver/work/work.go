// Package work counts the steps of a search, so that its limit is the same on every machine.
package work

// A Meter counts steps against a limit. A step is roughly one operation on a coefficient or a literal.
type Meter struct{ Used, Limit int }

// Spend counts n steps.
func (m *Meter) Spend(n int) { m.Used += n }

// Spent reports whether the limit has been passed.
func (m *Meter) Spent() bool { return m.Used > m.Limit }
