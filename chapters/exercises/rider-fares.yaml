title: Nobody pays more than an adult
kind: fix
dialect: ailang
prompt: |
  Adults pay in full, and children half, rounded down. Seniors pay 300 cents less than adults, or nothing if the fare is below that.
  One arm of the `match` breaks the contract. Fix it, so that every fare is right.
starter: |
  type Rider = Adult | Child | Senior

  func fareFor(rider: Rider, full: int) -> int
  requires { full >= 0 }
  ensures { result >= 0, result <= full }
  {
    match rider {
      Adult => full,
      Child => full / 2,
      Senior => full - 300
    }
  }
solution:
  find: full - 300
  replace: if full > 300 then full - 300 else 0
cases:
  - fareFor(Adult, 1000)
  - fareFor(Child, 1000)
  - fareFor(Senior, 1000)
  - fareFor(Senior, 200)
hints:
  - The counterexample names the arm.
  - An arm can hold an `if`. Take off the 300 only when there is that much to take.
explanation: |
  A `match` is proved arm by arm, and the contract has to hold in each. There are three kinds of rider, so there are three small proofs.
