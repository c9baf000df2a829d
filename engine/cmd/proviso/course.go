package main

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/proviso-verify/proviso/engine/cmd/proviso/internal/terminal"
	"github.com/proviso-verify/proviso/site"
)

func (a *app) newCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "new DIR",
		Short: "Start a book of your own, with one exercise of each kind",
		Args:  takes(1, 1, "one folder"),
		RunE: func(_ *cobra.Command, args []string) error {
			if err := site.NewBook(args[0]); err != nil {
				return err
			}
			a.print(fmt.Sprintf("wrote a book to %s; see it with: proviso serve %[1]s\n", terminal.Escape(args[0])))
			return nil
		},
	}
}

type markingFlags struct {
	site.MarkOptions
	builtin, csv, details bool
}

func (a *app) gradeCommand() *cobra.Command {
	var flags markingFlags
	command := &cobra.Command{
		Use:   "grade BOOK EXPORT...",
		Short: "Mark the answers that readers have exported",
		Long: `Mark the answers that readers have exported, against the exercises of the folder
BOOK. Each EXPORT is a file, or a folder of .json files. Every answer is graded
afresh, whatever the file says of it.`,
		Example: `  proviso grade course handed-in
  proviso grade --builtin --exercise seats-left,late-fee --csv handed-in > marks.csv`,
		RunE: func(_ *cobra.Command, args []string) error { return a.grade(flags, args) },
	}
	command.Flags().BoolVar(&flags.builtin, "builtin", false, "mark proviso's own book, and take no BOOK")
	command.Flags().StringSliceVar(&flags.Exercises, "exercise", nil, "mark only the exercises with these `ids`")
	command.Flags().BoolVar(&flags.csv, "csv", false, "print CSV, with a column for each exercise")
	command.Flags().BoolVar(&flags.details, "details", false, "print a row for each answer, with the reason; in CSV, with the answer too")
	return command
}

func (a *app) grade(flags markingFlags, args []string) (err error) {
	if !flags.builtin && len(args) > 0 {
		flags.Book, args = args[0], args[1:]
	}
	if len(args) == 0 || !flags.builtin && flags.Book == "" {
		return usageError{errors.New("grade takes a book's folder, or --builtin, and then at least one export")}
	}
	if flags.Exports, err = exportsIn(args); err != nil {
		return err
	}
	ids, sheets, err := site.MarkExports(flags.MarkOptions)
	if err != nil {
		return err
	}
	for _, sheet := range sheets {
		if sheet.Problem != nil {
			a.status = exitBadInput
		}
	}
	var rows [][]string
	switch {
	case flags.details:
		rows = answerRows(ids, sheets, flags.csv)
	case flags.csv:
		rows = gridRows(ids, sheets)
	default:
		rows = summaryRows(ids, sheets)
	}
	format := asTable
	if flags.csv {
		format = asCSV
	}
	text, err := format(rows)
	a.print(text)
	return err
}

// exportsIn replaces each folder by the .json files under it, and those that a mail program has
// renamed to the likes of x.json.txt. What can't be read is left for its own row to report.
func exportsIn(paths []string) (exports []string, err error) {
	for _, root := range paths {
		if info, err := os.Stat(root); err != nil || !info.IsDir() {
			exports = append(exports, root)
			continue
		}
		before := len(exports)
		_ = fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error { // it fails only if this does
			if err != nil || !entry.IsDir() && strings.Contains(strings.ToLower(entry.Name()), ".json") && !strings.HasPrefix(entry.Name(), ".") {
				exports = append(exports, filepath.Join(root, name))
			}
			return nil
		})
		if len(exports) == before {
			return nil, fmt.Errorf("%s has no .json files", root)
		}
	}
	return exports, nil
}

func withOutcome(ids []string, sheet site.Marksheet, outcome site.Outcome) (found []string) {
	for i, mark := range sheet.Marks {
		if mark.Outcome == outcome {
			found = append(found, ids[i])
		}
	}
	return found
}

func problemOf(sheet site.Marksheet) string {
	if sheet.Problem == nil {
		return ""
	}
	return "not read: " + sheet.Problem.Error()
}

func summaryRows(ids []string, sheets []site.Marksheet) [][]string {
	rows := [][]string{{"export", "solved", "notes"}}
	for _, sheet := range sheets {
		if sheet.Problem != nil {
			rows = append(rows, []string{sheet.Export, "?", problemOf(sheet)})
			continue
		}
		var notes []string
		for _, outcome := range []site.Outcome{site.Failed, site.Unproved, site.Unmarked} {
			if found := withOutcome(ids, sheet, outcome); found != nil {
				notes = append(notes, string(outcome)+": "+strings.Join(found, ", "))
			}
		}
		if len(withOutcome(ids, sheet, site.Unanswered)) == len(ids) {
			notes = []string{"no answer to any of these exercises"}
		}
		rows = append(rows, []string{sheet.Export, fmt.Sprintf("%d/%d", len(withOutcome(ids, sheet, site.Solved)), len(ids)), strings.Join(notes, "; ")})
	}
	return rows
}

func gridRows(ids []string, sheets []site.Marksheet) [][]string {
	rows := [][]string{append([]string{"export", "solved", "of", "problem"}, ids...)}
	for _, sheet := range sheets {
		row := []string{sheet.Export, "", strconv.Itoa(len(ids)), problemOf(sheet)}
		if sheet.Problem == nil {
			row[1] = strconv.Itoa(len(withOutcome(ids, sheet, site.Solved)))
		}
		for _, mark := range sheet.Marks {
			row = append(row, string(mark.Outcome))
		}
		rows = append(rows, row)
	}
	return rows
}

func answerRows(ids []string, sheets []site.Marksheet, withAnswers bool) [][]string {
	rows := [][]string{{"export", "exercise", "outcome", "reason", "answer"}}
	for _, sheet := range sheets {
		if sheet.Problem != nil {
			rows = append(rows, []string{sheet.Export, "", string(site.Unmarked), problemOf(sheet), ""})
		}
		for i, mark := range sheet.Marks {
			if mark.Outcome != site.Unanswered {
				rows = append(rows, []string{sheet.Export, ids[i], string(mark.Outcome), mark.Reason, mark.Answer})
			}
		}
	}
	for i := 0; i < len(rows) && !withAnswers; i++ {
		rows[i] = rows[i][:4]
	}
	return rows
}

func asTable(rows [][]string) (string, error) {
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		for i := range row {
			row[i] = terminal.Escape(row[i])
		}
		if _, err := fmt.Fprintln(table, strings.Join(row, "\t")); err != nil {
			return "", err
		}
	}
	err := table.Flush()
	return text.String(), err
}

// formulaStart is where a spreadsheet would start a formula: in a cell, or in what it takes
// for one when its locale has it split at semicolons.
var formulaStart = regexp.MustCompile(`(^|[;\n])([\s\pZ"]*[=+\-@＝＋－＠])`)

func asCSV(rows [][]string) (string, error) {
	for _, row := range rows {
		for i, cell := range row {
			lines := strings.Split(strings.ReplaceAll(cell, "\r\n", "\n"), "\n")
			for j := range lines {
				lines[j] = terminal.Escape(lines[j])
			}
			row[i] = formulaStart.ReplaceAllString(strings.Join(lines, "\n"), "$1'$2")
		}
	}
	var text strings.Builder
	err := csv.NewWriter(&text).WriteAll(rows)
	return text.String(), err
}
