package elimination

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/proviso-verify/proviso/engine/internal/search/solver/linear"
	"github.com/proviso-verify/proviso/engine/internal/trusted/num"
)

const (
	maxNumber = 10_000
	maxLength = 200 // bytes in a line
)

var (
	errShape    = errors.New("write it like `2x + y <= 9`, with whole numbers, x and y")
	errTooLarge = fmt.Errorf("a number here is past the limit of %d", maxNumber)
	plainSigns  = []string{"≤", "<=", "≥", ">=", "−", "-", "·", "*", "×", "*", "==", "="}
)

// A bound is an inequality as it was written: its expression is at least 0, or above 0 if strict.
type bound struct {
	linear.Expr
	strict bool
}

// parse reads a comparison. An equation is two bounds.
func parse(line string) ([]bound, error) {
	if len(line) > maxLength {
		return nil, fmt.Errorf("this is longer than the limit of %d bytes", maxLength)
	}
	for i := 0; i < len(plainSigns); i += 2 {
		line = strings.ReplaceAll(line, plainSigns[i], plainSigns[i+1])
	}
	line = strings.ToLower(line)
	for _, operator := range []string{"<=", ">=", "<", ">", "="} {
		before, after, found := strings.Cut(line, operator)
		if !found {
			continue
		}
		left, err := parseSum(before)
		if err != nil {
			return nil, err
		}
		right, err := parseSum(after)
		if err != nil {
			return nil, err
		}
		switch strict := len(operator) == 1; operator[0] {
		case '<':
			return []bound{{right.Minus(left), strict}}, nil
		case '>':
			return []bound{{left.Minus(right), strict}}, nil
		}
		return []bound{{Expr: left.Minus(right)}, {Expr: right.Minus(left)}}, nil
	}
	return nil, errShape
}

// sum = [ "+" | "-" ] term { ( "+" | "-" ) term } .
func parseSum(text string) (sum linear.Expr, err error) {
	text = strings.TrimSpace(text)
	for first := true; first || text != ""; first = false {
		sign := linear.One
		if rest, negative := strings.CutPrefix(text, "-"); negative {
			sign, text = linear.MinusOne, rest
		} else {
			text = strings.TrimPrefix(text, "+")
		}
		end := strings.IndexAny(text+"+", "+-")
		term, err := parseTerm(strings.TrimSpace(text[:end]))
		if err != nil {
			return sum, err
		}
		sum, text = sum.Plus(sign, term), text[end:]
	}
	return sum, nil
}

// term = number | variable | number [ "*" ] variable | variable "*" number .
func parseTerm(text string) (linear.Expr, error) {
	unit, digits := linear.Expr{K: linear.One}, text
	if at := strings.IndexAny(text, "xy"); at >= 0 {
		unit = linear.Of(linear.Var(text[at] - 'x'))
		before, after := strings.TrimSpace(text[:at]), strings.TrimSpace(text[at+1:])
		switch {
		case before == "" && after == "":
			return unit, nil
		case after == "":
			digits = strings.TrimSuffix(before, "*")
		case before == "" && after[0] == '*':
			digits = after[1:]
		}
	}
	n, err := strconv.ParseUint(strings.TrimSpace(digits), 10, 32)
	switch {
	case errors.Is(err, strconv.ErrRange) || n > maxNumber:
		return unit, errTooLarge
	case err != nil:
		return unit, errShape
	}
	return linear.Expr{}.Plus(num.Of(int64(n)), unit), nil
}
