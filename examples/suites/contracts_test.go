package suites

import (
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/proviso-verify/proviso/engine"
	"github.com/proviso-verify/proviso/engine/host"
	"github.com/proviso-verify/proviso/examples"
)

func ailang(text string) engine.Source { return engine.Source{Text: text, Dialect: engine.AILANG} }

func contractTask(id string) ContractTask {
	tasks := must(Contracts())
	return tasks[slices.IndexFunc(tasks, func(t ContractTask) bool { return t.ID == id })]
}

func TestContractTasksHaveTheStudysDifficulties(t *testing.T) {
	tasks, counts := must(Contracts()), map[Difficulty]int{}
	for _, task := range tasks {
		counts[task.Difficulty]++
	}
	if !maps.Equal(counts, map[Difficulty]int{Easy: 6, Medium: 9, Hard: 8, VeryHard: 3}) {
		t.Errorf("got %v", counts)
	}
	if !slices.IsSortedFunc(tasks, func(a, b ContractTask) int {
		return slices.Index(Difficulties(), a.Difficulty) - slices.Index(Difficulties(), b.Difficulty)
	}) {
		t.Error("the tasks are not easiest first")
	}
}

func TestSolutionsPrintTheirOutput(t *testing.T) {
	for _, task := range must(Contracts()) {
		if run := engine.Run(task.Solution.Source, engine.RunOptions{}); run.End != engine.Returned || run.Output != task.Output {
			t.Errorf("%s: got %+v", task.ID, run)
		}
		if call := task.wrongLine(task.Solution.Source); call != "" {
			t.Errorf("%s: without its clauses, it misprints %s", task.ID, call)
		}
	}
}

func TestEachFunctionIsDescribedShownAndPromised(t *testing.T) {
	for _, task := range must(Contracts()) {
		if strings.Contains(task.Description, "ensures") || strings.Contains(task.Description, "requires") {
			t.Errorf("%s: the description gives a clause away", task.ID)
		}
		for _, d := range declarations(task.Solution.Source.Text) {
			if !d.exported || d.name == "" || d.name == "main" {
				continue
			}
			described, shown := strings.Contains(task.Description, "`"+d.name+"`"), strings.Contains("\n"+task.Output, "\n"+d.name+"(")
			if promised := strings.Contains(d.clauses, "ensures"); !described || !shown || !promised {
				t.Errorf("%s: %s: described %t, shown %t, promised %t", task.ID, d.name, described, shown, promised)
			}
		}
	}
}

// A hidden contract that asked for more than its description would fail these.
func TestASecondSolutionPassesEachTask(t *testing.T) {
	t.Parallel()
	var second map[string]string
	if err := examples.Decode(must(os.ReadFile("testdata/second-solutions.yaml")), &second); err != nil {
		t.Fatal(err)
	}
	for _, task := range must(Contracts()) {
		var prints []string
		for line := range strings.Lines(task.Output) {
			call, _, _ := strings.Cut(line, " = ")
			prints = append(prints, `println("`+call+" = ${"+call+`}")`)
		}
		program := second["helpers"] + second[task.ID] + "export func main() -> () ! {IO} { " + strings.Join(prints, "; ") + " }\n"
		if run := engine.Run(ailang(program), engine.RunOptions{}); run.Output != task.Output {
			t.Errorf("%s: got %+v", task.ID, run)
		}
		if got := task.Judge(program); got.Status != engine.Proved && got.Status != engine.Tested {
			t.Errorf("%s: got %+v", task.ID, got)
		}
	}
}

// The trap's own clauses are taken out, as a solver's would be missing.
func TestTheHiddenContractCatchesEveryTrap(t *testing.T) {
	t.Parallel()
	for _, task := range must(Contracts()) {
		contract, _ := task.hiddenContract()
		for _, trap := range task.Solution.Traps {
			source := ailang(withoutClauses(must(trap.Apply(task.Solution.Source.Text))) + contract)
			if host.RefuteByFuzzer(source) == "" && host.RefuteByProver(source) == "" {
				t.Errorf("%s: %s gets through", task.ID, trap.Name)
			}
		}
	}
}

func TestJudge(t *testing.T) {
	const header = "func safeSub(a: int, b: int) -> int "
	task := contractTask("safe-subtraction")
	for _, test := range []struct {
		name, program string
		status        engine.Status
		detail        string
	}{
		{"right", header + "{ if b > a then 0 else a - b }", engine.Proved, ""},
		{"wrong", header + "{ a - b }", engine.Refuted, "safeSub(0, 1): "},
		{"only the examples", header + "{ if a == 9 then 5 else 0 }", engine.Refuted, "safeSub(1, 0): "},
		{"too strict", header + "requires { a >= b } { a - b }", engine.Refuted, "safeSub(0, 1): "},
		{"endless", header + "{ if a == 9 && b == 4 then 5 else safeSub(a, b) }", engine.Refuted, "safeSub(0, 0): the run never ends"},
		{"overflowing", header + "{ if a == 9 && b == 4 then 5 else a + 9223372036854775807 + 1 }", engine.Unknown, "safeSub(0, 0) has an answer, but overflows"},
		{
			"too deep", "func sink(n: int) -> int { if n <= 0 then 0 else sink(n - 1) * sink(n - 1) }\n" +
				header + "{ if a == 9 && b == 4 then 5 else sink(100000) }", engine.Unknown, "limit",
		},
		{
			"not proved to end", "func hail(n: int) -> int { if n <= 1 then 0 else hail(if n % 2 == 0 then n / 2 else 3 * n + 1) }\n" +
				header + "{ let unused = hail(a % 1000); if b > a then 0 else a - b }", engine.Tested, "isn't proved to end",
		},
		{"misnamed", "func sub(a: int, b: int) -> int { 0 }", engine.Unknown, "safeSub"},
		{"empty", "", engine.Unknown, "safeSub"},
	} {
		if got := task.Judge(test.program); got.Status != test.status || !strings.Contains(got.Detail, test.detail) {
			t.Errorf("%s: got %+v", test.name, got)
		}
	}
}

func TestExamplesGetNoHelpFromContracts(t *testing.T) {
	task := contractTask("safe-subtraction")
	for _, test := range []struct{ find, replace, want string }{
		{"result == 0 ||", "result == 1 ||", ""},
		{"then a - b", "then a + b", "safeSub(9, 4)"},
		{"else 0", "else 1 / 0", "safeSub(3, 8)"},
	} {
		trap := examples.Trap{Name: "n", Title: "t", Edits: []examples.Edit{{Find: test.find, Replace: test.replace}}}
		if trial := must(task.Try(trap)); trial.Examples != test.want || trial.Prover == "" {
			t.Errorf("%s: got %+v", test.replace, trial)
		}
	}
}
