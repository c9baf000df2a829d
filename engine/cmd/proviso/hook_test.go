//go:build unix

package main

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/proviso-verify/proviso/chapters"
)

func TestTheManualsHookChecksWhatIsStaged(t *testing.T) {
	t.Parallel()
	page, err := fs.ReadFile(chapters.Files, "reference/ci.md")
	must(t, err)
	_, hook, _ := strings.Cut(string(page), "```sh\n")
	hook, _, _ = strings.Cut(hook, "```")
	folder := t.TempDir()
	shell := func(script string) (string, error) {
		command := exec.CommandContext(t.Context(), "sh", "-ec", script)
		command.Dir, command.Env = folder, []string{"PATH=" + os.Getenv("PATH"), "HOME=" + folder, "GIT_CONFIG_NOSYSTEM=1"}
		output, err := command.CombinedOutput()
		return string(output), err
	}
	_, err = shell("git init -q; git config user.name test; git config user.email test@example.org; mkdir -p .git/hooks 'my src'")
	must(t, err)
	must(t, os.WriteFile(filepath.Join(folder, ".git", "hooks", "pre-commit"), []byte(hook), 0o755))
	const wrong, right = `echo 'fn f(x: int) -> int ensures result == x { return 0 }' > 'my src/a.ig'; `, `echo 'fn f(x: int) -> int ensures result == x { return x }' > 'my src/a.ig'; `
	for _, step := range []struct {
		script  string
		commits bool
	}{
		{"echo hello > README; git add .;", true},
		{wrong + "git add .;" + right, false},
		{"git add .;" + wrong, true},
		{"proviso verify --write-baseline proviso-baseline.json .; git add .;", true},
		{"git rm -rq 'my src' proviso-baseline.json;", true},
	} {
		if output, err := shell(step.script + " git commit -qm step"); (err == nil) != step.commits || err != nil && !strings.Contains(output, "COUNTEREXAMPLE") {
			t.Fatalf("%s: %v\n%s", step.script, err, output)
		}
	}
}
