title: Throw once
kind: fix
dialect: ailang
prompt: |
  `move` throws a die, and gives the square that a piece lands on. A throw that would pass square 100 leaves it where it is. Fix the body, so that it throws just once.
starter: |
  import std/rand (randInt)

  func move(square: int) -> int ! {Rand}
  requires { square >= 1, square <= 100 }
  ensures { result >= square, result <= 100 }
  {
    if square + randInt(1, 6) > 100 then square
    else square + randInt(1, 6)
  }
solution:
  find: |-
    if square + randInt(1, 6) > 100 then square
      else square + randInt(1, 6)
  replace: |-
    let next = square + randInt(1, 6);
      if next > 100 then square else next
results: exact
hints:
  - Read the counterexample's tape. How many throws does it have?
  - Give the throw a name with `let`.
explanation: |
  The two calls look alike, and are two events. Naming the result turns an effect into a value, and values can be reasoned about.
