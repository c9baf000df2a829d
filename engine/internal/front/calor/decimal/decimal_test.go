package decimal

import (
	"strings"
	"testing"
)

func TestArithmetic(t *testing.T) {
	const most = "79228162514264337593543950335"
	ops := map[string]func(x, y Decimal) (Decimal, bool){"+": Decimal.Add, "-": Decimal.Sub, "*": Decimal.Mul, "/": Decimal.Div, "%": Decimal.Rem}
	for sum, want := range map[string]string{
		"1.10 + 2.205": "3.305", "1.50 - 1.5": "0.00", "1.5 * 2.00": "3.000", "-7 % 2.5": "-2.0", "1.5 % 20.00": "1.5",
		"2 / 3": "0.6666666666666666666666666667", "100 / 3": "33.333333333333333333333333333", "1.00 / 4": "0.25", "6.00 / 2": "3.00", "1 / 0.5": "2",
		most + " + 0.4": most, most + " + 0.5": "none", most + " * 2": "none", "1 / 0": "none", "1 % 0.0": "none",
		"1e-28 * 0.5": "0.0000000000000000000000000000", "3e-28 * 0.5": "0.0000000000000000000000000002",
	} {
		words := strings.Fields(sum)
		x, _ := Parse(words[0])
		y, _ := Parse(words[2])
		got := "none"
		if d, fits := ops[words[1]](x, y); fits {
			got = d.String()
		}
		if got != want {
			t.Errorf("%s = %s, want %s", sum, got, want)
		}
	}
}

func TestRound(t *testing.T) {
	for text, want := range map[string]string{"2.25": "2.2 2.3 2.2 2.2 2.3", "-2.35": "-2.4 -2.4 -2.3 -2.4 -2.3", "7": "7 7 7 7 7"} {
		d, _ := Parse(text)
		var got []string
		for mode := HalfToEven; mode <= Ceiling; mode++ {
			got = append(got, d.Round(1, mode).String())
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s rounds to %v, want %s", text, got, want)
		}
	}
}

func TestParseRefusesWhatIsNoDecimal(t *testing.T) {
	for _, text := range []string{"", "-", "1.2.3", ".-5", "1e", "1e29", "1e99999999", "NaN"} {
		if d, ok := Parse(text); ok {
			t.Errorf("%q is read as %s", text, d)
		}
	}
}
