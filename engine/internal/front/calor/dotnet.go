package calor

import (
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

// What we know of .NET is a table of methods. Any other call is an unknown one, which
// gives any value, and a .NET type is a record with no fields, which only those can use.

const (
	objectName  = "object"
	unknownName = "dynamic" // the type of an unknown call's result, where none is declared
)

var (
	namespaces = setOf("System Microsoft IO Text Linq Collections Generic Threading Tasks Globalization Diagnostics Net Http Json RegularExpressions")
	// dotNetNames are taken for .NET's with no §U to suggest it, and never for a misspelling.
	dotNetNames = setOf(`object Object any dynamic datetime date time guid DateTime DateTimeOffset DateOnly TimeOnly TimeSpan Guid Uri Type
		Task ValueTask CancellationToken Random Stopwatch Regex Match Console ConsoleKeyInfo Math MathF File Path Directory Environment Convert Array Enum Enumerable
		Stream StreamReader StreamWriter FileStream MemoryStream TextReader TextWriter FileInfo DirectoryInfo Encoding HttpClient HttpResponseMessage
		JsonSerializer CultureInfo StringComparison StringComparer StringSplitOptions MidpointRounding BigInteger ILogger IDisposable IComparable DbContext
		SortedDictionary SortedSet SortedList LinkedList PriorityQueue ImmutableList ImmutableArray ImmutableDictionary ConcurrentDictionary Span ReadOnlySpan Lazy Debug`)
)

func isDotNet(dotted string) bool {
	head := name{text: dotted}.head()
	return dotNetNames[head] || namespaces[head] || scalarNamed(head) != nil
}

func isNamespace(dotted string) bool {
	_, last, _ := cutLast(dotted)
	return namespaces[last]
}

func (f *function) external(name string, args []*core.Type) *core.Type {
	if name == "any" || name == "Object" {
		name = objectName
	}
	if name = applied(name, args); f.externals[name] == nil {
		bare, _, _ := strings.Cut(name, "<")
		f.externals[name] = &core.Type{Kind: core.KindRecord, Name: bare}
		f.parts[f.externals[name]] = composite{name: objectName}
	}
	return f.externals[name]
}

func (tt *typeTable) isExternal(t *core.Type) bool { return tt.kindOf(t) == objectName }

func (f *function) isUnknown(t *core.Type) bool { return t == f.externals[unknownName] }

// unknown is a call that we don't know. Its result has the type that is wanted, which is Unit if it is unused.
func (f *function) unknown(name string, want *core.Type, at source.Span, args ...core.Operand) core.Operand {
	switch {
	case poisoned(args...) || want == invalid:
		return poison
	case f.pure > 0:
		warning := f.diags.Warnf(source.CodeUnsupported, at, "this condition can't be run, since proviso doesn't know `%s`", name)
		f.breakFor(f.reason(warning))
		return poison
	case want == nil:
		want = f.external(unknownName, nil)
	}
	f.touches, f.stores = true, f.stores || slices.ContainsFunc(args, func(x core.Operand) bool { return holdsReference(x.TypeOf()) })
	f.noteHandedOver(args)
	made := f.b.Outside(core.EffectUnknown, name, want, at, args...)
	f.lastUnknown = made
	if f.handler != nil && f.handler.caught != 0 {
		// It may throw anything that is caught. What isn't counts as its not returning.
		thrown := f.b.Outside(core.EffectUnknown, name, f.compose(nullableName, at, exception), at).Dst
		f.b.If(f.b.Is(thrown, core.Some), nowhere, func() {
			x := f.b.Copy(f.b.Payload(thrown, core.Some, 0))
			f.b.Emit(&core.Store{Var: x, Path: []core.Step{{Field: exceptionDeclared}}, Value: core.True})
			f.raise(x, at)
		}, nil)
	}
	return made.Dst
}

// unknownCall is unknown for the arguments of c, after those given.
func (f *function) unknownCall(name string, c *call, want *core.Type, args ...core.Operand) core.Operand {
	var changes []*core.Var
	for _, arg := range c.args {
		switch a, isArgument := arg.(*argument); {
		case isArgument && a.mode != "":
			changes = append(changes, f.variableOf(f.outVariable(arg, nil)))
			args = append(args, changes[len(changes)-1])
		case !f.isNull(plain(arg)):
			args = append(args, f.value(plain(arg), nil))
		}
	}
	result := f.unknown(name, want, c.span, args...)
	if !poisoned(result) {
		f.lastUnknown.Changes = changes
	}
	return result
}

func (f *function) newExternal(t *core.Type, c *call) core.Operand {
	switch {
	case t.Kind == core.KindOpaque || t == str:
	case !f.isExternal(t):
		f.failf(source.CodeType, c.span, "%s isn't made with `§NEW`", typeName(t))
		return f.skipArguments(c)
	case t.Name == "Random" && len(c.args) > 0:
		return f.unknownCall("new Random", c, nil) // its numbers are fixed by the seed, so we can't draw them
	case t.Name == "Random" || t.Name == objectName:
		return f.anyValue(t)
	}
	return f.unknownCall("new "+spell(t), c, t)
}

// An invocation is a call of a method that we know, on x unless it is static.
type invocation struct {
	*function
	*call
	x     core.Operand
	owner string
	want  *core.Type
}

// A method takes some number of arguments. Its lowering gives nil, having emitted nothing of them, for an overload that we don't know.
type method struct {
	least, most int
	lower       func(c *invocation) core.Operand
}

func (c *invocation) arg(n int, t *core.Type) core.Operand { return c.typed(c.args[n], t) }

// The methods of each type, by its name. init fills them in, since lowering one refers to them.
var instanceMethods, staticMethods map[string]map[string]method

func init() {
	instanceMethods = collectionMethods()
	instanceMethods["str"], instanceMethods[stringBuilder.Name], instanceMethods["Random"] = stringMethods(), builderMethods(), randomMethods()
	instanceMethods[objectName] = map[string]method{
		"ToString": {0, 2, (*invocation).toString}, "Equals": {1, 1, (*invocation).equalsArgument}, "CompareTo": {1, 1, (*invocation).compareTo},
	}
	staticMethods = systemMethods()
	maps.Copy(staticMethods, textStatics())
	staticMethods["Math"] = mathMethods()
	for _, t := range []*core.Type{core.I8, core.I16, core.I32, core.I64, core.U8, core.U16, core.U32} {
		staticMethods[spell(t)] = map[string]method{"Parse": {1, 1, (*invocation).parse}, "TryParse": {2, 2, (*invocation).parse}}
	}
	staticMethods["f64"], staticMethods["f32"], staticMethods["decimal"] = floatStatics(), floatStatics(), staticMethods["Math"]
}

// ownerName is the name under which a .NET type's static members are listed.
func ownerName(dotted string) string {
	_, last, _ := cutLast(dotted)
	if t := scalarNamed(last); t != nil {
		return spell(t)
	}
	return last
}

func dotNetRoutine(owner, name string) (m method, known bool) {
	m, known = staticMethods[ownerName(owner)][name]
	return m, known
}

func (f *function) callDotNet(owner string, c *call, want *core.Type) core.Operand {
	return f.callKnown(&invocation{f, c, nil, ownerName(owner), want}, owner, staticMethods[ownerName(owner)])
}

func (f *function) callBuiltIn(x core.Operand, c *call, want *core.Type) core.Operand {
	t, made := x.TypeOf(), &invocation{f, c, x, "", want}
	switch k := f.classOf[t]; {
	case f.isCollection(t):
		return f.callKnown(made, spell(t), instanceMethods[f.kindOf(t)], instanceMethods[""], instanceMethods[objectName])
	case k == nil || k.open || instanceMethods[objectName][c.target.text].lower != nil || c.target.text == "GetHashCode" || c.target.text == "GetType":
		if k != nil {
			return f.callKnown(made, spell(t), instanceMethods[objectName])
		}
		return f.callKnown(made, spell(t), instanceMethods[spell(t)], instanceMethods[objectName])
	default:
		f.noMember(k, c.target)
		return f.skipArguments(c)
	}
}

// callKnown takes the method from the first table that has it for these arguments. Failing that, the call is an unknown one.
func (f *function) callKnown(c *invocation, owner string, tables ...map[string]method) core.Operand {
	name, listed := c.target.text, false
	for _, table := range tables {
		m, found := table[name]
		if listed = listed || found; !found || len(c.args) < m.least || len(c.args) > m.most {
			continue
		}
		if result := m.lower(c); result != nil {
			f.names.Describe(c.target.span, func() string { return owner + "." + name + " -> " + spell(result.TypeOf()) })
			return result
		}
	}
	for _, table := range tables {
		if hint := nearMiss(name, table); !listed && hint != "" {
			f.diags.Warnf(source.CodeUndefined, c.target.span, "proviso doesn't know `%s.%s`, so it may do anything", owner, name).Hint = hint
			break
		}
	}
	if c.x == nil {
		return f.unknownCall(owner+"."+name, c.call, c.want)
	}
	return f.unknownCall(owner+"."+name, c.call, c.want, c.x)
}

// nearMiss suggests a method that differs by a slip of the keys. .NET has many that differ by more, such as RemoveAll.
func nearMiss(name string, table map[string]method) string {
	const leastShown = 5
	var near []string
	for known := range table {
		if gap := len(known) - len(name); strings.EqualFold(known, name) || len(name) >= leastShown && max(gap, -gap) <= 1 && !strings.HasPrefix(name, known[:len(known)-1]) {
			near = append(near, known)
		}
	}
	return source.DidYouMean(name, near)
}

// callOnSum lowers the methods of an Option or a Result, and gives nil for any other.
func (f *function) callOnSum(x core.Operand, c *call) core.Operand {
	t, variant := x.TypeOf(), core.Some
	if isResult(t) {
		variant = core.Ok
	} else if !isOption(t) || f.kindOf(t) == nullableName {
		return nil
	}
	switch method := strings.ToLower(strings.ReplaceAll(c.target.text, "_", "")); {
	case method == "unwrap" && len(c.args) == 0:
		return f.unwrap(x, variant, c.span)
	case (method == "unwrapor" || method == "getvalueordefault") && len(c.args) == 1:
		fallback := f.typed(c.args[0], payloadOf(t, variant))
		return f.b.Choose(fallback.TypeOf(), f.b.Is(x, variant), nowhere, func() core.Operand { return f.b.Payload(x, variant, 0) }, func() core.Operand { return fallback })
	case method == "tostring" && len(c.args) == 0:
		return f.show(x, c.span)
	}
	return nil
}

func (c *invocation) equalsArgument() core.Operand {
	c.call = c.withArgumentsLowered(c.call)
	if y := valueOf(c.args[0]); y != nil && c.convertible(y, c.x.TypeOf()) && !c.isExternal(c.x.TypeOf()) {
		return c.equals(c.x, c.coerce(y, c.x.TypeOf(), c.span), c.span)
	}
	return nil
}

// compareTo is for the types whose CompareTo gives -1, 0 or 1.
func (c *invocation) compareTo() core.Operand {
	t := c.x.TypeOf()
	if t != dec && (!isInteger(t) || t.Bits < 32) {
		return nil
	}
	return c.ordering(c.x, c.arg(0, t), c.span)
}

// ordering is -1, 0 or 1, as x is less than, equal to or greater than y.
func (f *function) ordering(x, y core.Operand, at source.Span) core.Operand {
	number := func(n int64) func() core.Operand { return func() core.Operand { return core.IntConst(core.I32, n) } }
	return f.b.Choose(core.I32, f.compare("<", x, y, at), nowhere, number(-1), func() core.Operand {
		return f.b.Choose(core.I32, f.compare(">", x, y, at), nowhere, number(1), number(0))
	})
}

var floatConstants = map[string]float64{"NaN": math.NaN(), "PositiveInfinity": math.Inf(1), "NegativeInfinity": math.Inf(-1)}

func (f *function) dotNetProperty(owner string, member name, want *core.Type, at source.Span) core.Operand {
	owner = ownerName(owner)
	if t := scalarTypes[owner]; t != nil {
		if c, found := scalarConstant(t, member.text); found {
			return c
		}
	}
	switch full := owner + "." + member.text; full {
	case "Math.PI":
		return core.FloatConst(core.F64, math.Pi)
	case "Math.E":
		return core.FloatConst(core.F64, math.E)
	case "Environment.NewLine":
		return core.StringConst(str, "\n")
	case "Random.Shared":
		return f.anyValue(f.external(owner, nil))
	default:
		if optionTypes[owner] {
			return f.anyValue(f.external(owner, nil))
		}
		return f.unknown(full, want, at)
	}
}

// optionTypes have members that only choose how another call works.
var optionTypes = setOf("StringComparison StringSplitOptions MidpointRounding CultureInfo StringComparer Encoding")

// option is the member of an option's type that the nth argument names, or "".
func (c *invocation) option(n int, owner string) string {
	if n < 0 || n >= len(c.args) {
		return ""
	}
	if written, isName := c.args[n].(*name); isName {
		if qualifier, member, _ := cutLast(written.text); ownerName(qualifier) == owner {
			return member
		}
	}
	return ""
}

func scalarConstant(t *core.Type, member string) (c core.Const, found bool) {
	sign, isLimit := map[string]float64{"MaxValue": 1, "MinValue": -1}[member]
	special, isSpecial := floatConstants[member]
	switch {
	case t == str && member == "Empty":
		return core.StringConst(str, ""), true
	case t == dec:
		c, found = decimalConstants[member]
		return c, found
	case isInteger(t) && sign > 0:
		return core.IntConst(t, int64(t.Max())), true
	case isInteger(t) && isLimit:
		return core.IntConst(t, t.Min()), true
	case t == core.F64 && isLimit:
		return core.FloatConst(t, sign*math.MaxFloat64), true
	case t == core.F32 && isLimit:
		return core.FloatConst(t, sign*math.MaxFloat32), true
	case isFloat(t) && isSpecial:
		return core.FloatConst(t, special), true
	}
	return c, false
}
