package core

import (
	"math"
	"slices"
)

// This file holds Validate's rules for the types of operands and results.

// readAll gives the types of args, which are good until it is next called.
func (v *validator) readAll(args []Operand) []*Type {
	v.types = v.types[:0]
	for _, x := range args {
		v.types = append(v.types, v.read(x))
	}
	return v.types
}

func (v *validator) constant(c Const) {
	v.require(c.Type != nil, "a constant has no type")
	n, fits := c.Value.N, false
	switch t := c.Type; t.Kind {
	case KindUnit, KindString, KindSeq:
		fits = n == 0
	case KindBool:
		fits = n == 0 || n == 1
	case KindInt:
		fits = t.Bits == 64 || t.Min() <= n && n <= int64(t.Max())
	case KindFloat:
		f := c.Value.Float()
		fits = t.Bits == 64 || math.IsNaN(f) || float64(float32(f)) == f
	case KindSum:
		fits = 0 <= n && n < int64(len(t.Variants)) && len(t.Variants[n].Fields) == 0
	case KindOpaque:
		fits = true
	}
	if !fits || len(c.Value.Items()) > 0 {
		v.fail("%s is no constant of type %s", c, typeName{c.Type})
	}
}

func (v *validator) assign(s *Assign) {
	if args := v.readAll(s.Args); !s.wellTyped(args) {
		v.fail("ill-typed: %s gives %s", typeNames(args), typeName{s.Dst.Type})
	}
	unchecked := s.Op == OpIndex && s.Span.IsZero() && s.Site == nil
	v.site(s.Site, s.Op.CanFail(s.Args) && !unchecked)
}

func are(types []*Type, want ...*Type) bool { return slices.EqualFunc(types, want, Identical) }

// kinds reports whether each type has the kind in its place.
func kinds(types []*Type, want ...Kind) bool {
	return slices.EqualFunc(types, want, func(t *Type, k Kind) bool { return t.Kind == k })
}

func fieldsAre(types []*Type, fields []Field) bool {
	return slices.EqualFunc(types, fields, func(t *Type, f Field) bool { return Identical(t, f.Type) })
}

func isList(t *Type) bool   { return t.Kind == KindSeq || t.Kind == KindArray }
func isLength(t *Type) bool { return Identical(t, I32) || Identical(t, I64) }
func isNumber(t *Type) bool { return t.Kind == KindInt || t.Kind == KindFloat }

func (s *Assign) wellTyped(args []*Type) bool {
	dst := s.Dst.Type
	switch s.Op {
	case OpMove:
		return are(args, dst)
	case OpAdd, OpSub, OpMul, OpDiv, OpRem, OpWrapAdd, OpWrapSub, OpWrapMul, OpBitAnd, OpBitOr, OpBitXor:
		return dst.Kind == KindInt && are(args, dst, dst)
	case OpNeg, OpWrapNeg, OpBitNot:
		return dst.Kind == KindInt && are(args, dst)
	case OpConvert, OpWrapConvert:
		return dst.Kind == KindInt && kinds(args, KindInt)
	case OpShiftLeft, OpShiftRight:
		return kinds(args, KindInt, KindInt) && Identical(args[0], dst)
	case OpFloatAdd, OpFloatSub, OpFloatMul, OpFloatDiv:
		return dst.Kind == KindFloat && are(args, dst, dst)
	case OpFloatNeg:
		return dst.Kind == KindFloat && are(args, dst)
	case OpToFloat:
		return dst.Kind == KindFloat && len(args) == 1 && isNumber(args[0])
	case OpToInt:
		return dst.Kind == KindInt && kinds(args, KindFloat)
	case OpNot:
		return dst.Kind == KindBool && are(args, dst)
	case OpAnd, OpOr:
		return dst.Kind == KindBool && are(args, dst, dst)
	case OpEq, OpNe:
		return dst.Kind == KindBool && len(args) == 2 && Identical(args[0], args[1]) &&
			!args[0].Contains(func(t *Type) bool { return t.Kind == KindFunc })
	case OpLt, OpLe:
		return dst.Kind == KindBool && len(args) == 2 && Identical(args[0], args[1]) && isNumber(args[0])
	}
	return s.wellTypedData(args)
}

