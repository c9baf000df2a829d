package host

import "github.com/proviso-verify/proviso/engine/internal/tools/grade"

type (
	// An Exercise is all that grading needs. Its JSON form is what a page is given.
	Exercise = grade.Exercise
	// A WrongVersion is a program with a bug, which a contract exercise's answer must reject.
	WrongVersion = grade.Wrong
	// An ExerciseKind is what an exercise asks for.
	ExerciseKind = grade.Kind
	// A Grading is the result of checking one answer.
	Grading = grade.Result
	// A GradeCheck is one thing asked of an answer, and how that went.
	GradeCheck = grade.Check
)

// The kinds of exercise.
const (
	FixExercise      = grade.Fix
	ContractExercise = grade.Contract
	InputExercise    = grade.Input
)

// The statuses of a GradeCheck.
const (
	CheckPassed  = grade.Passed
	CheckFailed  = grade.Failed
	CheckSkipped = grade.Skipped
)

// Grade checks an answer: a program, or for an input exercise a call. It never panics.
func Grade(exercise Exercise, answer string) Grading { return grade.Grade(exercise, answer) }

// GradingJSON writes {"passed", "error"?, "checks": [{"id", "title", "status", "message"?, "line"?, "call"?}]}.
func GradingJSON(g Grading) []byte {
	var e encoder
	e.object(func() {
		e.flag("passed", g.Passed)
		e.textIfAny("error", g.Error)
		list(&e, "checks", g.Checks, e.gradeCheck)
	})
	return e.bytes
}

func (e *encoder) gradeCheck(c GradeCheck) {
	e.object(func() {
		e.text("id", c.ID)
		e.text("title", c.Title)
		e.text("status", string(c.Status))
		e.textIfAny("message", c.Message)
		e.numberIfAny("line", c.Line)
		e.textIfAny("call", c.Call)
	})
}
