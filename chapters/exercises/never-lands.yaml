title: The ferry that never lands
kind: fix
dialect: ailang
prompt: |
  `trips` counts the crossings of a ferry that carries two cars at a time. It never gives a wrong answer, but for some inputs it gives none.
  Make it return for every valid input.
starter: |
  func trips(cars: int) -> int
  requires { cars <= 2000 }
  ensures { cars <= 0 || 2 * result == cars || 2 * result == cars + 1 }
  ensures { cars > 0 || result == 0 }
  {
    if cars == 0 then 0
    else if cars < 0 then trips(cars)
    else 1 + trips(cars - 2)
  }
solution:
  find: |-
    if cars == 0 then 0
      else if cars < 0 then trips(cars)
      else 1 + trips(cars - 2)
  replace: if cars <= 0 then 0 else 1 + trips(cars - 2)
hints:
  - Follow `trips(1)` by hand. What is the next call, and the one after?
  - The base case has to catch everything that the step can jump to.
explanation: |
  An `ensures` speaks only of runs that return, so termination is a
  separate question. A call that meets itself again is a counterexample to it. It is proved by finding a number that falls with each call and can't fall for ever: here, `cars`.