func (s *Assign) wellTypedData(args []*Type) bool {
	dst := s.Dst.Type
	hasVariant := func(t *Type) bool { return t.Kind == KindSum && 0 <= s.N && s.N < len(t.Variants) }
	hasField := func(fields []Field, n int64) bool {
		return 0 <= n && n < int64(len(fields)) && Identical(fields[n].Type, dst)
	}
	switch s.Op {
	case OpConcat:
		return (dst.Kind == KindString || dst.Kind == KindSeq) && are(args, dst, dst)
	case OpByteLen, OpCharLen:
		return isLength(dst) && kinds(args, KindString)
	case OpMakeSeq:
		return isList(dst) && (!dst.Cell || len(args) == 1) && !slices.ContainsFunc(args, func(t *Type) bool { return !Identical(t, dst.Elem) })
	case OpFill:
		return isList(dst) && !dst.Cell && len(args) == 2 && args[0].Kind == KindInt && Identical(args[1], dst.Elem)
	case OpLen:
		return isLength(dst) && len(args) == 1 && isList(args[0])
	case OpIndex:
		return len(args) == 2 && isList(args[0]) && args[1].Kind == KindInt && Identical(args[0].Elem, dst)
	case OpSlice:
		return dst.Kind == KindSeq && are(args, dst, I64, I64)
	case OpAppend:
		return dst.Kind == KindSeq && are(args, dst, dst.Elem)
	case OpPrepend:
		return dst.Kind == KindSeq && are(args, dst.Elem, dst)
	case OpMakeRecord:
		return dst.Kind == KindRecord && fieldsAre(args, dst.Fields)
	case OpField:
		return kinds(args, KindRecord) && hasField(args[0].Fields, int64(s.N))
	case OpMakeVariant:
		return hasVariant(dst) && fieldsAre(args, dst.Variants[s.N].Fields)
	case OpIs:
		return dst.Kind == KindBool && len(args) == 1 && hasVariant(args[0])
	case OpElements:
		return kinds(args, KindArray) && dst.Kind == KindSeq && Identical(args[0].Elem, dst.Elem)
	case OpPermutation:
		return dst.Kind == KindBool && kinds(args, KindSeq, KindSeq) && Identical(args[0], args[1]) &&
			!args[0].Contains(func(t *Type) bool { return t.Kind == KindFunc })
	case OpPayload:
		if !kinds(args, KindSum, KindInt) || !hasVariant(args[0]) {
			return false
		}
		field, constant := s.Args[1].(Const)
		return constant && hasField(args[0].Variants[s.N].Fields, field.Value.N)
	}
	return false
}

// storeShape checks what Writes relies on: that the path fits the variable's type.
func (v *validator) storeShape(s *Store) {
	v.own(s.Var)
	v.require(len(s.Path) > 0, "has no path")
	t := s.Var.Type
	for _, step := range s.Path {
		if step.Index != nil {
			v.require(isList(t), "indexes %s", typeName{t})
		} else {
			v.require(t.Kind == KindRecord && 0 <= step.Field && step.Field < len(t.Fields), "%s has no field %d", typeName{t}, step.Field)
		}
		t = step.Into(t)
	}
}

func (v *validator) store(s *Store) {
	t := v.read(s.Var)
	v.require(v.writer[s.Var.Index] == v.scope || s.Var.Ghost && v.scope.hint, "a clause, quantifier or fact writes through the outer %s", s.Var)
	for _, step := range s.Path {
		v.require(step.Index == nil || v.read(step.Index).Kind == KindInt, "an index is no integer")
		unchecked := t.Cell || s.Span.IsZero() && step.Site == nil
		v.site(step.Site, step.Index != nil && !unchecked)
		t = step.Into(t)
	}
	v.readAs(s.Value, t)
}

func (v *validator) linked(f *Func) {
	funcs := v.program.Funcs
	v.require(f != nil && f.Index < len(funcs) && funcs[f.Index] == f, "refers to a function that isn't linked")
	v.require(f.Broken == "", "refers to the broken %s", f.Name)
}

// callShape checks what Writes relies on: the count of arguments, and those that are InOut.
func (v *validator) callShape(s *Call) {
	v.require((s.Func == nil) != (s.Closure == nil), "needs either a Func or a Closure")
	if s.Func == nil {
		return
	}
	v.linked(s.Func)
	v.require(len(s.Args) == len(s.Func.Params), "%s takes %d arguments", s.Func.Name, len(s.Func.Params))
	var inOut []*Var
	for i, param := range s.Func.Params {
		if param.InOut {
			x, isVar := s.Args[i].(*Var)
			v.require(isVar && !slices.Contains(inOut, x), "InOut argument %d must be a variable of its own", i)
			inOut = append(inOut, x)
		}
	}
}

