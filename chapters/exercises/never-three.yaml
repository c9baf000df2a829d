title: An idea of your own
kind: prove
dialect: ingle
search: false
prompt: |
  The same game, but a move that spends now costs seven coins. Prove that you can never be left with exactly three.
starter: |
  fn play(moves: [bool]) -> int
      ensures result != 3
  {
      var coins = 1
      for double in moves {
          if double { coins *= 2 }
          else if coins >= 7 { coins -= 7 }
      }
      return coins
  }
solution:
  find: for double in moves {
  replace: |-
    for double in moves {
            //@ invariant coins % 7 == 1 ||
            //@     coins % 7 == 2 || coins % 7 == 4
hints:
  - What does spending seven leave unchanged?
  - "`coins % 7 != 3` is true, and isn't kept. Start from 1 and keep doubling: which remainders do you ever see?"
explanation: |
  Ruling out 3 means ruling out 5, which doubles to it, and then 6. It is shorter to say what can happen. An invariant is any set of states that holds the start, is closed under the moves, and leaves out the bad ones.
