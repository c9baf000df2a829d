title: Seats left
kind: fix
dialect: ailang
prompt: |
  Airlines sell more tickets than they have seats, and this display then shows a negative number.
  Change the body of `seatsLeft` so that its contract is proved. An overbooked flight has 0 seats left, and any other has its seats less those sold.
starter: |
  func seatsLeft(seats: int, sold: int) -> int
  requires { seats >= 0, sold >= 0 }
  ensures { result >= 0, result <= seats }
  {
    seats - sold
  }
solution:
  find: seats - sold
  replace: if sold > seats then 0 else seats - sold
cases:
  - seatsLeft(180, 150)
  - seatsLeft(180, 185)
hints:
  - The subtraction is right for some inputs. For which does it go below zero?
  - A choice is written `if condition then this else that`.
  - When `sold > seats`, return 0. Otherwise subtract as before.
explanation: |
  The prover looks at the two branches one at a time. In the first, the result is 0. In the second it
  knows that `sold <= seats`, and that is just what keeps the difference from going negative.
