title: Ask for just enough
kind: contract
dialect: ingle
prompt: |
  `on_call` picks this week's name from a rota that starts again when it runs out. It can divide by zero, and it can read outside the array.
  Add `requires` clauses that rule out both. They must allow any week from 0 on, with any rota that has a name in it, and nothing else.
starter: |
  fn on_call(rota: [string], week: int) -> string
  {
      return rota[week % rota.len()]
  }
solution:
  find: -> string
  replace: |-
    -> string
        requires rota.len() > 0
        requires week >= 0
hints:
  - Add `requires true`, and the function gets a verdict. Each counterexample then points at a missing condition.
  - The divisor is the length of the rota.
  - A remainder takes the sign of the number divided, so `-1 % 2` is -1.
explanation: |
  A `requires` moves a risk from the function to its callers, where it is checked in turn. Asking for more than you need,
  such as `week < rota.len()`, would be proved too, but would turn away calls that work.
