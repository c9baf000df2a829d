package core

// An Op is an operation of an Assign. Unless its comment says otherwise, the
// operands of arithmetic have the type of Dst.
type Op uint8

// The operations.
const (
	OpMove Op = iota // (x) a copy

	// Integer arithmetic that stops the run with an overflow when the result doesn't fit.
	OpAdd
	OpSub
	OpMul
	OpNeg
	OpDiv     // truncates. Fails on a zero divisor; MIN / -1 overflows
	OpRem     // has the dividend's sign. Fails on a zero divisor; MIN % -1 is 0
	OpConvert // (any integer)

	// Integer arithmetic that keeps the low bits and goes on. Losing bits earns
	// an overflow warning, unless N is WrapIntended.
	OpWrapAdd
	OpWrapSub
	OpWrapMul
	OpWrapNeg
	OpWrapConvert // (any integer)

	OpBitAnd
	OpBitOr
	OpBitXor
	OpBitNot
	OpShiftLeft  // (x, count of any integer type) drops high bits. The front end ensures 0 <= count < Bits
	OpShiftRight // likewise; keeps the sign of a signed x

	// IEEE arithmetic, rounded to the width of Dst. It never fails.
	OpFloatAdd
	OpFloatSub
	OpFloatMul
	OpFloatDiv
	OpFloatNeg
	OpToFloat // (any integer or float) the nearest
	OpToInt   // (any float) toward zero. Overflows on NaN or a result that doesn't fit

	OpNot
	OpAnd // (bool, bool) both already evaluated; Builder.AndThen short-circuits
	OpOr
	OpEq // (x, y) of one type with no function inside. Structural, with IEEE floats; arrays and channels by identity
	OpNe
	OpLt // (x, y) of one integer or float type
	OpLe

	OpConcat  // (two strings, or two sequences)
	OpByteLen // (string) Dst is I32 or I64, as for every length
	OpCharLen // (string) value.CharLen: code points, or UTF-16 units

	OpMakeSeq // (elements...) a sequence, or a new array
	OpFill    // (count, x) a sequence or new array of count copies. The front end ensures count >= 0
	OpLen     // (sequence or array)
	OpIndex   // (sequence or array, any integer) fails when out of range
	OpSlice   // (sequence, lo, hi), both I64. The front end ensures 0 <= lo <= hi <= length. Takes constant time
	OpAppend  // (sequence, x) amortised constant time when Dst is the sequence
	OpPrepend // (x, sequence) amortised constant time

	OpMakeRecord  // (fields...)
	OpField       // (record) field N
	OpMakeVariant // (payload...) variant N
	OpIs          // (sum) whether it is variant N
	OpPayload     // (sum, field as an integer Const) of variant N. The front end ensures that it is that variant

	OpElements    // (array) a sequence of its present elements
	OpPermutation // (two sequences) whether they hold the same elements, each as often. Floats are compared by their bits
)

// WrapIntended is the N of a wrapping operation that the reader asked for by name.
const WrapIntended = 1

// CanFail reports whether an Assign of op to args needs a Site.
func (op Op) CanFail(args []Operand) bool {
	switch op {
	case OpDiv, OpRem:
		divisor, constant := args[1].(Const)
		return !constant || divisor.Value.N == 0
	case OpIndex:
		return !args[0].TypeOf().Cell
	}
	return false
}

// An EffectKind is what an Effect does. Those marked R are recorded on a tape,
// and a proof takes their result to be any value in its range.
type EffectKind uint8

// The effects. A result not given is unit.
const (
	EffectPrint      EffectKind = iota // (string)
	EffectPrintError                   // (string)
	EffectExit                         // (integer) ends the run
	EffectRandom                       // R () F64 in [0, 1)
	EffectRandomInt                    // R (lo, hi) I64, both ends included. The front end ensures lo <= hi
	EffectSeed                         // (I64) reseeds the draws that follow
	EffectClock                        // R () F64 seconds, finite, not negative and never less than before
	EffectNow                          // R () I64 milliseconds since 1970, not negative
	EffectSleep                        // (I64 milliseconds)
	EffectReadLine                     // R () Option of a string without its line ending; None at the end of input
	EffectReadFile                     // R (path) Option of a string; None if unreadable
	EffectFileExists                   // R (path) bool
	EffectListDir                      // R (path) a string of sorted names, one a line, "/" after a folder; "" on failure
	EffectWriteFile                    // (path, text)
	EffectAppendFile                   // (path, text) makes the file if there is none
	EffectArgs                         // R () a sequence of strings
	EffectEnv                          // R (name) a string, "" when unset; or an Option of one
	EffectForeign                      // R (args...) Prim's result, as a stand-in for C
	// EffectAny is a network, process, model or stream call, which we never perform.
	// R (args...) any value of a type with no function or channel inside.
	EffectAny
	// EffectUnknown is a call of code that we don't have. It gives any value, may
	// change what it is handed, and may not return. Dst is unit if the result is
	// unused. The machine passes over one that is Skippable, and is cut short by any other.
	EffectUnknown

	EffectMakeChannel // (I64 capacity, at least 1 is used) a channel
	EffectSend        // (channel, x) faults when closed or deadlocked
	EffectReceive     // (channel) an Option. Faults when deadlocked
	EffectTryReceive  // (channel) an Option
	EffectClose       // (channel)
)

// CanFail reports whether an Effect of this kind needs a Site.
func (k EffectKind) CanFail() bool { return k == EffectSend || k == EffectReceive }
