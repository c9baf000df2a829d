package tape

import (
	"errors"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/value"
	"github.com/proviso-verify/proviso/engine/internal/front/load"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

var (
	file       = load.Text("", strings.Repeat("x\n", 20)).Files
	maybeText  = core.OptionOf(core.Text)
	logarithm  = &core.Prim{Name: "log", Eval: func([]value.Value) value.Value { return value.Float(math.NaN()) }}
	textLength = &core.Prim{Name: "strlen", Eval: func(args []value.Value) value.Value { return value.Int(int64(len(args[0].Text()))) }}
)

func text(s string) core.Const { return core.StringConst(core.Text, s) }

func number(n int64) core.Const { return core.IntConst(core.I64, n) }

func request(kind core.EffectKind, result *core.Type, args ...core.Const) Request {
	r := Request{Kind: kind, Effect: &core.Effect{Dst: &core.Var{Type: result}, Kind: kind}}
	for _, arg := range args {
		r.Effect.Args, r.Args = append(r.Effect.Args, arg), append(r.Args, arg.Value)
	}
	return r
}

func foreign(p *core.Prim, result *core.Type, arg core.Const) Request {
	r := request(core.EffectForeign, result, arg)
	r.Effect.Prim = p
	return r
}

// fixtureRequests are what the program that recorded version1.tape asks for.
func fixtureRequests() []Request {
	return []Request{
		request(core.EffectRandom, core.F64),
		request(core.EffectRandomInt, core.I64, number(-5), number(5)),
		request(core.EffectClock, core.F64),
		request(core.EffectNow, core.I64),
		request(core.EffectReadLine, maybeText),
		request(core.EffectReadLine, maybeText),
		request(core.EffectReadFile, maybeText, text("a b.txt")),
		request(core.EffectFileExists, core.Bool, text("gone")),
		request(core.EffectListDir, core.Text, text(".")),
		foreign(logarithm, core.F64, core.FloatConst(core.F64, -1)),
		foreign(textLength, core.I64, text("abc")),
	}
}

func fixture(t testing.TB) string {
	data, err := os.ReadFile("testdata/version1.tape")
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// ask makes the requests, one a line, until the host refuses one.
func ask(host Host, requests []Request) (answers []value.Value) {
	for i, r := range requests {
		r.Span = source.Span{Start: 2 * i, End: 2*i + 1}
		answer, err := host.Perform(r)
		if err != nil {
			break
		}
		answers = append(answers, answer)
	}
	return answers
}

func play(recording string, requests []Request) error {
	decoded, err := Decode(recording)
	if err != nil {
		return err
	}
	player := &Player{Tape: decoded, File: file}
	ask(player, requests)
	return player.Finish()
}

func TestVersionOneStillPlays(t *testing.T) {
	decoded, err := Decode(fixture(t))
	if err != nil {
		t.Fatal(err)
	}
	recorder := &Recorder{Host: &Player{Tape: decoded, File: file}}
	some := func(s string) value.Value { return value.Variant(core.Some, value.String(s)) }
	want := []value.Value{
		value.Float(0.1), value.Int(-3), value.Float(2), value.Int(1704067200001), some("café = \"x\"\t"), {},
		some("one\ntwo\n"), {}, value.String("a b.txt\ndocs/\n"), value.Float(math.NaN()), value.Int(3),
	}
	if got := ask(recorder, fixtureRequests()); !slices.EqualFunc(got, want, sameBits) {
		t.Errorf("played %v", got)
	}
	if got := Encode(file, recorder.Tape); got != fixture(t) {
		t.Errorf("recorded again as\n%s", got)
	}
	if err := play(strings.ReplaceAll(fixture(t), "\n", "\r\n"), fixtureRequests()); err != nil {
		t.Error(err)
	}
}

func TestADamagedTapeSaysWhere(t *testing.T) {
	for _, c := range [][3]string{
		{"proviso", "", "line 1 of the tape: this is not a tape"},
		{"tape 1", "tape 3", `its version is "3", and this release plays versions 1 and 2`},
		{"3 clock line 3 = 2.0\n", "\n\n", "event 3 (line 6 of the tape): line 3 asks for clock, but the tape has now"},
		{"end\n", "", "event 12 (line 13 of the tape): it is cut short"},
		{"end\n", "end\nend\n", "there is more after `end`"},
		{"now", "then", `event 4 (line 5 of the tape): "then" is no kind of event`},
		{"0.1", "0.1x", `"0.1x" is no result of random`},
		{"-3", "99999999999999999999", "is no result of random_int"},
		{"false", "no", "is no result of file_exists"},
		{"none", "'a'", "is no result of read_line"},
		{"café", "caf\xe9", "is no result of read_line"},
		{"nan:7ff8", "nan:1ff8", "is no result of ffi"},
		{`"gone"`, "gone", "expected a quoted string after file_exists"},
		{"line 2 =", "line two =", "expected `line`, a number"},
		{"0.1", "1.0", "event 1 (line 2 of the tape): line 1 asks for random, but the tape's 1.0 is no possible answer"},
		{"-3", "-6", "the tape's -6 is no possible answer"},
		{"2.0", "+Inf", "the tape's +Inf is no possible answer"},
		{"café", `a\nb`, "line 5 asks for read_line, but the tape's"},
		{"= 3\n", "= 3.0\n", "the tape's 3.0 is no possible answer"},
	} {
		if err := play(strings.Replace(fixture(t), c[0], c[1], 1), fixtureRequests()); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("with %q for %q: %v", c[1], c[0], err)
		}
	}
}

func TestAChangedProgramSaysWhere(t *testing.T) {
	all := fixtureRequests()
	for want, requests := range map[string][]Request{
		"event 2 (line 3 of the tape): line 2 asks for clock, but the tape has random_int from line 2":   {all[0], all[2]},
		`line 7 asks for read_file "b", but the tape has read_file "a b.txt" from line 7`:                append(all[:6:6], request(core.EffectReadFile, maybeText, text("b"))),
		"event 12 (line 13 of the tape): line 12 asks for random, but the tape has ended":                append(all[:11:11], all[0]),
		"event 4 (line 5 of the tape): the run has ended, but the tape has 8 events left, starting with": all[:3],
	} {
		var parting *Parting
		if err := play(fixture(t), requests); !errors.As(err, &parting) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestPlayingPassesOnOutputAlone(t *testing.T) {
	sandbox := &Sandbox{}
	requests := []Request{
		request(core.EffectAppendFile, core.Unit, text("a"), text("b")),
		request(core.EffectSleep, core.Unit, number(5)),
		request(core.EffectPrint, core.Unit, text("shown")),
	}
	ask(&Player{Host: sandbox}, requests)
	ask(&Player{Host: sandbox, Quiet: true}, requests)
	if sandbox.Written["a"] != "b" || sandbox.elapsed > 0 || sandbox.Output.String() != "shown" {
		t.Errorf("%+v", sandbox)
	}
}

func TestAnyValueSurvivesAsText(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		bits, bytes := value.Int(rapid.Int64().Draw(t, "bits")), string(rapid.SliceOf(rapid.Byte()).Draw(t, "bytes"))
		recorded := Tape{
			{Kind: core.EffectForeign, Type: core.F64, Value: bits, Subject: bytes},
			{Kind: core.EffectForeign, Type: core.F64, Value: value.Float(rapid.Float64().Draw(t, "float"))},
			{Kind: core.EffectForeign, Type: core.I64, Value: bits},
			{Kind: core.EffectReadFile, Type: optionalBytes, Value: value.Variant(core.Some, value.String(bytes))},
		}
		decoded, err := Decode(Encode(file, recorded))
		if difference := Compare(file, Run{Tape: recorded}, Run{Tape: decoded}); err != nil || difference != "" {
			t.Fatal(err, difference)
		}
	})
}

func FuzzDecode(f *testing.F) {
	f.Add(fixture(f))
	f.Fuzz(func(t *testing.T, recording string) {
		decoded, err := Decode(recording)
		if err != nil {
			return
		}
		ask(&Player{Tape: decoded, File: file}, fixtureRequests())
		again, err := Decode(Encode(nil, decoded))
		if difference := Compare(nil, Run{Tape: decoded}, Run{Tape: again}); err != nil || difference != "" {
			t.Fatal(err, difference)
		}
	})
}

func TestCompare(t *testing.T) {
	draw := func(f float64) Tape {
		return Tape{{Kind: core.EffectRandom, Type: core.F64, Value: value.Float(f), Line: 4}}
	}
	nested := func(f float64) value.Value { return value.Of(value.Of(value.Float(f))) }
	first := Run{"a\nb\n", "returned", nested(math.NaN()), draw(0.5)}
	for want, second := range map[string]Run{
		"": {"a\nb\n", "returned", nested(math.NaN()), draw(0.5)},
		"event 1 was `random line 4 = 0.5`, then `random line 4 = 0.25`": {first.Output, first.Ending, first.Value, draw(0.25)},
		"the first run returned, the second exited":                      {first.Output, "exited", first.Value, first.Tape},
		"the first run read 1 event, the second 0":                       {first.Output, first.Ending, first.Value, nil},
		"the output differs on its line 2":                               {"a\nc\n", first.Ending, first.Value, first.Tape},
		"the results differ":                                             {first.Output, first.Ending, nested(1), first.Tape},
	} {
		if got := Compare(file, first, second); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestARecordingIsBounded(t *testing.T) {
	full := &Recorder{Host: &Sandbox{}, Tape: make(Tape, MaxEvents-1, MaxEvents)}
	if answers := ask(full, fixtureRequests()); len(answers) != 1 || full.Full == nil {
		t.Errorf("a nearly full tape took %d more events", len(answers))
	}
	reader := &Recorder{Host: &Sandbox{Files: map[string]string{"big": strings.Repeat("x", MaxTextBytes/16)}}}
	if answers := ask(reader, slices.Repeat([]Request{request(core.EffectReadFile, optionalBytes, text("big"))}, 20)); len(answers) != 16 {
		t.Errorf("a tape took %d large files", len(answers))
	}
}

func TestATapeAsAnEditorLeavesIt(t *testing.T) {
	clean := fixture(t)
	for name, edited := range map[string]string{
		"trailing blanks":  strings.ReplaceAll(clean, "\n", " \t\n"),
		"indented":         "  " + strings.ReplaceAll(clean, "\n", "\n\u00a0\t"),
		"blank lines":      "\n \n" + strings.ReplaceAll(clean, "\n", "\n\n"),
		"CR":               strings.ReplaceAll(clean, "\n", "\r"),
		"byte order mark":  "\uFEFF" + clean,
		"no final newline": strings.TrimSpace(clean),
		"lined up":         strings.NewReplacer(" line ", "\t line  ", "1 = ", "1=", "o tape", "o  tape").Replace(clean),
		"numbers off":      strings.NewReplacer("\n2 ", "\n", "\n3 ", "\n9 ").Replace(clean),
	} {
		if decoded, err := Decode(edited); err != nil || Encode(nil, decoded) != clean || !HasHeading(edited) {
			t.Errorf("%s: got %v\n%s", name, err, Encode(nil, decoded))
		}
	}
	if err := play(strings.Replace(clean, "3 clock line 3 = 2.0\n", "", 1), slices.Delete(fixtureRequests(), 2, 3)); err != nil {
		t.Errorf("with an event deleted: %v", err)
	}
}

var response = core.ResultOf(&core.Type{Kind: core.KindRecord, Fields: []core.Field{
	{Name: "status", Type: core.I64}, {Name: "lines", Type: core.SeqOf(core.Text)},
}}, core.Text)

func fetch() Request {
	r := request(core.EffectAny, response)
	r.Effect.Name = "httpGet"
	return r
}

// secondRequests are what the program that recorded version2.tape asks for.
func secondRequests() []Request {
	return []Request{
		request(core.EffectArgs, core.SeqOf(core.Text)),
		request(core.EffectEnv, core.Text, text("HOME")),
		request(core.EffectEnv, maybeText, text("UNSET")),
		request(core.EffectClock, core.F64),
		fetch(),
		request(core.EffectClock, core.F64),
		request(core.EffectEnv, core.Text, text("HOME")),
		request(core.EffectArgs, core.SeqOf(core.Text)),
	}
}

func TestVersionTwo(t *testing.T) {
	data, err := os.ReadFile("testdata/version2.tape")
	if err != nil {
		t.Fatal(err)
	}
	decoded, err := Decode(string(data))
	recorder := &Recorder{Host: &Player{Tape: decoded, File: file}}
	if ask(recorder, secondRequests()); err != nil || Encode(file, recorder.Tape) != string(data) {
		t.Errorf("got %v, and recorded again\n%s", err, Encode(file, recorder.Tape))
	}
	for _, c := range [][3]string{
		{"6 = 2.0", "6 = 1.5", "event 6 (line 7 of the tape): line 6 asks for clock, but the tape's 1.5 is no possible answer: this clock never goes back"},
		{`7 = "/home/ada"`, `7 = "/root"`, `in this run it can only be "/home/ada"`},
		{`8 = ["-v", "a b"]`, `8 = []`, `in this run it can only be ["-v", "a b"]`},
		{"/home", `\x00`, "a variable holds no zero byte"},
		{"status: 200", "status: true", "it is not a value of the type asked for"},
		{`"httpGet"`, `"exec"`, `asks for any "httpGet", but the tape has any "exec"`},
	} {
		if err := play(strings.Replace(string(data), c[0], c[1], 1), secondRequests()); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("with %q for %q: %v", c[1], c[0], err)
		}
	}
}

func TestVersionOneLeavesTheEnvironmentToTheHost(t *testing.T) {
	decoded, _ := Decode(fixture(t))
	player := &Player{Tape: decoded, File: file, Host: &Sandbox{Args: []string{"a"}, Env: map[string]string{"HOME": "here"}}}
	answers := ask(player, slices.Concat(secondRequests()[:2], fixtureRequests()))
	if err := player.Finish(); err != nil || textOf(answers[0]) != "a" || textOf(answers[1]) != "here" {
		t.Errorf("got %v, %v", answers, err)
	}
}

func TestAnyTextSurvivesInAList(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		bytes := core.Text.Encode(string(rapid.SliceOf(rapid.Byte()).Draw(t, "bytes")) + rapid.String().Draw(t, "text"))
		recorded := fetch().Event(value.Variant(core.Ok, value.Of(value.Int(-1), value.Of(bytes))))
		decoded, err := Decode(Encode(file, Tape{recorded}))
		if err != nil {
			t.Fatal(err)
		}
		if got, err := (&Player{Tape: decoded}).Perform(fetch()); err != nil || !sameBits(got, recorded.Value) {
			t.Fatal(got, err)
		}
	})
}

func TestAStrayByteOnATapeIsOneCharacter(t *testing.T) {
	decoded, _ := Decode("proviso tape 1\n1 read_line line 1 = \"\\x80\"\nend")
	got, err := (&Player{Tape: decoded}).Perform(request(core.EffectReadLine, maybeText))
	if err != nil || value.CharLen(textOf(got)) != 1 || formatValue(maybeText, got) != `"\x80"` {
		t.Errorf("got %q, %v", textOf(got), err)
	}
}
