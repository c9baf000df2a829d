package ailang

import (
	"crypto"
	"crypto/rand"
	"crypto/rsa"
	"crypto/sha256"
	"crypto/x509"
	"encoding/base64"
	"encoding/pem"
	"fmt"
	"maps"
	"math"
	"math/big"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/proviso-verify/proviso/engine/internal/core"
	"github.com/proviso-verify/proviso/engine/internal/core/value"
	"github.com/proviso-verify/proviso/engine/internal/front/load"
	"github.com/proviso-verify/proviso/engine/internal/run/casefile"
	"github.com/proviso-verify/proviso/engine/internal/run/fuzz"
	"github.com/proviso-verify/proviso/engine/internal/run/vm"
	"github.com/proviso-verify/proviso/engine/internal/source"
)

// callers is a program with a function for each that a module of the library exports, which passes its arguments on.
func callers(t *testing.T, path string) *core.Program {
	var diags source.Diagnostics
	m := newCompilation(load.Text("", ""), &diags).standard(path)
	m.refuel(0)
	for _, d := range diags.Sorted() {
		t.Errorf("%s: %s", path, d.Message)
	}
	text := "import " + path + " as M\n"
	for _, name := range slices.Sorted(maps.Keys(m.exports)) {
		var signature *typ
		switch f := m.exports[name].(type) {
		case *valueDecl:
			signature = f.typ
		case *boundBuiltin:
			signature = f.scheme().typ
		default:
			continue
		}
		params := strings.Join(strings.Fields(numbered(len(signature.params()), "p# ")), ", ")
		text += fmt.Sprintf("func %s(%s) ! {%s} = M.%[1]s(%[2]s)\n", name, params, strings.Join(signature.effects.declared(), ", "))
	}
	program, problems := compile(t, text)
	for _, d := range problems {
		t.Errorf("%s: %s", path, d.Message)
	}
	return program
}

var (
	someInts = rapid.OneOf(rapid.Int64Range(-1, 4), rapid.Int64Range(-300, 300), rapid.Int64Range(-1<<48, 1<<48),
		rapid.SampledFrom([]int64{math.MinInt64, math.MaxInt64, 253402300799999, 253402300800000}))
	someFloats = rapid.SampledFrom([]float64{0, math.Copysign(0, -1), 1, -2.5, 1 << 63, -1 << 63, 1e300, math.Inf(1), math.NaN()})
	somePieces = rapid.SampledFrom([]string{
		"a", "B", "é", "😀", " ", "\r\n", ",", "\"", "\x80", "\xf0", "1", "aGk=", "{}", `{"a":[1]}`, "<a><a/></a>", "2024-02-29", "1970-01-01T00:00:00Z",
	})
)

// anyValue draws a well-formed value, with many equal parts.
func anyValue(t *rapid.T, of *core.Type, depth int) value.Value {
	if of.Abstract != nil {
		return of.Abstract.Make(anyValue(t, of.Abstract.Parts, depth))
	}
	items := func(fields []core.Field) (items []value.Value) {
		for _, field := range fields {
			items = append(items, anyValue(t, field.Type, depth+1))
		}
		return items
	}
	switch of.Kind {
	case core.KindBool:
		return value.Bool(rapid.Bool().Draw(t, ""))
	case core.KindInt:
		return value.Int(someInts.Draw(t, "") & (int64(of.Max()) | of.Min()))
	case core.KindOpaque:
		return rapid.SampledFrom([]value.Value{value.Int(0), value.Int(1), value.Int(10), value.Int(value.OpaqueNaN), value.Int(value.OpaqueNegativeZero)}).Draw(t, "")
	case core.KindFloat:
		return value.Float(someFloats.Draw(t, ""))
	case core.KindString:
		return of.Encode(strings.Join(rapid.SliceOfN(somePieces, 0, 3).Draw(t, ""), ""))
	case core.KindSeq:
		return value.Of(items(slices.Repeat([]core.Field{{Type: of.Elem}}, rapid.IntRange(0, max(4-depth, 0)).Draw(t, "")))...)
	case core.KindRecord:
		return value.Of(items(of.Fields)...)
	case core.KindSum:
		i := rapid.IntRange(0, len(of.Variants)-1).Draw(t, "")
		return value.Variant(i, items(of.Variants[i].Fields)...)
	case core.KindFunc:
		return value.Value{N: value.ConstantFunc, Ref: &value.Object{Items: items([]core.Field{{Type: of.Result}})}}
	}
	return value.Value{}
}

