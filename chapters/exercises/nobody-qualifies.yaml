title: Nobody qualifies
kind: contract
dialect: ailang
prompt: |
  `concession` halves the fare, rounding down, for riders aged 0 to 17, or 65 and over. No input meets its `requires`, so its `ensures` has never been put to the test.
  Mend the `requires` to allow just those ages, with any fare that isn't negative. Then mend the `ensures`, so that it allows just the right result. The code is right.
starter: |
  func concession(age: int, fare: int) -> int
  requires { age >= 0, age < 18, age >= 65, fare >= 0 }
  ensures { 2 * result == fare }
  {
    fare / 2
  }
solution:
  - find: age < 18, age >= 65
    replace: age < 18 || age >= 65
  - find: 2 * result == fare
    replace: 2 * result == fare || 2 * result == fare - 1
wrong:
  - title: Rounds an odd fare up
    find: fare / 2
    replace: fare - fare / 2
  - title: Takes off too much
    find: fare / 2
    replace: fare / 3
hints:
  - A comma means "and". Can one age be both under 18 and at least 65?
  - With `||` in its place, you get a counterexample. What is half of an odd fare?
  - Twice the result is either `fare` or `fare - 1`.
explanation: |
  When no input is valid, none can fail, and a false `ensures` goes unnoticed. That is why proviso says VACUOUS there, and not PROVED.
