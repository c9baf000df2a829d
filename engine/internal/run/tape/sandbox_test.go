package tape

import (
	"math"
	"strings"
	"testing"

	"github.com/proviso-verify/proviso/engine/internal/core"
)

func TestSandbox(t *testing.T) {
	s := &Sandbox{
		Input: "a\r\n\nlast",
		Files: map[string]string{"b.txt": "\xffB", "./b/c.txt": "C", "b/d/e": "", "a": ""},
		Env:   map[string]string{"USER": "me"},
	}
	line, path := request(core.EffectReadLine, maybeText), func(kind core.EffectKind, t *core.Type, p string) Request { return request(kind, t, text(p)) }
	for i, c := range []struct {
		request Request
		want    string
	}{
		{line, `"a"`}, {line, `""`}, {line, `"last"`}, {line, "none"},
		{path(core.EffectReadFile, maybeText, "./b.txt"), `"\xffB"`},
		{path(core.EffectReadFile, maybeText, "b"), "none"},
		{path(core.EffectFileExists, core.Bool, "b/d"), "true"},
		{path(core.EffectFileExists, core.Bool, "new"), "false"},
		{request(core.EffectWriteFile, core.Unit, text("new"), text("N")), "0"},
		{path(core.EffectReadFile, maybeText, "new"), `"N"`},
		{request(core.EffectAppendFile, core.Unit, text("b//c.txt"), text("1")), "0"},
		{request(core.EffectAppendFile, core.Unit, text("b/c.txt"), text("2")), "0"},
		{path(core.EffectReadFile, maybeText, "b/d/../c.txt"), `"C12"`},
		{path(core.EffectEnv, maybeText, "HOME"), "none"},
		{path(core.EffectListDir, core.Text, "."), `"a\nb/\nb.txt\nnew\n"`},
		{path(core.EffectListDir, core.Text, "b/"), `"c.txt\nd/\n"`},
		{path(core.EffectListDir, core.Text, "a"), `""`},
		{path(core.EffectEnv, core.Text, "USER"), `"me"`},
		{request(core.EffectClock, core.F64), "0.001"},
		{request(core.EffectSleep, core.Unit, number(500)), "0"},
		{request(core.EffectSleep, core.Unit, number(-9)), "0"},
		{request(core.EffectNow, core.I64), "1704067200502"},
		{request(core.EffectSleep, core.Unit, number(math.MaxInt64)), "0"},
		{request(core.EffectNow, core.I64), "9223372036854775807"},
	} {
		answer, err := s.Perform(c.request)
		if got := formatValue(c.request.Type(), answer); err != nil || got != c.want {
			t.Errorf("request %d: got %s, %v, want %s", i, got, err, c.want)
		}
	}
	if _, err := s.Perform(fetch()); err == nil || !strings.Contains(err.Error(), "doesn't perform `httpGet`") {
		t.Errorf("a network call gave %v", err)
	}
	if len(s.Files) != 4 {
		t.Error("the file table was changed")
	}
}

func TestDiceCoverTheirRangeAndRepeat(t *testing.T) {
	dice, seen := Dice(1), map[int64]bool{}
	small := request(core.EffectRandomInt, core.I64, number(-1), number(2))
	whole := request(core.EffectRandomInt, core.I64, number(math.MinInt64), number(math.MaxInt64))
	for range 200 {
		for _, r := range []Request{small, whole, request(core.EffectRandom, core.F64)} {
			if v := dice.Roll(r); new(History).Objection(r, v) != "" {
				t.Fatalf("rolled %v", v)
			}
		}
		seen[dice.Roll(small).N] = true
	}
	fresh := Dice(7)
	dice.Roll(request(core.EffectSeed, core.Unit, number(7)))
	if len(seen) != 4 || dice.Roll(whole) != fresh.Roll(whole) {
		t.Errorf("saw %v, or a seed didn't repeat", seen)
	}
}
