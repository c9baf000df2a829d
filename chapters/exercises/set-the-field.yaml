title: Set a field
kind: fix
dialect: ingle
prompt: |
  `with_mode` should put `mode` in bits 4 to 6 of a register, and leave the other bits alone. It works only the first time. Fix the body.
starter: |
  fn with_mode(register: u8, mode: u8) -> u8
      requires mode < 8
      ensures ((result >> 4) & 7) == mode
      ensures (result & 0x8F) == (register & 0x8F)
  {
      return register | (mode << 4)
  }
solution:
  find: register | (mode << 4)
  replace: (register & 0x8F) | (mode << 4)
hints:
  - "`|` can set a bit, and can never clear one."
  - Clear the field first. `0x8F` has every bit but those three.
explanation: |
  The second clause is a frame condition, as in chapter 13, with bits in place of elements.
