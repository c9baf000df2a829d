// Command teeth shows that the tests of what is trusted can fail. It breaks each side condition in rules.txt
// in turn, and runs the check that should notice. Run it from the root of the repository: see chapters/reference/trust.md.
package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

func main() {
	only := flag.String("rules", "", "break only the rules whose file or name matches this `pattern`")
	check := flag.String("check", "", `use this check for each, such as "soak loops", in place of its own`)
	programs := flag.Int("programs", 20_000, "how many programs a soak gets to notice")
	flag.Parse()
	if err := run(*only, *check, *programs); err != nil {
		fmt.Fprintln(os.Stderr, "teeth:", err)
		os.Exit(1)
	}
}

func run(only, check string, programs int) error {
	wanted, err := regexp.Compile(only)
	if err != nil {
		return err
	}
	rules, err := readRules(table)
	if err != nil {
		return err
	}
	folder, err := os.MkdirTemp("", "teeth")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(folder) }() // nothing depends on it
	b := &bench{folder: folder, programs: programs, built: map[string]string{}, passes: map[string]bool{}}
	if err := b.writeOverlay(rules); err != nil {
		return err
	}
	rules = slices.DeleteFunc(rules, func(r *rule) bool { return !wanted.MatchString(r.file + ": " + r.name) })
	survivors := 0
	for _, r := range rules {
		if check != "" {
			r.check = check
		}
		sign, err := b.try(r)
		if err != nil {
			return err
		}
		if sign == "" {
			sign, survivors = "NOT NOTICED", survivors+1
		}
		fmt.Printf("%s: %s | %s | %s\n", strings.TrimPrefix(r.file, internal+"/"), r.name, r.check, sign)
	}
	if fmt.Printf("%d of %d broken rules were noticed\n", len(rules)-survivors, len(rules)); survivors > 0 {
		return errors.New("a rule can be broken unnoticed")
	}
	return nil
}

// A bench builds and runs the checks.
type bench struct {
	folder   string
	programs int
	built    map[string]string // binaries, by package
	passes   map[string]bool   // the checks that were seen to pass with no rule broken
}

func (b *bench) overlay() string { return filepath.Join(b.folder, "overlay.json") }

func (b *bench) writeOverlay(rules []*rule) error {
	texts, err := breakable(".", rules)
	if err != nil {
		return err
	}
	replace := map[string]string{}
	for file, text := range texts {
		replace[file] = filepath.Join(b.folder, strings.ReplaceAll(file, "/", "-"))
		if err := os.WriteFile(replace[file], []byte(text), 0o600); err != nil {
			return err
		}
	}
	text, err := json.Marshal(struct{ Replace map[string]string }{replace})
	if err != nil {
		return err
	}
	return os.WriteFile(b.overlay(), text, 0o600)
}

// signs are the lines of a failed check that say how it failed, the most telling first.
var signs = []*regexp.Regexp{
	regexp.MustCompile(`(?m)^wrong \w+: seeds \[\d+`),
	regexp.MustCompile(`(?m)^[a-z ]+: seeds \[\d+`),
	regexp.MustCompile(`[A-Za-z_]\w*: (want \w+, got \w+|is false, but got \w+|no \w+ warning|no warning of \w+|\w+\(.*\) fails at a .*)`),
	regexp.MustCompile(`(?m)--- FAIL: \S+`),
	regexp.MustCompile(`(?m)^(panic|fatal error): .{1,90}`),
}

// try runs a rule's check with the rule broken. It gives the sign that the check failed, or "" if it passed.
func (b *bench) try(r *rule) (sign string, err error) {
	output, failed, err := b.runCheck(r.check, r.number)
	if !failed || err != nil {
		return "", err
	}
	for _, pattern := range signs {
		sign = cmp.Or(sign, pattern.FindString(output))
	}
	// The failure must be the rule's doing. Of a soak, that is asked only of the program that showed it.
	var only []string
	if _, seed, isSoak := strings.Cut(sign, "seeds ["); isSoak {
		only = []string{"-seed", seed, "-programs", "1"}
	}
	if only != nil || !b.passes[r.check] {
		if output, failed, err := b.runCheck(r.check, 0, only...); failed || err != nil {
			return "", errors.Join(err, fmt.Errorf("%s doesn't pass with no rule broken\n%s", r.check, output))
		}
		b.passes[r.check] = true
	}
	return strings.Replace(sign, "seeds [", "seed ", 1), nil
}

func (b *bench) runCheck(check string, broken int, more ...string) (output string, failed bool, err error) {
	kind, subject, _ := strings.Cut(check, " ")
	folder, build, args := "engine", []string{"test", "-c", "-vet=off"}, []string{"-test.failfast"}
	switch kind {
	case "soak":
		folder, build, args = "engine/cmd/soak", []string{"build"}, []string{"-first", "-feature", subject, "-programs", strconv.Itoa(b.programs)}
	case "test":
		folder = internal + "/" + subject
	case "trap":
		folder, args = internal+"/verify", append(args, "-test.run", "^TestTraps$")
	case "case":
		args = append(args, "-test.run", "^TestCases$/^"+regexp.QuoteMeta(subject))
	default:
		return "", false, fmt.Errorf("there is no check %q", check)
	}
	if b.built[folder] == "" {
		b.built[folder] = filepath.Join(b.folder, fmt.Sprint(len(b.built), ".exe"))
		build = append(build, "-overlay", b.overlay(), "-o", b.built[folder], "./"+folder)
		if text, err := exec.CommandContext(context.Background(), "go", build...).CombinedOutput(); err != nil {
			return "", false, fmt.Errorf("%w\n%s", err, text)
		}
	}
	ctx, cancel := context.WithTimeout(context.Background(), 10*time.Minute)
	defer cancel()
	command := exec.CommandContext(ctx, b.built[folder], append(args, more...)...)
	command.Dir, command.Env = folder, append(os.Environ(), variable+"="+strconv.Itoa(broken))
	text, err := command.CombinedOutput()
	if _, failed = errors.AsType[*exec.ExitError](err); failed {
		err = nil
	}
	return string(text), failed, err
}
