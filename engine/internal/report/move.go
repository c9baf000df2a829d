package report

import (
	"reflect"
	"slices"
	"strings"
)

// A Mover copies verdicts to a version of the program whose lines have moved.
type Mover struct {
	// Line gives the new number of a line of a file, which is empty for the report's own.
	Line func(file string, line int) int
	// Text gives the new form of each string.
	Text func(string) string
}

// Function is a moved copy of f. It shares no memory with f, and so keeps no old source alive.
func (m Mover) Function(f Function) Function {
	m.detach(reflect.ValueOf(&f).Elem())
	slices.SortStableFunc(f.Invariants, func(a, b Invariant) int { return a.Line - b.Line })
	return f
}

// Clone is a copy of a file's report that shares no list with it.
func Clone(file File) File {
	Mover{}.detach(reflect.ValueOf(&file).Elem())
	return file
}

// detach moves v in place, after copying all that it points to. By this package's
// convention, a line is a field named Line or EndLine, of the File beside it if there is one.
func (m Mover) detach(v reflect.Value) {
	switch v.Kind() {
	case reflect.String:
		if m.Text != nil {
			v.SetString(strings.Clone(m.Text(v.String())))
		}
	case reflect.Pointer:
		if !v.IsNil() {
			copied := reflect.New(v.Type().Elem())
			copied.Elem().Set(v.Elem())
			m.detach(copied.Elem())
			v.Set(copied)
		}
	case reflect.Slice:
		if !v.IsNil() {
			v.Set(reflect.AppendSlice(reflect.MakeSlice(v.Type(), 0, v.Len()), v))
			for i := range v.Len() {
				m.detach(v.Index(i))
			}
		}
	case reflect.Struct:
		for i := range v.NumField() {
			field := v.Field(i)
			if field.Kind() != reflect.Int {
				m.detach(field)
			} else if m.Line != nil && slices.Contains([]string{"Line", "EndLine"}, v.Type().Field(i).Name) {
				field.SetInt(int64(m.Line(fileOf(v), int(field.Int()))))
			}
		}
	}
}

func fileOf(position reflect.Value) string {
	if file := position.FieldByName("File"); file.IsValid() {
		return file.String()
	}
	return ""
}
