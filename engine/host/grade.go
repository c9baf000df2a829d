package host

import "github.com/proviso-verify/proviso/engine/internal/tools/grade"

type (
	// An Exercise is all that grading needs. Its JSON form is what a page is given.
	Exercise = grade.Exercise
	// A WrongVersion is a program with a bug, which a contract exercise's answer must reject.
	WrongVersion = grade.Wrong
	// An ExerciseKind is what an exercise asks for.
	ExerciseKind = grade.Kind
	// An ExerciseResults says which results of a fix exercise's answer are right.
	ExerciseResults = grade.Results
	// A Grading is the result of checking one answer.
	Grading = grade.Result
	// A GradeCheck is one thing asked of an answer, and how that went.
	GradeCheck = grade.Check
)

// The kinds of exercise.
const (
	FixExercise      = grade.Fix
	ContractExercise = grade.Contract
	ProveExercise    = grade.Prove
	InputExercise    = grade.Input
)

// The values of an ExerciseResults.
const (
	ExactResults = grade.ExactResults
	AnyResults   = grade.AnyResults
)

// The statuses of a GradeCheck.
const (
	CheckPassed   = grade.Passed
	CheckFailed   = grade.Failed
	CheckUnproved = grade.Unproved
	CheckSkipped  = grade.Skipped
)

// Grade checks an answer: a program, or for an input exercise a call. It never panics.
func Grade(exercise Exercise, answer string) Grading { return grade.Grade(exercise, answer) }

// AnswerKey is the same for two answers that differ only in comments and spacing, and so get the same grade.
func AnswerKey(exercise Exercise, answer string) string { return grade.Key(exercise, answer) }
