package calor

import (
	"fmt"
	"math/big"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/proviso-verify/proviso/engine/internal/front/calor/decimal"
	"github.com/proviso-verify/proviso/engine/internal/run/casefile"
)

// checkFacts runs a body on each pair of some values, with the machine checking every Fact that it meets.
func checkFacts(t *testing.T, typ string, values []string, body string) {
	text := fmt.Sprintf("§F{Main} §E{cw} §ARR{all:%s} %s §/ARR §EACH{x} all §EACH{y} all §C{Try} §A x §A y §/C §/EACH §/EACH §P 1 §/F\n"+
		"§F{Try} (%[1]s:x, %[1]s:y) %[3]s §/F\n// output: 1", typ, strings.Join(values, " "), body)
	chunks, err := casefile.Parse("facts.calr", text)
	if err != nil {
		t.Fatal(err)
	}
	for _, fault := range chunks[0].Check(Compile) {
		t.Error(fault)
	}
}

func randomDecimals(n int) []decimal.Decimal {
	random := rand.New(rand.NewPCG(3, 4))
	edge := func(digits *big.Int, scale int) decimal.Decimal {
		d, _ := decimal.New(digits, scale)
		return d
	}
	most, _ := decimal.Max.Parts()
	all := []decimal.Decimal{
		edge(big.NewInt(0), 0), edge(big.NewInt(0), 2), edge(big.NewInt(1), 0), edge(big.NewInt(10), 1), edge(big.NewInt(1), decimal.MaxScale),
		decimal.Max, edge(most, 1), edge(most, decimal.MaxScale), edge(big.NewInt(1<<lowBitCount), 0),
	}
	for len(all) < n/2 {
		digits := new(big.Int).Mul(new(big.Int).SetUint64(random.Uint64()), big.NewInt(int64(random.Uint32())))
		all = append(all, edge(digits.Rsh(digits, random.UintN(decimal.Bits)), random.IntN(decimal.MaxScale+1)))
	}
	for _, d := range all {
		all = append(all, d.Neg())
	}
	return all
}

func TestDecimalFacts(t *testing.T) {
	var values []string
	for _, d := range randomDecimals(36) {
		values = append(values, d.String()+"m")
	}
	body := "§B{less} (< x y) §B{rounded} §C{Math.Round} §A x §A 1 §/C"
	for _, e := range []string{"(+ x y)", "(- x y)", "(* x y)", "(/ x y)", "(% x y)", "(cast decimal (cast i64 x))"} {
		body += " §TR §B{z} " + e + " §CA{ArithmeticException} §/TR"
	}
	checkFacts(t, "decimal", values, body)
}

func TestDecimalPartsGiveItBack(t *testing.T) {
	for _, d := range randomDecimals(400) {
		v := decimalValue(d)
		read, _ := dec.Abstract.Parse(dec.Abstract.Format(v))
		if made := makeDecimal(splitDecimal(v)); made.Text() != v.Text() || read.Text() != v.Text() {
			t.Errorf("%s is made again as %s, and read back as %s", v.Text(), made.Text(), read.Text())
		}
	}
}

func TestTextFacts(t *testing.T) {
	values := []string{`""`, `"a"`, `"aa"`, `"aba"`, `",a,,"`, `","`, `"é🚀é"`, `"é"`, `" a "`}
	checkFacts(t, "str", values, `§B{last} §C{x.LastIndexOf} y §/C §B{chars} §C{x.ToCharArray} §/C §B{parts} §C{x.Split} y §/C
		§B{trimmed} §C{x.Trim} §A 'a' §A 'é' §/C §B{shown} "${x.Length:N0}${y.Length:X}"`)
}

func TestDictionaryFacts(t *testing.T) {
	checkFacts(t, "i32", []string{"0", "1", "2", "3"}, `§DICT{d:i32:i32} §KV 1 1 §KV 2 2 §/DICT §PUT{d} x y §REM{d} y §PUT{d} y x §PUT{d} x x`)
}

func TestCollectionFacts(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for _, typ := range []string{"i32", "u64"} {
		var values []string
		for n := range 14 {
			list := "§LIST{xs:" + typ + "}"
			for range n / 2 {
				list += fmt.Sprintf(" (cast %s %d)", typ, random.IntN(5)-2)
			}
			values = append(values, list+" §/LIST")
		}
		checkFacts(t, "List<"+typ+">", values, `§B{array} §C{x.ToArray} §/C §C{Array.Reverse} array §/C §C{Array.Sort} array §/C §B{set} §C{y.ToHashSet} §/C
			§EACH{item} y §B{place} §C{x.IndexOf} item §/C §/EACH`)
	}
}
