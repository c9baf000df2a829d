package host

import (
	"testing"

	"github.com/proviso-verify/proviso/engine"
)

const collatz = `fn steps(start: int) -> int
    requires start >= 1 && start <= 1000000
    ensures result < 140
{
    var n = start
    var count = 0
    loop {
        if n == 1 { return count }
        if n % 2 == 0 { n = n / 2 } else { n = 3 * n + 1 }
        count = count + 1
    }
}`

func TestEachHalfRefutesAlone(t *testing.T) {
	for _, test := range []struct{ name, text, prover, fuzzer string }{
		{"right", "fn f(x: int) -> int ensures result == x { return x }", "", ""},
		{"unreadable", "fn f(", "", ""},
		{"no contract", "fn f(x: int) -> int { return 1 / x }", "", ""},
		{"the first of two", "fn f(x: int) -> int ensures result > 0 { return x }\nfn g(x: int) -> int ensures result < 0 { return x }", "f(0)", "f(0)"},
		{"a needle", "fn f(x: int) -> bool ensures result { return x % 1000003 != 77777 || x % 1009 != 500 }", "f(53077936)", ""},
		{"a long loop", collatz, "", "steps(327)"},
	} {
		src := engine.Source{Text: test.text, Dialect: engine.Ingle}
		if got := RefuteByProver(src); got != test.prover {
			t.Errorf("%s: the prover gives %q, want %q", test.name, got, test.prover)
		}
		if got := RefuteByFuzzer(src); got != test.fuzzer {
			t.Errorf("%s: the fuzzer gives %q, want %q", test.name, got, test.fuzzer)
		}
	}
}