func (v *validator) call(s *Call) {
	var t *Type
	if s.Func != nil {
		v.require(len(s.Func.Captures) == 0, "calls a function with captures by name")
		t = signature(s.Func)
	} else {
		t = v.read(s.Closure)
		v.require(t.Kind == KindFunc, "calls %s", typeName{t})
	}
	args := v.readAll(s.Args)
	v.require(are(args, t.Params...), "passes %s for %s", typeNames(args), typeNames(t.Params))
	v.own(s.Dst)
	v.require(Identical(s.Dst.Type, t.Result), "the result has type %s, not %s", typeName{t.Result}, typeName{s.Dst.Type})
	v.require(v.fn.Role == RoleLibrary || !s.Span.IsZero(), "a call needs a span")
}

func varTypes(vars []*Var) []*Type {
	types := make([]*Type, len(vars))
	for i, x := range vars {
		types[i] = x.Type
	}
	return types
}

func signature(f *Func) *Type { return FuncOf(varTypes(f.Params), f.Result.Type) }

func (v *validator) closure(s *MakeClosure) {
	v.linked(s.Func)
	v.require(are(v.readAll(s.Captures), varTypes(s.Func.Captures)...), "the captures don't match")
	v.require(Identical(s.Dst.Type, signature(s.Func)), "the function doesn't have type %s", typeName{s.Dst.Type})
	v.require(!slices.ContainsFunc(s.Func.Params, func(x *Var) bool { return x.InOut }), "a function value has an InOut parameter")
}

func (v *validator) effect(s *Effect) {
	if args := v.readAll(s.Args); !s.wellTyped(args) {
		v.fail("ill-typed: %s gives %s", typeNames(args), typeName{s.Dst.Type})
	}
	v.require((s.Prim != nil) == (s.Kind == EffectForeign), "just a foreign effect has a Prim")
	v.require((s.Name != "") == (s.Kind == EffectAny || s.Kind == EffectUnknown), "just an any or unknown effect has a Name")
	v.require(len(s.Changes) == 0 || s.Kind == EffectUnknown, "just an unknown effect changes variables")
	if s.Kind.CanFail() {
		v.checkSite(s.Site)
	} else {
		v.site(s.Site, false)
	}
}

// someOf is the type inside an Option, or unit if t is no Option.
func someOf(t *Type) (*Type, bool) {
	if t.Kind == KindSum && len(t.Variants) == 2 && len(t.Variants[None].Fields) == 0 && len(t.Variants[Some].Fields) == 1 {
		return t.Variants[Some].Fields[0].Type, true
	}
	return Unit, false
}

func (s *Effect) wellTyped(args []*Type) bool {
	dst := s.Dst.Type
	some, isOption := someOf(dst)
	switch s.Kind {
	case EffectPrint, EffectPrintError:
		return kinds(args, KindString) && dst.Kind == KindUnit
	case EffectExit:
		return kinds(args, KindInt) && dst.Kind == KindUnit
	case EffectRandom, EffectClock:
		return are(args) && Identical(dst, F64)
	case EffectRandomInt:
		return are(args, I64, I64) && Identical(dst, I64)
	case EffectSeed, EffectSleep:
		return are(args, I64) && dst.Kind == KindUnit
	case EffectNow:
		return are(args) && Identical(dst, I64)
	case EffectReadLine:
		return are(args) && some.Kind == KindString
	case EffectReadFile:
		return kinds(args, KindString) && some.Kind == KindString
	case EffectFileExists:
		return kinds(args, KindString) && dst.Kind == KindBool
	case EffectEnv:
		return kinds(args, KindString) && (dst.Kind == KindString || some.Kind == KindString)
	case EffectListDir:
		return kinds(args, KindString) && dst.Kind == KindString
	case EffectWriteFile, EffectAppendFile:
		return kinds(args, KindString, KindString) && dst.Kind == KindUnit
	case EffectArgs:
		return are(args) && dst.Kind == KindSeq && dst.Elem.Kind == KindString
	case EffectForeign:
		return isNumber(dst)
	case EffectAny:
		return !dst.Contains(func(t *Type) bool { return t.Kind == KindFunc || t.Kind == KindChannel })
	case EffectUnknown:
		return true
	case EffectMakeChannel:
		return are(args, I64) && dst.Kind == KindChannel
	case EffectSend:
		return len(args) == 2 && args[0].Kind == KindChannel && Identical(args[0].Elem, args[1]) && dst.Kind == KindUnit
	case EffectReceive, EffectTryReceive:
		return kinds(args, KindChannel) && isOption && Identical(args[0].Elem, some)
	case EffectClose:
		return kinds(args, KindChannel) && dst.Kind == KindUnit
	}
	return false
}
