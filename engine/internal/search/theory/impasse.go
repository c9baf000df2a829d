package theory

import "slices"

// An Impasse is the point at which a proof stopped: its terms, and which of them are equal.
type Impasse struct {
	Terms []term // the cheapest first
	graph *graph
}

// Impasse describes the point at which the last query ended in a model. It has no terms if the query didn't.
func (t *Theory) Impasse() Impasse {
	if t.last == nil {
		return Impasse{}
	}
	terms := slices.DeleteFunc(slices.Clone(t.last.terms), func(x term) bool { return t.costs[x] >= 3*step })
	slices.SortStableFunc(terms, func(x, y term) int { return t.costs[x]/step - t.costs[y]/step })
	return Impasse{terms, t.last}
}

// Equals lists the terms that are equal to t there, t among them. A number is listed alone.
func (i Impasse) Equals(t term) []term {
	if i.graph.nodes[t] == nil {
		return []term{t}
	}
	return i.graph.classOf(t).members
}

// Expands reports whether a constructor only puts a value together again from its own parts.
func Expands(made term) bool { return expanded(made) != nil }
