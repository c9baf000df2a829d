package grade

import (
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// A file in testdata holds exercises, each followed by answers to it:
//
//	=== KIND DIALECT title    opens an exercise; its starter, or its program, follows
//	--- solution              edits of the starter; for an input exercise, a call
//	--- wrong title           edits of the starter
//	--- cases                 one call on each line
//	--- any other title       an answer, written like the solution, and then what is expected:
//	? passes
//	? CHECK: part             this is the first check to fail, and "line N: MESSAGE" holds part
//	? CHECK unproved: part    likewise, if none fails and this one wants a proof
//	? fails somewhere         which check stops it depends on how far the prover sees
//	? error: part             the exercise is at fault
//
// An edit is a line "old ==> new", where \n is a line break. With no old, new is added at the end.
type answerCase struct{ title, answer, check, part string }

func edited(t *testing.T, starter, edits string) string {
	t.Helper()
	for line := range strings.Lines(edits) {
		old, replacement, found := strings.Cut(strings.ReplaceAll(strings.TrimSuffix(line, "\n"), `\n`, "\n"), "==>")
		old, replacement = strings.TrimSuffix(old, " "), strings.TrimPrefix(replacement, " ")
		switch {
		case strings.TrimSpace(line) == "":
		case found && old == "":
			starter += replacement + "\n"
		case !found || !strings.Contains(starter, old):
			t.Fatalf("the edit %q doesn't apply to\n%s", line, starter)
		default:
			starter = strings.Replace(starter, old, replacement, 1)
		}
	}
	return starter
}

func readExercise(t *testing.T, kind Kind, dialect, text string) (e Exercise, answers []answerCase) {
	t.Helper()
	sections := strings.Split(text, "\n--- ")
	e = Exercise{Kind: kind, Dialect: dialect, Starter: sections[0] + "\n", SkipInference: kind == Prove}
	apply := func(edits string) string { return edited(t, e.Starter, edits) }
	if kind == Input {
		e.Program, apply = e.Starter, strings.TrimSpace
	}
	for _, section := range sections[1:] {
		title, body, _ := strings.Cut(section, "\n")
		switch wrong, isWrong := strings.CutPrefix(title, "wrong "); {
		case title == "solution":
			e.Solution = apply(body)
		case title == "cases":
			e.Cases, e.Results = strings.Split(strings.TrimSpace(body), "\n"), ExactResults
		case isWrong:
			e.Wrong = append(e.Wrong, Wrong{wrong, apply(body)})
		default:
			edits, expected, _ := strings.Cut("\n"+body, "\n? ")
			check, part, _ := strings.Cut(strings.TrimSpace(expected), ": ")
			answers = append(answers, answerCase{title, apply(edits), check, part})
		}
	}
	return e, answers
}

// summary names the first check to fail, and says how.
func summary(result Result) (check string, finding Finding) {
	if result.Error != "" {
		return "error", Finding{Message: result.Error}
	}
	for _, status := range []Status{Failed, Unproved} {
		if i := slices.IndexFunc(result.Checks, func(c Check) bool { return c.Status == status }); i >= 0 {
			return strings.TrimSuffix(result.Checks[i].ID+" "+string(status), " failed"), result.Checks[i].Finding
		}
	}
	return "passes", Finding{}
}

func TestAnswers(t *testing.T) {
	names, err := filepath.Glob("testdata/*.txt")
	if err != nil || len(names) == 0 {
		t.Fatal("there are no cases", err)
	}
	for _, name := range names {
		text, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		for _, chunk := range strings.Split("\n"+string(text), "\n=== ")[1:] {
			heading, body, _ := strings.Cut(chunk, "\n")
			words := strings.SplitN(heading, " ", 3)
			e, answers := readExercise(t, Kind(words[0]), words[1], body)
			if answers[0].check != "error" {
				answers = append(answers, answerCase{title: "the solution", answer: e.Solution, check: "passes"})
			}
			for _, a := range answers {
				t.Run(words[0]+"/"+words[2]+"/"+a.title, func(t *testing.T) {
					t.Parallel()
					a.run(t, e)
				})
			}
		}
	}
}

func (a answerCase) run(t *testing.T, e Exercise) {
	result := Grade(e, a.answer)
	check, found := summary(result)
	if a.check == "fails somewhere" && check != "passes" && check != "error" {
		a.check = check
	}
	said := "line " + strconv.Itoa(found.Line) + ": " + found.Message
	if check != a.check || !strings.Contains(said, a.part) || result.Passed != (check == "passes") {
		t.Errorf("got %s: %s\nwant %s: %s", check, said, a.check, a.part)
	}
}

var larger = Exercise{
	Kind: Contract, Dialect: "ailang",
	Starter:  "func larger(a: int, b: int) -> int { if a > b then a else b }",
	Solution: "func larger(a: int, b: int) -> int ensures { result >= a, result >= b } { if a > b then a else b }",
	Wrong: []Wrong{
		{"first", "func larger(a: int, b: int) -> int { a }"},
		{"second", "func larger(a: int, b: int) -> int { b }"},
	},
}

func TestEveryAnswerGetsEveryCheck(t *testing.T) {
	for answer, want := range map[string][]Status{
		"func":         {Failed, Skipped, Skipped, Skipped, Skipped, Skipped, Skipped, Skipped},
		larger.Starter: {Passed, Passed, Passed, Failed, Skipped, Skipped, Skipped, Skipped},
		// One wrong version that gets through doesn't hide how the others fare.
		strings.Replace(larger.Solution, ", result >= b", "", 1): {Passed, Passed, Passed, Passed, Passed, Failed, Passed, Failed},
	} {
		var got []Status
		for _, check := range Grade(larger, answer).Checks {
			got = append(got, check.Status)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", answer, got, want)
		}
	}
}

func TestAnUnprovedContractPassesOnlyIfThatIsAllowed(t *testing.T) {
	e := Exercise{Kind: Contract, Dialect: "ingle", Starter: "fn same(n: int) -> int\n{ return n }"}
	e.Solution = strings.Replace(e.Starter, "\n", "\nensures result == n\n", 1)
	answer := strings.Replace(e.Starter, "\n", "\nensures hash(\"{result}!\") != hash(\"{n}?\")\n", 1)
	for _, e.AcceptTested = range []bool{false, true} {
		if result := Grade(e, answer); (result.Checks[3].Status == Passed) != e.AcceptTested || result.Checks[3].Status == Failed {
			t.Errorf("with AcceptTested %t: %+v", e.AcceptTested, result)
		}
	}
}

func TestGradingRepeats(t *testing.T) {
	if first, second := Grade(larger, larger.Solution), Grade(larger, larger.Solution); !first.Passed || !reflect.DeepEqual(first, second) {
		t.Errorf("first %+v\nthen %+v", first, second)
	}
}

// A reader can ask for a check at any point in typing an answer.
func TestHalfTypedAnswersGetAReason(t *testing.T) {
	for cut := range len(larger.Solution) {
		for _, answer := range []string{larger.Solution[:cut], larger.Solution[:cut] + larger.Solution[cut+1:]} {
			if check, found := summary(Grade(larger, answer)); check == "error" || check != "passes" && found.Message == "" {
				t.Errorf("%q: %s: %q", answer, check, found.Message)
			}
		}
	}
}

func TestAKeyLeavesOutOnlyWhatNoGradeDependsOn(t *testing.T) {
	e := Exercise{Kind: Fix, Dialect: "ingle"}
	const plain = "fn f() -> string\n//@ ensures true\n{\n    return \"a // b\"\n}"
	for answer, same := range map[string]bool{
		"// by Ann\n\n" + plain + "\n\n// done":                                      true,
		strings.Replace(plain, "{\n", "{  // so\n\n", 1):                             true,
		strings.Replace(plain, "// b", "// c", 1):                                    false,
		strings.Replace(plain, "//@", "//", 1):                                       false,
		strings.Replace(plain, "//@", "", 1):                                         false,
		strings.Replace(plain, "return ", "return\n", 1):                             false,
		strings.Replace(plain, "{\n", "{\n-- oops\n", 1):                             false,
		strings.Replace(plain, "return ", "return \t ", 1):                           true,
		strings.Replace(plain, "a // b", "a  // b", 1):                               false,
		strings.Replace(plain, "//@ ensures", "//@ensures", 1):                       false,
		strings.Replace(plain, "    return", "    // invariant true\n    return", 1): false,
	} {
		if (Key(e, answer) == Key(e, plain)) != same {
			t.Errorf("%q has the key %q", answer, Key(e, answer))
		}
	}
}
