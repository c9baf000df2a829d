title: Why can't that happen?
kind: prove
dialect: ingle
search: false
prompt: |
  Each month you save a little more than the month before. The invariant says just what the `ensures` needs, and it is true. But a pass isn't proved to keep it. Add what it leans on.
starter: |
  fn savings(months: int) -> int
      requires months >= 0
      ensures result >= 100 * months
  {
      var saved = 0
      var deposit = 100
      var rise = 1
      for month in 0..months {
          //@ invariant saved >= 100 * month
          saved += deposit
          deposit += rise
          rise += 1
      }
      return saved
  }
solution:
  find: "//@ invariant saved >= 100 * month"
  replace: |-
    //@ invariant saved >= 100 * month
            //@ invariant deposit >= 100
            //@ invariant rise >= 0
hints:
  - Make up a state in which `saved >= 100 * month` holds, and one pass breaks it. What is odd about that state?
  - Say something about `deposit`. Does that lean on anything in turn?
explanation: |
  `saved` grows by `deposit`, and `deposit` by `rise`. So a claim about the first needs one about the second, and that needs one about the third.
