package fuzz

// The methods of making an input.
const (
	drawing  = iota // afresh
	mutating        // from a valid one
	steering        // afresh, and then toward one path through the function
	methods
)

// A strategy is a method at a scale.
type strategy int

func (t strategy) method() int { return int(t) % methods }

func (t strategy) scale() scale { return scales[t/methods] }

// A bandit keeps the score of each strategy, which is chosen in proportion to the new
// runs that it has brought to an end for what it cost. So a function that overflows or
// runs long on large inputs is given small ones, and larger ones again once those repeat.
type bandit [methods * len(scales)]struct{ gain, cost int64 }

func (ts *bandit) choose(d *drawer) strategy {
	var weights [len(ts)]int64
	var total int64
	for i, t := range ts {
		total += 1 + 256*(t.gain+2)/(t.cost+2)
		weights[i] = total
	}
	chosen, roll := strategy(0), d.Int64N(total)
	for weights[chosen] <= roll {
		chosen++
	}
	return chosen
}

func (ts *bandit) reward(chosen strategy, gain int, steps int64) {
	const stepsPerAttempt, memory = 1500, 256
	t := &ts[chosen]
	t.gain += int64(gain)
	t.cost += 1 + steps/stepsPerAttempt
	if t.cost > memory {
		t.gain, t.cost = t.gain/2, t.cost/2
	}
}
