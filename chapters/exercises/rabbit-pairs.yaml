title: Two at a time
kind: prove
dialect: ingle
search: false
prompt: |
  `fib` defines the Fibonacci numbers, and is far too slow to use. `rabbits` gets there in one pass. Add invariants until the two are proved to agree.
starter: |
  //@ fn fib(n: int) -> int
  //@     requires n >= 0
  //@     decreases n
  //@ {
  //@     if n < 2 { return n }
  //@     return fib(n - 1) + fib(n - 2)
  //@ }

  fn rabbits(n: int) -> int
      requires n >= 0
      //@ ensures result == fib(n)
  {
      var a = 0
      var b = 1
      for i in 0..n {
          let next = a + b
          a = b
          b = next
      }
      return a
  }
solution:
  find: for i in 0..n {
  replace: |-
    for i in 0..n {
            //@ invariant a == fib(i)
            //@ invariant b == fib(i + 1)
hints:
  - The first recipe says what `a` is. Check that, and read why a pass doesn't keep it.
  - The next `a` is this `b`. So what must `b` be?
explanation: |
  The recipe gives the invariant that the `ensures` needs. Each variable that feeds into it then needs one of its own.
