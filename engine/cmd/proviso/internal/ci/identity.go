package ci

import (
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"unicode"

	"github.com/proviso-verify/proviso/engine/cmd/proviso/internal/system"
)

var lineMention = regexp.MustCompile(`\b(line|column)s? \d+`)

// identity is what a finding is within its function, or its file. It is the same after
// the code has moved, or a formatter has changed its blanks, parentheses and trailing commas.
func identity(rule, subject string) string {
	subject = strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || strings.ContainsRune("(),", r) {
			return -1
		}
		return r
	}, lineMention.ReplaceAllString(subject, "$1"))
	return rule + " " + subject
}

// fingerprints gives each finding a hash of its identity, numbered to tell apart those that are alike.
func fingerprints(findings []Finding, root string) []string {
	seen, prints := map[string]int{}, make([]string, len(findings))
	for i, f := range findings {
		sum := sha256.Sum256(fmt.Appendf(nil, "%q", []string{relative(root, f.Path), f.Function, identity(f.Rule, f.Subject)}))
		hash := fmt.Sprintf("%x", sum[:16])
		seen[hash]++
		prints[i] = fmt.Sprintf("%s:%d", hash, seen[hash])
	}
	return prints
}

// relative is the way from a folder to a file, with forward slashes. The name of
// something that is no file, such as <stdin>, stays as it is.
func relative(folder, path string) string {
	if strings.HasPrefix(path, "<") {
		return path
	}
	if way, err := filepath.Rel(system.RealPath(folder), filepath.Join(system.RealPath(filepath.Dir(path)), filepath.Base(path))); err == nil {
		path = way
	}
	return filepath.ToSlash(path)
}
