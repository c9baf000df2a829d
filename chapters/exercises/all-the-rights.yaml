title: Every right of every role
kind: prove
dialect: ingle
search: false
prompt: |
  Each role is a set of rights, one to a bit. `rights` gives a user all that any of their roles has, and never the top bit, which no role has. Add invariants until that is proved.
starter: |
  fn rights(roles: [u32]) -> u32
      //@ requires forall r in roles => r >> 31 == 0
      //@ ensures forall r in roles => (r & result) == r
      ensures result >> 31 == 0
  {
      var all: u32 = 0
      for i in 0..roles.len() {
          all = all | roles[i]
      }
      return all
  }
solution:
  find: for i in 0..roles.len() {
  replace: |-
    for i in 0..roles.len() {
            //@ invariant forall k: 0..i =>
            //@     (roles[k] & all) == roles[k]
            //@ invariant all >> 31 == 0
hints:
  - "`(r & all) == r` says that every bit of `r` is set in `all`. Of which roles is that true so far?"
  - "There is one invariant for each `ensures`. The first needs positions, as in `forall k: 0..i`."
explanation: |
  One clause says that nothing is lost, and the other that nothing dangerous is gained. With only the first, `0xFFFFFFFF` would be a right answer.