// mayOverflow lists the functions whose true result may not fit an int.
var mayOverflow = wordSet("absInt abs_Int floatToInt addDays startOfDay startOfWeek startOfMonth")

// The machine panics at a false Fact. A fault must be one that the caller's own code checks.
func TestTheLibraryKeepsItsPromises(t *testing.T) {
	for _, path := range append(standardPaths(), prelude) {
		t.Run(path, func(t *testing.T) {
			t.Parallel()
			program := callers(t, path)
			machine := vm.New(vm.Compile(program))
			rapid.Check(t, func(t *rapid.T) {
				for _, f := range program.Funcs {
					if f.Role != core.RoleDeclared {
						continue
					}
					var args []value.Value
					for _, param := range f.Params {
						args = append(args, anyValue(t, param.Type, 0))
					}
					out := machine.Call(f, args, vm.Options{Limits: vm.CaseLimits, CheckFacts: true})
					if out.End == vm.Overflowed && !mayOverflow[f.Name] || out.End == vm.Failed && (out.Stop.Site == nil || out.Stop.Site.Span.IsZero()) {
						t.Fatalf("%s %v: %s", f.Name, out.End, out.Stop.Message)
					}
				}
			})
		})
	}
}

func TestEveryResponseIsPossible(t *testing.T) {
	program, _ := compile(t, `import std/net (httpRequest)
import std/bytes (fromString)
func possible() -> bool ! {Net} ensures { result } = match httpRequest("GET", "", [], "") {
  Ok(r) => r.status >= 100 && r.status <= 999 && r.ok == (r.status / 100 == 2) && r.bodyBytes == fromString(r.body),
  Err(_) => true
}
func neverSucceeds() -> bool ! {Net} ensures { result } = match httpRequest("GET", "", [], "") { Ok(r) => not r.ok, Err(_) => true }`)
	machine := vm.New(vm.Compile(program))
	for i, wantFailures := range []int{0, 1} {
		if found := fuzz.New(machine, program.Funcs[i]).Search(fuzz.Options{Seed: 1}); len(found.Failures) != wantFailures || found.Clean == 0 {
			t.Errorf("%s: %d failures and %d clean runs", program.Funcs[i].Name, len(found.Failures), found.Clean)
		}
	}
}

func TestSignedTokens(t *testing.T) {
	must := func(der []byte, err error) []byte {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return der
	}
	key, err := rsa.GenerateKey(rand.Reader, 1024)
	must(nil, err)
	encode := base64.RawURLEncoding.EncodeToString
	signed := encode([]byte(`{"alg":"RS256","kid":"k"}`)) + "." + encode([]byte(`{"sub":"me"}`))
	sum := sha256.Sum256([]byte(signed))
	signature := "." + encode(must(rsa.SignPKCS1v15(nil, key, crypto.SHA256, sum[:])))
	certificate := &x509.Certificate{SerialNumber: big.NewInt(1)}
	for kind, der := range map[string][]byte{
		"RSA PUBLIC KEY": x509.MarshalPKCS1PublicKey(&key.PublicKey),
		"PUBLIC KEY":     must(x509.MarshalPKIXPublicKey(&key.PublicKey)),
		"CERTIFICATE":    must(x509.CreateCertificate(rand.Reader, certificate, certificate, &key.PublicKey, key)),
	} {
		text := fmt.Sprintf(`import std/jwt (verifyWithKid)
import std/json (jo, kv, js, encode)
import std/result (map)
func verify(token: string) = map(encode, verifyWithKid(token, jo([kv("k", js(%q))])))
func main() = [verify(%q), verify(%q)]`, pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: der}), signed+signature, signed[:strings.Index(signed, ".")]+".e30"+signature)
		chunk := casefile.Chunk{Text: text, Runs: true, Output: `[Ok("{\"sub\":\"me\"}"), Err("the token's signature is wrong")]` + "\n"}
		for _, fault := range chunk.Check(Compile) {
			t.Errorf("%s: %s", kind, fault)
		}
	}
}
