package vm

import (
	"fmt"
	"testing"
	"time"

	"github.com/proviso-verify/proviso/engine/internal/core"
)

func fibonacci() *core.Func {
	return define(core.I64, takes(core.I64), func(w writer, p []*core.Var) {
		w.If(w.test(core.OpLt, p[0], n(2)), here, func() { w.Return(p[0], here) }, nil)
		first := w.Call(w.Func, here, w.do(core.OpSub, p[0], n(1)))
		w.Return(w.do(core.OpAdd, first, w.Call(w.Func, here, w.do(core.OpSub, p[0], n(2)))), here)
	})
}

func goFibonacci(i int64) int64 {
	if i < 2 {
		return i
	}
	return goFibonacci(i-1) + goFibonacci(i-2)
}

func remainderLoop() *core.Func {
	return define(core.I64, takes(core.I64, core.I64), func(w writer, p []*core.Var) {
		s := w.let("s", n(0))
		w.times(p[0], func(i *core.Var) { w.set(s, w.do(core.OpRem, w.do(core.OpAdd, s, w.do(core.OpMul, i, n(3))), p[1])) })
		w.Return(s, here)
	})
}

// Go turns division by a constant into multiplication, which makes this the harder comparison.
const modulus = 1_000_003

func goRemainderLoop(turns int64) (s int64) {
	for i := range turns {
		s = (s + i*3) % modulus
	}
	return s
}

// besideGo reports the machine's time as a multiple of compiled Go's, taking the best of each.
func besideGo(b *testing.B, f *core.Func, args []int64, compiled func() int64) {
	m := load(b, f)
	ours, theirs := time.Hour, time.Hour
	for b.Loop() {
		start := time.Now()
		got := m.Call(f, numbers(args...), Options{})
		middle := time.Now()
		want := compiled()
		ours, theirs = min(ours, middle.Sub(start)), min(theirs, time.Since(middle))
		if got.End != Returned || got.Value.N != want {
			b.Fatalf("got %+v, want %d", got, want)
		}
	}
	b.ReportMetric(float64(ours), "ns/op")
	b.ReportMetric(float64(ours)/float64(theirs), "x-go")
}

func BenchmarkFibonacci(b *testing.B) {
	besideGo(b, fibonacci(), []int64{34}, func() int64 { return goFibonacci(34) })
}

func BenchmarkLoop(b *testing.B) {
	besideGo(b, remainderLoop(), []int64{50_000_000, modulus}, func() int64 { return goRemainderLoop(50_000_000) })
}

func BenchmarkSmallCall(b *testing.B) {
	f, args := fibonacci(), numbers(1)
	m := load(b, f)
	b.ReportAllocs()
	for b.Loop() {
		m.Call(f, args, Options{Limits: CaseLimits})
	}
}

// BenchmarkEndlessCase shows how long each kind of endless loop takes to use up a fuzz case's steps.
func BenchmarkEndlessCase(b *testing.B) {
	for _, c := range endlessLoops {
		b.Run(c.name, func(b *testing.B) {
			m := load(b, define(core.Unit, nil, func(w writer, _ []*core.Var) { c.body(w) }))
			for b.Loop() {
				m.RunMain(Options{Limits: CaseLimits})
			}
		})
	}
}

// BenchmarkCompile shows whether compiling one long function of sequences, views and branches stays linear.
func BenchmarkCompile(b *testing.B) {
	for _, size := range []int64{500, 5000} {
		f := define(grid, takes(core.I64), func(w writer, p []*core.Var) {
			rows := w.let("rows", core.Const{Type: grid})
			for i := range size {
				w.set(rows, w.do(core.OpAppend, rows, w.Op(core.OpMakeSeq, ints, here, n(i))))
				w.If(w.test(core.OpEq, p[0], w.length(w.item(rows, n(0)))), here, func() { w.Return(rows, here) }, nil)
			}
			w.Return(rows, here)
		})
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			for b.Loop() {
				compile(f, 0)
			}
		})
	}
}
