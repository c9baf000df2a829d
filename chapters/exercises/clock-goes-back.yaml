title: When the clock goes back
kind: fix
dialect: ailang
prompt: |
  `elapsed` says how many milliseconds ago something started. But a computer's clock can be set back, and the counterexample's tape shows a run in which it was.
  Make the function return 0 in that case, and otherwise what it does now.
starter: |
  import std/clock (now)

  func elapsed(started: int) -> int ! {Clock}
  requires { started >= 0 }
  ensures { result >= 0 }
  {
    now() - started
  }
solution:
  find: now() - started
  replace: |-
    let time = now();
      if time >= started then time - started else 0
cases:
  - elapsed(1000)
  - elapsed(9000000000000)
hints:
  - Compare the time with `started` before you subtract.
  - If you call `now()` twice, you get two readings, and the clock can go back between them. Read it once, with `let`.
explanation: |
  Each reading of the clock is an event of its own on the tape. Checking one reading says nothing about the next,
  so `if now() >= started then now() - started else 0` still has a counterexample.
